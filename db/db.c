#include "db/db.h"

#include "db/migrate.h"
#include "db/sql.h"

enum { FREE_PAGES_KEPT = 256 };

/* auto_vacuum must come first: it can only be chosen while the file is empty. */
static const char writer_settings[] = "PRAGMA auto_vacuum = INCREMENTAL;"
                                      "PRAGMA journal_mode = WAL;"
                                      "PRAGMA synchronous = FULL;"
                                      "PRAGMA foreign_keys = ON;"
                                      "PRAGMA secure_delete = OFF;"
                                      "PRAGMA temp_store = MEMORY;"
                                      "PRAGMA cache_size = -16384;"
                                      "PRAGMA journal_size_limit = 16777216;";

struct db *db_open_writer(const char *path, struct error *error)
{
    struct db *db = db_connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
    if (db == NULL)
        return NULL;
    /* Until the file is known to be ours, not even closing may write to it. */
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    int64_t version = 0;
    if (!db_check_format(db, path, &version, error) || !db_run_script(db, writer_settings, error) ||
        !db_migrate(db, path, version, error)) {
        db_close(db);
        return NULL;
    }
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return db;
}

struct db *db_open_reader(const char *path, struct error *error)
{
    return db_connect(path, SQLITE_OPEN_READONLY, error);
}

void db_close(struct db *db)
{
    db_disconnect(db);
}

bool db_begin(struct db *db, struct error *error)
{
    return sql_run(db, "BEGIN", NULL, error);
}

bool db_commit(struct db *db, struct error *error)
{
    return sql_run(db, "COMMIT", NULL, error);
}

void db_roll_back(struct db *db)
{
    struct error ignored;
    if (db_in_transaction(db))
        sql_run(db, "ROLLBACK", NULL, &ignored);
}

bool db_in_transaction(const struct db *db)
{
    return !sqlite3_get_autocommit(db->sqlite);
}

bool db_begin_part(struct db *db, struct error *error)
{
    return sql_run(db, "SAVEPOINT part", NULL, error);
}

bool db_end_part(struct db *db, bool keep, struct error *error)
{
    if (!keep && !sql_run(db, "ROLLBACK TO part", NULL, error))
        return false;
    return sql_run(db, "RELEASE part", NULL, error);
}

int64_t db_count_changes(const struct db *db)
{
    return sqlite3_total_changes64(db->sqlite);
}

bool db_tidy(struct db *db, struct error *error)
{
    int64_t free_pages = 0;
    if (!sql_integer(db, "PRAGMA freelist_count", NULL, &free_pages, error))
        return false;
    /* A little at a time, so that ingestion never waits long. The checkpoint shrinks the file. */
    if (free_pages <= FREE_PAGES_KEPT)
        return true;
    return db_run_script(db, "PRAGMA incremental_vacuum(2048); PRAGMA wal_checkpoint(PASSIVE)",
                         error);
}

bool db_shrink(struct db *db, bool *more, struct error *error)
{
    /* Readers may keep the log in use, and are not waited for long. */
    static const char script[] = "PRAGMA incremental_vacuum(64); PRAGMA busy_timeout = 20;"
                                 "PRAGMA wal_checkpoint(TRUNCATE)";
    int64_t timeout_ms = 0;
    int64_t free_before = 0;
    int64_t free_after = 0;
    if (!sql_integer(db, "SELECT timeout FROM pragma_busy_timeout", NULL, &timeout_ms, error))
        return false;
    if (!sql_integer(db, "PRAGMA freelist_count", NULL, &free_before, error))
        return false;
    bool shrunk = db_run_script(db, script, error);
    sqlite3_busy_timeout(db->sqlite, (int)timeout_ms);
    if (!shrunk)
        return false;
    if (!sql_integer(db, "PRAGMA freelist_count", NULL, &free_after, error))
        return false;
    *more = free_after > 0 && free_after < free_before;
    return true;
}
