/* What a comparison reads, and the comparisons that are saved. The caller owns what is returned. */
#pragma once

#include "db/db.h"
#include "db/selection.h"
#include "proto/json.h"

/* `frozen` is the id of a frozen comparison to read from, or 0 for the present state. */
json_t *db_get_compared_run(struct db *db, int64_t frozen, int64_t run, struct error *error);

/* [{id}] of the newest finished run of each drive and suite, or of all finished runs. */
json_t *db_list_newest_runs(struct db *db, const struct selection *selection, bool of_each_firmware,
                            bool all, struct error *error);

/* {id, name, title, mode, runs, reference, sections, units, saved_at}, with the runs of today. */
json_t *db_get_comparison(struct db *db, const char *name, struct error *error);
json_t *db_list_comparisons(struct db *db, struct error *error);
/* Replaces one of that name. settings: {title, mode, sections, units, reference}; runs are rows of
 * db_get_compared_run's. */
bool db_save_comparison(struct db *db, const char *name, const json_t *settings, const json_t *runs,
                        struct error *error);
bool db_delete_comparison(struct db *db, const char *name, struct error *error);
/* [{name}] of the frozen comparisons that show this run. */
json_t *db_list_freezers(struct db *db, int64_t run, struct error *error);
