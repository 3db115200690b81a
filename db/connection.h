/* The inside of a connection, for db.c, sql.c and migrate.c. */
#pragma once

#include <sqlite3.h>

#include "db/db.h"
#include "proto/id_map.h"

struct db {
    sqlite3 *sqlite;
    struct id_map statements;
};

struct kept_statement {
    int64_t address; /* of its text */
    sqlite3_stmt *statement;
};

/* Fills the error from the connection's last failure. Returns false. */
bool db_blame(const struct db *db, struct error *error);
/* Any number of statements, without arguments. */
bool db_run_script(struct db *db, const char *script, struct error *error);
/* Refuses a file that is not a store, or is a newer one. */
bool db_check_format(struct db *db, const char *path, int64_t *version, struct error *error);
bool db_migrate(struct db *db, const char *path, int64_t version, struct error *error);
