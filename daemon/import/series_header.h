/* Which columns of a series hold the time and the speed, and in which units. */
#pragma once

#include "daemon/import/grid.h"

struct series_columns {
    int time, speed;
    double seconds_scale;
    const struct known_unit *unit; /* of the speed; NULL if the header names none */
};

/* row is the one above the data. If it holds only units, the names may stand above it. */
bool series_header_read(const struct grid *grid, size_t row, struct series_columns *columns,
                        struct error *error);
