/* The lab's own block traces: their names and statistics, and their content by its hash. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* [{name, description, statistics, saved_at}] */
json_t *db_list_traces(struct db *db, struct error *error);
/* content is a file with the stored form of the statistics' hash. With no description, that of a
 * trace which it replaces stays. */
bool db_save_trace(struct db *db, const char *name, const char *description,
                   const json_t *statistics, int content, int64_t now_ms, struct error *error);
bool db_set_trace_description(struct db *db, const char *name, const char *description,
                              struct error *error);
bool db_delete_trace(struct db *db, const char *name, struct error *error);
/* Appends the stored form to a file. */
bool db_export_trace(struct db *db, const char *hash, int output, struct error *error);
