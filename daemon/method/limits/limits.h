/* What a suite asks of a drive, beside its tests. A list starts as {0}, and an arena owns it. */
#pragma once

#include "daemon/method/limits/bound.h"
#include "daemon/method/run_plan.h"
#include "proto/document.h"

enum limit_subject { LIMIT_METRIC, LIMIT_VERDICT, LIMIT_HEALTH, LIMIT_SUBJECTS };
enum limit_side { LIMIT_MIN, LIMIT_MAX, LIMIT_MAX_RISE, LIMIT_SIDES };

/* Their keys in a suite; NULL ends each. */
extern const char *const limit_subject_keys[], *const limit_side_keys[];

struct limit {
    enum limit_subject subject;
    const char *name; /* of the metric, verdict or health value */
    const char *test; /* NULL for health */
    json_t *at;       /* a list of values by setting, as they were written; NULL for every point */
    json_t *allow;    /* a verdict's words */
    struct bound bounds[LIMIT_SIDES];
};

struct limits {
    struct limit *items;
    size_t count;
};

/* The plan is the suite's for any drive: it tells which tests and points there are. */
bool limits_parse(const struct node *list, const struct run_plan *plan, struct arena *arena,
                  struct limits *limits, struct error *error);
bool limits_need_baseline(const struct limits *limits);

/* As a resolved suite has them. The caller owns the list. */
json_t *limits_to_json(const struct limits *limits);
/* They borrow from the list, which may be NULL. */
struct limits limits_from_json(struct arena *arena, const json_t *list);
