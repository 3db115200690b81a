add_module(drive USES stamps proto Threads::Threads PACKAGES blkid mount libnvme libsodium)
