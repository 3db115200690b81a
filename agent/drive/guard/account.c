#include "agent/drive/guard/account.h"

#include <fcntl.h>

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

bool account_attest(struct drive *drive, const struct drive_job *job, json_t *flags,
                    struct error *error)
{
    struct counters now;
    write_out_cache(drive);
    LOCK_SET(drive->set);
    if (!counters_read(&drive->job.disk, &now))
        now = drive->seen;
    watch_note_counters(drive, &now);
    if (!counters_are_kept(&drive->job.disk))
        json_add_remark(flags, "unwatched",
                        "The kernel does not count this drive's I/O, so another program may have "
                        "used it unnoticed.");
    bool was_written = drive->last_job != 0 && drive->spoiled[0] != '\0' && !drive->was_unplugged;
    if (job->needs_data && was_written)
        return error_set(error, ERROR_CONFLICT, "%s", drive->spoiled);
    if (job->after_job == 0)
        return true;
    if (job->after_job != drive->last_job)
        return error_set(error, ERROR_CONFLICT, "the drive was not watched since its preparation");
    if (drive->spoiled[0] != '\0')
        return error_set(error, ERROR_CONFLICT, "%s", drive->spoiled);
    if (now.read_bytes > drive->seen.read_bytes)
        json_add_remark(flags, "foreign-read",
                        "Another program read %s from the drive during the pause.",
                        size_of(now.read_bytes - drive->seen.read_bytes).text);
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
    drive->last_job = 0;
    drive->spoiled[0] = '\0';
    drive->was_unplugged = false;
}

/* own is NULL where the agent's share is not known. */
static void flag_foreign(struct drive *drive, const struct counters *own, json_t *flags)
{
    struct job_state *job = &drive->job;
    struct counters before = drive->seen;
    skip_to_now(drive);
    bool lent = job->claim < 0 || job->was_lent;
    job->was_lent = false;
    if (own == NULL || lent)
        return;
    const struct counters *now = &drive->seen;
    uint64_t read = excess(now->read_bytes, before.read_bytes, own->read_bytes);
    uint64_t written = excess(now->write_bytes, before.write_bytes, own->write_bytes);
    uint64_t discarded = excess(now->discard_bytes, before.discard_bytes, own->discard_bytes);
    bool modified =
        now->modified_ns != before.modified_ns && own->write_bytes + own->discard_bytes == 0;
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
    job->saw_foreign_write |= written > 0 || discarded > 0 || modified;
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
    if (!is_load(kind))
        return;
    LOCK_SET(drive->set);
    job->step_had_company = drive->set->loads_running++ > 0;
    job->loads_begun = ++drive->set->loads_begun;
}

void drive_end_step(struct drive *drive, struct step_report *report, bool complete)
{
    struct job_state *job = &drive->job;
    struct counters own = {report->read_bytes, report->write_bytes, job->discarded_bytes, 0};
    /* After a format or a change of cache the kernel itself may read the drive again. */
    bool is_known = complete && job->step != STEP_PURGE && job->step != STEP_WRITE_CACHE;
    flag_foreign(drive, is_known ? &own : NULL, report->flags);
    if (!is_load(job->step))
        return;
    LOCK_SET(drive->set);
    drive->set->loads_running--;
    if (job->step_had_company || job->loads_begun != drive->set->loads_begun)
        json_add_remark(report->flags, "neighbour-load",
                        "Another drive on this bench was under load at the same time.");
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
        drive->seen.read_bytes = now.read_bytes;
    drive->last_job = drive->job.id;
    drive->last_job_ended_ns = ended_ns;
}
