/* Results as one table for a data frame: a line each, and a column for each setting and figure. */
#pragma once

#include "daemon/method/results/result.h"

enum tidy_source { TIDY_SETTING, TIDY_METRIC, TIDY_VERDICT };

/* Starts as {0}. */
struct tidy_columns {
    struct arena arena;
    struct tidy_column {
        enum tidy_source source;
        const char *name, *heading;
    } * items;
    size_t count;
};

/* One that is there already is not added. */
void tidy_add_column(struct tidy_columns *columns, enum tidy_source source, const char *name);
void tidy_put_header(const struct tidy_columns *columns, struct buffer *out);
/* `run` has what tells the result's drive and run, under the columns' names. */
void tidy_put_line(const struct tidy_columns *columns, const json_t *run,
                   const struct result *result, struct buffer *out);
void tidy_columns_free(struct tidy_columns *columns);
