/* Sizes, times and counts as people write and read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/error.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define TIB (1024 * GIB)

enum unit_system { UNITS_BINARY, UNITS_DECIMAL };

/* Bytes, or a share of a drive if percent is above 0. */
struct extent {
    uint64_t bytes;
    double percent;
};

/* Returned by value, so `units_format_size(...).text` lives to the end of its statement. */
struct figure {
    char text[48];
};

/* 512B, 4KiB, 4 KiB, 1.5GB. A number without a unit is a mistake. */
bool units_parse_size(const char *text, uint64_t *bytes, struct error *error);
/* A size, or 40%. */
bool units_parse_extent(const char *text, struct extent *extent, struct error *error);
/* 100ms, 40s, 15m, 2h. */
bool units_parse_duration(const char *text, uint64_t *ns, struct error *error);
bool units_parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                       struct error *error);
bool units_parse_boolean(const char *text, bool *value, struct error *error);
uint64_t units_resolve_extent(struct extent extent, uint64_t capacity_bytes);

/* Three digits or all the whole ones, grouped: 2,400, 840, 24.9, 5.1. */
struct figure units_format_number(double value);
/* 5.1 GiB, 4 KiB, 500 GB. */
struct figure units_format_size(double bytes, enum unit_system system);
/* Always per mega-unit, as reviews do: 2,400 MiB/s. */
struct figure units_format_speed(double bytes_per_s, enum unit_system system);
/* 109 µs, 40 s, 15 min, 2 h 5 min. */
struct figure units_format_duration(double ns);

/* Whether people may enter it as a figure: 0, or within these. A ratio of any two is then finite.
 */
#define UNITS_FIGURE_RANGE "from 1e-12 to 1e18"
bool units_is_figure(double value);
double units_nearest_figure(double value);
