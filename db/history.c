#include "db/history.h"

#include "db/sql.h"

json_t *db_find_precedents(struct db *db, const struct precedent_search *search,
                           struct error *error)
{
    static const char sql[] =
        "SELECT r.id, r.drive FROM drives own"
        " JOIN drives d ON (d.model, d.capacity_bytes, d.target)"
        "  = (own.model, own.capacity_bytes, own.target)"
        " JOIN runs r ON r.drive = d.id"
        " WHERE own.id = ?1 AND +r.state = 'done' AND r.started_ms IS NOT NULL"
        " ORDER BY r.suite = ?2 DESC, ?3 AND r.drive = ?1 DESC, r.id DESC LIMIT ?4";
    return sql_objects(db, sql,
                       SQL_ARGS(SQL_INT(search->drive), SQL_STR(search->suite),
                                SQL_INT(search->prefers_own), SQL_INT(search->limit)),
                       error);
}

json_t *db_list_job_costs(struct db *db, int64_t run, struct error *error)
{
    static const char sql[] =
        "SELECT t.steps -> j.position AS planned, (SELECT json_group_array(json_object("
        "   'step', json(step), 'elapsed_ns', report ->> 'elapsed_ns',"
        "   'read_bytes', report ->> 'read_bytes', 'write_bytes', report ->> 'write_bytes'))"
        "  FROM steps WHERE job = j.id AND report IS NOT NULL) AS 'steps:json'"
        " FROM trials t JOIN jobs j ON j.trial = t.id"
        " WHERE t.run = ? AND j.attempt = 1 AND j.outcome = 'done'";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(run)), error);
}
