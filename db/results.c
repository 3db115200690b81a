#include "db/results.h"

#include "db/sql.h"

bool db_start_results(struct db *db, int64_t trial, struct error *error)
{
    return sql_run(db, "UPDATE results SET state = 'running' WHERE trial = ? AND state = 'pending'",
                   SQL_ARGS(SQL_INT(trial)), error);
}

bool db_retry_results(struct db *db, int64_t trial, const char *reason, struct error *error)
{
    static const char add_next[] =
        "INSERT INTO results (run, trial, position, attempt, test, kind, title, point, headline,"
        "  definition, deviations, planned_flags, flags, state, note, excluded, repeat)"
        " SELECT run, trial, position, attempt + 1, test, kind, title, point, headline, definition,"
        "  deviations, planned_flags, planned_flags, 'pending', note, excluded, repeat"
        " FROM results WHERE trial = ? AND state = 'running' ORDER BY position";
    if (!sql_run(db, add_next, SQL_ARGS(SQL_INT(trial)), error))
        return false;
    return sql_run(db,
                   "UPDATE results SET latest = 0, state = 'failed', reason = ?"
                   " WHERE trial = ? AND state = 'running'",
                   SQL_ARGS(SQL_STR(reason), SQL_INT(trial)), error);
}

bool db_flag_running_results(struct db *db, int64_t job, const char *code, const char *message,
                             struct error *error)
{
    static const char sql[] =
        "UPDATE results SET"
        " planned_flags = json_insert(planned_flags, '$[#]', json_object('code', ?2, 'message', "
        "?3)),"
        " flags = json_insert(flags, '$[#]', json_object('code', ?2, 'message', ?3))"
        " WHERE trial = (SELECT trial FROM jobs WHERE id = ?1) AND state = 'running'"
        " AND NOT EXISTS (SELECT 1 FROM json_each(flags) WHERE value ->> 'code' = ?2)";
    return sql_run(db, sql, SQL_ARGS(SQL_INT(job), SQL_STR(code), SQL_STR(message)), error);
}

bool db_close_results(struct db *db, int64_t run, const char *running_state,
                      const char *running_reason, const char *pending_reason, struct error *error)
{
    return sql_run(db,
                   "UPDATE results SET reason = iif(state = 'running', ?3, ?4),"
                   " state = iif(state = 'running', ?2, 'skipped')"
                   " WHERE run = ?1 AND state IN ('running', 'pending')",
                   SQL_ARGS(SQL_INT(run), SQL_STR(running_state), SQL_STR(running_reason),
                            SQL_STR(pending_reason)),
                   error);
}

json_t *db_list_trial_results(struct db *db, int64_t trial, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, position, planned_flags AS 'planned_flags:json' FROM results"
                       " WHERE trial = ? AND latest AND state != 'skipped' ORDER BY position",
                       SQL_ARGS(SQL_INT(trial)), error);
}

bool db_save_outcome(struct db *db, int64_t id, const json_t *outcome, const json_t *flags,
                     int64_t pause_ns, struct error *error)
{
    static const char sql[] =
        "UPDATE results SET state = iif(?2 IS NULL, 'done', 'failed'), reason = ?2,"
        " metrics = iif(?2 IS NULL, coalesce(?3, '{}'), '{}'),"
        " verdicts = iif(?2 IS NULL, coalesce(?4, '{}'), '{}'), sentence = iif(?2 IS NULL, ?5, "
        "NULL),"
        " analysis_version = ?6, findings = nullif(?7, '{}'), flags = coalesce(?8, '[]'),"
        " pause_ns = iif(?9 < 0, NULL, ?9) WHERE id = ?1";
    static const char *const finding_keys[] = {"phases", "events", "details", "reasons"};
    json_auto_t *findings = json_object();
    for (size_t i = 0; i < COUNT_OF(finding_keys); i++) {
        json_t *finding = json_object_get(outcome, finding_keys[i]);
        if (json_array_size(finding) + json_object_size(finding) > 0)
            json_object_set(findings, finding_keys[i], finding);
    }
    return sql_run(db, sql,
                   SQL_ARGS(SQL_INT(id), SQL_STR(json_get_text(outcome, "failed")),
                            SQL_DOC(json_object_get(outcome, "metrics")),
                            SQL_DOC(json_object_get(outcome, "verdicts")),
                            SQL_STR(json_get_text(outcome, "sentence")),
                            SQL_ID(json_get_integer(outcome, "version")), SQL_DOC(findings),
                            SQL_DOC(flags), SQL_INT(pause_ns)),
                   error);
}

bool db_save_result_edits(struct db *db, int64_t id, const json_t *result, struct error *error)
{
    return sql_run(db, "UPDATE results SET note = ?, excluded = ?, corrections = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(json_get_text(result, "note")),
                            SQL_INT(json_get_flag(result, "excluded")),
                            SQL_DOC(json_object_get(result, "corrections")), SQL_INT(id)),
                   error);
}

json_t *db_get_result_edits(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db,
                      "SELECT note, excluded AS 'excluded:flag', corrections AS 'corrections:json'"
                      " FROM results WHERE id = ?",
                      SQL_ARGS(SQL_INT(id)), "result", error);
}

json_t *db_list_attempts(struct db *db, int64_t result, struct error *error)
{
    return sql_objects(db,
                       "SELECT a.id, a.attempt, a.state, a.reason FROM results r"
                       " JOIN results a USING (trial, position) WHERE r.id = ? ORDER BY a.attempt",
                       SQL_ARGS(SQL_INT(result)), error);
}
