#include "daemon/schedule/run.h"

#include <assert.h>

#include "daemon/schedule/outlook.h"
#include "proto/memory.h"
#include "proto/text.h"

#define SECOND_RETRY_WAIT_NS (2 * NS_PER_S)
#define LONGEST_RETRY_WAIT_NS (5 * NS_PER_MINUTE)

enum { RETRY_WAIT_FACTOR = 4 };

void turn_tell_bench(const struct turn *turn, enum effect_type type,
                     const struct scheduled_bench *bench)
{
    *ARRAY_APPEND(turn->effects->items, turn->effects->count) =
        (struct effect){.type = type, .bench = bench->id};
}

void run_tell(const struct turn *turn, enum effect_type type, const struct scheduled_run *run,
              const char *reason)
{
    *ARRAY_APPEND(turn->effects->items, turn->effects->count) =
        (struct effect){.type = type,
                        .bench = run->drive->bench->id,
                        .drive = run->drive->id,
                        .run = run->id,
                        .trial = run->trials[run->progress.trial].id,
                        .progress = run->progress,
                        .course = outlook_next_job(run)->course,
                        .reason = reason != NULL ? memory_copy_text(reason) : NULL};
}

/* A started run keeps its drive, even while held: the drive's state is part of it. */
static bool goes_before(const struct scheduled_run *a, const struct scheduled_run *b)
{
    if (a->progress.started != b->progress.started)
        return a->progress.started;
    if (a->progress.held != b->progress.held)
        return b->progress.held;
    return a->priority != b->priority ? a->priority > b->priority : a->id < b->id;
}

static void join_queue(struct scheduled_run *run)
{
    struct scheduled_run **place = &run->drive->runs;
    while (*place != NULL && goes_before(*place, run))
        place = &(*place)->next;
    run->next = *place;
    *place = run;
}

static void leave_queue(struct scheduled_run *run)
{
    struct scheduled_run **place = &run->drive->runs;
    while (*place != run)
        place = &(*place)->next;
    *place = run->next;
}

static struct work_left *sum_work(const struct trial_outline *trials, size_t count)
{
    struct work_left *left = memory_new(count, sizeof *left);
    struct work_left sum = {0};
    for (size_t trial = count; trial-- > 0;) {
        for (size_t i = 0; i < trials[trial].job_count; i++) {
            const struct job_outline *job = &trials[trial].jobs[i];
            double expected_ns = (double)job->expected_ns;
            if (job->measures)
                sum.measuring_ns +=
                    expected_ns * job_course_cycles_left(&job->course, 0, 0, expected_ns);
            else
                sum.preparing_ns += job->expected_ns;
            sum.pausing_ns += job->pause_ns;
        }
        left[trial] = sum;
    }
    return left;
}

struct scheduled_run *run_add(struct scheduler *scheduler, const struct stored_run *stored,
                              uint64_t now_ns)
{
    struct scheduled_run *run = memory_new(1, sizeof *run);
    *run = (struct scheduled_run){.id = stored->id,
                                  .drive = id_map_find(&scheduler->drives, stored->drive),
                                  .priority = stored->priority,
                                  .trials = stored->trials,
                                  .left = sum_work(stored->trials, stored->trial_count),
                                  .trial_count = stored->trial_count,
                                  .progress = stored->progress,
                                  .waiting_since_ns = now_ns};
    assert(run->drive != NULL && run->progress.trial < run->trial_count);
    id_map_add(&scheduler->runs, run);
    join_queue(run);
    return run;
}

void run_free(void *run)
{
    struct scheduled_run *owned = run;
    for (size_t i = 0; i < owned->trial_count; i++)
        free(owned->trials[i].jobs);
    free(owned->trials);
    free(owned->left);
    free(owned);
}

void run_remove(const struct turn *turn, struct scheduled_run *run)
{
    assert(run->progress.active_job == 0);
    run_tell(turn, EFFECT_RUN_GONE, run, NULL);
    leave_queue(run);
    if (run->progress.started && run->next != NULL)
        run->next->waiting_since_ns = turn->now_ns;
    id_map_remove(&turn->scheduler->runs, run->id);
    run_free(run);
}

void run_save(const struct turn *turn, const struct scheduled_run *run)
{
    run_tell(turn, EFFECT_PROGRESS, run, NULL);
}

void run_set_priority(struct scheduled_run *run, int64_t priority)
{
    leave_queue(run);
    run->priority = priority;
    join_queue(run);
}

static void start_trial_again(const struct turn *turn, struct scheduled_run *run,
                              const char *reason)
{
    run_tell(turn, EFFECT_RETRY, run, reason);
    run->progress.retries++;
    run->progress.job = 0;
    run->progress.after_job = 0;
    run->waiting_since_ns = turn->now_ns;
    run_save(turn, run);
}

/* On the bench's clock, since the pause may have ended before ours began. */
static bool has_overrun_its_pause(const struct scheduled_run *run, uint64_t now_ns)
{
    uint64_t pause_ns = outlook_next_job(run)->pause_ns;
    if (run->progress.active_job != 0 || !outlook_is_watched(run))
        return false;
    if (run->drive->simulated || pause_ns == 0)
        return false;
    uint64_t limit_ns = run->progress.quiet_since_ns + pause_ns + PAUSE_OVERRUN_LIMIT_NS;
    return outlook_bench_clock_ns(run->drive->bench, now_ns) > limit_ns;
}

void run_set_held(const struct turn *turn, struct scheduled_run *run, bool held)
{
    if (run->progress.stop == STOP_CANCEL || run->progress.held == held)
        return;
    leave_queue(run);
    run->progress.held = held;
    join_queue(run);
    if (!held && has_overrun_its_pause(run, turn->now_ns))
        start_trial_again(turn, run, "the run was held for longer than its pause");
    else
        run_save(turn, run);
}

void run_halt(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    run->progress.held = true;
    run_save(turn, run);
    run_tell(turn, EFFECT_HALT, run, reason);
}

void run_order_stop(const struct turn *turn, struct scheduled_run *run, enum stop_order stop)
{
    if (run->progress.active_job == 0 || run->progress.stop >= stop)
        return;
    run->progress.stop = stop;
    run_save(turn, run);
    turn_tell_bench(turn, EFFECT_ORDERS, run->drive->bench);
}

void run_cancel(const struct turn *turn, struct scheduled_run *run)
{
    if (run->progress.stop == STOP_CANCEL)
        return;
    run_tell(turn, EFFECT_RUN_CANCELLED, run, NULL);
    /* The drive and the slot stay taken until the agent says that the job has stopped. */
    if (run->progress.active_job != 0)
        run_order_stop(turn, run, STOP_CANCEL);
    else
        run_remove(turn, run);
}

void run_fail(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    run_tell(turn, EFFECT_RUN_FAILED, run, reason);
    run_remove(turn, run);
}

void run_give_up(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    AUTO_FREE char *cause =
        text_format("gave up after %d attempts; in the last, %s", MAX_FAILED_ATTEMPTS, reason);
    run_fail(turn, run, cause);
}

/* One mishap is chance. More have a cause, which may take a while to pass. */
static uint64_t retry_wait_ns(unsigned earlier_setbacks)
{
    if (earlier_setbacks == 0)
        return 0;
    uint64_t wait_ns = SECOND_RETRY_WAIT_NS;
    for (unsigned i = 1; i < earlier_setbacks && wait_ns < LONGEST_RETRY_WAIT_NS; i++)
        wait_ns *= RETRY_WAIT_FACTOR;
    return wait_ns < LONGEST_RETRY_WAIT_NS ? wait_ns : LONGEST_RETRY_WAIT_NS;
}

void run_retry_freely(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    run->not_before_ns = turn->now_ns + retry_wait_ns(run->setbacks);
    run->setbacks++;
    start_trial_again(turn, run, reason);
}

void run_retry(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    if (++run->progress.failures < MAX_FAILED_ATTEMPTS)
        run_retry_freely(turn, run, reason);
    else
        run_give_up(turn, run, reason);
}

void run_end_in_death(const struct turn *turn, struct scheduled_run *run, const char *reason)
{
    run_tell(turn, EFFECT_DEATH, run, reason);
    run_tell(turn, EFFECT_TRIAL_DONE, run, NULL);
    run_tell(turn, EFFECT_RUN_DONE, run, NULL);
    run_remove(turn, run);
}

void run_finish_trial(const struct turn *turn, struct scheduled_run *run)
{
    struct run_progress *progress = &run->progress;
    run_tell(turn, EFFECT_TRIAL_DONE, run, NULL);
    if (progress->trial + 1 == run->trial_count) {
        run_tell(turn, EFFECT_RUN_DONE, run, NULL);
        run_remove(turn, run);
        return;
    }
    progress->trial++;
    progress->job = progress->retries = progress->failures = progress->after_job = 0;
    progress->lasting = (struct lasting_progress){0};
    run->setbacks = 0;
    run_save(turn, run);
}
