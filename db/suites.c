#include "db/suites.h"

#include "db/sql.h"

json_t *db_get_suite(struct db *db, const char *name, struct error *error)
{
    return sql_object(db,
                      "SELECT name, version, text FROM suites WHERE name = ? AND NOT deleted"
                      " ORDER BY version DESC LIMIT 1",
                      SQL_ARGS(SQL_STR(name)), "suite", error);
}

json_t *db_get_suite_version(struct db *db, const char *name, int64_t version, struct error *error)
{
    return sql_object(db, "SELECT name, version, text FROM suites WHERE name = ? AND version = ?",
                      SQL_ARGS(SQL_STR(name), SQL_INT(version)), "version of this suite", error);
}

json_t *db_list_suite_versions(struct db *db, const char *name, struct error *error)
{
    static const char sql[] =
        "SELECT version, saved_ms AS 'saved_at:time', (SELECT actor FROM audit"
        "  WHERE subject = '/suites/' || ?1 AND action = 'suite.save'"
        "  AND detail ->> 'version' = version ORDER BY id LIMIT 1) AS author"
        " FROM suites WHERE name = ?1 ORDER BY version DESC";
    return sql_objects(db, sql, SQL_ARGS(SQL_STR(name)), error);
}

json_t *db_list_suites(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT name, max(version) AS version, text FROM suites WHERE NOT deleted"
                       " GROUP BY name ORDER BY name",
                       NULL, error);
}

bool db_save_suite(struct db *db, const char *name, const char *text, int64_t now_ms,
                   struct error *error)
{
    static const char sql[] =
        "INSERT INTO suites (name, version, text, saved_ms)"
        " SELECT ?1, (SELECT coalesce(max(version), 0) + 1 FROM suites WHERE name = ?1), ?2, ?3"
        " WHERE ?2 IS NOT"
        "  (SELECT text FROM suites WHERE name = ?1 AND NOT deleted ORDER BY version DESC LIMIT 1)";
    return sql_run(db, sql, SQL_ARGS(SQL_STR(name), SQL_STR(text), SQL_INT(now_ms)), error);
}

bool db_delete_suite(struct db *db, const char *name, struct error *error)
{
    return sql_run(db, "UPDATE suites SET deleted = 1 WHERE name = ?", SQL_ARGS(SQL_STR(name)),
                   error);
}
