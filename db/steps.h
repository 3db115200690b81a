/* The steps of a job that is out. */
#pragma once

#include "db/db.h"

/* The id of one that has begun, or 0. */
int64_t db_find_step(struct db *db, int64_t job, uint64_t position, struct error *error);
