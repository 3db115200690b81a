/* A run's jobs, from their release to their end. For this folder alone. */
#pragma once

#include "daemon/schedule/run.h"

void run_release_job(const struct turn *turn, struct scheduled_run *run);
/* Takes back a trial's first job, which costs no attempt. */
void run_withdraw_job(const struct turn *turn, struct scheduled_run *run);

/* These may end the run, and so free it. */
void run_end_job(const struct turn *turn, struct scheduled_run *run, const struct job_end *end);
void run_lose_job(const struct turn *turn, struct scheduled_run *run, enum job_outcome outcome,
                  const char *reason);
