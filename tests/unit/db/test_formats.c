#include "db/db.h"
#include "db/sql.h"
#include "proto/embedded.h"
#include "proto/file.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

enum { FILE_LIMIT_BYTES = 1 << 24 };

extern const struct embedded_file db_migrations[];

static void make_database(const char *path, const char *script)
{
    sqlite3 *sqlite = NULL;
    assert_int_equal(sqlite3_open(path, &sqlite), SQLITE_OK);
    assert_int_equal(sqlite3_exec(sqlite, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(sqlite);
}

static void check_refused_untouched(const char *script, const char *message)
{
    struct error error;
    char *folder = unit_make_folder();
    AUTO_FREE char *path = text_format("%s/ssdlab.db", folder);
    AUTO_BUFFER struct buffer before = {0};
    AUTO_BUFFER struct buffer after = {0};
    make_database(path, script);
    assert_ok(file_read(path, FILE_LIMIT_BYTES, &before, &error), error);
    assert_null(db_open_writer(path, &error));
    assert_contains(error.message, message);
    assert_ok(file_read(path, FILE_LIMIT_BYTES, &after, &error), error);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    unit_remove_folder(folder);
}

static void refuses_a_newer_or_foreign_database_untouched(void **state)
{
    check_refused_untouched("PRAGMA application_id = 0x5353444c; PRAGMA user_version = 999;"
                            "CREATE TABLE future (x)",
                            "from a newer release");
    check_refused_untouched("CREATE TABLE recipes (x)", "is not an ssdlab database");
}

static int64_t ask(struct db *db, const char *sql)
{
    struct error error;
    int64_t value = 0;
    assert_ok(sql_integer(db, sql, NULL, &value, &error), error);
    return value;
}

static void makes_a_backup_before_it_migrates(void **state)
{
    struct error error;
    char *folder = unit_make_folder();
    AUTO_FREE char *path = text_format("%s/ssdlab.db", folder);
    AUTO_FREE char *backup_path = text_format("%s.format-1.backup", path);
    AUTO_FREE char *script =
        text_format("%s PRAGMA application_id = 0x5353444c; PRAGMA user_version = 1;"
                    "INSERT INTO suites VALUES ('mine', 1, 'text', 1, 0)",
                    db_migrations[0].data);
    make_database(path, script);
    struct db *db = db_open_writer(path, &error);
    assert_ok(db, error);
    assert_true(ask(db, "PRAGMA user_version") > 1);
    assert_int_equal(ask(db, "SELECT count(*) FROM suites"), 1);
    db_close(db);

    struct db *backup = db_open_reader(backup_path, &error);
    assert_ok(backup, error);
    assert_int_equal(ask(backup, "PRAGMA user_version"), 1);
    assert_int_equal(ask(backup, "SELECT count(*) FROM suites"), 1);
    db_close(backup);
    unit_remove_folder(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_a_newer_or_foreign_database_untouched),
        cmocka_unit_test(makes_a_backup_before_it_migrates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
