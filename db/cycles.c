#include "db/cycles.h"

#include <math.h>

#include "db/sql.h"
#include "proto/text.h"

#define CYCLE_COLUMNS                                                                              \
    "entry, ending, ended_ms, damaged_bytes, cycles, written_bytes, worked_ns, load_bytes,"        \
    " load_ns, errors, first_error_bytes, wear_since_bytes, trouble, wear_percent, spare_percent," \
    " media_errors, reallocated_blocks, host_bytes, flash_bytes, temperature_c"

/* The tries that come before a death, and the death. */
enum { LAST_ENTRIES = 5 };

bool db_replace_lasting_jobs(struct db *db, int64_t trial, uint64_t pause_ns, struct error *error)
{
    int64_t newest = 0;
    if (!sql_integer(db, "SELECT max(id) FROM jobs WHERE trial = ?", SQL_ARGS(SQL_INT(trial)),
                     &newest, error))
        return false;
    if (!sql_run(db, "UPDATE jobs SET pause_ns = ? WHERE id = ?",
                 SQL_ARGS(SQL_ID(pause_ns), SQL_INT(newest)), error))
        return false;
    return sql_run(db,
                   "DELETE FROM jobs WHERE trial = ?1 AND id < ?2"
                   " AND position >= (SELECT position FROM jobs WHERE id = ?2)",
                   SQL_ARGS(SQL_INT(trial), SQL_INT(newest)), error);
}

json_t *db_list_job_steps(struct db *db, int64_t job, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, step AS 'step:json', report AS 'report:json' FROM steps"
                       " WHERE job = ? ORDER BY position",
                       SQL_ARGS(SQL_INT(job)), error);
}

json_t *db_get_last_job(struct db *db, int64_t trial, struct error *error)
{
    return sql_object(db, "SELECT error FROM jobs WHERE trial = ? ORDER BY id DESC LIMIT 1",
                      SQL_ARGS(SQL_INT(trial)), "job", error);
}

bool db_move_analysed_results(struct db *db, int64_t trial, const char *from, const char *to,
                              struct error *error)
{
    return sql_run(db,
                   "UPDATE results SET state = ? WHERE trial = ? AND latest AND state = ?"
                   " AND analysis_version IS NOT NULL",
                   SQL_ARGS(SQL_STR(to), SQL_INT(trial), SQL_STR(from)), error);
}

bool db_trial_is_running(struct db *db, int64_t trial, bool *running, struct error *error)
{
    int64_t count = 0;
    bool counted =
        sql_integer(db, "SELECT count(*) FROM results WHERE trial = ? AND state = 'running'",
                    SQL_ARGS(SQL_INT(trial)), &count, error);
    *running = count > 0;
    return counted;
}

/* What no column could hold is no reading. */
static struct sql_value health_value(const struct cycle *cycle, enum cycle_health which)
{
    double value = cycle->health[which];
    if (!(fabs(value) < 9e18))
        return (struct sql_value){SQL_NULL};
    return (struct sql_value)SQL_INT(llround(value));
}

bool db_add_cycle(struct db *db, int64_t trial, const struct cycle *cycle, struct error *error)
{
    return sql_run(
        db,
        "INSERT INTO cycles (trial, " CYCLE_COLUMNS ")"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_ARGS(SQL_INT(trial), SQL_INT(cycle->entry), SQL_STR(cycle_end_names[cycle->end]),
                 SQL_INT(cycle->ended_ms), SQL_INT(cycle->damaged_bytes), SQL_INT(cycle->cycles),
                 SQL_INT(cycle->written_bytes), SQL_INT(cycle->worked_ns),
                 SQL_INT(cycle->load_bytes), SQL_INT(cycle->load_ns), SQL_INT(cycle->errors),
                 SQL_INT(cycle->first_error_bytes), SQL_INT(cycle->wear_since_bytes),
                 SQL_DOC(cycle->trouble), health_value(cycle, CYCLE_WEAR_PERCENT),
                 health_value(cycle, CYCLE_SPARE_PERCENT), health_value(cycle, CYCLE_MEDIA_ERRORS),
                 health_value(cycle, CYCLE_REALLOCATED_BLOCKS),
                 health_value(cycle, CYCLE_HOST_BYTES), health_value(cycle, CYCLE_FLASH_BYTES),
                 health_value(cycle, CYCLE_TEMPERATURE_C)),
        error);
}

static bool add_to_list(sqlite3_stmt *row, void *context, struct error *error)
{
    struct cycle_list *list = context;
    struct cycle *cycle = ARRAY_APPEND(list->items, list->count);
    int column = 0;
    cycle->entry = (uint64_t)sqlite3_column_int64(row, column++);
    int end = text_find_word(cycle_end_names, (const char *)sqlite3_column_text(row, column++));
    if (end < 0)
        return error_set(error, ERROR_SYSTEM, "the store holds a damaged cycle");
    cycle->end = end;
    cycle->ended_ms = sqlite3_column_int64(row, column++);
    uint64_t *const counts[] = {
        &cycle->damaged_bytes,   &cycle->cycles,  &cycle->written_bytes, &cycle->worked_ns,
        &cycle->load_bytes,      &cycle->load_ns, &cycle->errors,        &cycle->first_error_bytes,
        &cycle->wear_since_bytes};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = (uint64_t)sqlite3_column_int64(row, column++);
    const char *trouble = (const char *)sqlite3_column_text(row, column++);
    cycle->trouble = trouble != NULL ? json_loads(trouble, 0, NULL) : NULL;
    for (int value = 0; value < CYCLE_HEALTH_VALUES; value++, column++) {
        bool is_known = sqlite3_column_type(row, column) != SQLITE_NULL;
        cycle->health[value] = is_known ? sqlite3_column_double(row, column) : NAN;
    }
    return true;
}

bool db_get_last_cycle(struct db *db, int64_t trial, struct cycle *cycle, struct error *error)
{
    AUTO_CYCLE_LIST struct cycle_list list = {0};
    if (!sql_each(
            db, "SELECT " CYCLE_COLUMNS " FROM cycles WHERE trial = ? ORDER BY entry DESC LIMIT 1",
            SQL_ARGS(SQL_INT(trial)), add_to_list, &list, error))
        return false;
    *cycle = list.count > 0 ? list.items[0] : cycle_start();
    json_incref(cycle->trouble);
    return true;
}

bool db_load_cycle_outline(struct db *db, int64_t trial, uint64_t most, struct cycle_list *list,
                           struct error *error)
{
    static const char sql[] =
        "WITH RECURSIVE chosen (number) AS (SELECT 1 UNION ALL"
        "  SELECT iif(number >= ?3, number + 1, min(number + ?2, ?3)) FROM chosen WHERE number < "
        "?4)"
        " SELECT " CYCLE_COLUMNS " FROM chosen CROSS JOIN cycles ON trial = ?1 AND entry = number"
        " ORDER BY entry";
    int64_t last = 0;
    if (!sql_integer(db, "SELECT max(entry) FROM cycles WHERE trial = ?", SQL_ARGS(SQL_INT(trial)),
                     &last, error))
        return false;
    /* A power of two, so that a chart keeps its points as it grows. */
    uint64_t stride = 1;
    while (stride * most < (uint64_t)last)
        stride *= 2;
    return sql_each(
        db, sql,
        SQL_ARGS(SQL_INT(trial), SQL_INT(stride), SQL_INT(last - LAST_ENTRIES + 1), SQL_INT(last)),
        add_to_list, list, error);
}

bool db_load_result_cycles(struct db *db, int64_t result, uint64_t first, uint64_t limit,
                           struct cycle_list *list, struct error *error)
{
    return sql_each(db,
                    "SELECT " CYCLE_COLUMNS " FROM cycles"
                    " WHERE trial = (SELECT trial FROM results WHERE id = ?) AND entry >= ?"
                    " ORDER BY entry LIMIT ?",
                    SQL_ARGS(SQL_INT(result), SQL_INT(first), SQL_INT(limit)), add_to_list, list,
                    error);
}

json_t *db_list_drive_health(struct db *db, int64_t drive, struct error *error)
{
    static const char sql[] =
        "SELECT r.id AS run, r.started_ms, r.ended_ms,"
        " f.health_before -> 'values' AS 'before:json', f.health_after -> 'values' AS 'after:json',"
        " (SELECT json_group_array(t.id) FROM trials t WHERE t.run = r.id"
        "  AND EXISTS (SELECT 1 FROM cycles WHERE trial = t.id)) AS 'trials:json'"
        " FROM runs r JOIN run_facts f ON f.run = r.id"
        " WHERE r.drive = ? AND r.started_ms IS NOT NULL ORDER BY r.started_ms, r.id";
    return sql_objects(db, sql, SQL_ARGS(SQL_INT(drive)), error);
}
