/* A table that is ready to show, built a column at a time. Its report owns it. */
#pragma once

#include "daemon/report/numbers.h"
#include "daemon/report/report.h"

/* Numbers of the table's notes, from 1, in rising order. */
struct footnotes {
    unsigned *numbers;
    size_t count;
};

bool footnotes_have(const struct footnotes *notes, unsigned number);

struct table_cell {
    const char *text;
    int decimals;
    double value;       /* in the column's unit; NaN for text or a gap */
    const char *margin; /* "± 80", for a mean; else NULL */
    double low, high;   /* with a margin: the 95% interval, in the column's unit */
    size_t count;       /* with a margin: of the values */
    double percent_of_best, percent_of_reference;
    int64_t result;
    unsigned rank, place;
    bool incomparable;
    struct footnotes notes;
};

struct table_column {
    const char *title;
    struct scale scale; /* its unit is "" for text */
    enum metric_direction direction;
    bool numeric;
    bool shows_row;           /* of the comparison, as opposed to figures of the table's own */
    const char *chart;        /* the id of one that shows it, or NULL */
    struct table_cell *cells; /* one a row; each starts as a dash */
};

struct table_row {
    const char *title;
    const struct compared_run *run; /* or NULL */
    const struct member *member;    /* in a table of members; else NULL */
    struct footnotes notes;         /* those that hold for all its cells */
};

struct table {
    struct report *report;
    const char *id, *section, *title, *subtitle, *heading;
    struct table_row *rows;
    size_t row_count;
    struct table_column **columns;
    size_t column_count;
    const char **notes;
    size_t note_count;
    json_t *note_numbers; /* by text */
};

/* With a row for each run. */
NEVER_NULL struct table *table_new(struct report *report, const char *id, const char *title);
/* With rows for the caller to name. */
NEVER_NULL struct table *table_new_list(struct report *report, const char *id, const char *title,
                                        const char *heading, size_t row_count);
/* With a row for each, under its serial, and the columns that say where to find it. */
NEVER_NULL struct table *table_new_of_members(struct report *report, const char *id,
                                              const char *title,
                                              const struct member *const *members, size_t count);
/* Adds it to the section, without the columns of text that stayed empty; not at all if none is
 * left. */
void table_finish(struct table *table, struct section *section);

NEVER_NULL struct table_column *table_add_column(struct table *table, const char *title);
/* A line's figures or verdicts, with their ranks and all that there is to say about them. */
void table_add_row_of(struct table *table, const char *title, const struct line *line,
                      const struct row *row, enum unit_system units);
/* One value a row, in base units and unranked. Nothing is added, and NULL returned, if all are
 * NaN. */
struct table_column *table_add_values(struct table *table, const char *title, const double *values,
                                      enum metric_unit unit, enum unit_system units);
struct table_column *table_add_scaled(struct table *table, const char *title, const double *values,
                                      struct scale scale);
/* A value in base units. The scale is the column's, unless its rows have units of their own. NaN
 * leaves the dash. */
void table_set_value(struct table *table, struct table_column *column, size_t row, double value,
                     struct scale scale);
/* NULL and "" leave the dash. */
void table_set_text(struct table_column *column, size_t row, const char *text);
/* Notes the deviations, flags and operator's note of the result that a cell comes from. */
void table_note_result(struct table *table, struct table_column *column, size_t row,
                       const struct compared_result *result);
void table_add_note(struct table *table, struct footnotes *notes, const char *text);

/* Some of a table's columns. A wide table is continued below, so that it fits a sheet of paper. */
struct table_part {
    size_t from, to;
};

/* Moves on from {0} to each part in turn; false after the last. */
bool table_next_part(const struct table *table, struct table_part *part);

/* "Speed (MiB/s)". */
NEVER_NULL const char *table_column_heading(const struct table *table,
                                            const struct table_column *column);
/* "Alpha (simulated, reference)". */
NEVER_NULL const char *table_row_heading(const struct table *table, const struct table_row *row);
/* "simulated, reference", or NULL. */
const char *table_row_marks(const struct table *table, const struct table_row *row);
/* "#2, 84%": place and percent of best; with a reference "#2, +12%". "" if there is no contest. */
struct figure table_cell_standing(const struct table *table, const struct table_column *column,
                                  size_t row);
bool table_cell_is_gap(const struct table_cell *cell);
/* Whether to highlight it: it has the first place, and not all share that. */
bool table_cell_is_best(const struct table *table, const struct table_column *column, size_t row);
/* "Cache size corrected from 4 GiB to 5 GiB: the note". */
NEVER_NULL const char *correction_describe(const struct report *report, const struct row *row,
                                           const struct correction *correction);
/* "± 80" */
struct figure margin_format(const struct cell_spread *spread, struct scale scale);
/* The scale that suits a row's values. */
struct scale row_scale(const struct row *row, size_t run_count, enum unit_system units);
