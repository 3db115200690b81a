add_module(sim USES engine files replay proto m)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/profiles/*.yaml)
embed_files(sim profile_files ${profiles})
