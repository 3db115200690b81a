# `record` compiles the logger for itself; this target keeps it under the project's warnings and lint.
add_executable(logging-disk logging_disk.c)
target_link_libraries(logging-disk PRIVATE PkgConfig::fuse3)
