/* The steps whose samples belong to a result. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* [{id, name, started_ms, result, test, title}] in order; with a name, only those that have it. */
json_t *db_list_sampled_steps(struct db *db, int64_t result, const char *name, struct error *error);
/* [{id}] in suite order. */
json_t *db_list_latest_result_ids(struct db *db, int64_t run, struct error *error);
