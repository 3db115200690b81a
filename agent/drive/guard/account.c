#include "agent/drive/guard/account.h"

#include <fcntl.h>
#include <sys/inotify.h>

#include "agent/drive/control/tuning.h"
#include "agent/drive/guard/incidents.h"
#include "agent/drive/guard/proof.h"
#include "agent/drive/guard/sharing.h"
#include "agent/drive/guard/usage.h"
#include "agent/drive/guard/watch.h"
#include "proto/units.h"

static uint64_t excess(uint64_t now, uint64_t before, uint64_t own)
{
    return now > before + own ? now - before - own : 0;
}

static struct figure size_of(uint64_t bytes)
{
    return units_format_size((double)bytes, UNITS_BINARY);
}

/* While the agent holds the drive open, another program's cached write can wait for half a minute.
 */
static void write_out_cache(const struct drive *drive)
{
    sync_file_range(drive->descriptor, 0, 0,
                    SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
                        SYNC_FILE_RANGE_WAIT_AFTER);
}

bool account_check_usage(struct drive *drive, struct error *error)
{
    struct drive_set *set = drive->set;
    LOCK_SET(set);
    return usage_check(set->settings.root, set->settings.state, &set->disks, &drive->job.disk,
                       error);
}

bool account_names_requests(enum step_kind kind)
{
    return kind != STEP_FILES && kind != STEP_MAKE_FILESYSTEM;
}

bool account_attest(struct drive *drive, const struct drive_job *job, json_t *flags,
                    struct error *error)
{
    struct counters now;
    write_out_cache(drive);
    LOCK_SET(drive->set);
    if (!counters_read(&drive->job.disk, &now))
        now = drive->seen;
    watch_note_counters(drive, &now);
    if (job->needs_data && drive->was_written)
        return error_set(error, ERROR_CONFLICT, "another program wrote to the drive");
    if (job->after_job == 0)
        return true;
    if (job->after_job != drive->last_job)
        return error_set(error, ERROR_CONFLICT, "the drive was not watched since its preparation");
    if (drive->spoiled[0] != '\0')
        return error_set(error, ERROR_CONFLICT, "%s", drive->spoiled);
    if (now.read.bytes > drive->seen.read.bytes)
        json_add_remark(flags, "foreign-read",
                        "Another program read %s from the drive during the pause.",
                        size_of(now.read.bytes - drive->seen.read.bytes).text);
    return true;
}

static void skip_to_now(struct drive *drive)
{
    struct counters now;
    if (counters_read(&drive->job.disk, &now))
        drive->seen = now;
}

void account_begin_job(struct drive *drive)
{
    skip_to_now(drive);
    drive->job.flags = json_array();
    LOCK_SET(drive->set);
    if (drive->spoiled[0] != '\0')
        stamps_forget_all(&drive->stamps);
    drive->last_job = 0;
    drive->spoiled[0] = '\0';
    drive->was_written = false;
}

static bool is_lent(const struct drive *drive)
{
    return drive->job.claim < 0 || drive->job.was_lent;
}

/* What reads find from now on may be the other program's data, which is no fault of the drive. */
static void note_foreign_write(struct drive *drive)
{
    drive->job.saw_foreign_write = true;
    stamps_forget_all(&drive->stamps);
}

/* own is NULL where the agent's share is not known. */
static void flag_foreign(struct drive *drive, const struct counters *own, json_t *flags)
{
    struct job_state *job = &drive->job;
    struct counters before = drive->seen;
    skip_to_now(drive);
    bool lent = is_lent(drive);
    job->was_lent = false;
    if (own == NULL || lent)
        return;
    const struct counters *now = &drive->seen;
    uint64_t read = excess(now->read.bytes, before.read.bytes, own->read.bytes);
    uint64_t written = excess(now->write.bytes, before.write.bytes, own->write.bytes);
    uint64_t discarded = excess(now->discard_bytes, before.discard_bytes, own->discard_bytes);
    bool modified =
        now->modified_ns != before.modified_ns && own->write.bytes + own->discard_bytes == 0;
    if (read > 0)
        json_add_remark(flags, "foreign-read",
                        "Another program read %s from the drive during the test.",
                        size_of(read).text);
    if (written > 0)
        json_add_remark(flags, "foreign-write",
                        "Another program wrote %s to the drive during the test.",
                        size_of(written).text);
    if (discarded > 0)
        json_add_remark(flags, "foreign-discard",
                        "Another program discarded %s of the drive during the test.",
                        size_of(discarded).text);
    if (modified)
        json_add_remark(flags, "foreign-write",
                        "Another program wrote to the file during the test.");
    if (written > 0 || discarded > 0 || modified)
        note_foreign_write(drive);
}

/* The counters cannot tell a file system's I/O from another program's. But the file system does not
 * go through the device's node, and while it is mounted neither does the agent. */
void drive_begin_mount(struct drive *drive)
{
    if (drive->job.disk.interface == DISK_FILE)
        return;
    drive->job.node_watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    inotify_add_watch(drive->job.node_watch, drive->job.disk.node.text,
                      IN_ACCESS | IN_MODIFY | IN_CLOSE_WRITE);
}

static uint32_t read_events(int watch)
{
    uint32_t seen = 0;
    /* The events of a file that is watched itself carry no name. */
    struct inotify_event event;
    while (read(watch, &event, sizeof event) == sizeof event)
        seen |= event.mask;
    return seen;
}

void drive_end_mount(struct drive *drive, json_t *flags)
{
    AUTO_CLOSE int watch = drive->job.node_watch;
    drive->job.node_watch = -1;
    uint32_t seen = read_events(watch);
    if (seen & IN_ACCESS)
        json_add_remark(flags, "foreign-read",
                        "Another program read from the drive during the test.");
    if (seen & (IN_MODIFY | IN_CLOSE_WRITE)) {
        json_add_remark(flags, "foreign-write", "Another program %s during the test.",
                        seen & IN_MODIFY ? "wrote to the drive" : "had the drive open for writing");
        note_foreign_write(drive);
    }
}

static bool is_load(enum step_kind kind)
{
    return kind != STEP_IDLE && kind != STEP_WRITE_CACHE;
}

void drive_begin_step(struct drive *drive, enum step_kind kind)
{
    struct job_state *job = &drive->job;
    flag_foreign(drive, &(struct counters){0}, job->flags);
    job->step = kind;
    job->discarded_bytes = 0;
    /* Anew for each step: the kernel forgets some settings whenever it looks at a drive again. */
    tuning_prepare(drive);
    tuning_shape_requests(drive, &job->disk, account_names_requests(kind));
    if (!is_load(kind))
        return;
    LOCK_SET(drive->set);
    job->step_had_company = drive->set->loads_running++ > 0;
    job->loads_begun = ++drive->set->loads_begun;
    sharing_begin_step(drive);
}

void drive_end_step(struct drive *drive, struct step_report *report, bool complete)
{
    struct job_state *job = &drive->job;
    struct counters before = drive->seen;
    struct counters own = {.read.bytes = report->read_bytes,
                           .write.bytes = report->write_bytes,
                           .discard_bytes = job->discarded_bytes};
    bool made_own_requests =
        (job->step == STEP_LOAD || job->step == STEP_REPLAY) && !is_lent(drive);
    /* After a format or a change of cache the kernel itself may read the drive again. */
    bool is_known = complete && job->step != STEP_PURGE && job->step != STEP_WRITE_CACHE;
    flag_foreign(drive, is_known ? &own : NULL, report->flags);
    struct counters counted = counters_since(&before, &drive->seen);
    if (is_known && made_own_requests)
        proof_judge_requests(&job->disk, &counted, report);
    incidents_end_step(drive, report);
    if (!is_load(job->step))
        return;
    LOCK_SET(drive->set);
    sharing_end_step(drive, report->flags);
    drive->set->loads_running--;
    if (job->step_had_company || job->loads_begun != drive->set->loads_begun)
        json_add_remark(report->flags, "neighbour-load",
                        "Another drive on this bench was under load at the same time.");
}

void drive_judge_depth(struct drive *drive, uint64_t requests, uint64_t threads,
                       struct step_report *report)
{
    proof_judge_depth(&drive->job.disk, requests, threads, report);
}

void account_settle(struct drive *drive, json_t *flags)
{
    write_out_cache(drive);
    flag_foreign(drive, &(struct counters){0}, drive->job.flags);
    json_merge_remarks(flags, drive->job.flags);
    json_decref(TAKE(drive->job.flags));
}

void account_end_job(struct drive *drive, uint64_t ended_ns)
{
    struct counters now;
    LOCK_SET(drive->set);
    /* Since the settling the agent has at most caused reads. */
    if (counters_read(&drive->job.disk, &now))
        drive->seen.read.bytes = now.read.bytes;
    drive->last_job = drive->job.id;
    drive->last_job_ended_ns = ended_ns;
}
