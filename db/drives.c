#include "db/drives.h"

#include "db/sql.h"

#define DRIVE_COLUMNS                                                                              \
    "d.id, b.name AS bench, d.path, d.model, d.serial, d.firmware, d.interface, d.target,"         \
    " d.capacity_bytes, coalesce(d.label, d.model) AS label, d.traits AS 'traits:json',"           \
    " d.spec AS 'spec:json', b.removed IS 1 AS 'bench_removed:flag',"                              \
    " (SELECT d.may_be WHERE NOT EXISTS (SELECT 1 FROM runs WHERE drive = d.id)) AS may_be,"       \
    " (SELECT json_object('id', id, 'state', state, 'error', error,"                               \
    "  'acceptance', acceptance) FROM runs"                                                        \
    "  WHERE drive = d.id AND ended_ms IS NOT NULL ORDER BY id DESC LIMIT 1) AS 'last_run:json'"
#define DRIVE_TABLES " FROM drives d LEFT JOIN benches b ON b.id = d.bench"

bool db_find_drive(struct db *db, const char *key, int64_t *id, struct error *error)
{
    return sql_integer(db, "SELECT id FROM drives WHERE key = ?", SQL_ARGS(SQL_STR(key)), id,
                       error);
}

static bool note_history(struct db *db, int64_t id, int64_t now_ms, struct error *error)
{
    static const char sql[] =
        "INSERT INTO drive_history (drive, bench, firmware, since_ms)"
        " SELECT d.id, b.name, d.firmware, ?2 FROM drives d JOIN benches b ON b.id = d.bench"
        " WHERE d.id = ?1 AND (b.name, d.firmware) IS NOT"
        "  (SELECT bench, firmware FROM drive_history WHERE drive = ?1 ORDER BY id DESC LIMIT 1)";
    return sql_run(db, sql, SQL_ARGS(SQL_INT(id), SQL_INT(now_ms)), error);
}

int64_t db_save_drive(struct db *db, const char *key, int64_t bench, const json_t *described,
                      int64_t now_ms, struct error *error)
{
    static const char sql[] =
        "INSERT INTO drives (id, key, bench, path, model, serial, firmware, interface, target,"
        "  capacity_bytes, traits, facts)"
        " VALUES ((SELECT id FROM drives WHERE key = ?1), ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, "
        "?11)"
        " ON CONFLICT DO UPDATE SET bench = ?2, path = ?3, model = ?4, serial = ?5, firmware = ?6,"
        "  interface = ?7, target = ?8, capacity_bytes = ?9, traits = ?10, facts = ?11 RETURNING "
        "id";
    const json_t *traits = json_object_get(described, "traits");
    int64_t id = 0;
    bool saved =
        sql_integer(db, sql,
                    SQL_ARGS(SQL_STR(key), SQL_ID(bench), SQL_STR(json_get_text(described, "path")),
                             SQL_STR(json_get_text_or_empty(described, "model")),
                             SQL_STR(json_get_text_or_empty(described, "serial")),
                             SQL_STR(json_get_text_or_empty(described, "firmware")),
                             SQL_STR(json_get_text_or_empty(described, "interface")),
                             SQL_STR(json_get_text(traits, "target")),
                             SQL_ID(json_get_count(traits, "capacity_bytes")), SQL_DOC(traits),
                             SQL_DOC(json_object_get(described, "facts"))),
                    &id, error);
    return saved && note_history(db, id, now_ms, error) ? id : 0;
}

bool db_set_drive_label(struct db *db, int64_t id, const char *label, struct error *error)
{
    return sql_run(db, "UPDATE drives SET label = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(label), SQL_INT(id)), error);
}

bool db_set_drive_spec(struct db *db, int64_t id, const json_t *spec, struct error *error)
{
    return sql_run(db, "UPDATE drives SET spec = ? WHERE id = ?",
                   SQL_ARGS(SQL_DOC(spec), SQL_INT(id)), error);
}

json_t *db_get_drive(struct db *db, int64_t id, struct error *error)
{
    return sql_object(
        db, "SELECT " DRIVE_COLUMNS ", d.facts AS 'facts:json'" DRIVE_TABLES " WHERE d.id = ?",
        SQL_ARGS(SQL_INT(id)), "drive", error);
}

json_t *db_get_drive_history(struct db *db, int64_t id, struct error *error)
{
    return sql_objects(db,
                       "SELECT bench, firmware, since_ms AS 'since:time' FROM drive_history"
                       " WHERE drive = ? ORDER BY id",
                       SQL_ARGS(SQL_INT(id)), error);
}

json_t *db_list_drives(struct db *db, const struct selection *selection, const char *search,
                       int64_t after, size_t limit, struct error *error)
{
    static const char sql[] =
        "SELECT " DRIVE_COLUMNS DRIVE_TABLES " WHERE d.id > ?10 AND " DRIVE_IS_SELECTED
        " AND (?9 IS NULL OR has_words(printf('%s %s %s %s %s %s', d.label, d.model, d.serial,"
        "  d.firmware, d.interface, d.spec ->> 'tags'), ?9))"
        " ORDER BY d.id LIMIT ?11";
    return sql_objects(
        db, sql,
        SQL_ARGS(SELECTION_ARGS(selection), SQL_STR(search), SQL_INT(after), SQL_INT(limit)),
        error);
}

json_t *db_list_drive_places(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, bench, target = 'simulated' AS 'simulated:flag' FROM drives"
                       " WHERE bench IS NOT NULL",
                       NULL, error);
}

json_t *db_list_tags(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT value AS name FROM drives, json_each(spec, '$.tags') UNION"
                       " SELECT value FROM runs, json_each(tags) WHERE tags != '[]' ORDER BY name",
                       NULL, error);
}
