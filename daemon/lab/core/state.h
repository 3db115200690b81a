/* What the lab holds in memory, for this folder alone. All of it can be rebuilt from the store and
 * the agents' next hello, which is how a failed commit is undone. The writer changes it under the
 * lock; readers take the lock to look. */
#pragma once

#include <pthread.h>

#include "daemon/lab/core/lab.h"
#include "daemon/lab/core/reserve.h"
#include "daemon/lab/core/task_queue.h"
#include "daemon/schedule/schedule.h"
#include "proto/id_map.h"

/* The last thread makes the reads that writes ask for between their turns. */
/* The others are one for each further lane, and one for detours. */
enum { LIGHT_READERS = 4, READER_THREADS = LIGHT_READERS + LANE_COUNT };

/* The job that is out on a drive. */
struct live_job {
    uint64_t number; /* 0 if none is loaded */
    int64_t id;
    struct step *steps;
    size_t step_count;
    size_t steps_begun;
    struct sample latest; /* of the running step; all 0 before its first */
};

struct live_drive {
    int64_t id;
    char *key; /* as its agent knows it */
    char *reason;
    bool admittable;
    int64_t may_move_to;     /* a bench, by an operator's word */
    int64_t step_started_ms; /* of its last step */
    int64_t step_ended_ms;
    struct live_job job;
};

struct live_bench {
    int64_t id;
    char *name;
    int64_t seen_ms;
    struct lab_task *waiting_poll;
    bool owes_hello;    /* what it said of its drives is to be judged anew */
    char *trouble;      /* its own, as its agent words it; or NULL */
    json_t *admissions; /* [{drive, serial}], until a poll takes them */
    json_t *releases;   /* [{drive}], likewise */
};

struct reader {
    struct lab *lab;
    struct db *db;
    struct task_queue *queue;
    pthread_t thread;
    bool started;
};

struct lab {
    struct lab_options options;
    int folder_lock;
    struct reserve reserve;
    _Atomic enum room room;

    pthread_mutex_t lock; /* recursive, because a write may use the reading functions */
    struct scheduler *scheduler;
    struct id_map drives, benches;

    /* The writer's own. */
    struct db *db;
    pthread_t writer;
    bool writer_started;
    struct task_list batch;    /* still to run before the commit */
    struct task_list finished; /* to be told after it */
    json_t *notices;
    json_t *damaged_runs; /* [{run, cause}] that could not be restored, and are to be failed */
    enum room room_told;
    uint64_t drafted_ns; /* when an order last stored a part of itself, or 0 */
    bool task_moved_on;  /* the running task has changed this state, so it cannot be undone alone */
    bool task_is_routine; /* it changes nothing that the revision stands for */

    struct task_queue writes, reads[LANE_COUNT], detours;
    struct reader readers[READER_THREADS];
    _Atomic uint64_t revision, samples, commits, failed_commits;
    _Atomic bool closing;
    uint64_t batch_samples;
};

/* Holds the lock to the end of the scope. */
#define LAB_LOCKED(owner)                                                                          \
    CLEANUP(state_unlock) __attribute__((unused)) struct lab *locked = state_lock(owner)

struct lab *state_lock(struct lab *lab);
void state_unlock(struct lab **lab);

/* Each finds it, or adds it. */
struct live_drive *state_drive(struct lab *lab, int64_t id);
struct live_bench *state_bench(struct lab *lab, int64_t id);

void state_clear_job(struct live_job *job);
void state_clear(struct lab *lab);
/* Clears it and reads it from the store. No poll may be waiting. */
bool state_restore(struct lab *lab, struct error *error);
