add_module(link USES steps PACKAGES libuv libsodium)
