/* One load thread: it gets ready, waits for the common start, and makes its requests until the
 * load ends. The load owns its workers and their crew. */
#pragma once

#include <pthread.h>

#include "agent/engine/cadence.h"
#include "agent/engine/control.h"
#include "agent/engine/queue.h"

/* What the threads of all loads that run together share. */
struct gate {
    atomic_uint preparing, started, working;
};

/* What the threads of one load share. */
struct crew {
    const struct step *step;
    int descriptor;
    struct control *control;
    const struct timetable *timetable; /* valid once started */
    const struct stamps *stamps;       /* or NULL */
    struct gate *gate;
    atomic_uint working;
    _Atomic uint64_t stop_at_ns; /* no request is made from then on */
};

struct worker {
    struct crew *crew;
    struct meter *meter;
    struct pattern pattern;
    struct cadence cadence;
    cpu_set_t cpus;
    pthread_t thread;

    /* To be read once the thread has ended. */
    bool failed;
    struct error error;
    uint64_t ended_ns;       /* its last completion */
    uint64_t cpu_ns;         /* on a CPU */
    uint64_t wanting_cpu_ns; /* ready to run, and waiting for one */
    int last_cpu;
    struct spot_checks checks;
    struct histogram response, flush_latency;
};

/* The thread's function; it takes a struct worker. */
void *worker_run(void *argument);
