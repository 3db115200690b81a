#include "db/trials.h"

#include <string.h>

#include "db/sql.h"
#include "proto/hash.h"

static bool add_result(struct db *db, int64_t trial, size_t position, const json_t *result,
                       struct error *error)
{
    static const char sql[] =
        "INSERT INTO results (run, trial, test, kind, position, title, point, headline, definition,"
        "  deviations, planned_flags, flags, state, reason, repeat)"
        " SELECT run, id, test, kind, ?2, coalesce(?3, title), coalesce(?4, '{}'), ?5,"
        "  coalesce(?6, '{}'), coalesce(?7, '[]'), coalesce(?8, '[]'), coalesce(?8, '[]'),"
        "  iif(?9 IS NULL, 'pending', 'skipped'), ?9, coalesce(?10, 1) FROM trials WHERE id = ?1";
    return sql_run(
        db, sql,
        SQL_ARGS(
            SQL_INT(trial), SQL_INT(position), SQL_STR(json_get_text(result, "title")),
            SQL_DOC(json_object_get(result, "point")), SQL_INT(json_get_flag(result, "headline")),
            SQL_DOC(json_object_get(result, "definition")),
            SQL_DOC(json_object_get(result, "deviations")),
            SQL_DOC(json_object_get(result, "flags")), SQL_STR(json_get_text(result, "skipped")),
            SQL_ID(json_get_integer(result, "repeat"))),
        error);
}

size_t db_pack_planned_steps(json_t *planned)
{
    json_auto_t *steps = json_array();
    size_t index;
    json_t *job;
    json_array_foreach (json_object_get(planned, "jobs"), index, job) {
        json_array_append(steps, json_object_get(job, "steps"));
        json_object_del(job, "steps");
    }
    AUTO_FREE char *text = json_canonical(steps);
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, (const unsigned char *)text, strlen(text));
    json_set_text(planned, "steps_hash", hash_finish(&state).text);
    json_set_text(planned, "steps", text);
    return strlen(text);
}

/* The id stays 0 for a trial without jobs. */
static bool share_steps(struct db *db, const json_t *planned, int64_t *id, struct error *error)
{
    const char *hash = json_get_text(planned, "steps_hash");
    if (json_array_size(json_object_get(planned, "jobs")) == 0)
        return true;
    if (!sql_integer(db, "SELECT id FROM shared_steps WHERE hash = ?", SQL_ARGS(SQL_STR(hash)), id,
                     error))
        return false;
    if (*id == 0)
        *id = sql_insert(db, "INSERT INTO shared_steps (hash, steps) VALUES (?, ?)",
                         SQL_ARGS(SQL_STR(hash), SQL_STR(json_get_text(planned, "steps"))), error);
    return *id != 0;
}

int64_t db_add_trial(struct db *db, int64_t run, size_t position, const json_t *planned,
                     const char *title, struct error *error)
{
    static const char sql[] =
        "INSERT INTO trials (run, position, test, kind, title, settings, outline, steps,"
        " shared_steps) VALUES (?, ?, ?, ?, ?, ?, coalesce(?, '[]'), '[]', ?)";
    int64_t steps = 0;
    if (!share_steps(db, planned, &steps, error))
        return 0;
    int64_t id = sql_insert(db, sql,
                            SQL_ARGS(SQL_INT(run), SQL_INT(position),
                                     SQL_STR(json_get_text(planned, "test")),
                                     SQL_STR(json_get_text(planned, "kind")), SQL_STR(title),
                                     SQL_DOC(json_object_get(planned, "settings")),
                                     SQL_DOC(json_object_get(planned, "jobs")), SQL_ID(steps)),
                            error);
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(planned, "results"), index, item) {
        if (id == 0)
            return 0;
        if (!add_result(db, id, index, item, error))
            return 0;
    }
    return id;
}

json_t *db_list_trials(struct db *db, int64_t run, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, position, test, title, outline AS 'outline:json' FROM trials"
                       " WHERE run = ? AND outline != '[]' ORDER BY position",
                       SQL_ARGS(SQL_INT(run)), error);
}

json_t *db_get_trial(struct db *db, int64_t id, struct error *error)
{
    static const char sql[] =
        "SELECT t.run, t.test, t.kind, t.title, t.settings AS 'settings:json',"
        " t.outline AS 'outline:json', r.capacity_bytes, r.target,"
        " (SELECT count(*) FROM results WHERE trial = t.id AND latest) AS result_count"
        " FROM trials t JOIN runs r ON r.id = t.run WHERE t.id = ?";
    return sql_object(db, sql, SQL_ARGS(SQL_INT(id)), "trial", error);
}

json_t *db_get_trial_names(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db, "SELECT test, title FROM trials WHERE id = ?", SQL_ARGS(SQL_INT(id)),
                      "trial", error);
}

json_t *db_get_planned_steps(struct db *db, int64_t id, uint64_t job, struct error *error)
{
    return sql_object(db,
                      "SELECT coalesce(s.steps, t.steps) -> ? AS 'steps:json' FROM trials t"
                      " LEFT JOIN shared_steps s ON s.id = t.shared_steps WHERE t.id = ?",
                      SQL_ARGS(SQL_INT(job), SQL_INT(id)), "trial", error);
}

json_t *db_list_analysed_trials(struct db *db, int64_t run, struct error *error)
{
    return sql_objects(db,
                       "SELECT trial, max(attempt) AS attempt FROM results WHERE run = ? AND latest"
                       " AND analysis_version IS NOT NULL AND state != 'running'"
                       " AND EXISTS (SELECT 1 FROM jobs WHERE jobs.trial = results.trial)"
                       " GROUP BY trial",
                       SQL_ARGS(SQL_INT(run)), error);
}

json_t *db_list_fills_to_repeat(struct db *db, int64_t trial, struct error *error)
{
    static const char sql[] =
        "SELECT f.id FROM trials t JOIN trials f ON f.run = t.run AND f.position < t.position"
        " WHERE t.id = ? AND f.kind = 'fill' AND EXISTS (SELECT 1 FROM results WHERE trial = t.id"
        "  AND NOT definition ->> 'trim' AND definition ->> 'fills' > 0) ORDER BY f.position";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(trial)), error);
}
