#include "db/sql.h"

#include <string.h>

#include "db/connection.h"
#include "proto/text.h"

static sqlite3_stmt *find_statement(struct db *db, const char *sql, struct error *error)
{
    struct kept_statement *kept = id_map_find(&db->statements, (intptr_t)sql);
    if (kept != NULL)
        return kept->statement;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) !=
        SQLITE_OK) {
        db_blame(db, error);
        return NULL;
    }
    kept = memory_new(1, sizeof *kept);
    *kept = (struct kept_statement){(intptr_t)sql, statement};
    id_map_add(&db->statements, kept);
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const struct sql_value *value)
{
    if (value->type == SQL_INTEGER)
        return sqlite3_bind_int64(statement, index, value->integer);
    if (value->type == SQL_BLOB)
        return sqlite3_bind_blob64(statement, index, value->pointer != NULL ? value->pointer : "",
                                   value->integer, SQLITE_STATIC);
    if (value->type == SQL_TEXT)
        return sqlite3_bind_text(statement, index, value->pointer, -1, SQLITE_STATIC);
    if (value->type == SQL_JSON && value->pointer != NULL)
        return sqlite3_bind_text(statement, index, json_canonical(value->pointer), -1, free);
    return sqlite3_bind_null(statement, index);
}

bool sql_each(struct db *db, const char *sql, const struct sql_value *arguments,
              bool (*visit)(sqlite3_stmt *row, void *context, struct error *error), void *context,
              struct error *error)
{
    sqlite3_stmt *statement = find_statement(db, sql, error);
    if (statement == NULL)
        return false;
    bool ok = true;
    for (int i = 0; ok && arguments != NULL && arguments[i].type != SQL_END; i++)
        ok = bind_value(statement, i + 1, &arguments[i]) == SQLITE_OK || db_blame(db, error);
    for (int status; ok && (status = sqlite3_step(statement)) != SQLITE_DONE;)
        ok = status == SQLITE_ROW ? visit == NULL || visit(statement, context, error)
                                  : db_blame(db, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return ok;
}

bool sql_run(struct db *db, const char *sql, const struct sql_value *arguments, struct error *error)
{
    return sql_each(db, sql, arguments, NULL, NULL, error);
}

int64_t sql_insert(struct db *db, const char *sql, const struct sql_value *arguments,
                   struct error *error)
{
    return sql_run(db, sql, arguments, error) ? sqlite3_last_insert_rowid(db->sqlite) : 0;
}

struct first_integer {
    int64_t value;
    bool found;
};

static bool take_integer(sqlite3_stmt *row, void *context, struct error *error)
{
    struct first_integer *first = context;
    if (!first->found)
        *first = (struct first_integer){sqlite3_column_int64(row, 0), true};
    return true;
}

bool sql_integer(struct db *db, const char *sql, const struct sql_value *arguments, int64_t *value,
                 struct error *error)
{
    struct first_integer first = {0};
    bool ok = sql_each(db, sql, arguments, take_integer, &first, error);
    *value = first.value;
    return ok;
}

static json_t *column_to_json(sqlite3_stmt *row, int column, const char *conversion)
{
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL)
        return json_null();
    if (text_equal(conversion, ":flag"))
        return json_boolean(sqlite3_column_int64(row, column));
    if (text_equal(conversion, ":time"))
        return json_time(sqlite3_column_int64(row, column));
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(row, column));
    if (type == SQLITE_FLOAT)
        return json_number(sqlite3_column_double(row, column));
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text_equal(conversion, ":json") ? json_loads(text, JSON_DECODE_ANY, NULL)
                                           : json_text(text);
}

static bool add_object(sqlite3_stmt *row, void *objects, struct error *error)
{
    json_t *object = json_object();
    json_array_append_new(objects, object);
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        size_t length = strcspn(name, ":");
        json_t *value = column_to_json(row, column, name + length);
        if (value == NULL)
            return error_set(error, ERROR_SYSTEM, "the store holds a damaged document in %s", name);
        json_object_setn_new_nocheck(object, name, length, value);
    }
    return true;
}

json_t *sql_objects(struct db *db, const char *sql, const struct sql_value *arguments,
                    struct error *error)
{
    json_auto_t *objects = json_array();
    return sql_each(db, sql, arguments, add_object, objects, error) ? TAKE(objects) : NULL;
}

json_t *sql_object(struct db *db, const char *sql, const struct sql_value *arguments,
                   const char *what, struct error *error)
{
    json_auto_t *objects = sql_objects(db, sql, arguments, error);
    if (objects != NULL && json_array_size(objects) == 0)
        error_set(error, ERROR_NOT_FOUND, "there is no such %s", what);
    return json_incref(json_array_get(objects, 0));
}

int64_t sql_changes(struct db *db)
{
    return sqlite3_changes64(db->sqlite);
}
