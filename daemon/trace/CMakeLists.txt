# Debian's libcsv has no pkg-config file.
add_module(trace USES proto csv PACKAGES zlib)
file(GLOB shipped CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/traces/*)
embed_files(trace shipped_trace_files ${shipped})
