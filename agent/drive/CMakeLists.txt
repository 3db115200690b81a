add_module(drive USES proto Threads::Threads PACKAGES blkid mount libnvme libsodium)
