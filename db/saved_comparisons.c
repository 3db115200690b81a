#include "db/saved_comparisons.h"

#include "db/sql.h"
#include "db/stored_results.h"
#include "proto/clock.h"
#include "proto/text.h"

/* Each import adds other figures, so a newer one does not stand for an older one. */
#define NEWEST_RUN                                                                                 \
    "SELECT max(id) FROM runs WHERE drive = m.drive AND suite = m.suite AND +state = 'done'"       \
    " AND target != 'imported'"

/* The run that a row of comparison_runs, m, stands for today; NULL if none is left. */
#define PRESENT_RUN                                                                                \
    "iif(m.frozen IS NOT NULL, m.run, coalesce((" NEWEST_RUN " AND ended_ms > c.follows_ms),"      \
    " (SELECT id FROM runs WHERE id = m.run), (" NEWEST_RUN ")))"

#define SELECT_COMPARISONS                                                                         \
    "SELECT id, name, title, mode,"                                                                \
    " (SELECT json_group_array(run) FROM (SELECT " PRESENT_RUN " AS run FROM comparison_runs m"    \
    "   WHERE m.comparison = c.id ORDER BY m.position LIMIT -1) WHERE run IS NOT NULL)"            \
    "  AS 'runs:json',"                                                                            \
    " (SELECT " PRESENT_RUN " FROM comparison_runs m WHERE m.comparison = c.id AND m.reference)"   \
    "  AS reference, sections AS 'sections:json', units, grouping AS 'group', weights, form,"      \
    " selection AS 'selection:json', saved_ms AS 'saved_at:time' FROM comparisons c"

json_t *db_get_comparison(struct db *db, const char *name, struct error *error)
{
    return sql_object(db, SELECT_COMPARISONS " WHERE name = ?", SQL_ARGS(SQL_STR(name)),
                      "comparison", error);
}

json_t *db_list_comparisons(struct db *db, struct error *error)
{
    return sql_objects(db, SELECT_COMPARISONS " ORDER BY name", NULL, error);
}

static int64_t add_comparison(struct db *db, const char *name, const json_t *settings,
                              struct error *error)
{
    static const char sql[] =
        "INSERT INTO comparisons (name, title, mode, sections, units, grouping, weights, form,"
        " selection, saved_ms, follows_ms)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, nullif(?9, 'null'), ?10, ?10)";
    return sql_insert(
        db, sql,
        SQL_ARGS(
            SQL_STR(name), SQL_STR(json_get_text(settings, "title")),
            SQL_STR(json_get_text(settings, "mode")),
            SQL_DOC(json_object_get(settings, "sections")),
            SQL_STR(json_get_text(settings, "units")), SQL_STR(json_get_text(settings, "group")),
            SQL_STR(json_get_text(settings, "weights")), SQL_STR(json_get_text(settings, "form")),
            SQL_DOC(json_object_get(settings, "selection")), SQL_INT(clock_wall_ms())),
        error);
}

static bool freeze_run(struct db *db, int64_t comparison, const json_t *run, int64_t source,
                       struct error *error)
{
    static const char copy_run[] =
        "UPDATE comparison_runs SET frozen = coalesce((SELECT frozen FROM comparison_runs"
        " WHERE comparison = ?3 AND run = ?2), ?4) WHERE comparison = ?1 AND run = ?2";
    static const char copy_results[] =
        "INSERT INTO frozen_results (comparison, trial, position, " FROZEN_RESULT_COLUMNS ")"
        " SELECT ?1, trial, position, " FROZEN_RESULT_COLUMNS
        " FROM frozen_results WHERE comparison = ?3 AND run = ?2 UNION ALL"
        " SELECT ?1, trial, position, " FROZEN_RESULT_COLUMNS
        " FROM results WHERE run = ?2 AND latest"
        " AND NOT EXISTS (SELECT 1 FROM comparison_runs WHERE comparison = ?3 AND run = ?2)";
    int64_t id = json_get_integer(run, "id");
    if (!sql_run(db, copy_run,
                 SQL_ARGS(SQL_INT(comparison), SQL_INT(id), SQL_INT(source), SQL_DOC(run)), error))
        return false;
    return sql_run(db, copy_results, SQL_ARGS(SQL_INT(comparison), SQL_INT(id), SQL_INT(source)),
                   error);
}

static bool add_runs(struct db *db, int64_t id, const struct new_comparison *comparison,
                     struct error *error)
{
    bool frozen = text_equal(json_get_text(comparison->settings, "mode"), "frozen");
    int64_t reference = json_get_integer(comparison->settings, "reference");
    size_t position;
    const json_t *run;
    json_array_foreach (comparison->runs, position, run) {
        if (!sql_run(db, "INSERT INTO comparison_runs VALUES (?1, ?2, ?3, ?4, ?5, ?3 = ?6, NULL)",
                     SQL_ARGS(SQL_INT(id), SQL_INT(position), SQL_INT(json_get_integer(run, "id")),
                              SQL_INT(json_get_integer(run, "drive")),
                              SQL_STR(json_get_text(run, "suite")), SQL_INT(reference)),
                     error))
            return false;
        if (frozen && !freeze_run(db, id, run, comparison->source, error))
            return false;
    }
    return true;
}

/* The one that is replaced may be the source, so it stands aside, nameless, until the end. */
bool db_save_comparison(struct db *db, const struct new_comparison *comparison, struct error *error)
{
    if (!sql_run(db, "UPDATE comparisons SET name = '' WHERE name = ?",
                 SQL_ARGS(SQL_STR(comparison->name)), error))
        return false;
    int64_t id = add_comparison(db, comparison->name, comparison->settings, error);
    if (id == 0)
        return false;
    if (!add_runs(db, id, comparison, error))
        return false;
    return sql_run(db, "DELETE FROM comparisons WHERE name = ''", NULL, error);
}

bool db_delete_comparison(struct db *db, const char *name, struct error *error)
{
    if (!sql_run(db, "DELETE FROM comparisons WHERE name = ?", SQL_ARGS(SQL_STR(name)), error))
        return false;
    if (sql_changes(db) > 0)
        return true;
    return error_set(error, ERROR_NOT_FOUND, "there is no such comparison");
}

json_t *db_list_freezers(struct db *db, int64_t run, struct error *error)
{
    return sql_objects(db,
                       "SELECT c.name FROM comparison_runs m JOIN comparisons c"
                       " ON c.id = m.comparison WHERE m.run = ? AND m.frozen IS NOT NULL"
                       " ORDER BY c.name",
                       SQL_ARGS(SQL_INT(run)), error);
}

json_t *db_mend_choice(struct db *db, const json_t *ids, int64_t reference, struct error *error)
{
    static const char sql[] =
        "SELECT (SELECT json_group_array(value) FROM json_each(?1)"
        "  WHERE EXISTS (SELECT 1 FROM runs WHERE runs.id = value)) AS 'runs:json',"
        " (SELECT r.id FROM runs old JOIN runs r ON r.drive = old.drive AND r.suite = old.suite"
        "  WHERE old.id = ?2 AND r.id IN (SELECT value FROM json_each(?1))"
        "  ORDER BY r.id = ?2 DESC, r.id DESC LIMIT 1) AS reference";
    return sql_object(db, sql, SQL_ARGS(SQL_DOC(ids), SQL_INT(reference)), "choice", error);
}
