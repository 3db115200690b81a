# The libraries, each with the oldest version that ssdlab is tested with. All that are missing are named at once.
set(libraries
  blkid>=2.38 icu-i18n>=72 icu-uc>=72 jansson>=2.14 libarchive>=3.6 libcurl>=7.88 libmicrohttpd>=0.9.75 libnvme>=1.3
  librsvg-2.0>=2.54 libsodium>=1.0.18 libsystemd>=252
  liburing>=2.3 libuv>=1.44 libxxhash>=0.8 libzstd>=1.5 mount>=2.38 pangocairo>=1.50
  simdjson>=3.0 sqlite3>=3.40 yaml-0.1>=0.2.5 zlib>=1.2.13
  xlsxwriter # Debian 12's gives its ABI number as its version
)
if(SSDLAB_TESTS)
  list(APPEND libraries cmocka>=1.1.5 fuse3>=3.14)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
set(missing "")

foreach(library IN LISTS libraries)
  string(REGEX REPLACE ">=.*" "" name ${library})
  pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${library})
  if(NOT ${name}_FOUND)
    string(REPLACE ">=" " " wanted ${library})
    list(APPEND missing ${wanted})
  endif()
endforeach()

# These two have no pkg-config files.
find_path(BOOST_HEADERS boost/math/distributions/students_t.hpp)
if(NOT BOOST_HEADERS)
  list(APPEND missing "Boost 1.74 (its headers)")
endif()
find_path(CSV_HEADERS csv.h)
if(NOT CSV_HEADERS)
  list(APPEND missing "libcsv 3.0")
endif()

if(missing)
  list(JOIN missing "\n  " lines)
  message(FATAL_ERROR "Install the development files of these libraries, in these versions or later:\n  ${lines}\n"
    "If one is there, `pkg-config --print-errors --cflags NAME` says what it lacks.")
endif()
