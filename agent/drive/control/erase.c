#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "agent/drive/control/nvme.h"
#include "agent/drive/guard/inspect.h"
#include "agent/drive/state.h"

static bool check_may_write(const struct drive *drive, struct error *error)
{
    return drive->job.writes ||
           error_set(error, ERROR_INVALID, "the job was not cleared to change the drive");
}

bool drive_discard(struct drive *drive, uint64_t offset_bytes, uint64_t length_bytes,
                   struct error *error)
{
    if (!check_may_write(drive, error))
        return false;
    uint64_t range[] = {offset_bytes, length_bytes};
    int outcome = drive->job.disk.interface == DISK_FILE
                      ? fallocate(drive->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                                  (off_t)offset_bytes, (off_t)length_bytes)
                      : ioctl(drive->descriptor, BLKDISCARD, range);
    if (outcome != 0)
        return error_from_errno(error, errno, "a discard failed");
    drive->job.discarded_bytes += length_bytes;
    return true;
}

static bool check_geometry_kept(const struct drive *drive, struct error *error)
{
    struct disk after = drive->job.disk;
    if (!inspect_identity(drive->set->settings.root, drive->descriptor, &after, error))
        return error_prefix(error, "after the format");
    return after.sector_bytes == drive->job.disk.sector_bytes ||
           error_set(error, ERROR_SYSTEM, "the format changed the drive's sector size");
}

enum drive_purge drive_purge(struct drive *drive, struct step_report *report, struct error *error)
{
    if (!check_may_write(drive, error))
        return DRIVE_PURGE_FAILED;
    enum drive_purge outcome = DRIVE_PURGE_UNSUPPORTED;
    error_write(error, ERROR_INVALID, "the drive has no NVMe format");
    if (drive->job.disk.interface == DISK_NVME)
        outcome = nvme_purge(drive->descriptor, &drive->job.disk, error);
    if (outcome == DRIVE_PURGED && !check_geometry_kept(drive, error))
        return DRIVE_PURGE_FAILED;
    if (outcome != DRIVE_PURGE_FAILED)
        json_set_text(report->facts, "method", outcome == DRIVE_PURGED ? "nvme-format" : "discard");
    if (outcome == DRIVE_PURGE_UNSUPPORTED)
        json_set_text(report->facts, "method_reason", error->message);
    return outcome;
}
