/* Turns the stored record of an attempt at a trial into its results. */
#pragma once

#include "daemon/lab/core/lab.h"

/* A read: what the trial's results come to, as a new list. A record that gives no result fails that
 * result, not this call. */
json_t *lab_work_out_trial(struct lab_context *context, int64_t trial, uint64_t attempt,
                           struct error *error);
/* A write, of the items of such lists. */
bool lab_store_outcomes(struct lab_context *context, const json_t *outcomes, struct error *error);
/* A write that does both, unless the context has this trial's outcomes already. */
bool lab_analyse_trial(struct lab_context *context, int64_t trial, uint64_t attempt,
                       struct error *error);
/* A write, for a lasting trial that may not be over: its results get figures, and keep their state.
 * It reads no samples, so it is quick. */
bool lab_analyse_so_far(struct lab_context *context, int64_t trial, struct error *error);
/* Whether what is recorded so far makes the rest of the job needless. */
bool lab_trial_is_complete(struct lab_context *context, int64_t trial, uint64_t attempt,
                           bool *complete, struct error *error);
