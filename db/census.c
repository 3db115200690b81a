#include "db/census.h"

#include "db/sql.h"

json_t *db_count_runs_by_state(struct db *db, struct error *error)
{
    return sql_objects(db, "SELECT state, count(*) AS count FROM runs GROUP BY state", NULL, error);
}

json_t *db_count_runs_by_acceptance(struct db *db, struct error *error)
{
    return sql_objects(db,
                       "SELECT acceptance AS state, count(*) AS count FROM runs"
                       " WHERE acceptance IS NOT NULL GROUP BY acceptance",
                       NULL, error);
}

bool db_measure_size(struct db *db, int64_t *bytes, struct error *error)
{
    return sql_integer(db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                       NULL, bytes, error);
}
