/* A CSV file as rows of trimmed cells that remember their lines. Empty rows are left out. */
#pragma once

#include "daemon/import/numbers.h"
#include "proto/buffer.h"

struct grid_row {
    int line;
    size_t first_cell, cell_count; /* without empty cells at its end */
};

/* Starts as {0}. The declaring scope owns it. */
struct grid {
    struct buffer texts;
    size_t *cells; /* where each starts in texts */
    size_t cell_count;
    struct grid_row *rows;
    size_t row_count;
    enum decimal_mark mark;
    int open_quote_line; /* of a quote that is never closed, or 0 */
};

#define AUTO_GRID CLEANUP(grid_free)

/* decimal is "point" or "comma", or NULL to go by the file's own numbers. */
bool grid_parse(const char *text, char separator, const char *decimal, struct grid *grid,
                struct error *error);
bool grid_check_quotes(const struct grid *grid, struct error *error);
void grid_free(struct grid *grid);

/* "" beyond the row's end, and for the column -1. */
const char *grid_cell(const struct grid *grid, size_t row, int column);
/* NaN for an empty cell, "n/a", "not stated" and the like. The error names line and column. */
bool grid_number(const struct grid *grid, size_t row, int column, const char *name, double *value,
                 struct error *error);

/* A heading reduced to its lower-case letters and digits, without a unit in brackets or after a
 * comma. */
struct heading {
    char name[64];
    char unit[32];
};

struct heading grid_heading(const struct grid *grid, size_t row, int column);
/* The column with the earliest of these names as its heading, or -1. */
int grid_find_column(const struct grid *grid, size_t row, const char *const names[]);
/* The first of the top rows that is_header accepts, or -1. */
int grid_find_header(const struct grid *grid,
                     bool (*is_header)(const struct grid *grid, size_t row));
/* Refuses a row with more cells than its header, as an unquoted comma leaves it. */
bool grid_check_width(const struct grid *grid, size_t header, size_t row, struct error *error);
