/* The text of a suite, each line of which remembers the line of the job file that it comes from. */
#pragma once

#include "daemon/fio/options.h"
#include "proto/buffer.h"
#include "proto/units.h"

struct yaml_origin {
    int line;        /* 0 if it has none */
    char option[32]; /* "" if it is not of one */
};

/* Starts as {0}. The declaring scope owns it. */
struct suite_yaml {
    struct buffer text;
    struct yaml_origin *origins; /* one for each line */
    size_t line_count;
};

#define AUTO_SUITE_YAML CLEANUP(suite_yaml_free)

/* A line that comes from the option, or if that is NULL from this line of the job file. */
void suite_yaml_add(struct suite_yaml *yaml, const struct fio_option *option, int line,
                    const char *format, ...) PRINTF_LIKE(4);
void suite_yaml_append(struct suite_yaml *yaml, const struct suite_yaml *more);
/* Rewrites an error about a line of the YAML to name the job file's line and option. */
void suite_yaml_blame(const struct suite_yaml *yaml, struct error *error);
void suite_yaml_free(struct suite_yaml *yaml);

/* Exactly, as a suite has them: 4KiB, 40%, 90s. */
struct figure yaml_size(uint64_t bytes);
struct figure yaml_extent(struct extent extent);
struct figure yaml_time(uint64_t ns);
