#include "daemon/schedule/outlook.h"

#include <math.h>

static uint64_t less_or_zero(uint64_t amount, uint64_t part)
{
    return amount > part ? amount - part : 0;
}

const struct job_outline *outlook_next_job(const struct scheduled_run *run)
{
    return &run->trials[run->progress.trial].jobs[run->progress.job];
}

bool outlook_is_lasting(const struct scheduled_run *run)
{
    return outlook_next_job(run)->course.lasting;
}

bool outlook_is_watched(const struct scheduled_run *run)
{
    return run->progress.job > 0 && !outlook_is_lasting(run);
}

uint64_t outlook_bench_clock_ns(const struct scheduled_bench *bench, uint64_t now_ns)
{
    int64_t clock_ns = (int64_t)now_ns + bench->clock_ahead_ns;
    return clock_ns > 0 ? (uint64_t)clock_ns : 0;
}

static uint64_t lasting_due_ns(const struct scheduled_run *run)
{
    bool rests = run->progress.job > 0 && run->progress.lasting.rested_ns == 0;
    if (!rests || run->drive->simulated)
        return run->not_before_ns;
    int64_t due_ns = run->resting_since_ns + (int64_t)outlook_next_job(run)->pause_ns;
    return due_ns > 0 ? (uint64_t)due_ns : 0;
}

uint64_t outlook_due_ns(const struct scheduled_run *run)
{
    if (outlook_is_lasting(run))
        return lasting_due_ns(run);
    if (run->progress.job == 0)
        return run->not_before_ns;
    uint64_t pause_ns = outlook_next_job(run)->pause_ns;
    if (run->drive->simulated || pause_ns == 0)
        return 0;
    int64_t due_ns =
        (int64_t)(run->progress.quiet_since_ns + pause_ns) - run->drive->bench->clock_ahead_ns;
    return due_ns > 0 ? (uint64_t)due_ns : 0;
}

/* Measurements mostly end by the clock, so only preparations follow a real drive's pace. */
static double pace(const struct scheduled_run *run, bool measures)
{
    if (run->progress.paced_expected_ns == 0 || (measures && !run->drive->simulated))
        return 1;
    return (double)run->progress.paced_actual_ns / (double)run->progress.paced_expected_ns;
}

uint64_t outlook_job_ns(const struct scheduled_run *run, const struct job_outline *job)
{
    bool was_timed = job == outlook_next_job(run) && run->progress.lasting.cycle_ns > 0;
    uint64_t expected_ns = was_timed ? run->progress.lasting.cycle_ns : job->expected_ns;
    return (uint64_t)fmin((double)expected_ns * pace(run, job->measures), 1e17);
}

uint64_t outlook_job_left_ns(const struct scheduled_run *run, uint64_t now_ns)
{
    uint64_t elapsed_ns =
        less_or_zero(outlook_bench_clock_ns(run->drive->bench, now_ns), run->progress.released_ns);
    return less_or_zero(outlook_job_ns(run, outlook_next_job(run)), elapsed_ns);
}

uint64_t outlook_busy_slots(const struct scheduled_bench *bench)
{
    uint64_t busy = 0;
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next)
        busy += !drive->simulated && drive->runs != NULL && drive->runs->progress.active_job != 0;
    return busy;
}

struct time_left {
    double working_ns, pausing_ns;
};

/* What a job of the present trial takes beyond its first cycle. */
static double further_cycles_ns(const struct scheduled_run *run, const struct job_outline *job)
{
    const struct lasting_progress *lasting = &run->progress.lasting;
    double cycle_ns = (double)outlook_job_ns(run, job);
    double cycles = job_course_cycles_left(&job->course, lasting->written_bytes, lasting->worked_ns,
                                           cycle_ns / pace(run, true));
    return fmax(0, cycles - 1) * cycle_ns;
}

static struct time_left time_from_trial(const struct scheduled_run *run, size_t trial)
{
    if (trial >= run->trial_count)
        return (struct time_left){0};
    const struct work_left *left = &run->left[trial];
    return (struct time_left){(double)left->preparing_ns * pace(run, false) +
                                  left->measuring_ns * pace(run, true),
                              run->drive->simulated ? 0 : (double)left->pausing_ns};
}

static struct time_left time_from_now(const struct scheduled_run *run, uint64_t now_ns)
{
    const struct trial_outline *trial = &run->trials[run->progress.trial];
    struct time_left left = time_from_trial(run, run->progress.trial + 1);
    left.working_ns += further_cycles_ns(run, &trial->jobs[trial->job_count - 1]);
    for (size_t job = run->progress.job + 1; job < trial->job_count; job++) {
        left.working_ns += (double)outlook_job_ns(run, &trial->jobs[job]);
        left.pausing_ns += run->drive->simulated ? 0 : (double)trial->jobs[job].pause_ns;
    }
    if (run->progress.active_job != 0) {
        left.working_ns += (double)outlook_job_left_ns(run, now_ns);
    } else {
        left.working_ns += (double)outlook_job_ns(run, outlook_next_job(run));
        left.pausing_ns += (double)less_or_zero(outlook_due_ns(run), now_ns);
    }
    return left;
}

/* Through the run `last`, or through all of the drive's runs that are not held. */
static struct time_left time_on_drive(const struct scheduled_drive *drive,
                                      const struct scheduled_run *last, uint64_t now_ns)
{
    struct time_left total = {0};
    for (const struct scheduled_run *run = drive->runs; run != NULL; run = run->next) {
        if (!run->progress.held) {
            struct time_left left = time_from_now(run, now_ns);
            total.working_ns += left.working_ns;
            total.pausing_ns += left.pausing_ns;
        }
        if (run == last)
            break;
    }
    return total;
}

static bool yields_to(const struct scheduled_run *other, const struct scheduled_run *run)
{
    if (other == NULL || other->drive == run->drive)
        return false;
    return outlook_next_job(other)->course.cycles && !outlook_next_job(run)->course.cycles;
}

/* Drives take turns at the slots, so each neighbour gets about as much work done as this one. */
static double remaining_ns(const struct scheduled_run *run, uint64_t now_ns)
{
    const struct scheduled_bench *bench = run->drive->bench;
    struct time_left own = time_on_drive(run->drive, run, now_ns);
    if (run->drive->simulated)
        return run->progress.paced_expected_ns > 0 ? own.working_ns : NAN;
    double shared_ns = 0;
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next)
        if (!drive->simulated && drive->presence == DRIVE_READY && !yields_to(drive->runs, run))
            shared_ns += fmin(own.working_ns, time_on_drive(drive, NULL, now_ns).working_ns);
    return fmax(own.working_ns + own.pausing_ns, shared_ns / (double)bench->slots);
}

/* A restarted daemon gives its agents a moment to find it. */
static bool is_away(const struct scheduled_bench *bench, uint64_t now_ns)
{
    return !bench->online && now_ns >= bench->silent_at_ns;
}

/* The last moment that anything is known of, on our clock. */
static uint64_t known_until_ns(const struct scheduled_bench *bench, uint64_t now_ns)
{
    if (!is_away(bench, now_ns))
        return now_ns;
    if (bench->heard_clock_ns == 0)
        return bench->silent_at_ns;
    return (uint64_t)((int64_t)bench->heard_clock_ns - bench->clock_ahead_ns);
}

static enum wait_reason wait_reason(const struct scheduled_run *run, uint64_t now_ns)
{
    if (run->progress.active_job != 0)
        return run->drive->bench->online ? WAIT_NONE : WAIT_AGENT;
    if (run->progress.held)
        return WAIT_HOLD;
    /* A pause that no agent has watched is thrown away, unless its job is lasting. */
    if (is_away(run->drive->bench, now_ns) && !outlook_is_lasting(run))
        return WAIT_AGENT;
    if (run->drive->bench->troubled && !outlook_is_watched(run))
        return WAIT_AGENT;
    if (outlook_due_ns(run) > now_ns)
        return WAIT_PAUSE;
    if (!run->drive->bench->online)
        return WAIT_AGENT;
    return run->drive->runs == run && run->drive->presence == DRIVE_READY ? WAIT_SLOT : WAIT_DRIVE;
}

/* Cycles are reckoned by what they have really taken, which may be far from the plan. */
static double share_done(const struct scheduled_run *run, uint64_t now_ns)
{
    struct time_left whole = time_from_trial(run, 0);
    struct time_left left = time_from_now(run, now_ns);
    double whole_ns = whole.working_ns + whole.pausing_ns;
    double left_ns = left.working_ns + left.pausing_ns;
    if (isinf(left_ns))
        return NAN;
    if (run->progress.lasting.cycle_ns > 0)
        whole_ns = left_ns + (double)run->progress.lasting.worked_ns * pace(run, true);
    return whole_ns > 0 ? fmax(0, 1 - left_ns / whole_ns) : 0;
}

struct outlook outlook_of_run(const struct scheduled_run *run, uint64_t now_ns)
{
    struct outlook outlook = {.reason = wait_reason(run, now_ns), .remaining_ns = NAN};
    if (outlook.reason == WAIT_PAUSE)
        outlook.pause_left_ns = outlook_due_ns(run) - now_ns;
    outlook.share_done = share_done(run, known_until_ns(run->drive->bench, now_ns));
    const struct run_progress *first = &run->drive->runs->progress;
    bool stuck = run->progress.held || first->held || run->drive->presence != DRIVE_READY;
    if (!stuck)
        outlook.remaining_ns = remaining_ns(run, now_ns);
    return outlook;
}
