# Debian's libcsv has no pkg-config file.
add_module(import USES proto csv)
