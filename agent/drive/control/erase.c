#include "agent/drive/control/erase.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "agent/drive/control/ata.h"
#include "agent/drive/control/nvme.h"
#include "agent/drive/guard/inspect.h"

static bool check_may_write(const struct drive *drive, struct error *error)
{
    if (drive->job.writes)
        return true;
    return error_set(error, ERROR_INVALID, "the job was not cleared to change the drive");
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
        return error_prefix(error, "after the purge");
    if (after.sector_bytes == drive->job.disk.sector_bytes)
        return true;
    return error_set(error, ERROR_SYSTEM, "the purge changed the drive's sector size");
}

static bool note_password(struct drive *drive, bool may_be_set, struct error *error)
{
    LOCK_SET(drive->set);
    json_t *entry = ledger_entry(&drive->set->ledger, drive->id.text);
    if (may_be_set)
        json_set_flag(entry, "password", true);
    else
        json_object_del(entry, "password");
    return ledger_save(&drive->set->ledger, error);
}

static bool may_have_password(struct drive *drive)
{
    LOCK_SET(drive->set);
    return json_get_flag(json_object_get(drive->set->ledger.drives, drive->id.text), "password");
}

bool erase_clear_password(struct drive *drive, int descriptor, struct error *error)
{
    if (!may_have_password(drive))
        return true;
    if (!ata_clear_password(descriptor, error))
        return error_prefix(error,
                            "the password \"" ATA_PASSWORD "\" of a purge cannot be removed");
    return note_password(drive, false, error);
}

static bool erase_with_password(struct drive *drive, struct error *error)
{
    if (!note_password(drive, true, error))
        return false;
    bool erased = ata_security_erase(drive->descriptor, error);
    struct error clearing;
    if (erase_clear_password(drive, drive->descriptor, &clearing))
        return erased;
    *error = clearing;
    return false;
}

static enum drive_purge purge_sata(struct drive *drive, const char **method, struct error *error)
{
    switch (ata_find_erase(drive->descriptor, error)) {
    case ATA_ERASE_SANITIZE:
        *method = "ata-sanitize";
        return ata_sanitize(drive->descriptor, error) ? DRIVE_PURGED : DRIVE_PURGE_FAILED;
    case ATA_ERASE_SECURITY:
        *method = "ata-security-erase";
        return erase_with_password(drive, error) ? DRIVE_PURGED : DRIVE_PURGE_FAILED;
    case ATA_ERASE_NONE:
        break;
    }
    return DRIVE_PURGE_UNSUPPORTED;
}

static enum drive_purge purge(struct drive *drive, const char **method, struct error *error)
{
    /* Not through USB: a bridge that gives up in mid-erase leaves the drive locked. */
    if (drive->job.disk.interface == DISK_SATA)
        return purge_sata(drive, method, error);
    error_write(error, ERROR_INVALID, "the drive has no secure erase that the agent can use");
    if (drive->job.disk.interface != DISK_NVME)
        return DRIVE_PURGE_UNSUPPORTED;
    *method = "nvme-format";
    return nvme_purge(drive->descriptor, &drive->job.disk, error);
}

enum drive_purge drive_purge(struct drive *drive, struct step_report *report, struct error *error)
{
    if (!check_may_write(drive, error))
        return DRIVE_PURGE_FAILED;
    const char *method = NULL;
    enum drive_purge outcome = purge(drive, &method, error);
    if (outcome == DRIVE_PURGED && !check_geometry_kept(drive, error))
        return DRIVE_PURGE_FAILED;
    if (outcome != DRIVE_PURGE_FAILED)
        json_set_text(report->facts, "method", outcome == DRIVE_PURGED ? method : "discard");
    if (outcome == DRIVE_PURGE_UNSUPPORTED)
        json_set_text(report->facts, "method_reason", error->message);
    return outcome;
}
