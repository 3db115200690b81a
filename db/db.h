/* A connection to the store, used by one thread at a time. One connection does every write and
 * checkpoint, because this SQLite's WAL is unsafe with two; the others are read-only. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/error.h"

struct db;

/* Creates or migrates the store, after a backup. One from a newer release is refused untouched. */
struct db *db_open_writer(const char *path, struct error *error);
struct db *db_open_reader(const char *path, struct error *error);
void db_close(struct db *db);

/* On a reader a transaction is a snapshot. */
bool db_begin(struct db *db, struct error *error);
bool db_commit(struct db *db, struct error *error);
void db_roll_back(struct db *db);
/* False once SQLite has given a transaction up by itself, as it may on a full disk. */
bool db_in_transaction(const struct db *db);

/* A part of a transaction that can be undone alone. */
bool db_begin_part(struct db *db, struct error *error);
bool db_end_part(struct db *db, bool keep, struct error *error);

/* Rows written through this connection so far. */
int64_t db_count_changes(const struct db *db);
/* Gives some free pages back to the file system, outside a transaction. */
bool db_tidy(struct db *db, struct error *error);
/* The same for a disk that is nearly full: in small steps, to the last page, and the log as well.
 */
bool db_shrink(struct db *db, bool *more, struct error *error);
