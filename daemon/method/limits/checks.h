/* Holds a run against its limits, and against what fails any drive: damage, death and wrong data.
 * All of it is pure, and an arena owns what it gives. */
#pragma once

#include "daemon/method/limits/acceptance.h"
#include "daemon/method/limits/limits.h"
#include "daemon/method/results/result.h"
#include "daemon/stats/summary.h"

enum run_course { RUN_GOES_ON, RUN_IS_DONE, RUN_WAS_CUT_SHORT };

struct run_evidence {
    enum run_course course;
    const struct run_results *results;
    const json_t *spec;                         /* the drive's sheet */
    const json_t *health_before, *health_after; /* values by name; each may be NULL */
    const struct run_results *baseline;         /* from the same reader; NULL if there is none */
    bool baseline_has_other_target;
};

/* Its texts are templates of finding.h's. */
struct check {
    enum acceptance outcome;
    const char *title, *required, *found;
    const char *reason; /* why it is undecided or pending */

    enum limit_subject subject;
    const char *name;            /* of its subject; NULL if it is about the run as a whole */
    const struct result *result; /* the first of its repeats, or NULL */
    enum metric_unit unit;
    double least, most; /* NaN where there is no bound */
    struct summary figure;
    const char *word; /* a verdict's */
};

struct checks {
    struct check *items;
    size_t count;
};

/* None if there is nothing to accept. */
struct checks checks_make(struct arena *arena, const struct limits *limits,
                          const struct run_evidence *evidence);
/* The heaviest of their outcomes. */
enum acceptance checks_sum_up(const struct checks *checks);

/* As they are stored, with their templates. The caller owns the list. */
json_t *checks_to_json(const struct checks *checks);
/* Puts a stored list into words, in place, and gives each check its `message`. */
void checks_put_in_words(json_t *stored, enum unit_system units);
