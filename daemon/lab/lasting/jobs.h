/* What the lab does for the jobs of lasting trials (proto/job_course.h), beyond what it does for
 * any job. All of it is the writer's. */
#pragma once

#include "daemon/lab/core/state.h"

/* Cuts the steps of the job that is out, if it is a cycle, to the volume that is left. */
bool lab_shorten_last_cycle(struct db *db, const struct scheduled_run *run, struct live_job *job,
                            struct error *error);

/* Before the scheduler hears of the end, which this completes. `record` is the agent's, or NULL. */
bool lab_end_lasting_job(struct lab_context *context, const struct scheduled_run *run, int64_t job,
                         const json_t *record, struct job_end *end, struct error *error);

/* These three for the scheduler's effects. */
bool lab_lose_lasting_job(struct lab_context *context, const struct effect *effect, int64_t job,
                          struct error *error);
bool lab_note_death(struct lab_context *context, const struct effect *effect, struct error *error);
/* A run that is cut short keeps what its lasting trial has found so far. */
bool lab_keep_findings(struct lab_context *context, const struct effect *effect,
                       struct error *error);
