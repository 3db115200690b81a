/* Failures that wait for somebody to acknowledge them. */
#pragma once

#include "db/db.h"

/* For this folder's queries, of runs r. */
#define RUN_NEEDS_ATTENTION                                                                        \
    "(r.acknowledged_ms IS NULL AND (r.state = 'failed' OR r.acceptance IS 'fail'))"

/* Only the first call counts. */
bool db_acknowledge_run(struct db *db, int64_t id, const char *name, int64_t now_ms,
                        struct error *error);
