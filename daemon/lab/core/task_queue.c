#include "daemon/lab/core/task_queue.h"

#include <time.h>

#include "proto/clock.h"

void task_list_add(struct task_list *list, struct lab_task *task)
{
    task->next = NULL;
    if (list->first == NULL)
        list->first = task;
    else
        list->last->next = task;
    list->last = task;
}

struct lab_task *task_list_take(struct task_list *list)
{
    struct lab_task *task = list->first;
    if (task != NULL)
        list->first = task->next;
    return task;
}

void task_refuse(struct lab_task *task)
{
    task->ok = error_set(&task->error, ERROR_UNAVAILABLE, "the daemon is stopping");
    task->done(task);
}

void task_queue_init(struct task_queue *queue)
{
    *queue =
        (struct task_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

void task_queue_destroy(struct task_queue *queue)
{
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

void task_queue_add(struct task_queue *queue, struct lab_task *task)
{
    pthread_mutex_lock(&queue->lock);
    bool open = !queue->closed;
    if (open)
        task_list_add(&queue->tasks, task);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (!open)
        task_refuse(task);
}

void task_queue_close(struct task_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

struct lab_task *task_queue_take(struct task_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->tasks.first == NULL && !queue->closed)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct lab_task *task = task_list_take(&queue->tasks);
    pthread_mutex_unlock(&queue->lock);
    return task;
}

bool task_queue_take_all(struct task_queue *queue, uint64_t wait_ns, struct task_list *tasks)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    wait_ns += (uint64_t)until.tv_nsec;
    until.tv_sec += (time_t)(wait_ns / NS_PER_S);
    until.tv_nsec = (long)(wait_ns % NS_PER_S);

    pthread_mutex_lock(&queue->lock);
    if (queue->tasks.first == NULL && !queue->closed)
        pthread_cond_clockwait(&queue->changed, &queue->lock, CLOCK_MONOTONIC, &until);
    *tasks = queue->tasks;
    queue->tasks = (struct task_list){0};
    bool open = !queue->closed;
    pthread_mutex_unlock(&queue->lock);
    return open;
}
