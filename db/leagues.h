/* Which drives have finished which suites. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* [{suite, drives}]. The caller owns it. */
json_t *db_list_leagues(struct db *db, struct error *error);
/* The kind of target nearest to a real drive that has finished the suite: {target}. */
json_t *db_get_league_target(struct db *db, const char *suite, struct error *error);
/* [{id, drive}]: each drive's newest finished run, in the order in which the drives first ran it.
 */
json_t *db_list_league_runs(struct db *db, const char *suite, const char *target,
                            struct error *error);
