/* Finds results across runs: the latest attempt at each. The caller owns the lists. */
#pragma once

#include "db/db.h"
#include "db/selection.h"
#include "proto/json.h"

/* NULL matches all. */
struct result_filter {
    struct selection selection;
    const char *test, *kind, *state;
};

/* [{id, run, and what tells its drive and run}], by rising id. */
json_t *db_search_results(struct db *db, const struct result_filter *filter, int64_t after,
                          size_t limit, struct error *error);
/* [{name}]: their kinds, the keys of their points, and the metrics that imports brought. */
json_t *db_list_found_kinds(struct db *db, const struct result_filter *filter, struct error *error);
json_t *db_list_found_settings(struct db *db, const struct result_filter *filter,
                               struct error *error);
json_t *db_list_imported_metrics(struct db *db, const struct result_filter *filter,
                                 struct error *error);
