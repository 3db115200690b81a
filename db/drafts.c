#include "db/drafts.h"

#include "db/sql.h"

bool db_publish_draft(struct db *db, int64_t id, struct error *error)
{
    if (!sql_run(db, "UPDATE runs SET state = 'queued' WHERE id = ? AND state = 'draft'",
                 SQL_ARGS(SQL_INT(id)), error))
        return false;
    if (sql_changes(db) == 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "the order was held up for too long, and nothing was queued");
    return true;
}

bool db_sweep_draft(struct db *db, bool *worked, struct error *error)
{
    int64_t id = 0;
    if (!sql_integer(db, "SELECT id FROM runs WHERE state = 'draft' LIMIT 1", NULL, &id, error))
        return false;
    *worked = id != 0;
    if (id == 0)
        return true;
    return sql_run(db, "DELETE FROM runs WHERE id = ?", SQL_ARGS(SQL_INT(id)), error);
}
