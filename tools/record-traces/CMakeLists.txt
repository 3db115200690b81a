# `record` compiles the logger for itself; this target keeps it under the project's warnings and lint.
pkg_check_modules(RECORD_FUSE REQUIRED IMPORTED_TARGET fuse3)
add_executable(logging-disk logging_disk.c)
target_link_libraries(logging-disk PRIVATE PkgConfig::RECORD_FUSE)
