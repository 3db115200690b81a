# Debian's libcsv has no pkg-config file.
add_module(import USES fio proto csv PACKAGES libarchive)
