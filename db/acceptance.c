#include "db/acceptance.h"

#include "db/sql.h"

json_t *db_get_run_evidence(struct db *db, int64_t run, struct error *error)
{
    static const char sql[] =
        "SELECT r.state, f.suite -> 'limits' AS 'limits:json', d.spec AS 'spec:json',"
        " f.health_before -> 'values' AS 'health_before:json',"
        " f.health_after -> 'values' AS 'health_after:json', r.baseline,"
        " coalesce(b.target != r.target, 0) AS 'baseline_has_other_target:flag'"
        " FROM runs r JOIN drives d ON d.id = r.drive LEFT JOIN run_facts f ON f.run = r.id"
        " LEFT JOIN runs b ON b.id = r.baseline WHERE r.id = ?";
    return sql_object(db, sql, SQL_ARGS(SQL_INT(run)), "run", error);
}

bool db_save_acceptance(struct db *db, int64_t run, const char *acceptance, const json_t *checks,
                        struct error *error)
{
    if (!sql_run(db, "UPDATE runs SET acceptance = ?2 WHERE id = ?1 AND acceptance IS NOT ?2",
                 SQL_ARGS(SQL_INT(run), SQL_STR(acceptance)), error))
        return false;
    return sql_run(db, "UPDATE run_facts SET checks = ?2 WHERE run = ?1 AND checks IS NOT ?2",
                   SQL_ARGS(SQL_INT(run), SQL_DOC(checks)), error);
}

bool db_set_run_baseline(struct db *db, int64_t run, int64_t baseline, struct error *error)
{
    return sql_run(db, "UPDATE runs SET baseline = ? WHERE id = ?",
                   SQL_ARGS(SQL_ID(baseline), SQL_INT(run)), error);
}

json_t *db_list_runs_on_baseline(struct db *db, int64_t baseline, struct error *error)
{
    return sql_objects(db, "SELECT id FROM runs WHERE baseline = ? ORDER BY id",
                       SQL_ARGS(SQL_INT(baseline)), error);
}

json_t *db_list_judged_runs(struct db *db, int64_t drive, struct error *error)
{
    return sql_objects(db, "SELECT id FROM runs WHERE drive = ? AND acceptance IS NOT NULL",
                       SQL_ARGS(SQL_INT(drive)), error);
}
