#include "agent/drive/kernel/page_cache.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "proto/text.h"

enum { ZFS_MAGIC = 0x2fc12fc1 };

/* NULL if its requests go to a device. */
static const char *why_file_is_cached(const char *path)
{
    struct statfs filesystem;
    struct statx file;
    if (statfs(path, &filesystem) != 0 || statx(AT_FDCWD, path, 0, STATX_DIOALIGN, &file) != 0)
        return NULL;
    uint32_t type = (uint32_t)filesystem.f_type;
    if (type == TMPFS_MAGIC || type == RAMFS_MAGIC)
        return "The file is on a file system in memory";
    if (type == ZFS_MAGIC)
        return "The file is on ZFS, which has a cache of its own";
    if (type == FUSE_SUPER_MAGIC && file.stx_dev_major != 0)
        return "The file is on a disk that is mounted through FUSE, as by NTFS-3G";
    if ((file.stx_mask & STATX_DIOALIGN) != 0 && file.stx_dio_offset_align == 0)
        return "The file's file system does no direct I/O on it, as with ext4's data=journal";
    return NULL;
}

static const char *why_cached(const struct disk *disk)
{
    if (disk->interface == DISK_LOOP &&
        text_equal(sysfs_text(disk->folder.text, "loop/dio").text, "0"))
        return "The loop device was set up without --direct-io";
    bool is_in_file = disk->interface == DISK_LOOP || disk->interface == DISK_FILE;
    return is_in_file ? why_file_is_cached(disk->port.text) : NULL;
}

void page_cache_flag(const struct disk *disk, json_t *flags)
{
    const char *cause = why_cached(disk);
    if (cause != NULL)
        json_add_remark(flags, "page-cache", "%s, so the bench's memory answered and not a drive.",
                        cause);
}
