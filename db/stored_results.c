#include "db/stored_results.h"

#include "db/sql.h"

#define SELECT_PRESENT "SELECT attempt, analysis_version, " FROZEN_RESULT_COLUMNS " FROM results"
#define SELECT_FROZEN "SELECT 1, NULL, " FROZEN_RESULT_COLUMNS " FROM frozen_results"

enum column {
    ATTEMPT,
    VERSION,
    ID,
    RUN,
    TEST,
    KIND,
    TITLE,
    STATE,
    POINT,
    DEFINITION,
    DEVIATIONS,
    FLAGS,
    METRICS,
    VERDICTS,
    CORRECTIONS,
    REASON,
    NOTE,
    SENTENCE,
    FINDINGS,
    PAUSE,
    HEADLINE,
    EXCLUDED,
    REPEAT,
};

static const char *text_of(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static bool take_result(sqlite3_stmt *row, void *context, struct error *error)
{
    const struct result_visitor *visitor = context;
    bool paused = sqlite3_column_type(row, PAUSE) != SQLITE_NULL;
    struct stored_result result = {
        .id = sqlite3_column_int64(row, ID),
        .run = sqlite3_column_int64(row, RUN),
        .attempt = sqlite3_column_int64(row, ATTEMPT),
        .repeat = sqlite3_column_int64(row, REPEAT),
        .version = sqlite3_column_int(row, VERSION),
        .pause_ns = paused ? sqlite3_column_int64(row, PAUSE) : -1,
        .test = text_of(row, TEST),
        .kind = text_of(row, KIND),
        .title = text_of(row, TITLE),
        .state = text_of(row, STATE),
        .point = text_of(row, POINT),
        .definition = text_of(row, DEFINITION),
        .deviations = text_of(row, DEVIATIONS),
        .flags = text_of(row, FLAGS),
        .verdicts = text_of(row, VERDICTS),
        .corrections = text_of(row, CORRECTIONS),
        .reason = text_of(row, REASON),
        .note = text_of(row, NOTE),
        .finding = text_of(row, SENTENCE),
        .findings = text_of(row, FINDINGS),
        .metrics = text_of(row, METRICS),
        .headline = sqlite3_column_int(row, HEADLINE),
        .excluded = sqlite3_column_int(row, EXCLUDED),
    };
    return visitor->visit(&result, visitor->context, error);
}

static bool visit_results(struct db *db, const char *sql, const struct sql_value *arguments,
                          struct result_visitor visitor, struct error *error)
{
    return sql_each(db, sql, arguments, take_result, &visitor, error);
}

bool db_visit_run_results(struct db *db, int64_t frozen, int64_t run, struct result_visitor visitor,
                          struct error *error)
{
    if (frozen == 0)
        return visit_results(db,
                             SELECT_PRESENT " WHERE run = ? AND latest ORDER BY trial, position",
                             SQL_ARGS(SQL_INT(run)), visitor, error);
    return visit_results(db,
                         SELECT_FROZEN " WHERE comparison = ? AND run = ? ORDER BY trial, position",
                         SQL_ARGS(SQL_INT(frozen), SQL_INT(run)), visitor, error);
}

bool db_visit_replaced_result(struct db *db, int64_t id, struct result_visitor visitor,
                              struct error *error)
{
    return visit_results(db, SELECT_PRESENT " WHERE id = ? AND NOT latest", SQL_ARGS(SQL_INT(id)),
                         visitor, error);
}

bool db_find_result_run(struct db *db, int64_t result, int64_t *run, struct error *error)
{
    if (!sql_integer(db, "SELECT run FROM results WHERE id = ?", SQL_ARGS(SQL_INT(result)), run,
                     error))
        return false;
    if (*run == 0)
        return error_set(error, ERROR_NOT_FOUND, "there is no such result");
    return true;
}

bool db_find_run_capacity(struct db *db, int64_t run, int64_t *capacity_bytes, struct error *error)
{
    return sql_integer(db, "SELECT capacity_bytes FROM runs WHERE id = ?", SQL_ARGS(SQL_INT(run)),
                       capacity_bytes, error);
}

bool db_find_run_rating(struct db *db, int64_t frozen, int64_t run, int64_t *rated_bytes,
                        struct error *error)
{
    if (frozen != 0)
        return sql_integer(db,
                           "SELECT frozen ->> '$.spec.tbw_bytes' FROM comparison_runs"
                           " WHERE comparison = ? AND run = ?",
                           SQL_ARGS(SQL_INT(frozen), SQL_INT(run)), rated_bytes, error);
    return sql_integer(db,
                       "SELECT d.spec ->> 'tbw_bytes' FROM runs r JOIN drives d ON d.id = r.drive"
                       " WHERE r.id = ?",
                       SQL_ARGS(SQL_INT(run)), rated_bytes, error);
}

bool db_find_run_may_have_merged(struct db *db, int64_t run, bool *may, struct error *error)
{
    static const char sql[] =
        "SELECT count(*) FROM runs r JOIN drives d ON d.id = r.drive"
        " LEFT JOIN run_facts f ON f.run = r.id WHERE r.id = ? AND r.target IN ('real', 'stand-in')"
        " AND d.interface IS NOT 'file' AND f.drive ->> 'request_merging' IS NULL";
    int64_t count = 0;
    bool found = sql_integer(db, sql, SQL_ARGS(SQL_INT(run)), &count, error);
    *may = count > 0;
    return found;
}
