/* The inside of an order, and the plans that its like drives share. For this folder alone. */
#pragma once

#include "daemon/lab/orders/order.h"
#include "daemon/schedule/schedule.h"

struct shared_plan {
    const json_t *traits, *estimate;
    uint64_t features;
    size_t rows; /* its trials and results */

    /* These are large, so only some plans have them at a time. */
    json_t *totals;          /* as a dry run shows them */
    struct buffer described; /* in a dry run, its trials as JSON */
    json_t *trials;          /* else, as db_add_trial takes them */
};

struct ordered_run {
    json_t *drive;
    json_t *estimate; /* its source */
    size_t plan;
    int64_t id;
    size_t trials_stored;
    struct trial_outline *outlines;
    size_t outline_count;
};

struct order {
    const json_t *request;
    const char *submitter, *key;
    bool is_dry;
    struct lab_policy policy;
    struct suite *suite;
    int64_t suite_version, baseline;
    json_t *resolved_suite, *traces;

    struct shared_plan *plans;
    size_t plan_count;
    size_t kept_bytes; /* of the plans' large parts */
    struct ordered_run *runs;
    size_t run_count, runs_stored;

    json_t *run_ids;
    bool is_repeated;
};

/* Finds the plan of a drive like this one, or makes it and holds it to the lab's policy. */
bool plans_share(struct order *order, struct db *db, struct ordered_run *run, struct error *error);
/* Gives the plan its large parts, which other plans may lose for it. */
bool plans_make_whole(struct order *order, struct db *db, struct shared_plan *plan,
                      struct error *error);
void plans_free(struct order *order);

/* Takes the runs of an earlier order with its key, if there was one. */
bool order_find_earlier(struct order *order, struct db *db, struct error *error);
