#include "agent/drive/control/cache.h"

#include "agent/drive/control/nvme.h"
#include "agent/drive/identity/identity.h"
#include "proto/log.h"
#include "proto/text.h"

enum { ATA_FEATURES_WORD = 82, ATA_HAS_WRITE_CACHE = 1 << 5 };

static bool lacks_cache(const struct disk *disk, int descriptor)
{
    uint8_t ata[ATA_IDENTIFY_BYTES];
    if (disk->interface == DISK_NVME)
        return nvme_lacks_write_cache(descriptor);
    if (disk->interface != DISK_SATA || !identity_read_ata(disk, ata))
        return false;
    return (ata[2 * ATA_FEATURES_WORD] & ATA_HAS_WRITE_CACHE) == 0;
}

static bool read_cache(const struct disk *disk, int descriptor, bool *enabled)
{
    if (disk->interface == DISK_NVME)
        return nvme_read_write_cache(descriptor, enabled);
    struct attribute type = sysfs_text(disk_scsi_folder(disk).text, "cache_type");
    *enabled = text_starts_with(type.text, "write back");
    return disk_is_physical(disk) && type.text[0] != '\0';
}

static bool change_cache(const struct disk *disk, int descriptor, bool enabled)
{
    bool now = !enabled;
    if (disk->interface == DISK_NVME)
        nvme_change_write_cache(descriptor, enabled);
    else
        sysfs_write(disk_scsi_folder(disk).text, "cache_type",
                    enabled ? "write back" : "write through");
    return read_cache(disk, descriptor, &now) && now == enabled;
}

static bool remember(struct drive *drive, bool enabled)
{
    struct error error;
    LOCK_SET(drive->set);
    json_t *entry = ledger_entry(&drive->set->ledger, drive->id.text);
    if (json_object_get(entry, "write_cache") == NULL)
        json_set_flag(entry, "write_cache", enabled);
    return ledger_save(&drive->set->ledger, &error);
}

void drive_set_write_cache(struct drive *drive, bool enabled, struct step_report *report)
{
    const struct disk *disk = &drive->job.disk;
    if (lacks_cache(disk, drive->descriptor)) {
        json_set_flag(report->facts, "write_cache", false);
        json_set_flag(report->facts, "has_volatile_cache", false);
        return;
    }
    bool now = false, known = read_cache(disk, drive->descriptor, &now);
    if (known && now != enabled && remember(drive, now) &&
        change_cache(disk, drive->descriptor, enabled))
        now = enabled;
    if (known)
        json_set_flag(report->facts, "write_cache", now);
    if (!known || now != enabled)
        json_add_remark(report->flags, "write-cache",
                        "The drive's write cache could not be turned %s.", enabled ? "on" : "off");
}

static bool recall(struct drive *drive, bool *enabled)
{
    LOCK_SET(drive->set);
    const json_t *entry = json_object_get(drive->set->ledger.drives, drive->id.text);
    *enabled = json_get_flag(entry, "write_cache");
    return json_object_get(entry, "write_cache") != NULL;
}

void cache_restore(struct drive *drive, const struct disk *disk, int descriptor)
{
    bool enabled = false;
    if (!recall(drive, &enabled))
        return;
    if (!change_cache(disk, descriptor, enabled)) {
        log_warning("cannot turn the write cache of %s back %s", disk->node.text,
                    enabled ? "on" : "off");
        return;
    }
    struct error error;
    LOCK_SET(drive->set);
    json_object_del(ledger_entry(&drive->set->ledger, drive->id.text), "write_cache");
    if (!ledger_save(&drive->set->ledger, &error))
        log_warning("%s", error.message);
}
