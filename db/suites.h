/* The lab's own suites. Every saved version is kept. Rows come as JSON, which the caller owns. */
#pragma once

#include "db/db.h"
#include "proto/json.h"

/* {name, version, text} of the newest version. */
json_t *db_get_suite(struct db *db, const char *name, struct error *error);
/* The same of any version, also of a deleted suite. */
json_t *db_get_suite_version(struct db *db, const char *name, int64_t version, struct error *error);
/* [{version, saved_at, author}], the newest first. */
json_t *db_list_suite_versions(struct db *db, const char *name, struct error *error);
json_t *db_list_suites(struct db *db, struct error *error);
/* The same text again makes no new version. */
bool db_save_suite(struct db *db, const char *name, const char *text, int64_t now_ms,
                   struct error *error);
bool db_delete_suite(struct db *db, const char *name, struct error *error);
