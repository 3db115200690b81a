add_module(stamps USES proto PACKAGES libsodium)
