/* Released jobs and their steps: with the samples, the raw record. Rows come as JSON, which the
 * caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"
#include "proto/step.h"

struct job_place {
    int64_t trial;
    uint64_t attempt, position;
};

/* With its cursor. Returns its id, or 0. */
int64_t db_add_job(struct db *db, struct job_place place, uint64_t number, int64_t now_ms,
                   struct error *error);
/* The id is 0 if there is none. */
bool db_find_job(struct db *db, int64_t trial, uint64_t number, int64_t *id, struct error *error);
bool db_delete_job(struct db *db, int64_t trial, uint64_t number, struct error *error);
/* From a job-start record. */
bool db_start_job(struct db *db, int64_t id, const json_t *record, int64_t now_ms,
                  struct error *error);
/* Adds those that it does not have. */
bool db_flag_job(struct db *db, int64_t id, const json_t *flags, struct error *error);
/* Packs what its cursor still holds, and drops the cursor. */
bool db_end_job(struct db *db, int64_t id, const char *outcome, const char *cause,
                const json_t *flags, int64_t now_ms, struct error *error);
/* [{position, pause_ns, flags}] */
json_t *db_list_attempt_jobs(struct db *db, int64_t trial, uint64_t attempt, struct error *error);
/* [{trial, attempt, position, outcome, error, pause_ns, started_at, age_ms, steps}] in order. */
json_t *db_list_run_jobs(struct db *db, int64_t run, int64_t now_ms, struct error *error);

/* Returns its id, or 0. */
int64_t db_add_step(struct db *db, int64_t job, uint64_t position, const struct step *step,
                    struct error *error);
bool db_date_step(struct db *db, int64_t id, int64_t started_ms, struct error *error);
bool db_end_step(struct db *db, int64_t id, const json_t *report, struct error *error);
/* Each is [{id, job, step, report}] in order; job is its position in the trial. */
json_t *db_list_ended_steps(struct db *db, int64_t trial, uint64_t attempt, struct error *error);
json_t *db_list_result_steps(struct db *db, int64_t result, struct error *error);
/* [{id, name, started_ms}] of the trial's newest step that gives samples, if any. */
json_t *db_find_sampled_step(struct db *db, int64_t trial, struct error *error);
/* How many steps of the job have begun. */
bool db_count_steps(struct db *db, int64_t job, int64_t *count, struct error *error);
