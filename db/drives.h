/* The drives and their history. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "db/selection.h"
#include "proto/json.h"

/* The id is 0 if there is none. */
bool db_find_drive(struct db *db, const char *key, int64_t *id, struct error *error);
/* From a drive's entry in a hello; the bench is 0 for an imported one. Returns its id, or 0. */
int64_t db_save_drive(struct db *db, const char *key, int64_t bench, const json_t *described,
                      int64_t now_ms, struct error *error);
/* A NULL label lets the model stand in. */
bool db_set_drive_label(struct db *db, int64_t id, const char *label, struct error *error);
bool db_set_drive_spec(struct db *db, int64_t id, const json_t *spec, struct error *error);

json_t *db_get_drive(struct db *db, int64_t id, struct error *error);
json_t *db_get_drive_history(struct db *db, int64_t id, struct error *error);
json_t *db_list_drives(struct db *db, const struct selection *selection, const char *search,
                       int64_t after, size_t limit, struct error *error);
/* [{id, bench, simulated}] of those on a bench. */
json_t *db_list_drive_places(struct db *db, struct error *error);
/* [{name}] of those of drives and of runs. */
json_t *db_list_tags(struct db *db, struct error *error);
