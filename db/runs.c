#include "db/runs.h"

#include "db/attention.h"
#include "db/sql.h"

#define SELECT_RUNS                                                                                \
    "SELECT r.id, r.drive, " RUN_LABEL " AS label, r.label AS own_label, d.model, d.serial,"       \
    " d.interface, iif(r.tags = '[]', coalesce(d.spec -> 'tags', '[]'), (SELECT"                   \
    "  json_group_array(value) FROM (SELECT value FROM json_each(d.spec, '$.tags')"                \
    "  UNION SELECT value FROM json_each(r.tags)))) AS 'tags:json', r.tags AS 'own_tags:json',"    \
    " r.acceptance, r.baseline, r.firmware, r.capacity_bytes, r.bench,"                            \
    " r.target, r.suite, r.suite_version, r.state, r.error, r.priority, r.note, r.submitter,"      \
    " r.deviations = '[]' AS 'standard:flag', r.deviations AS 'deviations:json', r.write_bytes,"   \
    " r.written_bytes, " RUN_NEEDS_ATTENTION " AS 'needs_attention:flag', r.acknowledged_by,"      \
    " r.acknowledged_ms AS 'acknowledged_at:time',"                                                \
    " r.created_ms AS 'created_at:time', r.started_ms AS 'started_at:time',"                       \
    " r.ended_ms AS 'ended_at:time'"                                                               \
    " FROM runs r JOIN drives d ON d.id = r.drive AND r.state != 'draft'"

int64_t db_add_run(struct db *db, const struct new_run *run, struct error *error)
{
    static const char sql[] =
        "INSERT INTO runs (drive, suite, suite_version, state, priority, note, submitter, "
        "deviations,"
        "  write_bytes, created_ms, target, bench, firmware, capacity_bytes)"
        " SELECT ?1, ?2, ?3, iif(?10, 'draft', 'queued'), ?4, ?5, ?6, coalesce(?7, '[]'), ?8, ?9, "
        "d.target, b.name,"
        "  d.firmware, d.capacity_bytes"
        " FROM drives d LEFT JOIN benches b ON b.id = d.bench WHERE d.id = ?1";
    int64_t id =
        sql_insert(db, sql,
                   SQL_ARGS(SQL_INT(run->drive), SQL_STR(run->suite), SQL_ID(run->suite_version),
                            SQL_INT(run->priority), SQL_STR(run->note), SQL_STR(run->submitter),
                            SQL_DOC(run->deviations), SQL_INT(run->write_bytes),
                            SQL_INT(run->now_ms), SQL_INT(run->is_draft)),
                   error);
    bool added = id != 0 && sql_run(db, "INSERT INTO run_facts (run, suite) VALUES (?, ?)",
                                    SQL_ARGS(SQL_INT(id), SQL_DOC(run->resolved_suite)), error);
    return added ? id : 0;
}

bool db_start_run(struct db *db, int64_t id, int64_t now_ms, struct error *error)
{
    static const char sql[] =
        "UPDATE runs SET started_ms = ?2, (bench, firmware) = (SELECT b.name, d.firmware"
        "  FROM drives d LEFT JOIN benches b ON b.id = d.bench WHERE d.id = runs.drive)"
        " WHERE id = ?1 AND started_ms IS NULL";
    return sql_run(db, sql, SQL_ARGS(SQL_INT(id), SQL_INT(now_ms)), error);
}

bool db_save_run_progress(struct db *db, int64_t id, const char *state, const json_t *progress,
                          struct error *error)
{
    return sql_run(
        db, "UPDATE runs SET progress = ?, state = iif(ended_ms IS NULL, ?, state) WHERE id = ?",
        SQL_ARGS(SQL_DOC(progress), SQL_STR(state), SQL_INT(id)), error);
}

bool db_end_run(struct db *db, int64_t id, const char *state, const char *cause, int64_t now_ms,
                struct error *error)
{
    return sql_run(db, "UPDATE runs SET state = ?, error = ?, ended_ms = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(state), SQL_STR(cause), SQL_INT(now_ms), SQL_INT(id)), error);
}

bool db_set_run_priority(struct db *db, int64_t id, int64_t priority, struct error *error)
{
    return sql_run(db, "UPDATE runs SET priority = ? WHERE id = ?",
                   SQL_ARGS(SQL_INT(priority), SQL_INT(id)), error);
}

bool db_set_run_note(struct db *db, int64_t id, const char *note, struct error *error)
{
    return sql_run(db, "UPDATE runs SET note = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(note), SQL_INT(id)), error);
}

bool db_set_run_label(struct db *db, int64_t id, const char *label, struct error *error)
{
    return sql_run(db, "UPDATE runs SET label = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(label), SQL_INT(id)), error);
}

bool db_set_run_tags(struct db *db, int64_t id, const json_t *tags, struct error *error)
{
    return sql_run(db, "UPDATE runs SET tags = coalesce(?, '[]') WHERE id = ?",
                   SQL_ARGS(SQL_DOC(tags), SQL_INT(id)), error);
}

bool db_save_opening_facts(struct db *db, int64_t id, const json_t *record, struct error *error)
{
    return sql_run(db,
                   "UPDATE run_facts SET bench = coalesce(bench, ?), drive = coalesce(drive, ?),"
                   " health_before = coalesce(health_before, ?) WHERE run = ?",
                   SQL_ARGS(SQL_DOC(json_object_get(record, "bench")),
                            SQL_DOC(json_object_get(record, "drive")),
                            SQL_DOC(json_object_get(record, "health")), SQL_INT(id)),
                   error);
}

/* A drive that no longer answers keeps the last values that it gave. */
bool db_save_closing_health(struct db *db, int64_t id, const json_t *health, struct error *error)
{
    return sql_run(db,
                   "UPDATE run_facts SET health_after = ?1 WHERE run = ?2"
                   " AND (?1 -> 'values' IS NOT NULL OR health_after -> 'values' IS NULL)",
                   SQL_ARGS(SQL_DOC(health), SQL_INT(id)), error);
}

bool db_delete_run(struct db *db, int64_t id, struct error *error)
{
    return sql_run(db, "DELETE FROM runs WHERE id = ?", SQL_ARGS(SQL_INT(id)), error);
}

json_t *db_get_run(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db, SELECT_RUNS " WHERE r.id = ?", SQL_ARGS(SQL_INT(id)), "run", error);
}

json_t *db_list_runs(struct db *db, const struct run_filter *filter, int64_t before, size_t limit,
                     struct error *error)
{
    static const char sql[] = SELECT_RUNS
        " WHERE r.id < ?9 AND (?10 IS NULL OR r.drive = ?10) AND " RUN_IS_SELECTED
        " AND (?11 IS NULL OR r.state = ?11 OR (?11 = 'active' AND r.ended_ms IS NULL))"
        " AND (?12 IS NULL OR r.acceptance = ?12)"
        " AND (NOT ?15 OR " RUN_NEEDS_ATTENTION ")"
        " AND (?13 IS NULL OR has_words(printf('run #%d %s %s %s %s %s %s %s %s %s %s %s', r.id,"
        "  r.suite, r.note, r.bench, d.label, r.label, d.model, d.serial, r.firmware, d.interface,"
        "  d.spec ->> 'tags', r.tags), ?13))"
        " ORDER BY r.id DESC LIMIT ?14";
    return sql_objects(
        db, sql,
        SQL_ARGS(SELECTION_ARGS(&filter->selection), SQL_INT(before != 0 ? before : INT64_MAX),
                 SQL_ID(filter->drive), SQL_STR(filter->state), SQL_STR(filter->acceptance),
                 SQL_STR(filter->search), SQL_INT(limit), SQL_INT(filter->needs_attention)),
        error);
}

json_t *db_get_run_facts(struct db *db, int64_t id, struct error *error)
{
    static const char sql[] =
        "SELECT d.spec AS 'spec:json', f.suite AS 'resolved_suite:json', f.bench AS "
        "'bench_facts:json',"
        " f.drive AS 'drive_facts:json', coalesce(f.checks, '[]') AS 'checks:json',"
        " json_object('before', json(f.health_before), 'after', json(f.health_after)) AS "
        "'health:json'"
        " FROM runs r JOIN drives d ON d.id = r.drive LEFT JOIN run_facts f ON f.run = r.id"
        " WHERE r.id = ?";
    return sql_object(db, sql, SQL_ARGS(SQL_INT(id)), "run", error);
}

json_t *db_list_runs_in_progress(struct db *db, struct error *error)
{
    static const char sql[] =
        "SELECT r.id, r.drive, r.priority,"
        " iif(json_valid(r.progress), r.progress, NULL) AS 'progress:json',"
        " j.ended_ms AS quiet_since_ms FROM runs r"
        " LEFT JOIN jobs j ON j.id ="
        "  (SELECT max(jobs.id) FROM trials JOIN jobs ON jobs.trial = trials.id WHERE run = r.id)"
        " WHERE r.progress IS NOT NULL";
    return sql_objects(db, sql, NULL, error);
}

json_t *db_find_submission(struct db *db, const char *key, struct error *error)
{
    return sql_objects(db,
                       "SELECT request AS 'request:json', runs AS 'runs:json' FROM submissions"
                       " WHERE key = ?",
                       SQL_ARGS(SQL_STR(key)), error);
}

bool db_add_submission(struct db *db, const char *key, const json_t *request, const json_t *runs,
                       struct error *error)
{
    return sql_run(db, "INSERT INTO submissions (key, request, runs) VALUES (?, ?, ?)",
                   SQL_ARGS(SQL_STR(key), SQL_DOC(request), SQL_DOC(runs)), error);
}
