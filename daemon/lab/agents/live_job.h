/* The steps of a job that is out, as its agent gets them; for this folder's writes alone. */
#pragma once

#include "daemon/lab/core/state.h"

/* Read from the store the first time. The run's drive owns it. */
struct live_job *live_job_of(struct lab_context *context, const struct scheduled_run *run,
                             struct error *error);
/* Its entry in the answer to a poll. */
json_t *live_job_describe(struct lab_context *context, const struct scheduled_run *run,
                          struct error *error);
