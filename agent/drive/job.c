#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include "agent/drive/control/cache.h"
#include "agent/drive/control/health.h"
#include "agent/drive/guard/account.h"
#include "agent/drive/guard/consent.h"
#include "agent/drive/guard/incidents.h"
#include "agent/drive/guard/inspect.h"
#include "agent/drive/guard/signatures.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/guard/watch.h"
#include "agent/drive/hold.h"
#include "agent/drive/identity/facts.h"
#include "agent/drive/kernel/link.h"
#include "agent/drive/kernel/page_cache.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { LOCK_TRIES = 50, LOCK_RETRY_US = 100000, REMOVAL_TRIES = 20 };

static bool reserve(struct drive *drive, const struct drive_job *job, struct error *error)
{
    LOCK_SET(drive->set);
    if (!watch_wait(drive, clock_boot_ns() + NS_PER_MINUTE))
        return error_set(error, ERROR_SYSTEM, "it has not answered a read for a minute");
    if (drive->in_job)
        return error_set(error, ERROR_CONFLICT, "an earlier job on it has not ended");
    if (!drive->present || drive->offer == OFFER_STRANGER)
        return watch_verdict(drive, error);
    drive->in_job = true;
    drive->job = (struct job_state){.id = job->id,
                                    .disk = drive->disk,
                                    .claim = -1,
                                    .writes = job->writes,
                                    .keeps_drive = job->keeps_drive,
                                    .unmap_bytes = drive->unmap_bytes,
                                    .node_watch = -1};
    return true;
}

static bool is_present(struct drive *drive)
{
    LOCK_SET(drive->set);
    return drive->present;
}

static void release(struct drive *drive, bool run_goes_on)
{
    bool keep_open = run_goes_on && is_present(drive);
    descriptor_release(&drive->job.claim);
    drive->job.claim = -1;
    if (!keep_open) {
        descriptor_release(&drive->descriptor);
        drive->descriptor = -1;
    }
    LOCK_SET(drive->set);
    if (!keep_open || !drive->present)
        hold_end(drive);
    drive->in_job = false;
}

/* The lock keeps udev from reading the drive, and other agents from using it. */
static bool open_and_lock(struct drive *drive, struct error *error)
{
    const char *root = drive->set->settings.root;
    if (drive->descriptor < 0)
        drive->descriptor = inspect_open(root, &drive->job.disk, O_RDWR | O_DIRECT, error);
    if (drive->descriptor < 0)
        return false;
    if (!inspect_identity(root, drive->descriptor, &drive->job.disk, error))
        return false;
    for (int tries = 1; flock(drive->descriptor, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == LOCK_TRIES)
            return error_set(error, ERROR_CONFLICT, "another program has locked it");
        usleep(LOCK_RETRY_US);
    }
    return true;
}

static bool claim(struct drive *drive, struct error *error)
{
    if (!account_check_usage(drive, error))
        return false;
    drive->job.claim = usage_await_claim(drive->descriptor, error);
    if (drive->job.claim >= 0)
        return true;
    LOCK_SET(drive->set);
    consent_note_signatures(drive, NULL);
    text_copy(drive->trouble, sizeof drive->trouble, error->message);
    drive->wants_probe = true;
    return false;
}

static bool probe(struct drive *drive, struct error *error)
{
    json_t *signatures = inspect_signatures(drive->descriptor, false, error);
    LOCK_SET(drive->set);
    consent_note_signatures(drive, signatures);
    drive->wants_probe = signatures == NULL;
    text_copy(drive->trouble, sizeof drive->trouble, signatures == NULL ? error->message : "");
    return signatures != NULL;
}

static bool needs_probe(struct drive *drive, const struct drive_job *job)
{
    LOCK_SET(drive->set);
    /* Without counters any job may follow a foreign write; a probe must not break a pause, though.
     */
    return job->opens_run || drive->wants_probe || drive->signatures == NULL ||
           (job->writes && job->after_job == 0 && !counters_are_kept(&drive->job.disk));
}

static bool is_allowed(struct drive *drive, struct error *error)
{
    LOCK_SET(drive->set);
    drive->in_use[0] = '\0';
    return watch_verdict(drive, error);
}

/* While no agent watched, as on a shelf, only a signature shows that the data was written over. */
static bool still_holds_own_data(struct drive *drive, struct error *error)
{
    struct ledger *ledger = &drive->set->ledger;
    LOCK_SET(drive->set);
    /* Perhaps by another bench's agent, whose random data may look like a signature too. */
    json_set_flag(ledger_entry(ledger, drive->id.text), "written", true);
    const json_t *foreign = ledger_find_foreign(ledger, drive->id.text, drive->signatures, NULL);
    if (foreign == NULL)
        return true;
    AUTO_FREE char *what = signature_describe(foreign);
    return error_set(error, ERROR_CONFLICT, "another program has put %s on the drive", what);
}

/* Notes the coming write durably, and tells whether it will destroy another's data. */
static bool note_write(struct drive *drive, bool *must_wipe, struct error *error)
{
    struct ledger *ledger = &drive->set->ledger;
    LOCK_SET(drive->set);
    *must_wipe = ledger_find_foreign(ledger, drive->id.text, drive->signatures, NULL) != NULL;
    json_set_flag(ledger_entry(ledger, drive->id.text), "written", true);
    return ledger_save(ledger, error);
}

/* What consent covered goes at once, since no later probe could tell it from a copy put back. */
static bool wipe(struct drive *drive, struct error *error)
{
    AUTO_CLOSE int cached = usage_reopen(drive->descriptor, O_RDWR);
    if (cached < 0)
        return error_from_errno(error, errno, "it cannot be opened");
    if (!signatures_wipe(cached, error))
        return false;
    if (drive->job.disk.interface != DISK_FILE)
        ioctl(drive->job.claim, BLKRRPART); /* drops its partitions, where it can have any */
    return probe(drive, error);
}

static bool spend_consent(struct drive *drive, struct error *error)
{
    LOCK_SET(drive->set);
    consent_spend(drive);
    if (!ledger_save(&drive->set->ledger, error))
        return false;
    return watch_verdict(drive, error);
}

static bool clear_for_writing(struct drive *drive, struct error *error)
{
    bool must_wipe = false;
    if (!note_write(drive, &must_wipe, error))
        return false;
    if (must_wipe && !wipe(drive, error))
        return false;
    return spend_consent(drive, error);
}

static void describe_start(struct drive *drive, json_t *record)
{
    const struct disk *disk = &drive->job.disk;
    json_t *facts = facts_identity(disk);
    json_object_update_new(facts, facts_of_disk(disk));
    json_object_set_new(record, "bench", bench_facts(drive->set->settings.root));
    json_object_set_new(record, "drive", facts);
    json_object_set_new(record, "health", health_read(disk));
}

static json_t *flags_of(json_t *record)
{
    if (!json_is_array(json_object_get(record, "flags")))
        json_object_set_new(record, "flags", json_array());
    return json_object_get(record, "flags");
}

static void flag_bench(struct drive *drive, json_t *flags)
{
    const struct disk *disk = &drive->job.disk;
    struct link link = link_read(disk);
    link_flag(&link, flags);
    page_cache_flag(disk, flags);
    if (!counters_are_kept(disk))
        json_add_remark(flags, "unwatched",
                        "The kernel does not count this drive's I/O, and only an agent that runs "
                        "as root can turn that on. Another program's use of it, and requests that "
                        "were merged or split, went unnoticed.");
    LOCK_SET(drive->set);
    drive->link = link;
}

static enum drive_start begin_reserved(struct drive *drive, const struct drive_job *job,
                                       json_t *record, struct error *error)
{
    if (!open_and_lock(drive, error) || !claim(drive, error))
        return DRIVE_REFUSED;
    if (!account_attest(drive, job, flags_of(record), error))
        return DRIVE_SPOILED;
    if (job->after_job != 0 && !incidents_attest(drive, !job->tests_data, flags_of(record), error))
        return DRIVE_SPOILED;
    if (needs_probe(drive, job) && !probe(drive, error))
        return DRIVE_REFUSED;
    if (!is_allowed(drive, error))
        return DRIVE_REFUSED;
    if (job->needs_data && !still_holds_own_data(drive, error))
        return DRIVE_SPOILED;
    if (job->writes && !clear_for_writing(drive, error))
        return DRIVE_REFUSED;
    hold_begin(drive);
    if (job->opens_run)
        describe_start(drive, record);
    flag_bench(drive, flags_of(record));
    if (job->after_job != 0)
        json_set_count(record, "pause_ns", clock_boot_ns() - drive->last_job_ended_ns);
    account_begin_job(drive);
    return DRIVE_STARTED;
}

enum drive_start drive_begin_job(struct drive *drive, const struct drive_job *job, json_t *record,
                                 struct error *error)
{
    enum drive_start start = DRIVE_REFUSED;
    if (reserve(drive, job, error)) {
        start = begin_reserved(drive, job, record, error);
        if (start != DRIVE_STARTED)
            release(drive, false);
    }
    if (start == DRIVE_REFUSED)
        error_write_prefix(error, "the drive was refused");
    return start;
}

void drive_end_job(struct drive *drive, bool ends_run, json_t *record)
{
    account_settle(drive, flags_of(record));
    incidents_end_job(drive, flags_of(record));
    /* Left to the watch, this probe would fall into the pause. */
    struct error unreadable;
    if (drive->job.saw_foreign_write)
        probe(drive, &unreadable);
    cache_restore(drive, &drive->job.disk, drive->descriptor);
    uint64_t ended_ns = clock_boot_ns();
    json_set_count(record, "ended_ns", ended_ns);
    if (ends_run)
        json_object_set_new(record, "health", health_read(&drive->job.disk));
    account_end_job(drive, ended_ns);
    release(drive, !ends_run || drive->job.keeps_drive);
}

bool drive_is_gone(struct drive *drive, bool patient)
{
    for (int tries = patient ? REMOVAL_TRIES : 0;; tries--) {
        struct disk disk = drive->job.disk;
        struct error difference;
        if (!inspect_identity(drive->set->settings.root, drive->descriptor, &disk, &difference))
            return true;
        if (tries == 0 || !disk_is_physical(&disk))
            return false;
        usleep(LOCK_RETRY_US);
    }
}

void drive_explain_failure(struct drive *drive, struct error *error)
{
    /* The kernel answers for a drive that is gone as if the request lay beyond its end. */
    if (!drive_is_gone(drive, error->kind == ERROR_DRIVE))
        return;
    error_write_prefix(error, "the drive was unplugged or changed its size");
    error->kind = ERROR_DRIVE_GONE;
}

int drive_descriptor(const struct drive *drive)
{
    return drive->descriptor;
}

struct stamps *drive_stamps(struct drive *drive)
{
    return &drive->stamps;
}
