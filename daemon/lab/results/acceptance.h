/* Keeps each run's stored acceptance in step with what it rests on. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "proto/units.h"

/* Writes. After a change to a run's results, state or health. */
bool lab_judge_run(struct lab_context *context, int64_t run, struct error *error);
/* After a change to a run that has ended, which others may have as their baseline. */
bool lab_judge_run_and_followers(struct lab_context *context, int64_t run, struct error *error);
/* After a change to a drive's spec sheet. */
bool lab_judge_drive(struct lab_context *context, int64_t drive, struct error *error);

/* Reads. Those of db_get_run_facts, with the checks in words. The caller owns them. */
json_t *lab_get_run_facts(struct lab_context *context, int64_t run, enum unit_system units,
                          struct error *error);
/* Those runs with their checks, and without their results. The caller owns the list. */
json_t *lab_list_acceptances(struct lab_context *context, const json_t *ids, enum unit_system units,
                             struct error *error);
/* ERROR_CONFLICT if other runs are held against this one. */
bool lab_check_not_baseline(struct lab_context *context, int64_t run, struct error *error);
/* Whether limits can be held against this run. */
bool lab_check_baseline(struct lab_context *context, int64_t run, struct error *error);
