add_module(http USES lab web PACKAGES libmicrohttpd libuv libxxhash zlib)

file(GLOB pieces CONFIGURE_DEPENDS openapi/*.yaml)
set(document ${CMAKE_CURRENT_BINARY_DIR}/openapi.json)
add_custom_command(OUTPUT ${document}
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/openapi/join.mjs ${document} ${pieces}
  DEPENDS openapi/join.mjs ${pieces}
  COMMENT "Joining the OpenAPI document"
  VERBATIM)
target_sources(http PRIVATE ${document})
embed_files(http openapi_files ${document})
