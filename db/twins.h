/* Drives that have the identity of another, and may be that one on a new bench. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

struct twin_row {
    int64_t id;     /* 0 if there is none */
    int64_t may_be; /* 0 if it is a drive of its own, as it is once it has a run */
};

bool db_find_twin(struct db *db, const char *key, struct twin_row *twin, struct error *error);
bool db_set_twin_doubt(struct db *db, int64_t id, int64_t may_be, struct error *error);
/* One that has no runs. */
bool db_delete_twin(struct db *db, int64_t id, struct error *error);
/* [{bench, name, may_be}] of those that may be a drive of this bench. The caller owns it. */
json_t *db_list_doubted_twins(struct db *db, int64_t bench, struct error *error);
