#include "db/census.h"

#include "db/sql.h"

json_t *db_count_runs_by_state(struct db *db, struct error *error)
{
    return sql_objects(db, "SELECT state, count(*) AS count FROM runs GROUP BY state", NULL, error);
}

json_t *db_describe_file(struct db *db, struct error *error)
{
    return sql_object(db,
                      "SELECT file AS path, page_count * page_size AS bytes "
                      "FROM pragma_database_list, pragma_page_count, pragma_page_size "
                      "WHERE name = 'main'",
                      NULL, "store", error);
}
