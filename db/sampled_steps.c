#include "db/sampled_steps.h"

#include "db/sql.h"

json_t *db_list_sampled_steps(struct db *db, int64_t result, const char *name, struct error *error)
{
    static const char sql[] =
        "SELECT s.id, s.step ->> 'name' AS name, s.started_ms, r.id AS result, r.test, r.title"
        " FROM results r JOIN jobs j ON j.trial = r.trial AND j.attempt = r.attempt"
        " JOIN steps s ON s.job = j.id AND s.result = r.position"
        " WHERE r.id = ?1 AND (?2 IS NULL OR s.step ->> 'name' = ?2) ORDER BY j.id, s.position";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(result), SQL_STR(name)), error);
}

json_t *db_list_latest_result_ids(struct db *db, int64_t run, struct error *error)
{
    return sql_objects(db,
                       "SELECT id FROM results WHERE run = ? AND latest ORDER BY trial, position",
                       SQL_ARGS(SQL_INT(run)), error);
}
