#include "agent/replay/replay.h"

#include <errno.h>

#include "agent/engine/errand.h"
#include "agent/engine/queue.h"
#include "proto/clock.h"

struct replay {
    const struct replay_target *target;
    struct feed *feed;
    struct control *control;
    const struct sampler *sampler;
    struct queue queue;
    uint64_t busy_ns, busy_since_ns;
    uint64_t flushes;
};

/* Hands over what is queued and takes what has completed, waiting for that until wake_ns at most.
 */
static void turn_queue(struct replay *replay, uint64_t wake_ns)
{
    struct queue *queue = &replay->queue;
    if (queue->pending == queue->unsent)
        replay->busy_since_ns = clock_boot_ns();
    queue_submit_and_wait_until(queue, wake_ns);
    uint64_t now_ns = queue_reap(queue, replay->sampler->meters, &replay->sampler->timetable);
    if (queue->pending == 0)
        replay->busy_ns += now_ns - replay->busy_since_ns;
}

static void drain_to(struct replay *replay, unsigned most_pending)
{
    while (replay->queue.pending > most_pending)
        turn_queue(replay, UINT64_MAX);
}

static void await_time(struct replay *replay, uint64_t time_ns)
{
    uint64_t due_ns = replay->sampler->timetable.start_ns + time_ns;
    while (replay->queue.pending > 0 && clock_boot_ns() < due_ns)
        turn_queue(replay, due_ns);
    if (clock_boot_ns() >= due_ns)
        return;
    /* A long gap in the trace is not a hung drive. */
    while (clock_boot_ns() + NS_PER_S < due_ns &&
           control_sleep_until(replay->control, clock_boot_ns() + NS_PER_S))
        control_note_progress(replay->control);
    control_sleep_until(replay->control, due_ns);
}

/* A flush or a discard goes alone, after all that came before it. */
static bool run_barrier(struct replay *replay, const struct trace_request *request,
                        struct error *error)
{
    const struct replay_target *target = replay->target;
    drain_to(replay, 0);
    uint64_t start_ns = clock_boot_ns();
    bool done =
        request->operation == TRACE_DISCARD
            ? target->discard(target->context, request->offset_bytes, request->length_bytes, error)
            : fdatasync(target->descriptor) == 0 ||
                  error_from_errno(error, errno, "the drive failed a flush");
    replay->busy_ns += clock_boot_ns() - start_ns;
    if (request->operation != TRACE_DISCARD)
        replay->flushes++;
    control_note_progress(replay->control);
    return done;
}

static bool play_requests(struct replay *replay, struct error *error)
{
    struct queue *queue = &replay->queue;
    struct trace_request next;
    while (!queue->fault.happened) {
        enum trace_next outcome = feed_next(replay->feed, &next, error);
        if (outcome != TRACE_GOT)
            return outcome == TRACE_END;
        if (replay->feed->step->replay.keeps_timing)
            await_time(replay, next.time_ns);
        if (control_stopping(replay->control))
            break;
        if (next.operation == TRACE_READ || next.operation == TRACE_WRITE) {
            queue_add(queue, &(struct request){.offset_bytes = next.offset_bytes,
                                               .length_bytes = (uint32_t)next.length_bytes,
                                               .is_write = next.operation == TRACE_WRITE});
            drain_to(replay, queue->depth - 1);
        } else if (!run_barrier(replay, &next, error)) {
            return false;
        }
    }
    return true;
}

static bool do_replay(struct errand *errand, void *context, struct error *error)
{
    struct replay *replay = context;
    /* As for reads alone, so that no data is made ahead: a write's length is not known yet. */
    const struct step_replay *step = &replay->feed->step->replay;
    struct step_load shape = {
        .read_percent = 100, .block_bytes = step->block_bytes, .depth = step->depth};
    bool played = queue_open(&replay->queue, replay->target->descriptor, &shape, error);
    if (played) {
        replay->queue.stamps = replay->target->stamps;
        replay->sampler = errand_start_clock(errand);
        played = play_requests(replay, error);
        drain_to(replay, 0);
        errand_stop_clock(errand);
        played = queue_explain(&replay->queue.fault, error) && played;
    }
    queue_close(&replay->queue);
    return played;
}

bool replay_run(const struct replay_target *target, struct feed *feed, struct control *control,
                struct step_report *report, struct error *error)
{
    struct replay replay = {target, feed, control};
    struct errand_order order = {do_replay, NULL, &replay, target->thermometer};
    bool played = errand_run(&order, feed->step, control, report, error);
    report->busy_ns = replay.busy_ns;
    json_set_count(report->facts, "flushes", replay.flushes);
    spot_checks_report(&replay.queue.checks, feed->step, report);
    return played;
}
