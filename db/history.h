/* What earlier runs took, for the estimates of a new one. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct precedent_search {
    int64_t drive;
    const char *suite;
    bool prefers_own; /* the drive's runs to those of others of its model and size */
    size_t limit;
};

/* [{id, drive}] of runs that are done: those of the suite first, then its own, then the newest. */
json_t *db_find_precedents(struct db *db, const struct precedent_search *search,
                           struct error *error);
/* [{planned, steps: [{step, elapsed_ns, read_bytes, write_bytes}]}] of the jobs that went well at
 * the first attempt. planned is the text of the job's list of steps. */
json_t *db_list_job_costs(struct db *db, int64_t run, struct error *error);
