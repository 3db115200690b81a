/* Adds what only the scheduler knows to stored runs and drives, for this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"

/* waiting, progress, remaining_s, current. */
bool activity_add_to_run(struct lab_context *context, json_t *run, struct error *error);
/* state, reason, admittable, queued_runs, activity. */
bool activity_add_to_drive(struct lab_context *context, json_t *drive, struct error *error);
