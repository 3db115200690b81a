/* CSV rows from lines, through libcsv. It starts as {0}; the first line sets the delimiter. */
#pragma once

#include <csv.h>

#include "proto/buffer.h"

enum { ROW_MAX_CELLS = 64 };

struct rows {
    struct csv_parser parser;
    bool started, complete;
    size_t open_bytes; /* fed since the last whole row */
    size_t count;
    size_t starts[ROW_MAX_CELLS];
    struct buffer cells;
};

/* Afterwards `complete` tells whether there is a row: a quoted cell may span lines. */
bool rows_feed(struct rows *rows, const char *line, struct error *error);
/* "" beyond the row's end. */
const char *rows_cell(const struct rows *rows, size_t index);
bool rows_finish(const struct rows *rows, struct error *error);
void rows_free(struct rows *rows);
