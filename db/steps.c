#include "db/steps.h"

#include "db/sql.h"

int64_t db_find_step(struct db *db, int64_t job, uint64_t position, struct error *error)
{
    int64_t id = 0;
    if (!sql_integer(db, "SELECT id FROM steps WHERE job = ? AND position = ?",
                     SQL_ARGS(SQL_INT(job), SQL_INT(position)), &id, error))
        return 0;
    if (id == 0)
        error_write(error, ERROR_INVALID, "it is for a step that has not begun");
    return id;
}
