#include "db/migrate.h"

#include <inttypes.h>

#include "db/backup.h"
#include "db/sql.h"
#include "proto/embedded.h"
#include "proto/log.h"
#include "proto/text.h"

enum { APPLICATION_ID = 0x5353444c }; /* "SSDL" */

extern const struct embedded_file db_migrations[];

static int64_t newest_version(void)
{
    int64_t count = 0;
    while (db_migrations[count].name != NULL)
        count++;
    return count;
}

bool db_check_format(struct db *db, const char *path, int64_t *version, struct error *error)
{
    int64_t application = 0;
    int64_t tables = 0;
    if (!sql_integer(db, "PRAGMA application_id", NULL, &application, error) ||
        !sql_integer(db, "PRAGMA user_version", NULL, version, error) ||
        !sql_integer(db, "SELECT count(*) FROM sqlite_schema", NULL, &tables, error))
        return error_prefix(error, "%s", path);
    if (*version < 0 || (application != APPLICATION_ID && (tables > 0 || *version > 0)))
        return error_set(error, ERROR_INVALID, "%s is not an ssdlab database", path);
    if (*version > newest_version())
        return error_set(error, ERROR_INVALID,
                         "%s is from a newer release (format %" PRId64 "; this one knows %" PRId64
                         ") and was left untouched: upgrade ssdlab, or restore a backup",
                         path, *version, newest_version());
    return true;
}

static bool keep_backup(const char *path, int64_t version, struct error *error)
{
    AUTO_FREE char *copy = text_format("%s.format-%" PRId64 ".backup", path, version);
    if (!db_back_up(path, copy, error))
        return error_prefix(error, "no backup could be made, so the store was not migrated");
    log_info("migrating the store from format %" PRId64 "; the old one is kept as %s", version,
             copy);
    return true;
}

bool db_migrate(struct db *db, const char *path, int64_t version, struct error *error)
{
    if (version == newest_version())
        return true;
    if (version > 0 && !keep_backup(path, version, error))
        return false;
    if (!db_run_script(db, "BEGIN", error))
        return false;
    for (const struct embedded_file *file = &db_migrations[version]; file->name != NULL; file++)
        if (!db_run_script(db, file->data, error))
            return error_prefix(error, "migration %s", file->name);
    AUTO_FREE char *stamp =
        text_format("PRAGMA application_id = %d; PRAGMA user_version = %" PRId64, APPLICATION_ID,
                    newest_version());
    if (!db_run_script(db, stamp, error))
        return false;
    return db_run_script(db, "COMMIT", error);
}
