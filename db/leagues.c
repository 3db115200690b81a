#include "db/leagues.h"

#include "db/sql.h"

json_t *db_list_leagues(struct db *db, struct error *error)
{
    static const char sql[] =
        "SELECT suite, count(DISTINCT drive) AS drives FROM runs"
        " WHERE state = 'done' AND target != 'imported' GROUP BY suite ORDER BY suite";
    return sql_objects(db, sql, NULL, error);
}

json_t *db_get_league_target(struct db *db, const char *suite, struct error *error)
{
    static const char sql[] = "SELECT target FROM runs WHERE state = 'done' AND suite = ?"
                              " ORDER BY target = 'real' DESC, target = 'stand-in' DESC,"
                              " target = 'simulated' DESC LIMIT 1";
    return sql_object(db, sql, SQL_ARGS(SQL_STR(suite)), "suite with a finished run", error);
}

json_t *db_list_league_runs(struct db *db, const char *suite, const char *target,
                            struct error *error)
{
    static const char sql[] =
        "SELECT max(id) AS id, drive FROM runs WHERE state = 'done' AND suite = ? AND target = ?"
        " GROUP BY drive ORDER BY min(runs.id)";
    return sql_objects(db, sql, SQL_ARGS(SQL_STR(suite), SQL_STR(target)), error);
}
