add_module(files USES engine drive proto PACKAGES libarchive)
