#include "daemon/schedule/lasting.h"

#include <sys/param.h>

#include "daemon/schedule/outlook.h"
#include "proto/text.h"
#include "proto/units.h"

/* A link that was reset, or a cable on its way out, gets this long to show itself. */
#define RETRY_DELAY_NS (3 * NS_PER_S)
/* One hang must not use up all tries: the kernel may take minutes to revive a drive. */
#define HUNG_RETRY_DELAY_NS (10 * NS_PER_MINUTE)
/* Interruptions have no limit, so they must not follow one another at full speed. */
#define RESTART_DELAY_NS (200 * NS_PER_MS)

static const struct job_course *course_of(const struct scheduled_run *run)
{
    return &outlook_next_job(run)->course;
}

bool lasting_awaits_death(const struct scheduled_run *run)
{
    return run->progress.lasting.has_begun && course_of(run)->absence_ns > 0;
}

void lasting_note_release(const struct turn *turn, struct scheduled_run *run)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    lasting->has_begun = true;
    lasting->failure_holds = false;
    /* A simulated drive takes its pause as a part of the job. */
    if (run->progress.job > 0 && lasting->rested_ns == 0 && !run->drive->simulated)
        lasting->rested_ns = (uint64_t)((int64_t)turn->now_ns - run->resting_since_ns) + 1;
}

static void begin_job_at(const struct turn *turn, struct scheduled_run *run, uint64_t job)
{
    run->progress.job = job;
    run->progress.lasting.rested_ns = 0;
    run->resting_since_ns = (int64_t)turn->now_ns;
}

static bool has_cycled_enough(const struct scheduled_run *run)
{
    const struct job_course *course = course_of(run);
    const struct lasting_progress *lasting = &run->progress.lasting;
    if (course->volume_bytes > 0 && lasting->written_bytes >= course->volume_bytes)
        return true;
    return course->duration_ns > 0 && lasting->worked_ns >= course->duration_ns;
}

static void note_cycle(struct scheduled_run *run, const struct run_progress *ended,
                       const struct job_end *end)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    lasting->spoils = 0;
    lasting->cycle_ns = end->worked_ns;
    if (run->drive->simulated) {
        lasting->rested_ns = outlook_next_job(run)->pause_ns;
        if (!ended->outlived_session && end->ended_ns > ended->released_ns) {
            run->progress.paced_expected_ns += end->worked_ns;
            run->progress.paced_actual_ns += end->ended_ns - ended->released_ns;
        }
    }
}

static void go_on(const struct turn *turn, struct scheduled_run *run,
                  const struct run_progress *ended, const struct job_end *end)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    lasting->failures = lasting->faults = 0;
    lasting->drive_was_failing = false;
    bool cycles = course_of(run)->cycles;
    bool is_last = ended->job + 1 == run->trials[ended->trial].job_count;
    if (cycles ? has_cycled_enough(run) : is_last) {
        run_finish_trial(turn, run);
        return;
    }
    if (cycles) {
        note_cycle(run, ended, end);
    } else {
        lasting->data_job = ended->active_job;
        begin_job_at(turn, run, ended->job + 1);
    }
    run_save(turn, run);
}

/* Months of cycles are not thrown away for what an operator can mend. */
static void give_up(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    if (course_of(run)->absence_ns == 0 || lasting->written_bytes == 0) {
        run_give_up(turn, run, reason);
        return;
    }
    lasting->failures = lasting->faults = lasting->spoils = 0;
    lasting->failure_holds = true;
    run_halt(turn, run, reason);
}

/* The data that it would check may be another program's now, so it is written anew. */
static void take_spoiled_job(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    if (course_of(run)->needs_data)
        begin_job_at(turn, run, run->progress.job - 1);
    if (++run->progress.lasting.spoils < MAX_FAILED_ATTEMPTS)
        run_save(turn, run);
    else
        give_up(turn, run, reason);
}

static uint64_t retry_delay_ns(const struct scheduled_run *run, enum job_fault fault)
{
    if (fault != FAULT_STILL_HUNG)
        return RETRY_DELAY_NS;
    return course_of(run)->absence_ns > 0 ? course_of(run)->absence_ns : HUNG_RETRY_DELAY_NS;
}

static void take_failed_job(const struct turn *turn, struct scheduled_run *run,
                            const struct job_end *end)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    run->not_before_ns = turn->now_ns + retry_delay_ns(run, end->fault);
    lasting->drive_was_failing |= end->fault != FAULT_NONE;
    if (end->fault == FAULT_GONE)
        lasting->faults = 0;
    else if (end->fault == FAULT_ERRORS || end->fault == FAULT_STILL_HUNG)
        lasting->faults++;
    else
        lasting->failures++;

    if (lasting->faults >= MAX_FAILED_ATTEMPTS && lasting_awaits_death(run))
        run_end_in_death(turn, run, "it failed three tries in a row");
    else if (lasting->faults >= MAX_FAILED_ATTEMPTS || lasting->failures >= MAX_FAILED_ATTEMPTS)
        give_up(turn, run, end->reason);
    else
        run_save(turn, run);
}

void lasting_end_job(const struct turn *turn, struct scheduled_run *run,
                     const struct run_progress *ended, const struct job_end *end)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    lasting->written_bytes = MAX(lasting->written_bytes, end->trial_written_bytes);
    lasting->worked_ns = MAX(lasting->worked_ns, end->trial_worked_ns);
    run->progress.after_job = ended->active_job;
    run->not_before_ns = end->outcome == JOB_DONE ? 0 : turn->now_ns + RESTART_DELAY_NS;
    if (end->outcome == JOB_DONE)
        go_on(turn, run, ended, end);
    else if (end->outcome == JOB_SPOILED)
        take_spoiled_job(turn, run, end->reason);
    else if (end->outcome == JOB_FAILED)
        take_failed_job(turn, run, end);
    else
        run_save(turn, run);
}

void lasting_see_drive(const struct turn *turn, struct scheduled_run *run)
{
    struct lasting_progress *lasting = &run->progress.lasting;
    if (run->drive->presence != DRIVE_ABSENT || lasting->faults + lasting->failures == 0)
        return;
    /* What went wrong just before it left was its leaving. */
    lasting->faults = lasting->failures = 0;
    run_save(turn, run);
}

void lasting_see_write(const struct turn *turn, struct scheduled_run *run, uint64_t job,
                       const char *reason)
{
    if (course_of(run)->needs_data && job == run->progress.after_job)
        take_spoiled_job(turn, run, reason);
}

/* Only a bench that saw the drive go or fail can tell. Another agent may not have been given it. */
static bool is_missed(const struct scheduled_run *run)
{
    const struct scheduled_drive *drive = run->drive;
    if (drive->presence == DRIVE_REFUSED)
        return run->progress.lasting.faults > 0 && !drive->admittable;
    if (drive->presence == DRIVE_READY)
        return false;
    return !run->progress.awaits_drive || run->progress.lasting.drive_was_failing;
}

uint64_t lasting_watch_drive(const struct turn *turn, struct scheduled_run *run)
{
    const struct scheduled_drive *drive = run->drive;
    bool watches =
        lasting_awaits_death(run) && run->progress.active_job == 0 && !run->progress.held;
    if (watches && drive->presence == DRIVE_REFUSED && drive->read_only) {
        run_end_in_death(turn, run, "it went read-only");
        return SCHEDULE_NEVER;
    }
    if (!watches || !is_missed(run)) {
        run->given_up_at_ns = 0;
        return SCHEDULE_NEVER;
    }
    uint64_t absence_ns = course_of(run)->absence_ns;
    if (run->given_up_at_ns == 0)
        run->given_up_at_ns = turn->now_ns + absence_ns;
    if (turn->now_ns < run->given_up_at_ns)
        return run->given_up_at_ns;
    AUTO_FREE char *reason =
        drive->presence == DRIVE_REFUSED
            ? text_format("it could no longer be used: %s", drive->refusal)
            : text_format("it vanished from its bench, and was not back within %s",
                          units_format_duration((double)absence_ns).text);
    run_end_in_death(turn, run, reason);
    return SCHEDULE_NEVER;
}
