/* Aligned columns on standard output. A table starts as {0}, and the declaring scope owns it. */
#pragma once

#include "proto/json.h"

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_SPILL, /* the last of its row: it does not widen its column */
};

struct cell {
    struct buffer text;
    size_t width, column;
    enum alignment alignment;
};

struct table {
    struct cell *cells;
    size_t count;
    size_t next_column;
};

#define AUTO_TABLE CLEANUP(table_free)

void table_add(struct table *table, enum alignment alignment, const char *text);
void table_end_row(struct table *table);
size_t table_width(const struct table *table);
void table_print(const struct table *table);
/* A full grid that is too wide is printed in parts, each with the first column again. */
void table_print_within(const struct table *table, size_t most_width);
void table_free(struct table *table);

enum column_type { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_SIZE, COLUMN_CAPACITY, COLUMN_TIME };

struct column {
    const char *title; /* NULL ends the list */
    const char *key;
    enum column_type type;
    void (*describe)(struct buffer *out, const json_t *item); /* in place of the key */
};

/* A row for each item. */
void table_print_items(const struct column *columns, const json_t *items);
/* A row for each column that the item has a value for. */
void table_print_facts(const struct column *columns, const json_t *item);
