/* Tasks on their way to the lab's threads, for this folder alone. */
#pragma once

#include <pthread.h>

#include "daemon/lab/core/lab.h"

struct task_list {
    struct lab_task *first, *last;
};

void task_list_add(struct task_list *list, struct lab_task *task);
/* NULL if it is empty. */
struct lab_task *task_list_take(struct task_list *list);

/* Ends a task that is not run because the lab closes. */
void task_refuse(struct lab_task *task);

struct task_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct task_list tasks;
    bool closed;
};

void task_queue_init(struct task_queue *queue);
void task_queue_destroy(struct task_queue *queue);
/* A closed queue takes none: the task is done at once, and has failed. */
void task_queue_add(struct task_queue *queue, struct lab_task *task);
void task_queue_close(struct task_queue *queue);
/* Waits for one. NULL once the queue is closed and empty. */
struct lab_task *task_queue_take(struct task_queue *queue);
/* Waits at most this long, and takes all there are. False once the queue is closed. */
bool task_queue_take_all(struct task_queue *queue, uint64_t wait_ns, struct task_list *tasks);
