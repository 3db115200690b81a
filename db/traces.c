#include "db/traces.h"

#include <errno.h>

#include "db/sql.h"
#include "proto/file.h"

enum { CHUNK_BYTES = 1 << 20 };

struct download {
    int output;
    size_t chunks;
};

json_t *db_list_traces(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT name, description, statistics AS \"statistics:json\","
                       " saved_ms AS \"saved_at:time\" FROM traces ORDER BY name",
                       NULL, error);
}

static bool drop_unused_content(struct db *db, struct error *error)
{
    static const char sql[] =
        "DELETE FROM trace_chunks WHERE hash IN (SELECT hash FROM trace_chunks AS unnamed"
        " WHERE position = 0 AND hash NOT IN (SELECT hash FROM traces) AND NOT EXISTS"
        "  (SELECT 1 FROM runs JOIN trials ON trials.run = runs.id"
        "   WHERE runs.state IN ('draft', 'queued', 'running', 'held') AND trials.kind = 'replay'"
        "   AND instr(coalesce((SELECT steps FROM shared_steps WHERE id = trials.shared_steps),"
        "    trials.steps), unnamed.hash)))";
    return sql_run(db, sql, NULL, error);
}

static bool save_content(struct db *db, const char *hash, int content, struct error *error)
{
    int64_t stored = 0;
    if (!sql_integer(db, "SELECT count(*) FROM trace_chunks WHERE hash = ?",
                     SQL_ARGS(SQL_STR(hash)), &stored, error))
        return false;
    AUTO_FREE char *chunk = memory_new(CHUNK_BYTES, 1);
    for (off_t position = 0; stored == 0;) {
        ssize_t size = pread(content, chunk, CHUNK_BYTES, position);
        if (size <= 0) {
            if (size == 0)
                return true;
            return error_from_errno(error, errno, "cannot read the converted trace");
        }
        if (!sql_run(db, "INSERT INTO trace_chunks (hash, position, data) VALUES (?, ?, ?)",
                     SQL_ARGS(SQL_STR(hash), SQL_INT(position), SQL_BYTES(chunk, size)), error))
            return false;
        position += size;
    }
    return true;
}

bool db_save_trace(struct db *db, const char *name, const char *description,
                   const json_t *statistics, int content, int64_t now_ms, struct error *error)
{
    const char *hash = json_get_text(statistics, "hash");
    if (!sql_run(db,
                 "INSERT OR REPLACE INTO traces (name, hash, description, statistics, saved_ms)"
                 " VALUES (?1, ?2, coalesce(?3, (SELECT description FROM traces WHERE name = ?1),"
                 "  ''), ?4, ?5)",
                 SQL_ARGS(SQL_STR(name), SQL_STR(hash), SQL_STR(description), SQL_DOC(statistics),
                          SQL_INT(now_ms)),
                 error))
        return false;
    if (!drop_unused_content(db, error))
        return false;
    return save_content(db, hash, content, error);
}

bool db_set_trace_description(struct db *db, const char *name, const char *description,
                              struct error *error)
{
    return sql_run(db, "UPDATE traces SET description = ? WHERE name = ?",
                   SQL_ARGS(SQL_STR(description), SQL_STR(name)), error);
}

bool db_delete_trace(struct db *db, const char *name, struct error *error)
{
    if (!sql_run(db, "DELETE FROM traces WHERE name = ?", SQL_ARGS(SQL_STR(name)), error))
        return false;
    if (sql_changes(db) == 0)
        return error_set(error, ERROR_NOT_FOUND, "there is no such trace");
    return drop_unused_content(db, error);
}

static bool export_chunk(sqlite3_stmt *row, void *context, struct error *error)
{
    struct download *download = context;
    const void *data = sqlite3_column_blob(row, 0);
    download->chunks++;
    return file_write_all(download->output, data, (size_t)sqlite3_column_bytes(row, 0), error);
}

bool db_export_trace(struct db *db, const char *hash, int output, struct error *error)
{
    struct download download = {.output = output};
    if (!sql_each(db, "SELECT data FROM trace_chunks WHERE hash = ? ORDER BY position",
                  SQL_ARGS(SQL_STR(hash)), export_chunk, &download, error))
        return false;
    if (download.chunks > 0)
        return true;
    return error_set(error, ERROR_NOT_FOUND, "no trace has this hash");
}
