#include "daemon/lab/core/reserve.h"

#include <fcntl.h>
#include <sys/param.h>

#include "proto/text.h"
#include "proto/units.h"

#define MOST_RESERVED_BYTES (64 * MIB)
#define MOST_WARNING_BYTES (10 * GIB)
#define LEAST_FREE_BYTES (256 * KIB)
#define PAGE_BYTES (4 * KIB)

enum { RESERVED_PART = 8, WARNING_PART = 5 }; /* of a small disk */

static void open_file(struct reserve *reserve)
{
    AUTO_FREE char *path = text_format("%s/reserve", reserve->folder);
    reserve->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    off_t size = reserve->file >= 0 ? lseek(reserve->file, 0, SEEK_END) : 0;
    reserve->held_bytes = size > 0 ? (uint64_t)size : 0;
}

void reserve_open(struct reserve *reserve, const char *folder, uint64_t warning_bytes)
{
    struct disk_space disk = {0};
    struct error unknown;
    file_measure_disk(folder, &disk, &unknown);
    if (warning_bytes == 0)
        warning_bytes = MIN(disk.size_bytes / WARNING_PART, MOST_WARNING_BYTES);
    reserve->folder = folder;
    reserve->wanted_bytes = MIN(disk.size_bytes / RESERVED_PART, MOST_RESERVED_BYTES);
    reserve->warning_bytes = warning_bytes;
    open_file(reserve);
}

void reserve_close(struct reserve *reserve)
{
    descriptor_release(&reserve->file);
}

enum room reserve_measure(const struct reserve *reserve, struct disk_space *disk)
{
    struct error unknown;
    *disk = (struct disk_space){0};
    if (!file_measure_disk(reserve->folder, disk, &unknown) || disk->size_bytes == 0)
        return ROOM_AMPLE;
    if (disk->free_bytes < LEAST_FREE_BYTES)
        return ROOM_NONE;
    if (disk->free_bytes < reserve->wanted_bytes / 2)
        return ROOM_SCARCE;
    return disk->free_bytes < reserve->warning_bytes ? ROOM_LOW : ROOM_AMPLE;
}

static void cut_to(struct reserve *reserve, uint64_t bytes)
{
    if (ftruncate(reserve->file, (off_t)bytes) == 0)
        reserve->held_bytes = bytes;
}

void reserve_lend(struct reserve *reserve)
{
    cut_to(reserve, reserve->held_bytes / 2);
    /* A journalling file system hands freed blocks out only after its next commit. */
    fsync(reserve->file);
}

void reserve_refill(struct reserve *reserve)
{
    struct disk_space disk;
    if (reserve->file < 0)
        open_file(reserve);
    uint64_t held_bytes = reserve->held_bytes;
    if (reserve->file < 0 || held_bytes >= reserve->wanted_bytes)
        return;
    reserve_measure(reserve, &disk);
    uint64_t more_bytes = MIN(reserve->wanted_bytes - held_bytes, disk.free_bytes);
    for (; more_bytes >= PAGE_BYTES; more_bytes /= 2) {
        if (posix_fallocate(reserve->file, (off_t)held_bytes, (off_t)more_bytes) == 0) {
            reserve->held_bytes = held_bytes + more_bytes;
            return;
        }
        cut_to(reserve, held_bytes);
    }
}
