/* Files built into a program by embed_files() in CMake. They live as long as the process. */
#pragma once

#include <stddef.h>

struct embedded_file {
    const char *name; /* without its folder; NULL ends the table */
    const char *data; /* followed by a NUL */
    size_t size;
};

/* The file called NAME followed by SUFFIX, or NULL. */
const struct embedded_file *embedded_find(const struct embedded_file *files, const char *name,
                                          const char *suffix);
