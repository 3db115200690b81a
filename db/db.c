#include "db/db.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "db/connection.h"
#include "db/sql.h"
#include "proto/file.h"
#include "proto/text.h"

enum { BUSY_TIMEOUT_MS = 10000, FREE_PAGES_KEPT = 256 };

/* auto_vacuum must come first: it can only be chosen while the file is empty. */
static const char writer_settings[] = "PRAGMA auto_vacuum = INCREMENTAL;"
                                      "PRAGMA journal_mode = WAL;"
                                      "PRAGMA synchronous = FULL;"
                                      "PRAGMA foreign_keys = ON;"
                                      "PRAGMA secure_delete = OFF;"
                                      "PRAGMA temp_store = MEMORY;"
                                      "PRAGMA cache_size = -32768;"
                                      "PRAGMA journal_size_limit = 16777216;";

bool db_blame(const struct db *db, struct error *error)
{
    int code = sqlite3_errcode(db->sqlite) & 0xff;
    if (code == SQLITE_FULL)
        return error_set(error, ERROR_UNAVAILABLE, "the disk of the data folder is full");
    bool passing = code == SQLITE_IOERR || code == SQLITE_BUSY || code == SQLITE_CANTOPEN;
    return error_set(error, passing ? ERROR_UNAVAILABLE : ERROR_SYSTEM, "the store failed: %s",
                     sqlite3_errmsg(db->sqlite));
}

bool db_run_script(struct db *db, const char *script, struct error *error)
{
    return sqlite3_exec(db->sqlite, script, NULL, NULL, NULL) == SQLITE_OK || db_blame(db, error);
}

static struct db *open_connection(const char *path, int flags, struct error *error)
{
    struct db *db = memory_new(1, sizeof *db);
    if (sqlite3_open_v2(path, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        db_blame(db, error);
        error_prefix(error, "cannot open %s", path);
        db_close(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
    return db;
}

struct db *db_open_writer(const char *path, struct error *error)
{
    struct db *db = open_connection(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error);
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
    return open_connection(path, SQLITE_OPEN_READONLY, error);
}

static void release_statement(void *kept)
{
    sqlite3_finalize(((struct kept_statement *)kept)->statement);
    free(kept);
}

void db_close(struct db *db)
{
    if (db == NULL)
        return;
    id_map_clear(&db->statements, release_statement);
    sqlite3_close(db->sqlite);
    free(db);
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
    return (keep || sql_run(db, "ROLLBACK TO part", NULL, error)) &&
           sql_run(db, "RELEASE part", NULL, error);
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
    return free_pages <= FREE_PAGES_KEPT ||
           db_run_script(db, "PRAGMA incremental_vacuum(2048); PRAGMA wal_checkpoint(PASSIVE)",
                         error);
}

bool db_back_up(const char *path, const char *copy_path, struct error *error)
{
    AUTO_FREE char *draft = text_format("%s.XXXXXX", copy_path);
    AUTO_CLOSE int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, errno, "cannot write %s", copy_path);
    struct db *db = db_open_reader(path, error);
    bool copied = db != NULL && sql_run(db, "VACUUM INTO ?", SQL_ARGS(SQL_STR(draft)), error);
    db_close(db);
    /* VACUUM INTO does not sync its output. */
    if (copied && (fsync(descriptor) != 0 || rename(draft, copy_path) != 0))
        copied = error_from_errno(error, errno, "cannot write %s", copy_path);
    if (!copied)
        unlink(draft);
    return copied && file_sync_parent(copy_path, error);
}
