#include "db/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "db/connection.h"
#include "db/sql.h"
#include "proto/file.h"
#include "proto/text.h"

bool db_back_up(const char *path, const char *copy_path, struct error *error)
{
    AUTO_FREE char *draft = text_format("%s.XXXXXX", copy_path);
    AUTO_CLOSE int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, errno, "cannot write %s", copy_path);
    struct db *db = db_connect(path, SQLITE_OPEN_READONLY, error);
    bool copied = db != NULL && sql_run(db, "VACUUM INTO ?", SQL_ARGS(SQL_STR(draft)), error);
    db_disconnect(db);
    /* VACUUM INTO does not sync its output. */
    if (copied && (fsync(descriptor) != 0 || rename(draft, copy_path) != 0))
        copied = error_from_errno(error, errno, "cannot write %s", copy_path);
    if (!copied)
        unlink(draft);
    if (!copied)
        return false;
    return file_sync_parent(copy_path, error);
}
