/* Facts about the store as a whole. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* [{state, count}], for the states that any run is in. */
json_t *db_count_runs_by_state(struct db *db, struct error *error);
json_t *db_count_runs_by_acceptance(struct db *db, struct error *error);
bool db_measure_size(struct db *db, int64_t *bytes, struct error *error);
