#include "db/notices.h"

#include "db/sql.h"

bool db_add_notice(struct db *db, const json_t *notice, struct error *error)
{
    return sql_run(db, "INSERT INTO notices (id, notice) VALUES (?, ?)",
                   SQL_ARGS(SQL_STR(json_get_text(notice, "id")), SQL_DOC(notice)), error);
}

bool db_delete_notice(struct db *db, const char *id, struct error *error)
{
    return sql_run(db, "DELETE FROM notices WHERE id = ?", SQL_ARGS(SQL_STR(id)), error);
}

json_t *db_list_notices(struct db *db, struct error *error)
{
    return sql_objects(
        db, "SELECT notice AS 'notice:json' FROM notices WHERE json_valid(notice) ORDER BY number",
        NULL, error);
}
