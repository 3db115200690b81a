/* A run's plan, a row for each trial. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* Takes the steps out of a planned trial's jobs, as they are stored. Gives their size. */
size_t db_pack_planned_steps(json_t *planned);
/* From a trial of plan_run's, packed if it has jobs, with its results as pending or skipped.
 * Returns its id, or 0. */
int64_t db_add_trial(struct db *db, int64_t run, size_t position, const json_t *planned,
                     const char *title, struct error *error);
/* [{id, position, test, title, outline}] of those that have jobs. */
json_t *db_list_trials(struct db *db, int64_t run, struct error *error);
/* {run, test, kind, title, settings, outline, capacity_bytes, target, result_count} */
json_t *db_get_trial(struct db *db, int64_t id, struct error *error);
/* {test, title} */
json_t *db_get_trial_names(struct db *db, int64_t id, struct error *error);
/* {steps} of one of its jobs. */
json_t *db_get_planned_steps(struct db *db, int64_t id, uint64_t job, struct error *error);
/* [{trial, attempt}] of the run's trials that an analysis has given results from a record. */
json_t *db_list_analysed_trials(struct db *db, int64_t run, struct error *error);
/* [{id}] of the fills before it, if it is of a test that asks for one and does not trim. */
json_t *db_list_fills_to_repeat(struct db *db, int64_t trial, struct error *error);
