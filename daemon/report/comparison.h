/* Runs side by side: their results matched into lines, and each line's figures pooled and ranked.
 * Make one with comparison_new, add each member's results, then call comparison_rank. It owns all
 * in it. */
#pragma once

#include "daemon/method/kind.h"
#include "proto/arena.h"
#include "proto/units.h"

enum { COMPARISON_MAX_RUNS = 200, COMPARISON_MAX_MEMBERS = 5000, PALETTE_COLOURS = 12 };

/* Which runs stand as one. By default a drive's runs of different suites do. */
enum grouping {
    GROUP_BY_DEFAULT = -1,
    GROUP_BY_RUN,
    GROUP_BY_DRIVE,
    GROUP_BY_MODEL,
    GROUP_BY_FIRMWARE
};

/* From GROUP_BY_RUN on; NULL ends it. */
extern const char *const grouping_names[];

/* One of the runs that were chosen. What is not known is NULL. */
struct member {
    int64_t id, drive;
    const char *model, *serial, *firmware, *capacity, *bench, *bay;
    const char *suite, *target, *state, *acceptance;
    const json_t *objections; /* its stored checks, if it failed or is undecided */
    const char *bench_facts;  /* JSON; "" if there are none */
    const json_t *document;
    size_t column; /* its place among the comparison's `runs` */
};

/* A run, or several that stand as one and go by the id of the first. */
struct compared_run {
    int64_t id;
    const char *label; /* unique in the comparison */
    const char *target;
    const char *marks; /* "simulated, nonstandard", or NULL */
    int colour;
    json_t *document; /* as the API shows it */
    const json_t *spec;
    const struct member **members;
    size_t member_count, drive_count;
    bool is_pooled; /* some of its figures have several values */
    /* What its changes are measured from: the reference, or else its model's first firmware. */
    const struct compared_run *base;
};

/* A list of flags or of deviations. Results with equal lists share one. */
struct worded_remarks {
    struct remarks list;
    const char *codes;   /* as a JSON array */
    const char *summary; /* "Nonstandard: all the messages" */
};

/* What several values are counted over. Only the widest counts, so no drive outweighs another. */
enum pool_basis { OVER_REPEATS, OVER_RUNS, OVER_DRIVES };

/* What a run or group has on a line. */
struct compared_result {
    const struct result *source; /* the first that counts; NULL if it has none on this line */
    int64_t id;                  /* then 0 */
    bool done, excluded;
    bool ranked;        /* it is in the line's comparable group */
    const char *reason; /* why it has no figures or is not ranked; NULL if it is ranked */
    const char *note;   /* an operator's, or what there is to say of the pooling; may be NULL */
    const struct worded_remarks *deviations, *flags; /* NULL for none */
    size_t variant;
    struct reading *readings; /* once it is ranked, only those that its cells come from */
    size_t reading_count;
    enum pool_basis basis;
    size_t pooled_count; /* of repeats, runs or drives */
};

struct cell {
    double value;                     /* the mean, if there are several; NaN if there is none */
    const struct verdict_word *word;  /* in a verdict's row, the commonest; NULL if there is none */
    const char *reason;               /* why the analysis has no value, or none to rank; or NULL */
    const struct cell_spread *spread; /* NULL unless there are several values */
    unsigned rank;                    /* strictly by value; 0 for none */
    unsigned place;                   /* 1 + the cells that are clearly better; 0 for none */
};

/* One metric or verdict of a line, with a cell for each run. */
struct row {
    const struct metric_spec *metric;
    const char *own_unit; /* of an outside result; else NULL */
    bool is_verdict;
    size_t slot; /* among a reading's values */
    double best; /* NaN if nothing is ranked */
    struct cell *cells;
};

/* The results of a line that are comparable with each other. */
struct variant {
    const struct point *definition;
    const char *target;
    const struct result *example;
    const char *mismatch; /* how it differs from the ranked one */
};

/* One point of one test, with a result for each run. */
struct line {
    const char *test, *title, *kind_name;
    const struct kind *kind;
    const struct point *point;
    const char *section;    /* set by the layout */
    enum unit_system units; /* likewise */
    const char *id;         /* likewise: what the ids of its charts begin with */
    bool headline;
    struct compared_result *results;
    struct row *rows;
    size_t row_count;
    struct variant *variants;
    size_t variant_count, ranked_variant;
    int version; /* of the analysis of its first result that has one */
};

struct comparison {
    struct arena arena;
    enum grouping grouping;
    struct member *members;
    size_t member_count;
    struct compared_run *runs;
    size_t run_count;
    const struct compared_run *reference; /* may be NULL */
    struct line **lines;
    size_t line_count;
    json_t *notes; /* [{code, message}] */

    size_t likely_line;
    json_t *kept_texts;
    struct arena **arenas;
    size_t arena_count;
};

#define AUTO_COMPARISON CLEANUP(comparison_release)

/* The runs are rows of db_get_compared_run's. The reference is one's id, or 0. It fails if they
 * make too many groups. */
struct comparison *comparison_new(const json_t *runs, int64_t reference, enum grouping grouping,
                                  struct error *error);
/* For a member's results. It is freed with the comparison, unless the caller does so before. */
NEVER_NULL struct arena *comparison_add_arena(struct comparison *comparison);
/* Returns whether it needs the results from now on; most of a large group's can be freed at once.
 * Their points and remarks must last as long as it does in any case. */
bool comparison_add_results(struct comparison *comparison, const struct member *member,
                            const struct run_results *results);
void comparison_rank(struct comparison *comparison);
void comparison_release(struct comparison **comparison);

/* NULL if the line has no metric or verdict of that name. */
struct row *line_find_row(const struct line *line, const char *name);

/* That of its ranked results. */
const struct point *line_definition(const struct line *line);
/* One that has that definition. */
const struct result *line_example(const struct line *line);

/* "B/s": the unit of its values. */
const char *row_base_unit(const struct row *row);

/* Whether a flag casts doubt on its figures. */
bool compared_result_is_doubtful(const struct compared_result *result);
/* Why the cell has no value or no rank; NULL if nothing is amiss. */
const char *cell_reason(const struct line *line, const struct row *row, size_t run);
/* NULL if the cell is as computed, or comes from several results. */
const struct correction *cell_correction(const struct line *line, const struct row *row,
                                         size_t run);
/* Whether two runs have values here that can be held against each other. */
bool cells_are_comparable(const struct line *line, const struct row *row, size_t run, size_t other);
/* False for temperatures: 40 °C is not half of 80 °C. */
bool row_has_ratios(const struct row *row);
/* Each is NaN where it does not apply, as with a temperature or a share of 0. */
double cell_percent_of_best(const struct row *row, size_t run);
double cell_percent_of_reference(const struct comparison *comparison, const struct line *line,
                                 const struct row *row, size_t run);
