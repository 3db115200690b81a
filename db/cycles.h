/* The jobs of lasting trials, and what is kept of them as cycles. */
#pragma once

#include "db/db.h"
#include "proto/cycle.h"

/* The newest job of the trial takes the place of those that stood at its position or behind it, and
 * has had this pause; 0 if its agent will tell. */
bool db_replace_lasting_jobs(struct db *db, int64_t trial, uint64_t pause_ns, struct error *error);
/* [{id, step, report}] in order; a step that was lost has no report. The caller owns it. */
json_t *db_list_job_steps(struct db *db, int64_t job, struct error *error);
/* {error} of the trial's newest job. */
json_t *db_get_last_job(struct db *db, int64_t trial, struct error *error);

/* Sets the state of those of the trial's results that have figures, and are in the state `from`. */
bool db_move_analysed_results(struct db *db, int64_t trial, const char *from, const char *to,
                              struct error *error);
/* Whether any of its results is. */
bool db_trial_is_running(struct db *db, int64_t trial, bool *running, struct error *error);

bool db_add_cycle(struct db *db, int64_t trial, const struct cycle *cycle, struct error *error);
/* cycle_start() if there is none. */
bool db_get_last_cycle(struct db *db, int64_t trial, struct cycle *cycle, struct error *error);
/* Appends the first entry, the last few, and at most `most` of the rest, evenly spaced. */
bool db_load_cycle_outline(struct db *db, int64_t trial, uint64_t most, struct cycle_list *list,
                           struct error *error);
/* Appends the entries of a result's trial, from `first` on. */
bool db_load_result_cycles(struct db *db, int64_t result, uint64_t first, uint64_t limit,
                           struct cycle_list *list, struct error *error);

/* [{run, started_ms, ended_ms, before, after, trials}] of a drive's runs, oldest first: the values
 * of its health at both ends, and the ids of its trials with cycles. The caller owns it. */
json_t *db_list_drive_health(struct db *db, int64_t drive, struct error *error);
