#include "agent/engine/worker.h"

#include <string.h>

#include "agent/engine/wakeup.h"
#include "proto/clock.h"
#include "proto/file.h"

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
    struct queue queue;
    worker->failed = !queue_open(&queue, crew->descriptor, &crew->step->load, &worker->error);
    if (worker->failed)
        control_stop(crew->control);
    uint64_t cpu_before_ns = clock_thread_cpu_ns(), wanting_before_ns = own_wait_for_cpu_ns();

    count_down(&crew->preparing);
    while (atomic_load(&crew->started) == 0)
        wakeup_wait(&crew->started, 0, UINT64_MAX);
    keep_queue_full(worker, &queue);
    if (!queue_explain(&queue.fault, &worker->error)) {
        worker->failed = true;
        control_stop(crew->control);
    }
    count_down(&crew->working);

    worker->cpu_ns = clock_thread_cpu_ns() - cpu_before_ns;
    worker->wanting_cpu_ns = own_wait_for_cpu_ns() - wanting_before_ns;
    queue_close(&queue);
    return NULL;
}
