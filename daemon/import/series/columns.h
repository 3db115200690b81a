/* Which columns of a table hold the time and the speed of writes. What is not plain is asked. */
#pragma once

#include "daemon/import/grid.h"
#include "daemon/import/import.h"

struct series_table {
    const struct grid *grid;
    size_t first_row;
    bool has_header;
    size_t names, units; /* the header's rows; mostly the same one */
    int width;
};

struct series_columns {
    int time, speed;                    /* -1 until they are found */
    const struct known_unit *time_unit; /* a time, a size or %; NULL if none is named */
    const struct known_unit *unit;      /* of the speed; NULL if none is named */
};

extern const struct known_unit unit_percent;

/* The unit that a cell names after its number, or NULL. */
const struct known_unit *cell_unit(const char *text);

/* False if it has no rows of figures. */
bool series_table_find(const struct grid *grid, struct series_table *table);
bool series_columns_choose(const struct series_table *table, const struct import_options *options,
                           struct series_columns *columns, struct error *error);
/* As the API's ImportTable. */
json_t *series_table_describe(const struct series_table *table,
                              const struct series_columns *columns);
