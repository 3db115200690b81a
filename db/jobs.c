#include "db/jobs.h"

#include "db/samples.h"
#include "db/sql.h"

#define SELECT_STEPS                                                                               \
    "SELECT s.id, j.position AS job, s.step AS 'step:json', s.report AS 'report:json'"             \
    " FROM jobs j JOIN steps s ON s.job = j.id"

int64_t db_add_job(struct db *db, struct job_place place, uint64_t number, int64_t now_ms,
                   struct error *error)
{
    int64_t id = sql_insert(
        db,
        "INSERT INTO jobs (trial, attempt, position, number, released_ms) VALUES (?, ?, ?, ?, ?)",
        SQL_ARGS(SQL_INT(place.trial), SQL_INT(place.attempt), SQL_INT(place.position),
                 SQL_INT(number), SQL_INT(now_ms)),
        error);
    bool added = id != 0 && sql_run(db, "INSERT INTO job_cursors (job) VALUES (?)",
                                    SQL_ARGS(SQL_INT(id)), error);
    return added ? id : 0;
}

bool db_find_job(struct db *db, int64_t trial, uint64_t number, int64_t *id, struct error *error)
{
    return sql_integer(db, "SELECT id FROM jobs WHERE trial = ? AND number = ?",
                       SQL_ARGS(SQL_INT(trial), SQL_INT(number)), id, error);
}

bool db_delete_job(struct db *db, int64_t trial, uint64_t number, struct error *error)
{
    return sql_run(db, "DELETE FROM jobs WHERE trial = ? AND number = ?",
                   SQL_ARGS(SQL_INT(trial), SQL_INT(number)), error);
}

bool db_start_job(struct db *db, int64_t id, const json_t *record, int64_t now_ms,
                  struct error *error)
{
    json_auto_t *flags = json_array();
    json_merge_remarks(flags, json_object_get(record, "flags"));
    return sql_run(
        db,
        "UPDATE jobs SET started_ms = ?, pause_ns = coalesce(pause_ns, ?), flags = ? WHERE id = ?",
        SQL_ARGS(SQL_INT(now_ms), SQL_INT(json_get_count(record, "pause_ns")), SQL_DOC(flags),
                 SQL_INT(id)),
        error);
}

static bool count_written(struct db *db, int64_t step, uint64_t bytes, struct error *error)
{
    static const char sql[] =
        "UPDATE runs SET written_bytes = written_bytes + min(?1, 0x7fffffffffffffff - "
        "written_bytes)"
        " WHERE ?1 > 0 AND id = (SELECT t.run FROM steps s JOIN jobs j ON j.id = s.job"
        "  JOIN trials t ON t.id = j.trial WHERE s.id = ?2)";
    return sql_run(db, sql, SQL_ARGS(SQL_INT(bytes), SQL_INT(step)), error);
}

/* A step that was cut short has no report, but its samples tell what it wrote. */
static bool count_cut_step(struct db *db, int64_t step, struct error *error)
{
    struct sample_place end;
    if (!db_find_place(db, step, SAMPLE_PLACE_END, &end, error))
        return false;
    return count_written(db, step, end.written_bytes, error);
}

bool db_flag_job(struct db *db, int64_t id, const json_t *flags, struct error *error)
{
    json_auto_t *job = sql_object(db, "SELECT flags AS 'flags:json' FROM jobs WHERE id = ?",
                                  SQL_ARGS(SQL_INT(id)), "job", error);
    if (job == NULL)
        return false;
    if (json_array_size(flags) == 0)
        return true;
    json_merge_remarks(json_object_get(job, "flags"), flags);
    return sql_run(db, "UPDATE jobs SET flags = ? WHERE id = ?",
                   SQL_ARGS(SQL_DOC(json_object_get(job, "flags")), SQL_INT(id)), error);
}

bool db_end_job(struct db *db, int64_t id, const char *outcome, const char *cause,
                const json_t *flags, int64_t now_ms, struct error *error)
{
    struct job_cursor cursor;
    if (!db_flag_job(db, id, flags, error))
        return false;
    if (!db_load_cursor(db, id, &cursor, error))
        return false;
    if (!db_pack_samples(db, &cursor, error))
        return false;
    if (!sql_run(db, "DELETE FROM job_cursors WHERE job = ?", SQL_ARGS(SQL_INT(id)), error))
        return false;
    if (cursor.step != 0 && !count_cut_step(db, cursor.step, error))
        return false;
    return sql_run(db, "UPDATE jobs SET outcome = ?, error = ?, ended_ms = ? WHERE id = ?",
                   SQL_ARGS(SQL_STR(outcome), SQL_STR(cause), SQL_INT(now_ms), SQL_INT(id)), error);
}

json_t *db_list_attempt_jobs(struct db *db, int64_t trial, uint64_t attempt, struct error *error)
{
    return sql_objects(db,
                       "SELECT position, pause_ns, flags AS 'flags:json' FROM jobs"
                       " WHERE trial = ? AND attempt = ? ORDER BY id",
                       SQL_ARGS(SQL_INT(trial), SQL_INT(attempt)), error);
}

json_t *db_list_run_jobs(struct db *db, int64_t run, int64_t now_ms, struct error *error)
{
    static const char sql[] =
        "SELECT j.trial, j.attempt, j.position, j.outcome, j.error, j.pause_ns,"
        " j.started_ms AS 'started_at:time', ?2 - j.started_ms AS age_ms,"
        " (SELECT reason FROM results WHERE trial = j.trial AND attempt = j.attempt AND NOT latest)"
        "  AS why_void,"
        " (SELECT json_group_array(json_object('name', step ->> 'name', 'kind', step ->> 'kind',"
        "   'elapsed_s', (report ->> 'elapsed_ns') / 1e9,"
        "   'read_bytes', iif(report IS NULL, NULL, coalesce(report ->> 'read_bytes', 0)),"
        "   'write_bytes', iif(report IS NULL, NULL, coalesce(report ->> 'write_bytes', 0)),"
        "   'facts', json(coalesce(report -> 'facts', '{}'))))"
        "  FROM (SELECT * FROM steps WHERE job = j.id ORDER BY position)) AS 'steps:json'"
        " FROM trials t JOIN jobs j ON j.trial = t.id WHERE t.run = ?1 ORDER BY j.id";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(run), SQL_INT(now_ms)), error);
}

int64_t db_add_step(struct db *db, int64_t job, uint64_t position, const struct step *step,
                    struct error *error)
{
    /* A deleted step's id is not used again while it still has samples. */
    static const char sql[] =
        "INSERT INTO steps (id, job, position, result, step)"
        " VALUES (1 + max((SELECT coalesce(max(id), 0) FROM steps),"
        "  (SELECT coalesce(max(step), 0) FROM unswept_steps)), ?, ?, iif(?, ?, NULL), ?)";
    json_auto_t *json = step_to_json(step);
    return sql_insert(db, sql,
                      SQL_ARGS(SQL_INT(job), SQL_INT(position), SQL_INT(step->measured),
                               SQL_INT(step->result), SQL_DOC(json)),
                      error);
}

bool db_date_step(struct db *db, int64_t id, int64_t started_ms, struct error *error)
{
    return sql_run(db, "UPDATE steps SET started_ms = ? WHERE id = ?",
                   SQL_ARGS(SQL_INT(started_ms), SQL_INT(id)), error);
}

bool db_end_step(struct db *db, int64_t id, const json_t *report, struct error *error)
{
    if (!count_written(db, id, json_get_count(report, "write_bytes"), error))
        return false;
    return sql_run(db, "UPDATE steps SET report = ? WHERE id = ?",
                   SQL_ARGS(SQL_DOC(report), SQL_INT(id)), error);
}

json_t *db_list_ended_steps(struct db *db, int64_t trial, uint64_t attempt, struct error *error)
{
    return sql_objects(db,
                       SELECT_STEPS " WHERE j.trial = ? AND j.attempt = ? AND s.report IS NOT NULL"
                                    " ORDER BY j.id, s.position",
                       SQL_ARGS(SQL_INT(trial), SQL_INT(attempt)), error);
}

json_t *db_list_result_steps(struct db *db, int64_t result, struct error *error)
{
    return sql_objects(db,
                       SELECT_STEPS
                       " JOIN results r ON r.trial = j.trial AND r.attempt = j.attempt"
                       " WHERE r.id = ? AND s.result = r.position ORDER BY j.id, s.position",
                       SQL_ARGS(SQL_INT(result)), error);
}

json_t *db_find_sampled_step(struct db *db, int64_t trial, struct error *error)
{
    return sql_objects(db,
                       "SELECT s.id, s.step ->> 'name' AS name, s.started_ms"
                       " FROM jobs j JOIN steps s ON s.job = j.id"
                       " WHERE j.trial = ? AND s.step ->> 'sample_interval_ns' IS NOT NULL"
                       " AND s.step ->> 'name' != 'pause'"
                       " ORDER BY j.id DESC, s.position DESC LIMIT 1",
                       SQL_ARGS(SQL_INT(trial)), error);
}

bool db_count_steps(struct db *db, int64_t job, int64_t *count, struct error *error)
{
    return sql_integer(db, "SELECT count(*) FROM steps WHERE job = ?", SQL_ARGS(SQL_INT(job)),
                       count, error);
}
