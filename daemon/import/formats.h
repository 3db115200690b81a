/* One reader for each format, and what they build an import with; for this folder alone. Text is
 * UTF-8 with \n line ends. */
#pragma once

#include "daemon/import/grid.h"
#include "daemon/import/import.h"

bool fio_json_fits(const char *text);
bool fio_json_read(const char *text, const struct import_options *options, struct import *import,
                   struct error *error);
bool crystal_text_fits(const char *text);
bool crystal_text_read(const char *text, const struct import_options *options,
                       struct import *import, struct error *error);

bool series_fits(const struct grid *grid);
bool series_read(const struct grid *grid, const struct import_options *options,
                 struct import *import, struct error *error);
bool outside_results_fit(const struct grid *grid);
bool outside_results_read(const struct grid *grid, const struct import_options *options,
                          struct import *import, struct error *error);
bool spec_table_fits(const struct grid *grid);
bool spec_table_read(const struct grid *grid, const struct import_options *options,
                     struct import *import, struct error *error);

/* What a column of drives may be called. */
extern const char *const drive_column_names[];

/* The import owns what these return. A drive is found again by its model, in any letter case, and
 * its serial. line is 0 where the model is the user's word. */
json_t *import_drive(struct import *import, const char *model, const char *serial, int line,
                     struct error *error);
/* A trial with one result. It takes the point and the definition. */
json_t *import_result(json_t *drive, const char *test, const char *kind, const char *title,
                      json_t *point, json_t *definition);
/* NaN leaves it out. */
void import_metric(json_t *result, const char *name, double value);
json_t *import_outcome(json_t *result);

struct load_point {
    bool random;
    uint64_t read_percent, block_bytes, depth, threads;
};

/* A result with the point and title that the lab's own would have. */
json_t *import_load_result(json_t *drive, const char *test, const char *kind,
                           const char *title_start, const struct load_point *point,
                           json_t *definition);
