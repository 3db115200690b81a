add_module(method USES proto stats m)
file(GLOB suites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/suites/*.yaml)
embed_files(method builtin_suites ${suites})
