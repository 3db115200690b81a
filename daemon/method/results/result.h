/* A result in the one form in which the daemon reads it:
 *
 *     store ─result_read─▶ struct result ─results_finish─▶ the API, comparisons
 *
 * An arena owns all of it. Nothing else applies a correction or relates two results. */
#pragma once

#include "daemon/method/results/outcome.h"
#include "proto/step.h"
#include "proto/units.h"

enum result_state { RESULT_PENDING, RESULT_RUNNING, RESULT_DONE, RESULT_SKIPPED, RESULT_FAILED };

extern const char *const result_state_names[];

/* What a load asks of a drive. Sizes and counts that are not known are 0. */
struct access {
    enum step_pattern pattern;
    uint64_t read_percent, block_bytes, depth, threads;
};

bool access_equal(const struct access *a, const struct access *b);

/* Settings by name, whose keys differ from kind to kind. Results that were read together share
 * equal ones, so equal addresses mean equal settings. */
struct point {
    const char *text; /* JSON with sorted keys */
    const json_t *members;
    bool has_access; /* it names a pattern */
    struct access access;
    uint64_t occupied_percent;
};

/* Of the drive, from 0 to 1. */
double point_free_share(const struct point *point);
/* Whether they are equal but for how full the drive is. It takes points and definitions. */
bool points_match_but_occupancy(const struct point *a, const struct point *b);

/* Whether the definition has an eviction between the preparation and the measurement. */
bool definition_evicts(const struct point *definition);

/* An operator's own figure or verdict, with what the analysis gave. */
struct correction {
    const char *name, *note;
    double value, computed;                          /* of a metric; else NaN */
    const struct verdict_word *word, *computed_word; /* of a verdict; else NULL */
};

enum counterpart_role { COUNTERPART_SUSTAINED, COUNTERPART_EVICTED, COUNTERPART_ROLES };

/* "sustained", "evicted" */
extern const char *const counterpart_role_words[];

/* What another result of the run measured for a burst's access, once the cache was no help. */
struct counterpart {
    const struct result *result; /* NULL if there is none */
    const struct metric_spec *metric;
    double bytes_per_s;
};

struct result {
    int64_t id, run, attempt;
    int64_t repeat; /* counted from 1 */
    const char *test, *title;
    const char *kind_name; /* outcome.kind is never NULL, even if this release does not know it */
    const struct point *point;      /* what tells it from the test's other results */
    const struct point *definition; /* equal for comparable results on one kind of target */
    struct remarks deviations;
    enum result_state state;
    const char *reason; /* why it was skipped or has failed */
    const char *note;
    bool headline, excluded;
    struct correction *corrections; /* as stored they lack what was computed */
    size_t correction_count;
    struct outcome outcome;

    /* Set by results_finish. */
    struct counterpart counterparts[COUNTERPART_ROLES];
    const char *sequel;               /* a template that follows the finding, or NULL */
    const struct result *next_repeat; /* of the same point; NULL after the last */
};

/* The latest attempt at each of a run's results, in suite order. */
struct run_results {
    struct result *items;
    size_t count;
    uint64_t capacity_bytes; /* of the drive; 0 if it is not known */
    uint64_t rated_bytes;    /* its rated endurance; likewise */
};

/* Lays the corrections over the outcomes, works out anew what follows from a corrected figure,
 * sets bursts against their counterparts, and links repeats. Pure; call it once. */
void results_finish(struct run_results *results);

/* For a kind's `derive`. It leaves a corrected metric alone. */
void result_derive(struct result *result, const struct metric_spec *metric, double value);
/* Likewise, for a metric that stays in proportion to another, if that one is corrected. */
void result_derive_in_proportion(struct result *result, const struct metric_spec *metric,
                                 const struct metric_spec *source);
/* Whether it belongs in a mean or a ranking: done, not excluded, and without wrong data. */
bool result_counts(const struct result *result);
/* NULL if the metric or verdict of this name is as computed. */
const struct correction *result_correction(const struct result *result, const char *name);
bool result_flag_casts_doubt(const struct result *result, const char *code);
/* In words, or NULL if it has none. */
const char *result_finding(const struct result *result, enum unit_system units,
                           struct arena *arena);
/* As the API shows it. The caller owns it. */
json_t *result_to_json(const struct result *result);
