#include "db/comparisons.h"

#include "db/sql.h"
#include "proto/text.h"

json_t *db_get_compared_run(struct db *db, int64_t frozen, int64_t run, struct error *error)
{
    static const char present[] =
        "SELECT r.id, " RUN_LABEL " AS label, r.label AS own_label,"
        " coalesce(d.label, d.model) AS drive_label, r.drive, d.model, d.serial, r.firmware,"
        " d.interface, r.capacity_bytes, r.bench, r.target, r.suite, r.state,"
        " r.ended_ms AS 'ended_at:time', r.deviations AS 'deviations:json', d.spec AS 'spec:json',"
        " f.bench AS bench_facts, f.drive ->> 'port' AS bay, r.acceptance,"
        " f.health_before -> 'values' AS 'health_before:json',"
        " f.health_after -> 'values' AS 'health_after:json',"
        " iif(r.acceptance IN ('fail', 'undecided'), f.checks, NULL) AS 'objections:json',"
        " iif(r.target = 'imported', (SELECT group_concat(DISTINCT test) FROM results"
        "  WHERE run = r.id), NULL) AS tests"
        " FROM runs r JOIN drives d ON d.id = r.drive LEFT JOIN run_facts f ON f.run = r.id"
        " WHERE r.id = ?";
    AUTO_FREE char *what = text_format("run: %lld", (long long)run);
    if (frozen == 0)
        return sql_object(db, present, SQL_ARGS(SQL_INT(run)), what, error);
    json_auto_t *row = sql_object(
        db, "SELECT frozen AS 'run:json' FROM comparison_runs WHERE comparison = ? AND run = ?",
        SQL_ARGS(SQL_INT(frozen), SQL_INT(run)), what, error);
    return json_incref(json_object_get(row, "run"));
}

json_t *db_list_newest_runs(struct db *db, const struct selection *selection, bool of_each_firmware,
                            bool all, struct error *error)
{
    /* Each import adds other figures, so a newer one does not stand for an older one. */
    static const char sql[] = "SELECT max(r.id) AS id FROM runs r JOIN drives d ON d.id = r.drive"
                              " WHERE r.state = 'done' AND " RUN_IS_SELECTED
                              " GROUP BY r.drive, r.suite, iif(?9, r.firmware, NULL),"
                              " iif(?10 OR r.target = 'imported', r.id, NULL) ORDER BY 1";
    return sql_objects(db, sql,
                       SQL_ARGS(SELECTION_ARGS(selection), SQL_INT(of_each_firmware), SQL_INT(all)),
                       error);
}
