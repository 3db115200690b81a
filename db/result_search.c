#include "db/result_search.h"

#include "db/sql.h"

#define FILTER_ARGS(filter)                                                                        \
    SELECTION_ARGS(&(filter)->selection), SQL_STR((filter)->test), SQL_STR((filter)->kind),        \
        SQL_STR((filter)->state)

#define FOUND_RESULTS                                                                              \
    " FROM results x JOIN runs r ON r.id = x.run JOIN drives d ON d.id = r.drive"                  \
    " WHERE x.latest AND (?9 IS NULL OR x.test = ?9) AND (?10 IS NULL OR x.kind = ?10)"            \
    " AND (?11 IS NULL OR x.state = ?11) AND " RUN_IS_SELECTED

json_t *db_search_results(struct db *db, const struct result_filter *filter, int64_t after,
                          size_t limit, struct error *error)
{
    static const char sql[] =
        "SELECT x.id, x.run, r.drive, " RUN_LABEL " AS label, d.model, d.serial, r.firmware,"
        " r.capacity_bytes, r.bench, r.target, r.suite, r.ended_ms AS 'ended_at:time'" FOUND_RESULTS
        " AND x.id > ?12 ORDER BY x.id LIMIT ?13";
    return sql_objects(db, sql, SQL_ARGS(FILTER_ARGS(filter), SQL_INT(after), SQL_INT(limit)),
                       error);
}

json_t *db_list_found_kinds(struct db *db, const struct result_filter *filter, struct error *error)
{
    static const char sql[] =
        "SELECT x.kind AS name" FOUND_RESULTS " GROUP BY x.kind ORDER BY min(x.id)";
    return sql_objects(db, sql, SQL_ARGS(FILTER_ARGS(filter)), error);
}

json_t *db_list_found_settings(struct db *db, const struct result_filter *filter,
                               struct error *error)
{
    static const char sql[] =
        "SELECT DISTINCT key AS name FROM (SELECT DISTINCT x.point" FOUND_RESULTS
        ") p, json_each(p.point) ORDER BY name";
    return sql_objects(db, sql, SQL_ARGS(FILTER_ARGS(filter)), error);
}

json_t *db_list_imported_metrics(struct db *db, const struct result_filter *filter,
                                 struct error *error)
{
    static const char sql[] = "SELECT DISTINCT key AS name FROM (SELECT x.metrics" FOUND_RESULTS
                              " AND r.target = 'imported') m, json_each(m.metrics) ORDER BY name";
    return sql_objects(db, sql, SQL_ARGS(FILTER_ARGS(filter)), error);
}
