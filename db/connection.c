#include "db/connection.h"

#include "db/search.h"
#include "proto/memory.h"

enum { BUSY_TIMEOUT_MS = 10000 };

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
    if (sqlite3_exec(db->sqlite, script, NULL, NULL, NULL) == SQLITE_OK)
        return true;
    return db_blame(db, error);
}

struct db *db_connect(const char *path, int flags, struct error *error)
{
    struct db *db = memory_new(1, sizeof *db);
    if (sqlite3_open_v2(path, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        !db_add_search(db->sqlite)) {
        db_blame(db, error);
        error_prefix(error, "cannot open %s", path);
        db_disconnect(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
    return db;
}

static void release_statement(void *kept)
{
    sqlite3_finalize(((struct kept_statement *)kept)->statement);
    free(kept);
}

void db_disconnect(struct db *db)
{
    if (db == NULL)
        return;
    id_map_clear(&db->statements, release_statement);
    sqlite3_close(db->sqlite);
    free(db);
}
