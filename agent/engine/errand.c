#include "agent/engine/errand.h"

#include <pthread.h>
#include <sys/param.h>

#include "agent/engine/cores.h"
#include "agent/engine/wakeup.h"
#include "proto/clock.h"

/* Requests that are counted from outside may land in the next sample by this much. */
static const uint64_t counting_period_ns = 5 * NS_PER_MS;

enum stage { PREPARING, WORKING, ENDED };

struct errand {
    const struct errand_order *order;
    struct sampler *sampler;
    atomic_uint stage;
    uint64_t end_ns, cpu_ns;
    bool done;
    struct error *error;
};

static void enter_stage(struct errand *errand, enum stage stage)
{
    atomic_store(&errand->stage, stage);
    wakeup_all(&errand->stage);
}

const struct sampler *errand_start_clock(struct errand *errand)
{
    errand->cpu_ns = clock_thread_cpu_ns();
    sampler_start(errand->sampler);
    enter_stage(errand, WORKING);
    return errand->sampler;
}

void errand_stop_clock(struct errand *errand)
{
    if (atomic_load(&errand->stage) == PREPARING)
        errand_start_clock(errand);
    if (atomic_load(&errand->stage) == ENDED)
        return;
    errand->end_ns = clock_boot_ns();
    errand->cpu_ns = clock_thread_cpu_ns() - errand->cpu_ns;
    enter_stage(errand, ENDED);
}

static void keep_to_fast_cores(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t fast = cores_find_fast(NULL, &allowed);
    sched_setaffinity(0, sizeof fast, &fast);
}

static void *run_work(void *argument)
{
    struct errand *errand = argument;
    pthread_setname_np(pthread_self(), "errand");
    keep_to_fast_cores();
    errand->done = errand->order->work(errand, errand->order->context, errand->error);
    errand_stop_clock(errand);
    return NULL;
}

/* Whether the drive has completed anything since the last call. */
static bool count_requests(struct errand *errand, unsigned *visits)
{
    struct meter *meter = errand->sampler->meters;
    if (errand->order->count == NULL) {
        unsigned before = *visits;
        *visits = atomic_load(&meter->visits);
        return *visits != before;
    }
    uint64_t now_ns;
    struct tally *tally = meter_enter(meter, &errand->sampler->timetable, &now_ns);
    bool moved = errand->order->count(errand->order->context, tally);
    meter_leave(meter);
    return moved;
}

static void sample_until_ended(struct errand *errand, struct control *control)
{
    while (atomic_load(&errand->stage) == PREPARING)
        wakeup_wait(&errand->stage, PREPARING, UINT64_MAX);
    for (unsigned visits = 0;;) {
        uint64_t now_ns = clock_boot_ns();
        bool ended = atomic_load(&errand->stage) == ENDED;
        if (count_requests(errand, &visits))
            control_note_progress(control);
        if (ended)
            return;
        uint64_t next_ns = sampler_advance(errand->sampler, now_ns);
        if (errand->order->count != NULL)
            next_ns = MIN(next_ns, now_ns + counting_period_ns);
        wakeup_wait(&errand->stage, WORKING, next_ns);
    }
}

bool errand_run(const struct errand_order *order, const struct step *step, struct control *control,
                struct step_report *report, struct error *error)
{
    struct errand errand = {order, sampler_new(step, 1, control, order->thermometer),
                            .error = error};
    control_note_progress(control);
    pthread_t thread;
    int result = pthread_create(&thread, NULL, run_work, &errand);
    if (result == 0) {
        sample_until_ended(&errand, control);
        pthread_join(thread, NULL);
    } else {
        error_write_errno(error, result, "cannot start a thread for the step");
        errand_stop_clock(&errand);
    }
    report->cpu_ns = errand.cpu_ns;
    sampler_finish(errand.sampler, errand.end_ns, report);
    return errand.done;
}
