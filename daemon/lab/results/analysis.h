/* Turns the stored record of an attempt at a trial into its results. */
#pragma once

#include "daemon/lab/core/lab.h"

/* A write. A record that gives no result fails that result, not this call. */
bool lab_analyse_trial(struct lab_context *context, int64_t trial, uint64_t attempt,
                       struct error *error);
/* A write, for a lasting trial that may not be over: its results get figures, and keep their state.
 * It reads no samples, so it is quick. */
bool lab_analyse_so_far(struct lab_context *context, int64_t trial, struct error *error);
/* Whether what is recorded so far makes the rest of the job needless. */
bool lab_trial_is_complete(struct lab_context *context, int64_t trial, uint64_t attempt,
                           bool *complete, struct error *error);
