/* Runs, their facts and their submissions. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "db/selection.h"
#include "proto/json.h"

struct new_run {
    int64_t drive;
    bool is_draft; /* see drafts.h */
    const char *suite;
    int64_t suite_version; /* 0 for none */
    const json_t *resolved_suite;
    const json_t *deviations;
    int64_t priority;
    const char *note, *submitter;
    uint64_t write_bytes;
    int64_t now_ms;
};

/* It starts as queued. Returns its id, or 0. */
int64_t db_add_run(struct db *db, const struct new_run *run, struct error *error);
/* Notes the time, and the drive's bench and firmware as they are now. Only the first call counts.
 */
bool db_start_run(struct db *db, int64_t id, int64_t now_ms, struct error *error);
bool db_save_run_progress(struct db *db, int64_t id, const char *state, const json_t *progress,
                          struct error *error);
bool db_end_run(struct db *db, int64_t id, const char *state, const char *cause, int64_t now_ms,
                struct error *error);
bool db_set_run_priority(struct db *db, int64_t id, int64_t priority, struct error *error);
bool db_set_run_note(struct db *db, int64_t id, const char *note, struct error *error);
/* NULL removes each. */
bool db_set_run_label(struct db *db, int64_t id, const char *label, struct error *error);
bool db_set_run_tags(struct db *db, int64_t id, const json_t *tags, struct error *error);
/* From a job-start record. What is there already stays. */
bool db_save_opening_facts(struct db *db, int64_t id, const json_t *record, struct error *error);
bool db_save_closing_health(struct db *db, int64_t id, const json_t *health, struct error *error);
bool db_delete_run(struct db *db, int64_t id, struct error *error);

/* 0 and NULL match all. */
struct run_filter {
    struct selection selection;
    int64_t drive;
    const char *state; /* or "active": queued, running or held */
    const char *acceptance;
    bool needs_attention;
    const char *search; /* words, each somewhere in its number, suite, note, bench or drive */
};

json_t *db_get_run(struct db *db, int64_t id, struct error *error);
json_t *db_list_runs(struct db *db, const struct run_filter *filter, int64_t before, size_t limit,
                     struct error *error);
json_t *db_get_run_facts(struct db *db, int64_t id, struct error *error);
/* [{id, drive, priority, progress, quiet_since_ms}] of those that the scheduler holds.
 */
json_t *db_list_runs_in_progress(struct db *db, struct error *error);

/* [{request, runs}], empty for a new key. */
json_t *db_find_submission(struct db *db, const char *key, struct error *error);
bool db_add_submission(struct db *db, const char *key, const json_t *request, const json_t *runs,
                       struct error *error);
