#include "db/comparisons.h"

#include "db/sql.h"
#include "db/stored_results.h"
#include "proto/clock.h"
#include "proto/text.h"

/* The run that a row of comparison_runs, m, stands for today; NULL if none is left. */
#define PRESENT_RUN                                                                                \
    "iif(m.frozen IS NOT NULL, m.run, coalesce("                                                   \
    " (SELECT max(id) FROM runs WHERE drive = m.drive AND suite = m.suite AND +state = 'done'),"   \
    " (SELECT id FROM runs WHERE id = m.run)))"

#define SELECT_COMPARISONS                                                                         \
    "SELECT id, name, title, mode,"                                                                \
    " (SELECT json_group_array(run) FROM (SELECT " PRESENT_RUN " AS run FROM comparison_runs m"    \
    "   WHERE m.comparison = c.id ORDER BY m.position LIMIT -1) WHERE run IS NOT NULL)"            \
    "  AS 'runs:json',"                                                                            \
    " (SELECT " PRESENT_RUN " FROM comparison_runs m WHERE m.comparison = c.id AND m.reference)"   \
    "  AS reference,"                                                                              \
    " sections AS 'sections:json', units, saved_ms AS 'saved_at:time' FROM comparisons c"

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

json_t *db_get_comparison(struct db *db, const char *name, struct error *error)
{
    return sql_object(db, SELECT_COMPARISONS " WHERE name = ?", SQL_ARGS(SQL_STR(name)),
                      "comparison", error);
}

json_t *db_list_comparisons(struct db *db, struct error *error)
{
    return sql_objects(db, SELECT_COMPARISONS " ORDER BY name", NULL, error);
}

static bool remove_comparison(struct db *db, const char *name, struct error *error)
{
    return sql_run(db, "DELETE FROM comparisons WHERE name = ?", SQL_ARGS(SQL_STR(name)), error);
}

static bool add_run(struct db *db, int64_t comparison, size_t position, const json_t *run,
                    const json_t *settings, struct error *error)
{
    static const char copy_results[] =
        "INSERT INTO frozen_results (comparison, trial, position, " FROZEN_RESULT_COLUMNS ")"
        " SELECT ?, trial, position, " FROZEN_RESULT_COLUMNS
        " FROM results WHERE run = ? AND latest";
    int64_t id = json_get_integer(run, "id");
    bool frozen = text_equal(json_get_text(settings, "mode"), "frozen");
    return sql_run(db, "INSERT INTO comparison_runs VALUES (?, ?, ?, ?, ?, ?, ?)",
                   SQL_ARGS(SQL_INT(comparison), SQL_INT(position), SQL_INT(id),
                            SQL_INT(json_get_integer(run, "drive")),
                            SQL_STR(json_get_text(run, "suite")),
                            SQL_INT(id == json_get_integer(settings, "reference")),
                            SQL_DOC(frozen ? run : NULL)),
                   error) &&
           (!frozen ||
            sql_run(db, copy_results, SQL_ARGS(SQL_INT(comparison), SQL_INT(id)), error));
}

bool db_save_comparison(struct db *db, const char *name, const json_t *settings, const json_t *runs,
                        struct error *error)
{
    if (!remove_comparison(db, name, error))
        return false;
    int64_t id =
        sql_insert(db,
                   "INSERT INTO comparisons (name, title, mode, sections, units, saved_ms)"
                   " VALUES (?, ?, ?, ?, ?, ?)",
                   SQL_ARGS(SQL_STR(name), SQL_STR(json_get_text(settings, "title")),
                            SQL_STR(json_get_text(settings, "mode")),
                            SQL_DOC(json_object_get(settings, "sections")),
                            SQL_STR(json_get_text(settings, "units")), SQL_INT(clock_wall_ms())),
                   error);
    bool ok = id != 0;
    for (size_t i = 0; ok && i < json_array_size(runs); i++)
        ok = add_run(db, id, i, json_array_get(runs, i), settings, error);
    return ok;
}

bool db_delete_comparison(struct db *db, const char *name, struct error *error)
{
    return remove_comparison(db, name, error) &&
           (sql_changes(db) > 0 ||
            error_set(error, ERROR_NOT_FOUND, "there is no such comparison"));
}

json_t *db_list_freezers(struct db *db, int64_t run, struct error *error)
{
    return sql_objects(db,
                       "SELECT c.name FROM comparison_runs m JOIN comparisons c"
                       " ON c.id = m.comparison WHERE m.run = ? AND m.frozen IS NOT NULL",
                       SQL_ARGS(SQL_INT(run)), error);
}
