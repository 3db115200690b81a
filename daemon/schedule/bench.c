#include "daemon/schedule/bench.h"

#include <inttypes.h>

#include "daemon/schedule/dispatch.h"
#include "daemon/schedule/lasting.h"
#include "daemon/schedule/outlook.h"
#include "daemon/schedule/run_jobs.h"
#include "proto/memory.h"
#include "proto/text.h"

/* An agent ignores a job that it has finished, which a store restored from a backup may offer. */
enum { MAX_OFFERS = 50 };

struct scheduled_bench *bench_add(struct scheduler *scheduler, int64_t id)
{
    struct scheduled_bench *bench = id_map_find(&scheduler->benches, id);
    if (bench != NULL)
        return bench;
    bench = memory_new(1, sizeof *bench);
    *bench = (struct scheduled_bench){
        .id = id, .next = scheduler->bench_list, .slots = 1, .wake_ns = SCHEDULE_NEVER};
    scheduler->bench_list = bench;
    id_map_add(&scheduler->benches, bench);
    return bench;
}

static void attach(struct scheduled_drive *drive, struct scheduled_bench *bench)
{
    drive->bench = bench;
    drive->next = bench->drives;
    bench->drives = drive;
}

struct scheduled_drive *bench_add_drive(struct scheduler *scheduler, struct scheduled_bench *bench,
                                        int64_t id, bool simulated)
{
    struct scheduled_drive *drive = id_map_find(&scheduler->drives, id);
    if (drive != NULL)
        return drive;
    drive = memory_new(1, sizeof *drive);
    *drive = (struct scheduled_drive){.id = id, .simulated = simulated};
    id_map_add(&scheduler->drives, drive);
    attach(drive, bench);
    return drive;
}

void bench_detach_drive(struct scheduled_drive *drive)
{
    struct scheduled_drive **place = &drive->bench->drives;
    while (*place != drive)
        place = &(*place)->next;
    *place = drive->next;
}

void bench_free_drive(void *drive)
{
    free(((struct scheduled_drive *)drive)->refusal);
    free(drive);
}

/* Speeds are those of one bench, so a begun run follows its drive only in a lasting test. */
static void take_run_off_bench(const struct turn *turn, struct scheduled_run *run)
{
    static const char reason[] = "the drive was moved to another bench";
    bool lasts = outlook_is_lasting(run);
    if (lasts)
        lasting_see_drive(turn, run);
    if (run->progress.active_job != 0)
        run_lose_job(turn, run, lasts ? JOB_INTERRUPTED : JOB_FAILED, reason);
    else if (run->progress.started && !lasts)
        run_fail(turn, run, reason);
}

static void move_drive(const struct turn *turn, struct scheduled_drive *drive,
                       struct scheduled_bench *to)
{
    struct scheduled_bench *from = drive->bench;
    drive->presence = DRIVE_ABSENT;
    if (drive->runs != NULL)
        take_run_off_bench(turn, drive->runs);
    bench_detach_drive(drive);
    attach(drive, to);
    dispatch_bench(turn, from);
}

void bench_hear(const struct turn *turn, struct scheduled_bench *bench, uint64_t clock_ns)
{
    if (bench->online)
        bench->silent_at_ns = turn->now_ns + BENCH_SILENCE_NS;
    if (clock_ns > bench->heard_clock_ns) {
        bench->heard_clock_ns = clock_ns;
        bench->clock_ahead_ns = (int64_t)clock_ns - (int64_t)turn->now_ns;
    }
}

void bench_go_offline(struct scheduled_bench *bench, uint64_t now_ns)
{
    bench->online = false;
    bench->silent_at_ns = now_ns;
    for (struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        drive->presence = DRIVE_ABSENT;
        if (drive->runs != NULL)
            drive->runs->given_up_at_ns = 0;
    }
}

void bench_take_leave(struct scheduled_bench *bench, uint64_t now_ns)
{
    bench_go_offline(bench, now_ns);
    bench->has_left = true;
}

static bool holds_job(const struct event *event, uint64_t job)
{
    for (size_t i = 0; i < event->job_count; i++)
        if (event->jobs[i] == job)
            return true;
    return false;
}

void bench_check_jobs(const struct turn *turn, struct scheduled_bench *bench,
                      const struct event *event)
{
    for (struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        struct scheduled_run *run = drive->runs;
        if (run == NULL || run->progress.active_job == 0)
            continue;
        /* A message made before the agent had the job says nothing about it. */
        bool should_hold =
            run->confirmed_ns != 0 ? event->clock_ns > run->confirmed_ns : run->offers > MAX_OFFERS;
        if (holds_job(event, run->progress.active_job)) {
            if (run->confirmed_ns == 0)
                run->confirmed_ns = bench->heard_clock_ns;
            run->unheard_of = false;
        } else if (event->new_session && run->unheard_of && run->progress.job == 0 &&
                   run->progress.stop == STOP_NONE) {
            /* A dead agent looks online for a while, and jobs are released to it. */
            run_withdraw_job(turn, run);
        } else if (event->new_session) {
            run_lose_job(turn, run, JOB_INTERRUPTED, "the agent was restarted");
        } else if (should_hold) {
            run_lose_job(turn, run, JOB_INTERRUPTED, "the agent no longer had the job");
        }
    }
}

static void begin_session(const struct turn *turn, struct scheduled_bench *bench)
{
    bench_go_offline(bench, turn->now_ns);
    bench->heard_clock_ns = 0;
    for (struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        struct scheduled_run *run = drive->runs;
        if (run != NULL && run->progress.active_job != 0) {
            run->progress.outlived_session = true;
            run->confirmed_ns = 0;
            run_save(turn, run);
        } else if (run != NULL && outlook_is_watched(run) && bench->has_left) {
            run_retry_freely(turn, run, "the agent was restarted during the pause");
        } else if (run != NULL && outlook_is_watched(run)) {
            run_retry(turn, run, "the agent was restarted during the pause");
        }
    }
}

static struct drive_sighting find_sighting(const struct event *hello, int64_t drive)
{
    for (size_t i = 0; i < hello->drive_count; i++)
        if (hello->drives[i].id == drive)
            return hello->drives[i];
    return (struct drive_sighting){.presence = DRIVE_ABSENT};
}

static void end_run_of_another_size(const struct turn *turn, struct scheduled_run *run,
                                    uint64_t capacity_bytes)
{
    uint64_t planned_bytes = run->progress.capacity_bytes;
    AUTO_FREE char *reason =
        text_format("the run was planned for %" PRIu64 " bytes, and the drive now holds %" PRIu64
                    ": submit it again",
                    planned_bytes, capacity_bytes);
    if (run->progress.active_job != 0 && !outlook_is_lasting(run)) {
        run_lose_job(turn, run, JOB_FAILED, reason);
        return;
    }
    if (run->progress.active_job != 0)
        run_lose_job(turn, run, JOB_INTERRUPTED, "the drive changed its size");
    if (capacity_bytes < planned_bytes && lasting_awaits_death(run))
        run_end_in_death(turn, run, "it came back with a smaller capacity");
    else
        run_fail(turn, run, reason);
}

/* A plan is in bytes: on a drive that has grown, its fill and its discard would cover only a part.
 */
static void fail_runs_of_another_size(const struct turn *turn, struct scheduled_drive *drive,
                                      uint64_t capacity_bytes)
{
    for (struct scheduled_run *run = drive->runs, *next; run != NULL; run = next) {
        next = run->next;
        uint64_t planned_bytes = run->progress.capacity_bytes;
        if (planned_bytes != 0 && planned_bytes != capacity_bytes &&
            run->progress.stop != STOP_CANCEL)
            end_run_of_another_size(turn, run, capacity_bytes);
    }
}

static void see_drive(const struct turn *turn, struct scheduled_drive *drive,
                      const struct drive_sighting *sighting, bool new_session)
{
    bool ready = sighting->presence == DRIVE_READY;
    drive->presence = sighting->presence;
    drive->read_only = sighting->read_only;
    drive->admittable = sighting->admittable;
    free(drive->refusal);
    drive->refusal = drive->presence == DRIVE_REFUSED ? memory_copy_text(sighting->reason) : NULL;
    if (ready)
        fail_runs_of_another_size(turn, drive, sighting->capacity_bytes);
    struct scheduled_run *run = drive->runs;
    if (run == NULL || !run->progress.started)
        return;
    /* After a reboot or a crash, a drive may take a while to appear or to be let go. */
    bool awaits_drive = !ready && (new_session || run->progress.awaits_drive);
    if (awaits_drive != run->progress.awaits_drive) {
        run->progress.awaits_drive = awaits_drive;
        run_save(turn, run);
    }
    if (outlook_is_lasting(run)) {
        lasting_see_drive(turn, run);
        if (run->progress.active_job == 0 && sighting->was_written)
            lasting_see_write(turn, run, sighting->spoiled_job, sighting->spoiled_reason);
        return;
    }
    if (ready && run->progress.active_job == 0 && outlook_is_watched(run) &&
        sighting->spoiled_job == run->progress.after_job)
        run_retry(turn, run, sighting->spoiled_reason);
}

void bench_take_hello(const struct turn *turn, struct scheduled_bench *bench,
                      const struct event *hello)
{
    if (hello->new_session)
        begin_session(turn, bench);
    bench->online = true;
    bench->has_left = false;
    bench->troubled = hello->troubled;
    bench->slots = hello->slots;
    bench_hear(turn, bench, hello->clock_ns);
    bench_check_jobs(turn, bench, hello);
    for (size_t i = 0; i < hello->drive_count; i++) {
        struct scheduled_drive *drive = bench_add_drive(turn->scheduler, bench, hello->drives[i].id,
                                                        hello->drives[i].simulated);
        if (drive->bench != bench)
            move_drive(turn, drive, bench);
    }
    for (struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        struct drive_sighting sighting = find_sighting(hello, drive->id);
        see_drive(turn, drive, &sighting, hello->new_session);
    }
}
