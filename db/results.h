/* Results: a row for each attempt at a point. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

bool db_start_results(struct db *db, int64_t trial, struct error *error);
/* Keeps this attempt as failed for the reason, and adds the next as pending. */
bool db_retry_results(struct db *db, int64_t trial, const char *reason, struct error *error);
/* Those of the job's trial, and with them their later attempts. */
bool db_flag_running_results(struct db *db, int64_t job, const char *code, const char *message,
                             struct error *error);
/* For a run that ends early: the running ones take this state and reason, the pending ones are
 * skipped with theirs. */
bool db_close_results(struct db *db, int64_t run, const char *running_state,
                      const char *running_reason, const char *pending_reason, struct error *error);

/* [{id, position, planned_flags}] of the latest attempt, without the skipped ones. */
json_t *db_list_trial_results(struct db *db, int64_t trial, struct error *error);
/* From a document of outcome_to_json's. pause_ns is negative if there was no pause. */
bool db_save_outcome(struct db *db, int64_t id, const json_t *outcome, const json_t *flags,
                     int64_t pause_ns, struct error *error);
/* {note, excluded, corrections} */
json_t *db_get_result_edits(struct db *db, int64_t id, struct error *error);
bool db_save_result_edits(struct db *db, int64_t id, const json_t *result, struct error *error);

json_t *db_list_attempts(struct db *db, int64_t result, struct error *error);
