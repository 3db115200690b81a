#include "db/attention.h"

#include "db/sql.h"

bool db_acknowledge_run(struct db *db, int64_t id, const char *name, int64_t now_ms,
                        struct error *error)
{
    return sql_run(db,
                   "UPDATE runs AS r SET acknowledged_by = ?, acknowledged_ms = ?"
                   " WHERE id = ? AND " RUN_NEEDS_ATTENTION,
                   SQL_ARGS(SQL_STR(name), SQL_INT(now_ms), SQL_INT(id)), error);
}
