/* The stored forms of what the scheduler needs of a run, for this folder alone. */
#pragma once

#include "daemon/schedule/schedule.h"
#include "db/db.h"
#include "proto/json.h"

json_t *progress_to_json(const struct run_progress *progress);
bool progress_from_json(const json_t *json, struct run_progress *progress, struct error *error);
/* Of the trials that have jobs, to be handed to the scheduler. */
bool progress_load_outlines(struct db *db, int64_t run, struct trial_outline **trials,
                            size_t *count, struct error *error);
