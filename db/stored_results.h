/* The one way in which results are read. */
#pragma once

#include "db/db.h"
#include "proto/stored_result.h"

/* What a frozen comparison keeps of a result, beside its place in its run. */
#define FROZEN_RESULT_COLUMNS                                                                      \
    "id, run, test, kind, title, state, point, definition, deviations, flags, metrics, verdicts,"  \
    " corrections, reason, note, sentence, findings, pause_ns, headline, excluded, repeat"

/* The result lasts until the visit returns. */
struct result_visitor {
    bool (*visit)(const struct stored_result *result, void *context, struct error *error);
    void *context;
};

/* The latest attempt of each, in suite order. `frozen` is the id of a frozen comparison to read
 * from, or 0 for the present state. */
bool db_visit_run_results(struct db *db, int64_t frozen, int64_t run, struct result_visitor visitor,
                          struct error *error);
/* An attempt that a later one has replaced; nothing if it is the latest. */
bool db_visit_replaced_result(struct db *db, int64_t id, struct result_visitor visitor,
                              struct error *error);
bool db_find_result_run(struct db *db, int64_t result, int64_t *run, struct error *error);
/* 0 if it is not known. */
bool db_find_run_capacity(struct db *db, int64_t run, int64_t *capacity_bytes, struct error *error);
/* Its drive's rated endurance, as the frozen comparison has it or else as it is now; likewise. */
bool db_find_run_rating(struct db *db, int64_t frozen, int64_t run, int64_t *rated_bytes,
                        struct error *error);
/* Whether it was on a block device, with an agent that did not look after request merging. */
bool db_find_run_may_have_merged(struct db *db, int64_t run, bool *may, struct error *error);
