/* Imports a text, and tells in a line what came of it. */
#pragma once

#include "daemon/import/import.h"
#include "tests/unit/unit.h"

#define RESULTS ((struct import_options){.model = "M"})
#define SERIES(...)                                                                                \
    ((struct import_options){                                                                      \
        .model = "M", .kind = "linear-write", .capacity_bytes = 500000000000, __VA_ARGS__})

/* The refusal, or for each result its title, then its reason or IOPS and MB/s, then its flags in
 * brackets. A series gives its samples, MB and seconds. Notes follow after a bar. */
void check_import(const char *data, size_t size, struct import_options options, const char *want,
                  bool whole, const char *file, int line);

#define assert_gives(text, options, want)                                                          \
    check_import(text, strlen(text), options, want, true, __FILE__, __LINE__)
#define assert_says(text, options, part)                                                           \
    check_import(text, strlen(text), options, part, false, __FILE__, __LINE__)
