add_module(proto USES m Threads::Threads PACKAGES icu-i18n icu-uc jansson yaml-0.1 libcurl libsodium libzstd)
