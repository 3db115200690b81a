#include "db/imports.h"

#include "db/sql.h"

#define SELECT_IMPORTS                                                                             \
    "SELECT id, name, format, length(original) AS size_bytes, submitter,"                          \
    " created_ms AS 'created_at:time',"                                                            \
    " (SELECT json_group_array(run) FROM import_runs WHERE import = imports.id) AS 'runs:json'"    \
    " FROM imports"

/* A fingerprint is the meaning, a colon, and what makes it unique. One without a colon is older,
 * and tells nothing. */
#define IS_SAME_FILE                                                                               \
    " length(original) = length(?1) AND original = ?1"                                             \
    " AND (instr(fingerprint, ':') = 0 OR instr(fingerprint, ?2 || ':') = 1)"

bool db_find_import(struct db *db, const struct imported_file *file, int64_t *id,
                    struct error *error)
{
    return sql_integer(db, "SELECT id FROM imports WHERE" IS_SAME_FILE,
                       SQL_ARGS(SQL_BYTES(file->data, file->size), SQL_STR(file->meaning)), id,
                       error);
}

bool db_find_imported_run(struct db *db, const struct imported_file *file, int64_t drive,
                          int64_t *run, struct error *error)
{
    return sql_integer(
        db,
        "SELECT r.id FROM runs r JOIN import_runs l ON l.run = r.id"
        " JOIN imports i ON i.id = l.import WHERE r.drive = ?3 AND" IS_SAME_FILE,
        SQL_ARGS(SQL_BYTES(file->data, file->size), SQL_STR(file->meaning), SQL_INT(drive)), run,
        error);
}

int64_t db_add_import(struct db *db, const struct imported_file *file, int64_t now_ms,
                      struct error *error)
{
    return sql_insert(
        db,
        "INSERT INTO imports (fingerprint, name, format, submitter, created_ms, original)"
        " VALUES (? || ':' || hex(randomblob(8)), ?, ?, ?, ?, ?)",
        SQL_ARGS(SQL_STR(file->meaning), SQL_STR(file->name), SQL_STR(file->format),
                 SQL_STR(file->submitter), SQL_INT(now_ms), SQL_BYTES(file->data, file->size)),
        error);
}

bool db_add_import_run(struct db *db, int64_t import, int64_t run, uint64_t capacity_bytes,
                       struct error *error)
{
    if (!sql_run(db, "INSERT INTO import_runs (import, run) VALUES (?, ?)",
                 SQL_ARGS(SQL_INT(import), SQL_INT(run)), error))
        return false;
    return sql_run(db,
                   "UPDATE runs SET target = 'imported', bench = NULL, firmware = '',"
                   " capacity_bytes = coalesce(?, capacity_bytes) WHERE id = ?",
                   SQL_ARGS(SQL_ID(capacity_bytes), SQL_INT(run)), error);
}

json_t *db_get_import(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db, SELECT_IMPORTS " WHERE id = ?", SQL_ARGS(SQL_INT(id)), "import", error);
}

json_t *db_list_imports(struct db *db, int64_t before, size_t limit, struct error *error)
{
    return sql_objects(db, SELECT_IMPORTS " WHERE id < ? ORDER BY id DESC LIMIT ?",
                       SQL_ARGS(SQL_INT(before != 0 ? before : INT64_MAX), SQL_INT(limit)), error);
}

static bool copy_original(sqlite3_stmt *row, void *original, struct error *error)
{
    const void *data = sqlite3_column_blob(row, 0);
    buffer_add(original, data, sqlite3_column_bytes(row, 0));
    return true;
}

bool db_load_import_original(struct db *db, int64_t id, struct buffer *original,
                             struct error *error)
{
    return sql_each(db, "SELECT original FROM imports WHERE id = ?", SQL_ARGS(SQL_INT(id)),
                    copy_original, original, error);
}
