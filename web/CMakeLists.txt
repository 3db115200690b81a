set(modules ${PROJECT_SOURCE_DIR}/node_modules)
if(NOT EXISTS ${modules}/.bin/esbuild)
  message(FATAL_ERROR "The dashboard needs its npm packages: run ./dev build, or npm ci")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/dashboard.js ${CMAKE_CURRENT_BINARY_DIR}/dashboard.css)
add_custom_command(OUTPUT ${bundle}
  COMMAND ${modules}/.bin/esbuild dashboard=src/main.tsx --bundle --minify --format=esm
    --target=es2022 --log-level=warning --outdir=${CMAKE_CURRENT_BINARY_DIR}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${sources} tsconfig.json ${PROJECT_SOURCE_DIR}/package-lock.json
  COMMENT "Bundling the dashboard"
  VERBATIM)

# Only the type checker and editors read the types, so the programs do not wait for them.
file(GLOB api_pieces CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/daemon/http/openapi/*)
set(api_types ${CMAKE_CURRENT_SOURCE_DIR}/generated/api.d.ts)
add_custom_command(OUTPUT ${api_types}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/generate-types
  DEPENDS generate-types ${api_pieces}
  COMMENT "Generating the API's TypeScript types"
  VERBATIM)
add_custom_target(api-types ALL DEPENDS ${api_types})

add_library(web STATIC ${bundle})
target_link_libraries(web PUBLIC proto)
embed_files(web dashboard_files
  ${CMAKE_CURRENT_SOURCE_DIR}/index.html ${CMAKE_CURRENT_SOURCE_DIR}/favicon.svg ${bundle})
