add_module(engine USES proto Threads::Threads m PACKAGES liburing libsodium)
