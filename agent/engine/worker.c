#include "agent/engine/worker.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include "agent/engine/wakeup.h"
#include "proto/clock.h"
#include "proto/file.h"

/* A thread that waits for its next request looks this often whether it should stop. */
static const uint64_t longest_sleep_ns = 200 * NS_PER_MS;

/* 0 on a kernel that keeps no scheduler statistics. */
static uint64_t own_wait_for_cpu_ns(void)
{
    AUTO_BUFFER struct buffer statistics = {0};
    struct error ignored;
    file_read("/proc/thread-self/schedstat", 256, &statistics, &ignored);
    const char *second_field = strchr(buffer_text(&statistics), ' ');
    return second_field != NULL ? strtoull(second_field, NULL, 10) : 0;
}

static bool may_go_on(const struct crew *crew, const struct queue *queue, uint64_t now_ns)
{
    return now_ns < atomic_load(&crew->stop_at_ns) && !queue->fault.happened &&
           !control_stopping(crew->control);
}

static void keep_queue_full(struct worker *worker, struct queue *queue)
{
    const struct crew *crew = worker->crew;
    struct pattern pattern = worker->pattern;
    struct request request;
    uint64_t now_ns = crew->timetable->start_ns;
    for (;;) {
        if (may_go_on(crew, queue, now_ns))
            while (queue->pending < queue->depth && pattern_next(&pattern, &request))
                queue_add(queue, &request);
        if (queue->pending == 0)
            break;
        queue_submit_and_wait(queue);
        now_ns = queue_reap(queue, worker->meter, crew->timetable);
    }
    worker->ended_ns = now_ns;
}

static void add_due_requests(struct worker *worker, struct queue *queue, uint64_t now_ns,
                             uint64_t *writes_until_flush)
{
    struct request request;
    while (*writes_until_flush > 0 && queue->pending < queue->depth) {
        request.due_ns = worker->crew->timetable->start_ns + cadence_due_ns(&worker->cadence);
        if (request.due_ns > now_ns || !pattern_next(&worker->pattern, &request))
            return;
        queue_add(queue, &request);
        cadence_count(&worker->cadence, request.length_bytes);
        *writes_until_flush -= request.is_write;
    }
}

/* Once the writes that it is to cover have completed. */
static bool flush(struct worker *worker)
{
    uint64_t began_ns = clock_boot_ns();
    if (fdatasync(worker->crew->descriptor) != 0) {
        error_write_errno(&worker->error, errno, "the drive failed a flush");
        return error_blame_drive(&worker->error);
    }
    histogram_add(&worker->flush_latency, clock_boot_ns() - began_ns, 1);
    return true;
}

static uint64_t next_request_ns(const struct worker *worker, uint64_t now_ns)
{
    uint64_t due_ns = worker->crew->timetable->start_ns + cadence_due_ns(&worker->cadence);
    uint64_t stop_at_ns = atomic_load(&worker->crew->stop_at_ns);
    return MIN(MIN(due_ns, stop_at_ns), now_ns + longest_sleep_ns);
}

static void count_unserved(struct worker *worker)
{
    const struct crew *crew = worker->crew;
    const struct step_load *load = &crew->step->load;
    uint64_t due_ns = crew->timetable->start_ns + cadence_due_ns(&worker->cadence);
    uint64_t end_ns = MIN(worker->ended_ns, atomic_load(&crew->stop_at_ns));
    if (load_has_rate(load) && worker->pattern.left_bytes > 0 && due_ns < end_ns)
        cadence_add_unserved(&worker->response, load_offered_iops(load) / (double)load->threads,
                             end_ns - due_ns);
}

/* For a load with a rate, or with flushes. */
static void keep_schedule(struct worker *worker, struct queue *queue)
{
    const struct crew *crew = worker->crew;
    const struct step_load *load = &crew->step->load;
    uint64_t writes_until_flush = load->flush_every > 0 ? load->flush_every : UINT64_MAX;
    uint64_t now_ns = crew->timetable->start_ns;
    queue->response = load_has_rate(load) ? &worker->response : NULL;
    while (!worker->failed) {
        bool goes_on = may_go_on(crew, queue, now_ns) && worker->pattern.left_bytes > 0;
        if (goes_on)
            add_due_requests(worker, queue, now_ns, &writes_until_flush);
        if (queue->pending == 0 && writes_until_flush == 0) {
            worker->failed = !flush(worker);
            writes_until_flush = load->flush_every;
        } else if (queue->pending == 0 && !goes_on) {
            break;
        } else {
            bool has_room = goes_on && queue->pending < queue->depth && writes_until_flush > 0 &&
                            worker->pattern.left_bytes > 0;
            queue_submit_and_wait_until(queue,
                                        has_room ? next_request_ns(worker, now_ns) : UINT64_MAX);
        }
        now_ns = queue_reap(queue, worker->meter, crew->timetable);
    }
    worker->ended_ns = now_ns;
    count_unserved(worker);
}

static void count_down(atomic_uint *count)
{
    if (atomic_fetch_sub(count, 1) == 1)
        wakeup_all(count);
}

void *worker_run(void *argument)
{
    struct worker *worker = argument;
    struct crew *crew = worker->crew;
    pthread_setname_np(pthread_self(), "load");
    /* First, so that its memory comes from the drive's node. */
    sched_setaffinity(0, sizeof worker->cpus, &worker->cpus);
    /* By default the kernel may wake it 50 µs late, which would count as response time. */
    prctl(PR_SET_TIMERSLACK, 1);
    struct queue queue;
    worker->failed = !queue_open(&queue, crew->descriptor, &crew->step->load, &worker->error);
    queue.stamps = crew->stamps;
    if (worker->failed)
        control_stop(crew->control);
    uint64_t cpu_before_ns = clock_thread_cpu_ns(), wanting_before_ns = own_wait_for_cpu_ns();

    count_down(&crew->gate->preparing);
    while (atomic_load(&crew->gate->started) == 0)
        wakeup_wait(&crew->gate->started, 0, UINT64_MAX);
    if (load_keeps_queue_full(&crew->step->load))
        keep_queue_full(worker, &queue);
    else
        keep_schedule(worker, &queue);
    worker->last_cpu = sched_getcpu();
    if (!queue_explain(&queue.fault, &worker->error))
        worker->failed = true;
    if (worker->failed)
        control_stop(crew->control);
    atomic_fetch_sub(&crew->working, 1);
    count_down(&crew->gate->working);

    worker->checks = queue.checks;
    worker->cpu_ns = clock_thread_cpu_ns() - cpu_before_ns;
    worker->wanting_cpu_ns = own_wait_for_cpu_ns() - wanting_before_ns;
    queue_close(&queue);
    return NULL;
}
