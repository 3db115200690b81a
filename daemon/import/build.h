/* What the readers build an import with. The import owns what these return. */
#pragma once

#include "daemon/import/import.h"

/* What columns of drives and of their serials may be called. */
extern const char *const drive_column_names[];
extern const char *const serial_column_names[];

/* A drive is found again by its model, in any letter case, and its serial. line is 0 where the
 * model is the user's word. */
json_t *import_drive(struct import *import, const char *model, const char *serial, int line,
                     struct error *error);
/* A trial with one result. It takes the point and the definition. */
json_t *import_result(json_t *drive, const char *test, const char *kind, const char *title,
                      json_t *point, json_t *definition);
/* NaN leaves it out. */
void import_metric(json_t *result, const char *name, double value);
void import_detail(json_t *result, const char *name, const char *text);
void import_fail(json_t *result, const char *format, ...) PRINTF_LIKE(2);
json_t *import_flags(json_t *result);
void import_note(struct import *import, const char *format, ...) PRINTF_LIKE(2);

/* A count of 0 is not known. */
struct load_point {
    bool random;
    uint64_t read_percent, block_bytes, depth, threads;
};

/* A result with the point and title that the lab's own would have. */
json_t *import_load_result(json_t *drive, const char *test, const char *kind,
                           const char *title_start, const struct load_point *point,
                           json_t *definition);
/* The same as a result of `io`, in a test such as random-read. */
json_t *import_io_result(json_t *drive, const struct load_point *point, json_t *definition);
/* For a load that is none of the lab's, or is not known: a workload by this name. The point's
 * pattern and mix are left out. */
json_t *import_named_result(json_t *drive, const char *name, const struct load_point *point,
                            json_t *definition);

/* Whether IOPS times a block of this range is the speed, as nearly as IOPS that were rounded to
 * this step can show. */
bool import_figures_agree(double iops, double iops_step, double bytes_per_s, uint64_t least_bytes,
                          uint64_t most_bytes);
/* Flags a result whose speed is not its IOPS times its block. */
void import_check_figures(json_t *result, double iops, double iops_step, double bytes_per_s,
                          uint64_t block_bytes);
