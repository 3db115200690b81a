/* What a comparison reads. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "db/selection.h"
#include "proto/json.h"

/* `frozen` is the id of a frozen comparison to read from, or 0 for the present state. */
json_t *db_get_compared_run(struct db *db, int64_t frozen, int64_t run, struct error *error);

/* [{id}] of the newest finished run of each drive and suite, or of all finished runs. */
json_t *db_list_newest_runs(struct db *db, const struct selection *selection, bool of_each_firmware,
                            bool all, struct error *error);
