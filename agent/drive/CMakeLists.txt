add_module(drive USES stamps proto Threads::Threads m PACKAGES blkid mount libnvme libsodium libsystemd)
