# The benchmarks' own programs. Only ./dev bench builds them, as the target bench-programs.
add_custom_target(bench-programs)

function(add_bench_program name)
  cmake_parse_arguments(PROGRAM "" "" "SOURCES;USES" ${ARGN})
  add_executable(bench-${name} ${PROGRAM_SOURCES})
  target_link_libraries(bench-${name} ${PROGRAM_USES})
  add_dependencies(bench-programs bench-${name})
endfunction()

add_bench_program(bare-loop SOURCES bare_loop.c USES engine)
add_bench_program(fresh-data SOURCES fresh_data.c USES engine)
add_bench_program(pages SOURCES pages.c USES pages)
add_bench_program(fleet SOURCES fleet.c channel.c stream.c USES proto PkgConfig::libuv)
add_bench_program(one-slot SOURCES one_slot.c USES schedule)

pkg_check_modules(bench_fuse QUIET IMPORTED_TARGET fuse3)
if(bench_fuse_FOUND)
  add_bench_program(slow-disk SOURCES slow_disk.c USES proto PkgConfig::bench_fuse)
endif()
