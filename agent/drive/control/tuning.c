#include "agent/drive/control/tuning.h"

#include <inttypes.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "proto/log.h"
#include "proto/text.h"
#include "proto/units.h"

/* Tells this file from one of the same name after a reboot, or of the next disk in its place. */
static struct path mark_of(const struct drive_set *set, const char *file)
{
    struct stat status = {0};
    stat(file, &status);
    struct attribute boot = sysfs_text(set->settings.root, "proc/sys/kernel/random/boot_id");
    return path_format("%s %" PRIu64, boot.text, (uint64_t)status.st_ino);
}

static struct path file_of(const char *folder, const char *name)
{
    return path_resolve(path_format("%s/%s", folder, name).text);
}

static bool remember(struct drive *drive, const char *file, const char *value)
{
    struct drive_set *set = drive->set;
    struct error error;
    LOCK_SET(set);
    if (json_object_get(set->ledger.settings, file) == NULL) {
        json_t *note = json_object();
        json_set_text(note, "drive", drive->id.text);
        json_set_text(note, "mark", mark_of(set, file).text);
        json_set_text(note, "was", value);
        json_object_set_new(set->ledger.settings, file, note);
    }
    return ledger_save(&set->ledger, &error);
}

/* True if it was something else, and has been changed. */
static bool change(struct drive *drive, const char *folder, const char *name, const char *wanted)
{
    struct path file = file_of(folder, name);
    struct attribute now = sysfs_text(folder, name);
    if (text_equal(now.text, wanted) || access(file.text, W_OK) != 0)
        return false;
    if (!remember(drive, file.text, now.text))
        return false;
    return sysfs_write(folder, name, wanted);
}

static void write_back(const struct drive_set *set, const char *file, const json_t *note)
{
    const char *was = json_get_text_or_empty(note, "was");
    if (!text_equal(mark_of(set, file).text, json_get_text(note, "mark")))
        return;
    if (!text_equal(sysfs_text("", file).text, was) && !sysfs_write("", file, was))
        log_warning("cannot put %s back to %s", file, was);
}

/* Its note stays, so that changing it again costs no write to the state folder. */
static void undo(struct drive *drive, const char *folder, const char *name)
{
    struct path file = file_of(folder, name);
    LOCK_SET(drive->set);
    const json_t *note = json_object_get(drive->set->ledger.settings, file.text);
    if (note != NULL)
        write_back(drive->set, file.text, note);
}

static void turn_unmap_on(struct drive *drive)
{
    const struct disk *disk = &drive->job.disk;
    if (!change(drive, disk_scsi_folder(disk).text, "provisioning_mode", "unmap"))
        return;
    /* The kernel has not asked the bridge for its limit. This goes back with the mode. */
    sysfs_write(disk->folder.text, "queue/discard_max_bytes",
                path_format("%" PRIu64, drive->job.unmap_bytes).text);
}

void tuning_prepare(struct drive *drive)
{
    AUTO_GLOB glob_t queues = queues_find(&drive->job.disk);
    for (size_t i = 0; i < queues.gl_pathc; i++)
        change(drive, queues.gl_pathv[i], "iostats", "1");
    if (drive->job.unmap_bytes > 0)
        turn_unmap_on(drive);
}

static void shape_size(struct drive *drive, const char *queue, bool exact)
{
    uint64_t most_kib = MIN(sysfs_count(queue, "max_hw_sectors_kb"), STEP_MAX_BLOCK_BYTES / KIB);
    if (!exact)
        undo(drive, queue, "max_sectors_kb");
    else if (sysfs_count(queue, "max_sectors_kb") < most_kib)
        change(drive, queue, "max_sectors_kb", path_format("%" PRIu64, most_kib).text);
}

static void shape_merging(struct drive *drive, const char *queue, bool exact)
{
    if (exact)
        change(drive, queue, "nomerges", "2"); /* 1 still merges what is submitted together */
    else
        undo(drive, queue, "nomerges");
}

void tuning_shape_requests(struct drive *drive, const struct disk *disk, bool exact)
{
    AUTO_GLOB glob_t queues = queues_find(disk);
    for (size_t i = 0; i < queues.gl_pathc; i++) {
        shape_merging(drive, queues.gl_pathv[i], exact);
        shape_size(drive, queues.gl_pathv[i], exact);
    }
    /* A multipath disk splits by a limit of its own, before its paths do. */
    if (disk->interface == DISK_NVME)
        shape_size(drive, path_format("%s/queue", disk->folder.text).text, exact);
}

/* Of one drive, or with NULL of all. */
static void restore(struct drive_set *set, const char *id)
{
    const char *file;
    json_t *note;
    void *next;
    json_object_foreach_safe (set->ledger.settings, next, file, note) {
        if (id != NULL && !text_equal(json_get_text(note, "drive"), id))
            continue;
        write_back(set, file, note);
        json_object_del(set->ledger.settings, file);
    }
    struct error error;
    if (!ledger_save(&set->ledger, &error))
        log_warning("%s", error.message);
}

void tuning_restore(struct drive *drive)
{
    restore(drive->set, drive->id.text);
}

void tuning_restore_all(struct drive_set *set)
{
    restore(set, NULL);
}
