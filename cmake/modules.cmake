# add_module(NAME [USES target...] [PACKAGES pkg-config-name...])
# Makes a library of the C files in this folder and below it, main.c aside. Packages are those of libraries.cmake.
function(add_module name)
  cmake_parse_arguments(MODULE "" "" "USES;PACKAGES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${MODULE_USES})
  foreach(package IN LISTS MODULE_PACKAGES)
    target_link_libraries(${name} PUBLIC PkgConfig::${package})
  endforeach()
endfunction()

# embed_files(TARGET SYMBOL FILE...)
# Builds the files into the target as `const struct embedded_file SYMBOL[]`, in the order given.
function(embed_files target symbol)
  set(blobs "")
  set(rows "")
  set(index 0)
  foreach(path IN LISTS ARGN)
    get_filename_component(name ${path} NAME)
    set(label ${symbol}_${index})
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\n${label}: .incbin \\\"${path}\\\"\\n${label}_end: .byte 0\\n.popsection\");\n")
    string(APPEND rows
      "\".quad ${label}_name, ${label}, ${label}_end - ${label}\\n\"\n")
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\n${label}_name: .asciz \\\"${name}\\\"\\n.popsection\");\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
    "_Static_assert(sizeof(void *) == 8, \"the table is laid out for 64-bit machines\");
${blobs}__asm__(\".pushsection .data.rel.ro\\n.balign 8\\n.globl ${symbol}\\n${symbol}:\\n\"
${rows}\".quad 0, 0, 0\\n.popsection\");\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE ${source})
endfunction()
