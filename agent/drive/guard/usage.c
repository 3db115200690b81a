#include "agent/drive/guard/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <libmount/libmount.h>
#include <string.h>
#include <sys/stat.h>

#include "agent/drive/identity/identity.h"
#include "proto/text.h"
#include "proto/units.h"

#define LEAST_CAPACITY_BYTES MIB

/* A disk, one of its partitions, or a file. */
struct part {
    const char *root;
    const char *subject; /* "it", "its partition sda1" */
    const char *folder;  /* "" for a file */
    const char *node;
    dev_t number;
    ino_t inode;    /* of a file; 0 if only its path is known */
    bool has_links; /* the file has other names */
};

static bool is_file(const struct part *part)
{
    return part->folder[0] == '\0';
}

/* Looking at a path on a dead server would hang, so it is done only where it can matter. */
static bool may_be_alias(const struct part *part, const char *path)
{
    if (!is_file(part))
        return text_starts_with(path, "/dev/");
    return part->inode != 0 &&
           (part->has_links || text_equal(path_last_part(path), path_last_part(part->node)));
}

static bool is_at(const struct part *part, const char *path)
{
    if (path == NULL || path[0] != '/')
        return false;
    struct path rooted = disk_rooted_path(part->root, path);
    struct stat status;
    if (text_equal(rooted.text, part->node))
        return true;
    if (!may_be_alias(part, path) || stat(rooted.text, &status) != 0)
        return false;
    return is_file(part) ? status.st_dev == part->number && status.st_ino == part->inode
                         : S_ISBLK(status.st_mode) && status.st_rdev == part->number;
}

static void table_release(struct libmnt_table **table)
{
    mnt_unref_table(*table);
}

static struct libmnt_fs *table_find(struct libmnt_table *table, const struct part *part)
{
    struct libmnt_iter *iterator = mnt_new_iter(MNT_ITER_FORWARD);
    struct libmnt_fs *row = NULL, *found = NULL;
    while (found == NULL && mnt_table_next_fs(table, iterator, &row) == 0) {
        if ((!is_file(part) && mnt_fs_get_devno(row) == part->number) ||
            is_at(part, mnt_fs_get_srcpath(row)))
            found = row;
    }
    mnt_free_iter(iterator);
    return found;
}

static bool check_mounts(const struct part *part, struct error *error)
{
    CLEANUP(table_release) struct libmnt_table *table = mnt_new_table();
    if (mnt_table_parse_file(table, path_format("%s/proc/self/mountinfo", part->root).text) != 0)
        return error_set(error, ERROR_SYSTEM, "the list of mounts cannot be read");
    struct libmnt_fs *mount = table_find(table, part);
    if (mount != NULL)
        return error_set(error, ERROR_CONFLICT, "%s is mounted at %s", part->subject,
                         mnt_fs_get_target(mount));
    if (is_file(part))
        return true;
    /* The list of mounts names only one device of a btrfs. */
    AUTO_GLOB glob_t members = path_find(
        part->root, path_format("sys/fs/btrfs/*/devices/%s", path_last_part(part->folder)).text);
    if (members.gl_pathc == 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "%s is part of a mounted btrfs", part->subject);
}

static bool check_swap(const struct part *part, struct error *error)
{
    if (!path_exists(part->root, "proc/swaps"))
        return true;
    CLEANUP(table_release) struct libmnt_table *table = mnt_new_table();
    if (mnt_table_parse_swaps(table, path_format("%s/proc/swaps", part->root).text) != 0)
        return error_set(error, ERROR_SYSTEM, "the list of swap areas cannot be read");
    if (table_find(table, part) == NULL)
        return true;
    return error_set(error, ERROR_CONFLICT, "%s is in use as swap", part->subject);
}

static bool check_holders(const struct part *part, struct error *error)
{
    if (is_file(part))
        return true;
    AUTO_GLOB glob_t holders = path_find(part->folder, "holders/*");
    if (holders.gl_pathc == 0)
        return true;
    return error_set(error, ERROR_CONFLICT, "%s is held by %s (RAID, LVM or encryption)",
                     part->subject, path_last_part(holders.gl_pathv[0]));
}

/* `except` is the name of a loop device that does not count, or NULL. */
static bool check_loops(const struct part *part, const char *except, struct error *error)
{
    AUTO_GLOB glob_t loops = path_find(part->root, "sys/block/loop*");
    for (size_t i = 0; i < loops.gl_pathc; i++) {
        const char *name = path_last_part(loops.gl_pathv[i]);
        if (!text_equal(name, except) && is_at(part, identity_backing_file(loops.gl_pathv[i]).text))
            return error_set(error, ERROR_CONFLICT, "%s is held by the loop device %s",
                             part->subject, name);
    }
    return true;
}

static bool check_part(const struct part *part, const char *own_loop, struct error *error)
{
    if (!check_mounts(part, error))
        return false;
    if (!check_swap(part, error))
        return false;
    if (!check_holders(part, error))
        return false;
    return check_loops(part, own_loop, error);
}

static bool check_partitions(const char *root, const struct disk *disk, struct error *error)
{
    AUTO_GLOB glob_t marks = path_find(disk->folder.text, "*/partition");
    for (size_t i = 0; i < marks.gl_pathc; i++) {
        char *folder = marks.gl_pathv[i];
        *strrchr(folder, '/') = '\0';
        AUTO_FREE char *subject = text_format("its partition %s", path_last_part(folder));
        AUTO_FREE char *node = text_format("%s/dev/%s", root, path_last_part(folder));
        struct part part = {root, subject, folder, node, disk_read_number(folder)};
        if (!check_part(&part, NULL, error))
            return false;
    }
    return true;
}

/* Writing to a loop device writes to what is behind it. */
static bool check_backing(const char *root, const struct disk *disk, struct error *error)
{
    struct stat status;
    if (text_starts_with(disk->port.text, "/dev/") && stat(disk->port.text, &status) == 0 &&
        S_ISBLK(status.st_mode))
        return error_set(error, ERROR_CONFLICT, "it is a loop device over the disk %s",
                         disk->port.text);
    struct part file = {root, "its backing file", "", disk->port.text};
    return check_part(&file, disk_name(disk), error);
}

static bool check_system(const char *root, const struct disk *disk, struct error *error)
{
    struct stat status;
    struct part whole = {root, "it", disk->folder.text, disk->node.text, disk->number};
    if (disk->interface == DISK_FILE && stat(disk->node.text, &status) == 0) {
        whole.inode = status.st_ino;
        whole.has_links = status.st_nlink > 1;
    }
    if (!check_part(&whole, NULL, error))
        return false;
    if (disk->interface != DISK_FILE && !check_partitions(root, disk, error))
        return false;
    if (disk->interface != DISK_LOOP)
        return true;
    return check_backing(root, disk, error);
}

/* A dual-ported drive has two names, and the kernel guards each of them apart. */
static bool check_other_paths(const char *root, const struct disk_list *disks,
                              const struct disk *disk, struct error *error)
{
    for (size_t i = 0; disk->wwid.text[0] != '\0' && i < disks->count; i++) {
        const struct disk *other = &disks->items[i];
        if (other->number != disk->number && text_equal(other->wwid.text, disk->wwid.text) &&
            text_equal(other->serial.text, disk->serial.text) && !check_system(root, other, error))
            return error_prefix(error, "it may be the same drive as %s", disk_name(other));
    }
    return true;
}

static bool check_state(const char *state, const struct disk *disk, struct error *error)
{
    struct stat status;
    if (state == NULL || stat(state, &status) != 0)
        return true;
    if (disk->interface != DISK_FILE && status.st_dev == disk->number)
        return error_set(error, ERROR_CONFLICT, "it is mounted and holds the agent's state folder");
    if (text_starts_with(disk->port.text, path_format("%s/", path_resolve(state).text).text))
        return error_set(error, ERROR_CONFLICT, "it is inside the agent's state folder");
    return true;
}

bool usage_check(const char *root, const char *state, const struct disk_list *disks,
                 const struct disk *disk, struct error *error)
{
    if (!check_state(state, disk, error))
        return false;
    if (!check_system(root, disk, error))
        return false;
    if (!check_other_paths(root, disks, disk, error))
        return false;
    if (disk->is_partition)
        return error_set(error, ERROR_CONFLICT,
                         "it is a partition, and only whole disks are tested");
    if (disk->read_only)
        return error_set(error, ERROR_CONFLICT, "it is read-only");
    if (text_starts_with(sysfs_text(disk->folder.text, "queue/zoned").text, "host-managed"))
        return error_set(error, ERROR_CONFLICT, "it is zoned, and takes no random writes");
    if (disk->capacity_bytes >= LEAST_CAPACITY_BYTES)
        return true;
    return error_set(error, ERROR_CONFLICT, "it is smaller than 1 MiB");
}

int usage_reopen(int descriptor, int flags)
{
    return open(path_format("/proc/self/fd/%d", descriptor).text, flags | O_CLOEXEC);
}

int usage_claim(int descriptor, struct error *error)
{
    int claim = usage_reopen(descriptor, O_RDONLY | O_EXCL);
    if (claim < 0 && errno == EBUSY)
        error_write(error, ERROR_CONFLICT,
                    "it is in use: another program has claimed it, or it is mounted elsewhere");
    else if (claim < 0)
        error_write_errno(error, errno, "it cannot be claimed");
    return claim;
}

int usage_await_claim(int descriptor, struct error *error)
{
    enum { TRIES = 100, RETRY_US = 50000 };
    for (int tries = 1;; tries++) {
        int claim = usage_claim(descriptor, error);
        if (claim >= 0 || error->kind != ERROR_CONFLICT || tries == TRIES)
            return claim;
        usleep(RETRY_US);
    }
}
