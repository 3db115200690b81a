add_module(proto USES m Threads::Threads PACKAGES jansson yaml-0.1 libcurl libsodium libzstd)
