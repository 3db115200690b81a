#include "agent/drive/identity/scan.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

#include "agent/drive/identity/identity.h"
#include "proto/text.h"

enum { KERNEL_SECTOR_BYTES = 512 };

static uint64_t read_instance(const char *folder)
{
    struct stat status;
    uint64_t sequence = sysfs_count(folder, "diskseq");
    /* Kernels before 5.15 count no media, but make a new folder for each device. */
    return sequence == 0 && stat(folder, &status) == 0 ? status.st_ino : sequence;
}

static void read_device(const char *root, const char *folder, struct disk *disk)
{
    *disk = (struct disk){
        .folder = path_resolve(folder),
        .number = disk_read_number(folder),
        .instance = read_instance(folder),
        .capacity_bytes = sysfs_count(folder, "size") * KERNEL_SECTOR_BYTES,
        .sector_bytes = sysfs_count(folder, "queue/logical_block_size"),
        .can_discard = sysfs_count(folder, "queue/discard_max_bytes") > 0,
        .read_only = sysfs_count(folder, "ro") != 0,
        .is_partition = path_exists(folder, "partition"),
    };
    if (disk->sector_bytes == 0)
        disk->sector_bytes = KERNEL_SECTOR_BYTES;
    disk->capacity_bytes -= disk->capacity_bytes % disk->sector_bytes;
    disk->node = path_format("%s/dev/%s", root, disk_name(disk));
    identity_read(root, disk);
}

static bool holds_medium(const char *root, const char *folder)
{
    if (sysfs_count(folder, "size") == 0 || sysfs_count(folder, "hidden") != 0)
        return false;
    /* A drive's port and identity may come from udev, so wait until it has seen the drive. */
    dev_t number = disk_read_number(folder);
    return !path_exists(root, "run/udev/control") || !path_exists(folder, "device") ||
           path_exists(root,
                       path_format("run/udev/data/b%u:%u", major(number), minor(number)).text);
}

struct disk_list disk_scan(const char *root)
{
    struct disk_list list = {0};
    AUTO_GLOB glob_t folders = path_find(root, "sys/block/*");
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        if (holds_medium(root, folders.gl_pathv[i]))
            read_device(root, folders.gl_pathv[i], ARRAY_APPEND(list.items, list.count));
    }
    return list;
}

void disk_census(const char *root, struct buffer *out)
{
    AUTO_GLOB glob_t folders = path_find(root, "sys/block/*");
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        const char *folder = folders.gl_pathv[i];
        if (holds_medium(root, folder))
            buffer_format(out, "%s %" PRIu64 " %s\n", folder, read_instance(folder),
                          sysfs_text(folder, "size").text);
    }
}

/* Trying it would change the file. */
static bool punches_holes(const struct statfs *filesystem)
{
    static const uint32_t able[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,  BTRFS_SUPER_MAGIC,
                                    TMPFS_MAGIC,      F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC};
    for (size_t i = 0; i < COUNT_OF(able); i++) {
        if ((uint32_t)filesystem->f_type == able[i])
            return true;
    }
    return false;
}

static void read_file(const char *path, const struct stat *status, struct disk *disk)
{
    struct statx extended = {0};
    struct statfs filesystem = {0};
    statx(AT_FDCWD, path, 0, STATX_DIOALIGN, &extended);
    statfs(path, &filesystem);
    uint64_t sector_bytes = extended.stx_dio_offset_align;
    if (sector_bytes < KERNEL_SECTOR_BYTES) /* btrfs quietly caches a request below its block */
        sector_bytes = (uint32_t)filesystem.f_type == BTRFS_SUPER_MAGIC
                           ? (uint64_t)filesystem.f_bsize
                           : KERNEL_SECTOR_BYTES;
    *disk = (struct disk){
        .interface = DISK_FILE,
        .node = path_resolve(path),
        .number = status->st_dev,
        .instance = status->st_ino,
        .model = {"File"},
        .capacity_bytes = (uint64_t)status->st_size / sector_bytes * sector_bytes,
        .sector_bytes = sector_bytes,
        .can_discard = punches_holes(&filesystem),
        .read_only = (filesystem.f_flags & ST_RDONLY) != 0,
    };
    disk->port = disk->node;
    identity_derive(disk);
}

static bool read_node(const char *root, const char *path, struct disk *disk, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT
                   ? error_set(error, ERROR_NOT_FOUND, "there is no such device or file")
                   : error_from_errno(error, errno, "cannot look at it");
    if (S_ISREG(status.st_mode)) {
        read_file(path, &status, disk);
        return true;
    }
    if (!S_ISBLK(status.st_mode))
        return error_set(error, ERROR_INVALID, "it is neither a block device nor a regular file");
    struct path folder =
        path_format("%s/sys/dev/block/%u:%u", root, major(status.st_rdev), minor(status.st_rdev));
    if (!holds_medium(root, folder.text))
        return error_set(error, ERROR_NOT_FOUND, "the device holds no medium");
    read_device(root, folder.text, disk);
    return true;
}

bool disk_at_path(const char *root, const char *path, struct disk *disk, struct error *error)
{
    struct path rooted = disk_rooted_path(root, path), target = path_resolve(rooted.text);
    /* A tree that is not the kernel's has no device nodes, so there the name leads to sysfs. */
    struct path folder = path_format("%s/sys/block/%s", root, path_last_part(target.text));
    if (root[0] != '\0' && text_starts_with(path, "/dev/") && holds_medium(root, folder.text)) {
        read_device(root, folder.text, disk);
        return true;
    }
    return read_node(root, rooted.text, disk, error);
}

bool disk_of_descriptor(const char *root, int descriptor, struct disk *disk, struct error *error)
{
    if (!read_node(root, path_format("/proc/self/fd/%d", descriptor).text, disk, error))
        return false;
    if (disk->interface == DISK_FILE)
        return true;
    /* A descriptor can outlive its drive, and sysfs may then speak of the next one. */
    uint64_t size_bytes = 0, sequence = disk->instance;
    ioctl(descriptor, BLKGETDISKSEQ, &sequence);
    if (ioctl(descriptor, BLKGETSIZE64, &size_bytes) != 0 || sequence != disk->instance ||
        size_bytes / disk->sector_bytes != disk->capacity_bytes / disk->sector_bytes)
        return error_set(error, ERROR_CONFLICT, "the device was unplugged or replaced");
    return true;
}
