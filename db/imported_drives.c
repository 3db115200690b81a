#include "db/imported_drives.h"

#include "db/sql.h"

json_t *db_list_drive_names(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, model, coalesce(label, model) AS label, serial, target,"
                       " capacity_bytes FROM drives ORDER BY id",
                       NULL, error);
}

bool db_rename_drive(struct db *db, int64_t id, const char *key, const char *model,
                     struct error *error)
{
    return sql_run(db, "UPDATE drives SET key = ?, model = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(key), SQL_STR(model), SQL_INT(id)), error);
}

bool db_set_drive_capacity(struct db *db, int64_t id, uint64_t capacity_bytes, struct error *error)
{
    return sql_run(db,
                   "UPDATE drives SET capacity_bytes = ?1,"
                   " traits = json_set(traits, '$.capacity_bytes', ?1) WHERE id = ?2",
                   SQL_ARGS(SQL_INT(capacity_bytes), SQL_INT(id)), error);
}

bool db_spread_drive_capacity(struct db *db, int64_t id, struct error *error)
{
    return sql_run(
        db,
        "UPDATE runs SET capacity_bytes = (SELECT capacity_bytes FROM drives WHERE id = ?1)"
        " WHERE drive = ?1 AND target = 'imported'",
        SQL_ARGS(SQL_INT(id)), error);
}

json_t *db_list_imported_series(struct db *db, int64_t drive, struct error *error)
{
    static const char sql[] =
        "SELECT x.id, x.run, x.trial, x.kind, x.planned_flags AS 'flags:json',"
        " s.report ->> 'write_bytes' AS write_bytes"
        " FROM runs r JOIN results x ON x.run = r.id JOIN jobs j ON j.trial = x.trial"
        " JOIN steps s ON s.job = j.id WHERE r.drive = ? AND r.target = 'imported'";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(drive)), error);
}

bool db_set_planned_flags(struct db *db, int64_t result, const json_t *flags, struct error *error)
{
    return sql_run(db, "UPDATE results SET planned_flags = ? WHERE id = ?",
                   SQL_ARGS(SQL_DOC(flags), SQL_INT(result)), error);
}

json_t *db_list_drive_runs(struct db *db, int64_t drive, struct error *error)
{
    return sql_objects(db, "SELECT id FROM runs WHERE drive = ? ORDER BY id",
                       SQL_ARGS(SQL_INT(drive)), error);
}

bool db_move_drive_runs(struct db *db, int64_t from, int64_t to, struct error *error)
{
    if (!sql_run(db, "UPDATE runs SET drive = ? WHERE drive = ?",
                 SQL_ARGS(SQL_INT(to), SQL_INT(from)), error))
        return false;
    return sql_run(db, "UPDATE comparison_runs SET drive = ? WHERE drive = ?",
                   SQL_ARGS(SQL_INT(to), SQL_INT(from)), error);
}

bool db_delete_drive(struct db *db, int64_t id, struct error *error)
{
    return sql_run(db, "DELETE FROM drives WHERE id = ?", SQL_ARGS(SQL_INT(id)), error);
}
