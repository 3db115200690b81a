#include "daemon/lab/admin/backup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>

#include "db/backup.h"
#include "db/census.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

#define DRAFT_NAME ".backup-draft"
#define SPARE_BYTES (8 * MIB)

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

/* The copy must not take the room that the lab needs to work on. */
static bool check_room(struct lab_context *context, const char *folder, struct error *error)
{
    int64_t store_bytes = 0;
    struct disk_space disk;
    if (!db_measure_size(context->db, &store_bytes, error))
        return false;
    if (!file_measure_disk(folder, &disk, error))
        return false;
    uint64_t needed_bytes = (uint64_t)store_bytes + SPARE_BYTES;
    if (disk.free_bytes >= needed_bytes)
        return true;
    return error_set(error, ERROR_UNAVAILABLE,
                     "a backup needs %s of space in the data folder, which has %s",
                     units_format_size((double)needed_bytes, UNITS_BINARY).text,
                     units_format_size((double)disk.free_bytes, UNITS_BINARY).text);
}

int lab_back_up(struct lab_context *context, const char *folder, struct error *error)
{
    if (atomic_flag_test_and_set(&under_way)) {
        error_set(error, ERROR_UNAVAILABLE, "another backup is being made or sent");
        return -1;
    }
    int descriptor = check_room(context, folder, error) ? copy_store(folder, error) : -1;
    if (descriptor < 0)
        lab_end_backup();
    return descriptor;
}

void lab_end_backup(void)
{
    atomic_flag_clear(&under_way);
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
