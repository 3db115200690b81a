/* The drives that imports make, and the names by which an import finds any drive. Rows come as
 * JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* [{id, model, label, serial, target, capacity_bytes}] of every drive. */
json_t *db_list_drive_names(struct db *db, struct error *error);
bool db_rename_drive(struct db *db, int64_t id, const char *key, const char *model,
                     struct error *error);
bool db_set_drive_capacity(struct db *db, int64_t id, uint64_t capacity_bytes, struct error *error);
/* Those of the drive's runs that are imported take its capacity. */
bool db_spread_drive_capacity(struct db *db, int64_t id, struct error *error);
/* [{id, run, trial, kind, flags, write_bytes}] of the results of its imported series. */
json_t *db_list_imported_series(struct db *db, int64_t drive, struct error *error);
bool db_set_planned_flags(struct db *db, int64_t result, const json_t *flags, struct error *error);

/* [{id}] */
json_t *db_list_drive_runs(struct db *db, int64_t drive, struct error *error);
bool db_move_drive_runs(struct db *db, int64_t from, int64_t to, struct error *error);
/* It must have no runs. */
bool db_delete_drive(struct db *db, int64_t id, struct error *error);
