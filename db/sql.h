/* How this folder talks to SQLite; no other folder includes this. Statements are prepared once and
 * kept by the address of their text, which must be a literal. */
#pragma once

#include <sqlite3.h>

#include "proto/json.h"

struct db;

enum sql_type { SQL_END, SQL_NULL, SQL_INTEGER, SQL_TEXT, SQL_BLOB, SQL_JSON };

struct sql_value {
    enum sql_type type;
    int64_t integer; /* also a blob's size */
    const void *pointer;
};

/* NULL text and JSON are stored as NULL, and so is the id 0. JSON is stored with sorted keys. */
#define SQL_INT(value)                                                                             \
    {                                                                                              \
        SQL_INTEGER, (int64_t)(value), NULL                                                        \
    }
#define SQL_ID(value)                                                                              \
    {                                                                                              \
        (value) != 0 ? SQL_INTEGER : SQL_NULL, (int64_t)(value), NULL                              \
    }
#define SQL_STR(text)                                                                              \
    {                                                                                              \
        SQL_TEXT, 0, (text)                                                                        \
    }
#define SQL_BYTES(data, size)                                                                      \
    {                                                                                              \
        SQL_BLOB, (int64_t)(size), (data)                                                          \
    }
#define SQL_DOC(json)                                                                              \
    {                                                                                              \
        SQL_JSON, 0, (json)                                                                        \
    }
#define SQL_ARGS(...) ((const struct sql_value[]){__VA_ARGS__, {SQL_END, 0, NULL}})

/* arguments is SQL_ARGS(...) or NULL. */
bool sql_run(struct db *db, const char *sql, const struct sql_value *arguments,
             struct error *error);
/* The new row's id, or 0 on failure. */
int64_t sql_insert(struct db *db, const char *sql, const struct sql_value *arguments,
                   struct error *error);
/* The first column of the first row; 0 if there is none. */
bool sql_integer(struct db *db, const char *sql, const struct sql_value *arguments, int64_t *value,
                 struct error *error);

/* Rows as JSON objects keyed by column name. A name's ending converts the value and is dropped:
 * "spec:json" is parsed, "held:flag" is a boolean, "created_at:time" turns milliseconds into RFC
 * 3339. */
json_t *sql_objects(struct db *db, const char *sql, const struct sql_value *arguments,
                    struct error *error);
/* The first row. With none, ERROR_NOT_FOUND: "there is no such WHAT". */
json_t *sql_object(struct db *db, const char *sql, const struct sql_value *arguments,
                   const char *what, struct error *error);

/* Calls visit for each row, until it returns false. It may not run this same statement. */
bool sql_each(struct db *db, const char *sql, const struct sql_value *arguments,
              bool (*visit)(sqlite3_stmt *row, void *context, struct error *error), void *context,
              struct error *error);
/* Rows changed by the last statement. */
int64_t sql_changes(struct db *db);
