add_module(engine USES stamps proto Threads::Threads m PACKAGES liburing libsodium)
