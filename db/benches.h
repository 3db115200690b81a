/* The benches table. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct bench_row {
    int64_t id; /* 0 if there is none */
    char instance[128];
    char session[128];
    uint64_t features; /* of its agent, as last heard */
};

bool db_find_bench(struct db *db, const char *name, struct bench_row *bench, struct error *error);
/* From an agent's hello. Returns its id, or 0. */
int64_t db_save_bench(struct db *db, const json_t *hello, int64_t now_ms, struct error *error);
bool db_mark_bench_seen(struct db *db, int64_t id, int64_t seen_ms, struct error *error);
/* These two pass over a bench that has been removed, until it is saved again. */
json_t *db_get_bench_name(struct db *db, int64_t id, struct error *error);
json_t *db_list_benches(struct db *db, int64_t after, size_t limit, struct error *error);
bool db_remove_bench(struct db *db, int64_t id, struct error *error);
