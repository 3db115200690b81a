#include "db/twins.h"

#include "db/sql.h"

#define HAS_NO_RUNS "NOT EXISTS (SELECT 1 FROM runs WHERE drive = d.id)"

static bool read_twin(sqlite3_stmt *row, void *context, struct error *error)
{
    struct twin_row *twin = context;
    twin->id = sqlite3_column_int64(row, 0);
    twin->may_be = sqlite3_column_int64(row, 1);
    return true;
}

bool db_find_twin(struct db *db, const char *key, struct twin_row *twin, struct error *error)
{
    *twin = (struct twin_row){0};
    return sql_each(db, "SELECT id, iif(" HAS_NO_RUNS ", may_be, 0) FROM drives d WHERE key = ?",
                    SQL_ARGS(SQL_STR(key)), read_twin, twin, error);
}

bool db_set_twin_doubt(struct db *db, int64_t id, int64_t may_be, struct error *error)
{
    return sql_run(db, "UPDATE drives SET may_be = ?2 WHERE id = ?1 AND may_be IS NOT ?2",
                   SQL_ARGS(SQL_INT(id), SQL_ID(may_be)), error);
}

bool db_delete_twin(struct db *db, int64_t id, struct error *error)
{
    if (!sql_run(db, "DELETE FROM drive_history WHERE drive = ?", SQL_ARGS(SQL_INT(id)), error))
        return false;
    return sql_run(db, "DELETE FROM drives WHERE id = ?", SQL_ARGS(SQL_INT(id)), error);
}

json_t *db_list_doubted_twins(struct db *db, int64_t bench, struct error *error)
{
    return sql_objects(db,
                       "SELECT d.bench, b.name, d.may_be FROM drives d"
                       " CROSS JOIN drives o ON o.id = d.may_be JOIN benches b ON b.id = d.bench"
                       " WHERE d.may_be IS NOT NULL AND o.bench = ? AND " HAS_NO_RUNS,
                       SQL_ARGS(SQL_INT(bench)), error);
}
