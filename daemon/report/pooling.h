/* Several results as one cell: the repeats of a run, the runs of a drive, the drives of a group. */
#pragma once

#include "daemon/report/reading.h"
#include "daemon/stats/summary.h"

/* "repeats", "runs", "drives" */
extern const char *const pool_basis_words[];

/* That of a repeat, or the mean of a run or a drive, known by its newest result. */
struct pooled_value {
    double value;
    const struct member *member;
    int64_t result;
};

struct pooled_values {
    struct pooled_value *items;
    size_t count;
};

struct cell_spread {
    struct summary summary;
    enum pool_basis basis;
    struct pooled_values outliers;
    size_t split; /* if its drives fall into two populations, how many are in the lower; else 0 */
    double lower_median, upper_median;
};

/* Gives each column of the line its result and its cells, from the readings. The ranked variant
 * must have been chosen. */
void line_pool(struct comparison *comparison, struct line *line);

/* The values behind a cell, in the order of their drives. */
struct pooled_values cell_list_values(struct arena *arena, const struct line *line,
                                      const struct row *row, size_t run);
/* What a reader must know of the values behind a cell, such as that some lack it; or NULL. */
const char *cell_word_pooling(struct arena *arena, const struct line *line, const struct row *row,
                              size_t run);
void pooled_values_sort(struct pooled_values *values);
struct summary cell_summary(const struct cell *cell);
/* The standard error as a share of the mean; NaN for a single value. */
double cell_relative_error(const struct cell *cell);

/* A cell against that of its run's base. */
struct contrast {
    enum change change; /* CHANGE_NONE if the two cannot be compared */
    struct difference difference;
    size_t pairs; /* the drives that are in both, if the test is the paired one; else 0 */
};

struct contrast cell_contrast(const struct comparison *comparison, const struct line *line,
                              const struct row *row, size_t run);
