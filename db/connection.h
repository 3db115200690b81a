/* The inside of a connection, for this folder alone. */
#pragma once

#include <sqlite3.h>

#include "proto/error.h"
#include "proto/id_map.h"

struct db {
    sqlite3 *sqlite;
    struct id_map statements;
};

struct kept_statement {
    int64_t address; /* of its text */
    sqlite3_stmt *statement;
};

/* The flags are SQLite's. */
struct db *db_connect(const char *path, int flags, struct error *error);
/* Takes NULL. */
void db_disconnect(struct db *db);
/* Fills the error from the connection's last failure. Returns false. */
bool db_blame(const struct db *db, struct error *error);
/* Any number of statements, without arguments. */
bool db_run_script(struct db *db, const char *script, struct error *error);
