#include "agent/drive/guard/watch.h"

#include <fcntl.h>
#include <sys/param.h>
#include <time.h>

#include "agent/drive/control/cache.h"
#include "agent/drive/control/erase.h"
#include "agent/drive/control/scsi.h"
#include "agent/drive/guard/consent.h"
#include "agent/drive/guard/inspect.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/hold.h"
#include "agent/drive/identity/facts.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

#define RETRY_UNREADABLE_NS NS_PER_MINUTE
/* The first counters tell of the past, and a killed agent's last writes may still be landing. */
#define SETTLING_NS (5 * NS_PER_S)
#define QUIET_NS (NS_PER_S / 2)
#define LONGEST_UNPROBED_NS (30 * NS_PER_S)

static void forget_content(struct drive *drive)
{
    consent_note_signatures(drive, NULL);
    drive->generation++;
    drive->wants_probe = true;
    drive->retry_ns = 0;
}

void watch_note_arrival(struct drive *drive)
{
    drive->present = true;
    drive->appeared_ns = clock_boot_ns();
    drive->unmap_bytes = 0;
    drive->in_use[0] = drive->trouble[0] = '\0';
    json_decref(drive->facts);
    drive->facts = facts_of_disk(&drive->disk);
    forget_content(drive);
}

static void *close_descriptor(void *descriptor)
{
    close((int)(intptr_t)descriptor);
    return NULL;
}

/* On a thread of its own, because the last close waits for whatever is cached for the drive. */
void watch_let_go(struct drive *drive)
{
    if (drive->in_job)
        return;
    hold_end(drive);
    if (drive->descriptor < 0)
        return;
    pthread_t thread;
    if (pthread_create(&thread, NULL, close_descriptor, (void *)(intptr_t)drive->descriptor) == 0)
        pthread_detach(thread);
    else
        close(drive->descriptor);
    drive->descriptor = -1;
}

void watch_note_gone(struct drive *drive)
{
    drive->present = false;
    text_copy(drive->spoiled, sizeof drive->spoiled, "the drive was unplugged");
    forget_content(drive);
    watch_let_go(drive);
}

/* Once it has been caught at a write, a program counts as writing until the probe. */
static bool is_being_written(const struct drive *drive)
{
    AUTO_GLOB glob_t queues = queues_find(&drive->disk);
    return (drive->wants_probe && drive->retry_ns > 0) || counters_await_writes(&queues);
}

/* A probe's reads would slow a program that is still writing, so it then waits for a refresh that
 * finds no change. A job makes the probe itself before it starts. */
static void plan_probe(struct drive *drive)
{
    uint64_t now_ns = clock_boot_ns();
    if (!drive->wants_probe)
        drive->probe_by_ns = now_ns + LONGEST_UNPROBED_NS;
    drive->retry_ns = is_being_written(drive) ? MIN(now_ns + QUIET_NS, drive->probe_by_ns) : 0;
    drive->wants_probe = true;
}

void watch_note_counters(struct drive *drive, const struct counters *now)
{
    if (!counters_show_change(&drive->seen, now))
        return;
    bool wrote = now->write.bytes != drive->seen.write.bytes;
    uint64_t bytes = wrote ? now->write.bytes - drive->seen.write.bytes
                           : now->discard_bytes - drive->seen.discard_bytes;
    if (drive->spoiled[0] == '\0' && bytes == 0)
        text_copy(drive->spoiled, sizeof drive->spoiled, "another program wrote to the file");
    else if (drive->spoiled[0] == '\0')
        snprintf(drive->spoiled, sizeof drive->spoiled, "another program %s %s %s the drive",
                 wrote ? "wrote" : "discarded", units_format_size((double)bytes, UNITS_BINARY).text,
                 wrote ? "to" : "of");
    bool has_had_job = drive->last_job_ended_ns > drive->appeared_ns;
    drive->was_written |= has_had_job || clock_boot_ns() >= drive->appeared_ns + SETTLING_NS;
    drive->seen = *now;
    plan_probe(drive);
}

struct examination {
    struct drive *drive;
    struct disk disk;
    uint64_t generation;
    bool try_claim;
    int held; /* the descriptor of a pause that is now void */
    uint64_t unmap_bytes;
};

static void conclude(const struct examination *examination, json_t *signatures,
                     const struct error *error)
{
    struct drive *drive = examination->drive;
    LOCK_SET(drive->set);
    drive->examining = false;
    pthread_cond_broadcast(&drive->set->released);
    if (drive->generation != examination->generation) {
        json_decref(signatures);
        return;
    }
    if (examination->unmap_bytes > 0) {
        drive->unmap_bytes = examination->unmap_bytes;
        drive->traits.can_discard = true;
    }
    consent_note_signatures(drive, signatures);
    text_copy(drive->trouble, sizeof drive->trouble, signatures == NULL ? error->message : "");
    if (signatures == NULL) {
        drive->wants_probe = true;
        drive->retry_ns = error->kind == ERROR_CONFLICT ? 0 : clock_boot_ns() + RETRY_UNREADABLE_NS;
    }
}

static uint64_t find_unused_unmap(const struct disk *disk, int descriptor)
{
    struct path mode = path_format("%s/provisioning_mode", disk_scsi_folder(disk).text);
    if (disk->interface != DISK_USB || disk->can_discard || access(mode.text, W_OK) != 0)
        return 0;
    return scsi_read_unmap_bytes(descriptor, disk->sector_bytes);
}

/* Gives its signatures. */
static json_t *examine_open(struct examination *examination, int descriptor, struct error *error)
{
    /* A drive that lost power with a password on it cannot be read. */
    if (!erase_clear_password(examination->drive, descriptor, error))
        return NULL;
    json_t *signatures = inspect_signatures(descriptor, examination->try_claim, error);
    if (signatures == NULL)
        return NULL;
    cache_restore(examination->drive, &examination->disk, descriptor);
    examination->unmap_bytes = find_unused_unmap(&examination->disk, descriptor);
    return signatures;
}

static void *examine(void *argument)
{
    AUTO_FREE struct examination *examination = argument;
    struct error error;
    json_t *signatures = NULL;
    descriptor_release(&examination->held);
    int descriptor =
        inspect_open(examination->drive->set->settings.root, &examination->disk, O_RDONLY, &error);
    if (descriptor >= 0) {
        signatures = examine_open(examination, descriptor, &error);
        close(descriptor);
    }
    conclude(examination, signatures, &error);
    return NULL;
}

static void start_examination(struct drive *drive)
{
    struct examination *examination = memory_new(1, sizeof *examination);
    /* After a foreign write its author may be about to mount it, and a claim could get in the way.
     */
    *examination = (struct examination){drive, drive->disk, drive->generation,
                                        drive->signatures == NULL, drive->descriptor};
    pthread_t thread;
    if (pthread_create(&thread, NULL, examine, examination) != 0) {
        free(examination);
        return;
    }
    pthread_detach(thread);
    drive->descriptor = -1;
    drive->examining = true;
    drive->wants_probe = false;
}

void watch_refresh(struct drive *drive)
{
    const struct drive_set *set = drive->set;
    struct counters now;
    struct error error;
    if (!drive->present || drive->in_job || drive->offer == OFFER_STRANGER)
        return;
    if (counters_read(&drive->disk, &now))
        watch_note_counters(drive, &now);
    if (!usage_check(set->settings.root, set->settings.state, &set->disks, &drive->disk, &error)) {
        text_copy(drive->in_use, sizeof drive->in_use, error.message);
        forget_content(drive);
        return;
    }
    drive->in_use[0] = '\0';
    if (drive->wants_probe && !drive->examining && clock_boot_ns() >= drive->retry_ns)
        start_examination(drive);
}

bool watch_wait(struct drive *drive, uint64_t deadline_ns)
{
    while (drive->examining && clock_boot_ns() < deadline_ns) {
        struct timespec soon;
        clock_gettime(CLOCK_MONOTONIC, &soon);
        soon.tv_sec++;
        pthread_cond_clockwait(&drive->set->released, &drive->set->lock, CLOCK_MONOTONIC, &soon);
    }
    return !drive->examining;
}

bool watch_verdict(struct drive *drive, struct error *error)
{
    if (!drive->present)
        return error_set(error, ERROR_NOT_FOUND, "it is no longer plugged in");
    if (drive->offer == OFFER_STRANGER)
        return error_set(error, ERROR_CONFLICT,
                         "it is not the drive that was first seen at this path, so it is left "
                         "alone; `ssdlab-agent forget` frees the path");
    if (drive->in_use[0] != '\0')
        return error_set(error, ERROR_CONFLICT, "%s", drive->in_use);
    if (drive->signatures == NULL)
        return error_set(error, ERROR_CONFLICT, "%s",
                         drive->trouble[0] != '\0' ? drive->trouble
                                                   : "it is being searched for signatures");
    return consent_check(drive, error);
}

bool watch_is_admittable(struct drive *drive)
{
    struct error error;
    if (!drive->present || drive->offer != OFFER_BAY || drive->signatures == NULL)
        return false;
    return !consent_check(drive, &error);
}
