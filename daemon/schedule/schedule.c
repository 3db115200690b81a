#include "daemon/schedule/schedule.h"

#include <sys/param.h>

#include "daemon/schedule/bench.h"
#include "daemon/schedule/dispatch.h"
#include "daemon/schedule/outlook.h"
#include "daemon/schedule/run_jobs.h"
#include "proto/memory.h"

/* A living agent finds a restarted daemon well within this time. */
#define RESTORED_NAME_KEPT_NS (5 * NS_PER_S)

struct scheduler *schedule_new(uint64_t first_job_number)
{
    struct scheduler *scheduler = memory_new(1, sizeof *scheduler);
    scheduler->last_job_number = first_job_number;
    scheduler->wake_ns = SCHEDULE_NEVER;
    return scheduler;
}

void schedule_free(struct scheduler *scheduler)
{
    if (scheduler == NULL)
        return;
    id_map_clear(&scheduler->runs, run_free);
    id_map_clear(&scheduler->drives, bench_free_drive);
    id_map_clear(&scheduler->benches, free);
    free(scheduler);
}

void effects_free(struct effects *effects)
{
    for (size_t i = 0; i < effects->count; i++)
        free(effects->items[i].reason);
    free(effects->items);
    *effects = (struct effects){0};
}

static void tick(const struct turn *turn)
{
    struct scheduler *scheduler = turn->scheduler;
    scheduler->wake_ns = SCHEDULE_NEVER;
    for (struct scheduled_bench *bench = scheduler->bench_list; bench != NULL;
         bench = bench->next) {
        if (bench->online && turn->now_ns >= bench->silent_at_ns) {
            /* Its jobs stay out: an agent measures on while it cannot reach the daemon. */
            bench_go_offline(bench, turn->now_ns);
            turn_tell_bench(turn, EFFECT_BENCH_LOST, bench);
        }
        if (turn->now_ns >= bench->wake_ns)
            dispatch_bench(turn, bench);
        if (bench->wake_ns < scheduler->wake_ns)
            scheduler->wake_ns = bench->wake_ns;
    }
}

static void excuse_silence(const struct turn *turn, uint64_t stalled_ns)
{
    uint64_t latest_ns = turn->now_ns + BENCH_SILENCE_NS;
    for (struct scheduled_bench *bench = turn->scheduler->bench_list; bench != NULL;
         bench = bench->next)
        if (bench->online)
            bench->silent_at_ns = MIN(bench->silent_at_ns + stalled_ns, latest_ns);
}

static void step_bench(const struct turn *turn, const struct event *event)
{
    struct scheduled_bench *bench = event->type == EVENT_HELLO
                                        ? bench_add(turn->scheduler, event->bench)
                                        : id_map_find(&turn->scheduler->benches, event->bench);
    if (bench == NULL)
        return;
    if (event->type == EVENT_HELLO)
        bench_take_hello(turn, bench, event);
    else if (event->type == EVENT_LEAVE)
        bench_take_leave(bench, turn->now_ns);
    else
        bench_hear(turn, bench, event->clock_ns);
    if (event->type == EVENT_POLL)
        bench_check_jobs(turn, bench, event);
    dispatch_bench(turn, bench);
}

static void submit(const struct turn *turn, const struct event *event)
{
    struct stored_run stored = {.id = event->run,
                                .drive = event->drive,
                                .priority = event->priority,
                                .trials = event->trials,
                                .trial_count = event->trial_count,
                                .progress.held = event->held,
                                .progress.capacity_bytes = event->capacity_bytes};
    struct scheduled_run *run = run_add(turn->scheduler, &stored, turn->now_ns);
    run_save(turn, run);
    dispatch_bench(turn, run->drive->bench);
}

static void step_run(const struct turn *turn, const struct event *event)
{
    struct scheduled_run *run = id_map_find(&turn->scheduler->runs, event->run);
    if (run == NULL)
        return;
    struct scheduled_bench *bench = run->drive->bench;
    switch (event->type) {
    case EVENT_OFFERED:
        run->offers++;
        return;
    case EVENT_CONFIRMED:
        run->confirmed_ns = bench->heard_clock_ns > 0 ? bench->heard_clock_ns : 1;
        run->unheard_of = false;
        return;
    case EVENT_JOB_END:
        if (run->progress.active_job != 0)
            run_end_job(turn, run, &event->end);
        break;
    case EVENT_CANCEL:
        run_cancel(turn, run);
        break;
    case EVENT_ABANDON:
        if (run->progress.stop == STOP_CANCEL && !bench->online)
            run_lose_job(turn, run, JOB_CANCELLED, "its bench was offline");
        break;
    case EVENT_HOLD:
        run_set_held(turn, run, event->held);
        break;
    case EVENT_PRIORITY:
        run_set_priority(run, event->priority);
        break;
    case EVENT_FINISH:
        run_order_stop(turn, run, STOP_FINISH);
        break;
    default:
        return;
    }
    dispatch_bench(turn, bench);
}

void schedule_step(struct scheduler *scheduler, const struct event *event, uint64_t now_ns,
                   struct effects *effects)
{
    const struct turn turn = {scheduler, now_ns, effects};
    switch (event->type) {
    case EVENT_TICK:
        tick(&turn);
        break;
    case EVENT_STALLED:
        excuse_silence(&turn, event->stalled_ns);
        break;
    case EVENT_HELLO:
    case EVENT_POLL:
    case EVENT_HEARD:
    case EVENT_LEAVE:
        step_bench(&turn, event);
        break;
    case EVENT_SUBMIT:
        submit(&turn, event);
        break;
    default:
        step_run(&turn, event);
    }
}

void schedule_restore_bench(struct scheduler *scheduler, int64_t id, uint64_t now_ns)
{
    bench_add(scheduler, id)->silent_at_ns = now_ns + RESTORED_NAME_KEPT_NS;
}

void schedule_restore_drive(struct scheduler *scheduler, int64_t id, int64_t bench, bool simulated)
{
    bench_add_drive(scheduler, bench_add(scheduler, bench), id, simulated);
}

void schedule_restore_run(struct scheduler *scheduler, const struct stored_run *stored,
                          uint64_t now_ns)
{
    struct scheduled_run *run = run_add(scheduler, stored, now_ns);
    run->resting_since_ns = (int64_t)now_ns - (int64_t)stored->quiet_for_ns;
    if (run->progress.active_job == 0 && outlook_is_watched(run))
        run->drive->bench->clock_ahead_ns =
            (int64_t)(run->progress.quiet_since_ns + stored->quiet_for_ns) - (int64_t)now_ns;
}

void schedule_forget_drive(struct scheduler *scheduler, int64_t id)
{
    struct scheduled_drive *drive = id_map_find(&scheduler->drives, id);
    if (drive == NULL)
        return;
    bench_detach_drive(drive);
    id_map_remove(&scheduler->drives, id);
    bench_free_drive(drive);
}
