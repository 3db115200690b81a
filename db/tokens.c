#include "db/tokens.h"

#include "db/sql.h"

#define SELECT_TOKENS                                                                              \
    "SELECT id, name, role, bench, hash, created_by, created_ms AS \"created_at:time\" "           \
    "FROM tokens WHERE revoked_ms IS NULL "

int64_t db_add_token(struct db *db, const struct token_row *row, struct error *error)
{
    return sql_insert(db,
                      "INSERT INTO tokens (name, role, bench, hash, created_by, created_ms) "
                      "VALUES (?, ?, ?, ?, ?, ?)",
                      SQL_ARGS(SQL_STR(row->name), SQL_STR(row->role), SQL_STR(row->bench),
                               SQL_STR(row->hash), SQL_STR(row->created_by),
                               SQL_INT(row->created_ms)),
                      error);
}

json_t *db_list_tokens(struct db *db, struct error *error)
{
    return sql_objects(db, SELECT_TOKENS "ORDER BY id", NULL, error);
}

json_t *db_get_token(struct db *db, int64_t id, struct error *error)
{
    return sql_object(db, SELECT_TOKENS "AND id = ?", SQL_ARGS(SQL_INT(id)), "token", error);
}

bool db_find_token(struct db *db, const char *name, int64_t *id, struct error *error)
{
    return sql_integer(db, "SELECT id FROM tokens WHERE name = ? AND revoked_ms IS NULL",
                       SQL_ARGS(SQL_STR(name)), id, error);
}

bool db_knows_token(struct db *db, const char *hash, bool *known, struct error *error)
{
    int64_t id = 0;
    bool read = sql_integer(db, "SELECT id FROM tokens WHERE hash = ?", SQL_ARGS(SQL_STR(hash)),
                            &id, error);
    *known = id != 0;
    return read;
}

bool db_count_tokens(struct db *db, const char *role, int64_t *count, struct error *error)
{
    return sql_integer(db, "SELECT count(*) FROM tokens WHERE role = ? AND revoked_ms IS NULL",
                       SQL_ARGS(SQL_STR(role)), count, error);
}

bool db_revoke_token(struct db *db, int64_t id, int64_t now_ms, struct error *error)
{
    return sql_run(db, "UPDATE tokens SET revoked_ms = ? WHERE id = ?",
                   SQL_ARGS(SQL_INT(now_ms), SQL_INT(id)), error);
}
