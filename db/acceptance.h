/* What a run is judged on, and how it came out. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* {state, limits, spec, health_before, health_after, baseline, baseline_has_other_target}. The
 * health is a reading's values. */
json_t *db_get_run_evidence(struct db *db, int64_t run, struct error *error);
/* Both are NULL for a run that has nothing to accept. */
bool db_save_acceptance(struct db *db, int64_t run, const char *acceptance, const json_t *checks,
                        struct error *error);
bool db_set_run_baseline(struct db *db, int64_t run, int64_t baseline, struct error *error);
/* [{id}] of the runs that have this one as their baseline. */
json_t *db_list_runs_on_baseline(struct db *db, int64_t baseline, struct error *error);
/* [{id}] of the drive's runs that have an acceptance. */
json_t *db_list_judged_runs(struct db *db, int64_t drive, struct error *error);
