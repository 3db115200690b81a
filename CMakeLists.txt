cmake_minimum_required(VERSION 3.20)
project(ssdlab VERSION 0.1.0 LANGUAGES C CXX)

set(SSDLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(SSDLAB_TESTS "Build the tests" OFF)
option(SSDLAB_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
# Asserts guard programmer errors next to raw disks, so they stay in every build.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g -D_FORTIFY_SOURCE=2")
set(CMAKE_C_FLAGS_RELEASE "-O2 -D_FORTIFY_SOURCE=2")
set(CMAKE_C_FLAGS_DEBUG "-Og -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_definitions(_GNU_SOURCE SSDLAB_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2
  -Wno-format-nonliteral -Wno-format-truncation -Wvla "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  -Wno-unused-parameter -Wno-missing-field-initializers -fstack-protector-strong)
# In C a constant of an enum is an int, and here it often is just a named number.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-enum-float-conversion>)
# Clang knows format-truncation only from version 18.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-unknown-warning-option>)
add_link_options(-Wl,--as-needed -Wl,-z,relro,-z,now)
if(SSDLAB_WERROR)
  add_compile_options(-Werror)
endif()
if(SSDLAB_SANITIZE)
  # Line numbers are all that their reports need, and compile a third faster.
  add_compile_options(-g1)
  add_compile_options(-fsanitize=${SSDLAB_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Clang's check also objects to NULL + 0, the end of an empty list, which the next C defines. GCC's stays on.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
  add_link_options(-fsanitize=${SSDLAB_SANITIZE})
endif()
if(SSDLAB_SANITIZE MATCHES address)
  add_compile_definitions(SSDLAB_CHECKS_LEAKS)
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/libraries.cmake)
include(cmake/modules.cmake)

add_subdirectory(proto)
add_subdirectory(db)
add_subdirectory(web)
add_subdirectory(daemon)
add_subdirectory(agent)
add_subdirectory(packaging)
add_subdirectory(tests/bench/programs EXCLUDE_FROM_ALL)

if(SSDLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools/record-traces)
endif()
