/* Runs side by side: their results matched into lines, and each line's figures ranked. Make one
 * with comparison_new, add each run's results, then call comparison_rank. It owns all in it. */
#pragma once

#include "daemon/method/kind.h"
#include "proto/arena.h"
#include "proto/units.h"

enum { COMPARISON_MAX_RUNS = 200, PALETTE_COLOURS = 12 };

struct compared_run {
    int64_t id;
    const char *label; /* unique in the comparison */
    const char *target;
    const char *marks; /* "simulated, nonstandard", or NULL */
    int colour;
    json_t *document; /* as the API shows it */
    const json_t *spec;
    const char *bench_facts; /* JSON; "" if there are none */
};

/* A list of flags or of deviations. Results with equal lists share one. */
struct worded_remarks {
    struct remarks list;
    const char *codes;   /* as a JSON array */
    const char *summary; /* "Nonstandard: all the messages" */
};

struct compared_result {
    const struct result *source; /* NULL if the run has none on this line */
    int64_t id;                  /* then 0 */
    bool done, excluded;
    bool ranked;        /* it is in the line's comparable group */
    const char *reason; /* why it has no figures or is not ranked; NULL if it is ranked */
    const struct worded_remarks *deviations, *flags; /* NULL for none */
    size_t variant;
};

struct cell {
    double value;                    /* NaN if there is none */
    const struct verdict_word *word; /* in a verdict's row; NULL if there is none */
    const char *reason; /* why the analysis has no value, or none to rank; may be NULL */
    unsigned rank;      /* 0 for none */
};

/* One metric or verdict of a line, with a cell for each run. */
struct row {
    const struct metric_spec *metric;
    const char *own_unit; /* of an outside result; else NULL */
    bool is_verdict;
    double best; /* NaN if nothing is ranked */
    struct cell *cells;
};

/* The results of a line that are comparable with each other. */
struct variant {
    const struct point *definition;
    const char *target;
    const char *mismatch; /* how it differs from the ranked one */
};

/* One point of one test, with a result for each run. */
struct line {
    const char *test, *title, *kind_name;
    const struct kind *kind;
    const struct point *point;
    const char *section;    /* set by the layout */
    enum unit_system units; /* likewise */
    bool headline;
    struct compared_result *results;
    struct row *rows;
    size_t row_count;
    struct variant *variants;
    size_t variant_count, ranked_variant;
};

struct comparison {
    struct arena arena;
    struct compared_run *runs;
    size_t run_count;
    const struct compared_run *reference; /* may be NULL */
    struct line **lines;
    size_t line_count;
    json_t *notes; /* [{code, message}] */

    size_t likely_line;
};

#define AUTO_COMPARISON CLEANUP(comparison_release)

/* runs: [{id, label, drive, model, serial, firmware, interface, capacity_bytes, bench, target,
 * suite, state, ended_at, deviations, spec, bench_facts (as text)}]. The reference is one's id, or
 * 0. */
NEVER_NULL struct comparison *comparison_new(const json_t *runs, int64_t reference);
/* The comparison's arena must own it. A run's results come finished and in suite order; run is its
 * place in the list. */
void comparison_add_result(struct comparison *comparison, size_t run, const struct result *result);
void comparison_rank(struct comparison *comparison);
void comparison_release(struct comparison **comparison);

/* NULL if the line has no metric or verdict of that name. */
struct row *line_find_row(const struct line *line, const char *name);

/* That of its ranked results. */
const struct point *line_definition(const struct line *line);
/* One that has that definition. */
const struct result *line_example(const struct line *line);

/* For a row that is not among the line's own. */
void row_rank(struct row *row, const struct line *line, size_t run_count);
/* "B/s": the unit of its values. */
const char *row_base_unit(const struct row *row);

/* Why the cell has no value or no rank; NULL if nothing is amiss. */
const char *cell_reason(const struct line *line, const struct row *row, size_t run);
/* NULL if the cell is as computed. */
const struct correction *cell_correction(const struct line *line, const struct row *row,
                                         size_t run);
/* False for temperatures: 40 °C is not half of 80 °C. */
bool row_has_ratios(const struct row *row);
/* Each is NaN where it does not apply. */
double cell_percent_of_best(const struct row *row, size_t run);
double cell_percent_of_reference(const struct comparison *comparison, const struct line *line,
                                 const struct row *row, size_t run);
