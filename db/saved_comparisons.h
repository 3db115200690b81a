/* Comparisons that are kept by name. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* {id, name, title, mode, runs, reference, sections, units, group, weights, form, selection,
 * saved_at}, with the runs of today. */
json_t *db_get_comparison(struct db *db, const char *name, struct error *error);
json_t *db_list_comparisons(struct db *db, struct error *error);

struct new_comparison {
    const char *name;       /* one of this name is replaced */
    const json_t *settings; /* as db_get_comparison gives them */
    const json_t *runs;     /* rows of db_get_compared_run's */
    int64_t source;         /* a frozen comparison whose copies of runs it takes over, or 0 */
};

bool db_save_comparison(struct db *db, const struct new_comparison *comparison,
                        struct error *error);
bool db_delete_comparison(struct db *db, const char *name, struct error *error);
/* [{name}] of the frozen comparisons that show this run. */
json_t *db_list_freezers(struct db *db, int64_t run, struct error *error);

/* {runs, reference}: those of the ids that still exist, and among them the reference, or else the
 * run of its drive and suite, or null. */
json_t *db_mend_choice(struct db *db, const json_t *ids, int64_t reference, struct error *error);
