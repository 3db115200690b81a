#include "db/benches.h"

#include "db/sql.h"
#include "proto/features.h"
#include "proto/text.h"

static bool read_bench(sqlite3_stmt *row, void *context, struct error *error)
{
    struct bench_row *bench = context;
    bench->id = sqlite3_column_int64(row, 0);
    text_copy(bench->instance, sizeof bench->instance, (const char *)sqlite3_column_text(row, 1));
    text_copy(bench->session, sizeof bench->session, (const char *)sqlite3_column_text(row, 2));
    json_auto_t *features = json_loads((const char *)sqlite3_column_text(row, 3), 0, NULL);
    bench->features = features_read(features);
    return true;
}

bool db_find_bench(struct db *db, const char *name, struct bench_row *bench, struct error *error)
{
    *bench = (struct bench_row){0};
    return sql_each(db, "SELECT id, instance, session, features FROM benches WHERE name = ?",
                    SQL_ARGS(SQL_STR(name)), read_bench, bench, error);
}

int64_t db_save_bench(struct db *db, const json_t *hello, int64_t now_ms, struct error *error)
{
    /* With the id given, a known bench uses up no number. */
    static const char sql[] =
        "INSERT INTO benches (id, name, instance, session, version, slots, facts, seen_ms,"
        " features)"
        " VALUES ((SELECT id FROM benches WHERE name = ?1), ?1, ?2, ?3, ?4, ?5, ?6, ?7,"
        " coalesce(?8, '[]'))"
        " ON CONFLICT DO UPDATE SET instance = ?2, session = ?3, version = ?4, slots = ?5,"
        " facts = ?6, seen_ms = ?7, features = excluded.features, removed = 0 RETURNING id";
    int64_t id = 0;
    sql_integer(
        db, sql,
        SQL_ARGS(SQL_STR(json_get_text(hello, "bench")), SQL_STR(json_get_text(hello, "instance")),
                 SQL_STR(json_get_text(hello, "session")),
                 SQL_STR(json_get_text_or_empty(hello, "version")),
                 SQL_INT(json_get_count(hello, "slots")), SQL_DOC(json_object_get(hello, "facts")),
                 SQL_INT(now_ms), SQL_DOC(json_object_get(hello, "features"))),
        &id, error);
    return id;
}

bool db_mark_bench_seen(struct db *db, int64_t id, int64_t seen_ms, struct error *error)
{
    return sql_run(db, "UPDATE benches SET seen_ms = ? WHERE id = ?",
                   SQL_ARGS(SQL_INT(seen_ms), SQL_INT(id)), error);
}

json_t *db_get_bench_name(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db, "SELECT name FROM benches WHERE id = ? AND NOT removed",
                      SQL_ARGS(SQL_INT(id)), "bench", error);
}

json_t *db_list_benches(struct db *db, int64_t after, size_t limit, struct error *error)
{
    return sql_objects(db,
                       "SELECT id, name, version, slots, seen_ms AS 'seen_at:time',"
                       " features AS 'features:json',"
                       " facts AS 'facts:json' FROM benches WHERE id > ? AND NOT removed"
                       " ORDER BY id LIMIT ?",
                       SQL_ARGS(SQL_INT(after), SQL_INT(limit)), error);
}

bool db_remove_bench(struct db *db, int64_t id, struct error *error)
{
    return sql_run(db, "UPDATE benches SET removed = 1 WHERE id = ?", SQL_ARGS(SQL_INT(id)), error);
}
