#include "daemon/lab/admin/backup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>

#include "db/db.h"
#include "proto/text.h"

#define DRAFT_NAME ".backup-draft"

static atomic_flag under_way = ATOMIC_FLAG_INIT;

static int copy_store(const char *folder, struct error *error)
{
    AUTO_FREE char *path = lab_store_path(folder);
    AUTO_FREE char *draft = text_format("%s/" DRAFT_NAME, folder);
    int descriptor = -1;
    if (db_back_up(path, draft, error) && (descriptor = open(draft, O_RDONLY | O_CLOEXEC)) < 0)
        error_from_errno(error, errno, "cannot read the copy");
    unlink(draft);
    return descriptor;
}

int lab_back_up(const char *folder, struct error *error)
{
    if (atomic_flag_test_and_set(&under_way)) {
        error_set(error, ERROR_UNAVAILABLE, "another backup is being made");
        return -1;
    }
    int descriptor = copy_store(folder, error);
    atomic_flag_clear(&under_way);
    return descriptor;
}

void lab_remove_backup_drafts(const char *folder)
{
    DIR *listing = opendir(folder);
    if (listing == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        if (text_starts_with(entry->d_name, DRAFT_NAME))
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
}
