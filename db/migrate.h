/* The store's format is the number of migrations applied; a released one is never edited. For this
 * folder alone. */
#pragma once

#include "db/connection.h"

/* Refuses a file that is not a store, or is a newer one. */
bool db_check_format(struct db *db, const char *path, int64_t *version, struct error *error);
bool db_migrate(struct db *db, const char *path, int64_t version, struct error *error);
