#include "daemon/schedule/dispatch.h"

#include "daemon/schedule/forecast.h"
#include "daemon/schedule/lasting.h"
#include "daemon/schedule/outlook.h"
#include "daemon/schedule/run_jobs.h"
#include "proto/text.h"

static struct scheduled_run *waiting_run(const struct scheduled_drive *drive)
{
    struct scheduled_run *run = drive->runs;
    bool waits = run != NULL && drive->presence == DRIVE_READY && !run->progress.held &&
                 run->progress.active_job == 0;
    /* A bench in trouble begins nothing, but a measurement that waited would be spoiled. */
    if (waits && drive->bench->troubled)
        waits = outlook_is_watched(run);
    return waits ? run : NULL;
}

/* Due measurements first, then new preparations by priority and by how long they have waited, and
 * last the cycles of endurance tests, in turn. */
static bool goes_first(const struct scheduled_run *a, const struct scheduled_run *b)
{
    bool a_cycles = outlook_next_job(a)->course.cycles;
    if (a_cycles != outlook_next_job(b)->course.cycles)
        return !a_cycles;
    bool a_goes_on = outlook_is_watched(a);
    if (a_goes_on != outlook_is_watched(b))
        return a_goes_on;
    if (a_goes_on && outlook_due_ns(a) != outlook_due_ns(b))
        return outlook_due_ns(a) < outlook_due_ns(b);
    if (!a_cycles && a->priority != b->priority)
        return a->priority > b->priority;
    return a->waiting_since_ns != b->waiting_since_ns ? a->waiting_since_ns < b->waiting_since_ns
                                                      : a->id < b->id;
}

/* Nobody overtakes a preparation that has to wait: a long test would never get its turn. */
static struct scheduled_run *next_for_slot(const struct scheduled_bench *bench, uint64_t now_ns)
{
    struct scheduled_run *first = NULL;
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        struct scheduled_run *run = waiting_run(drive);
        if (run != NULL && outlook_due_ns(run) <= now_ns &&
            (first == NULL || goes_first(run, first)))
            first = run;
    }
    return first;
}

/* While a job is out, its own end tells best what became of the drive. */
static void fail_run_without_drive(const struct turn *turn, const struct scheduled_drive *drive)
{
    struct scheduled_run *run = drive->runs;
    if (drive->presence == DRIVE_READY || run == NULL || !run->progress.started ||
        run->progress.active_job != 0 || run->progress.awaits_drive || outlook_is_lasting(run))
        return;
    AUTO_FREE char *reason = drive->presence == DRIVE_REFUSED
                                 ? text_format("the drive is now refused: %s", drive->refusal)
                                 : memory_copy_text("the drive is gone from its bench");
    run_fail(turn, run, reason);
}

static void wake_by(struct scheduled_bench *bench, uint64_t wake_ns)
{
    if (wake_ns < bench->wake_ns)
        bench->wake_ns = wake_ns;
}

void dispatch_bench(const struct turn *turn, struct scheduled_bench *bench)
{
    bench->wake_ns = SCHEDULE_NEVER;
    if (!bench->online)
        return;
    bench->wake_ns = bench->silent_at_ns;
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        fail_run_without_drive(turn, drive);
        if (drive->runs != NULL)
            wake_by(bench, lasting_watch_drive(turn, drive->runs));
        if (drive->simulated && waiting_run(drive) != NULL &&
            outlook_due_ns(drive->runs) <= turn->now_ns)
            run_release_job(turn, drive->runs);
    }
    for (uint64_t busy = outlook_busy_slots(bench); busy < bench->slots; busy++) {
        struct scheduled_run *run = next_for_slot(bench, turn->now_ns);
        if (run == NULL)
            break;
        uint64_t start_ns =
            outlook_is_watched(run) ? turn->now_ns : forecast_start_ns(run, turn->now_ns);
        if (start_ns > turn->now_ns) {
            wake_by(bench, start_ns);
            break;
        }
        run_release_job(turn, run);
    }

    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        uint64_t due_ns = waiting_run(drive) != NULL ? outlook_due_ns(drive->runs) : 0;
        if (due_ns > turn->now_ns)
            wake_by(bench, due_ns);
    }
    if (bench->wake_ns < turn->scheduler->wake_ns)
        turn->scheduler->wake_ns = bench->wake_ns;
}
