/* One bench whose agent does as it is told, on a virtual clock. Jobs take their expected time. */
#pragma once

#include "daemon/schedule/outlook.h"
#include "daemon/schedule/schedule.h"

#define SECONDS(count) ((uint64_t)(count)*NS_PER_S)
#define PAUSE_NS (15 * NS_PER_MINUTE)

enum { RIG_BENCH = 1, RIG_MAX_DRIVES = 8 };

struct released_job {
    int64_t run;
    uint64_t number, trial, job, attempt;
    uint64_t start_ns, end_ns; /* on the bench's clock */
    bool ended;
};

/* A run has its drive's number, unless a test submits more. */
struct rig {
    struct scheduler *scheduler;
    uint64_t now_ns;         /* the bench's clock */
    int64_t daemon_ahead_ns; /* the daemon's clock is another */
    uint64_t slots;
    struct drive_sighting drives[RIG_MAX_DRIVES];
    size_t drive_count;
    struct released_job *jobs;
    size_t job_count;
    unsigned told[EFFECT_BENCH_LOST + 1];
    char reason[256];    /* of the last effect that had one */
    uint64_t run_end_ns; /* of the last run to be done */
};

struct test_shape {
    size_t count;
    uint64_t prepare_ns, measure_ns;
};

void rig_open(struct rig *rig, size_t drives, uint64_t slots);
void rig_close(struct rig *rig);
void rig_send(struct rig *rig, struct event event);
void rig_hello(struct rig *rig, bool new_session);
/* The shapes end with {0}. One with no measure_ns is a fill. */
void rig_submit(struct rig *rig, int64_t run, int64_t drive, const struct test_shape *shapes);
void rig_advance(struct rig *rig, uint64_t ns);
void rig_end_job(struct rig *rig, size_t index, enum job_outcome outcome, const char *reason);
/* From nothing but what is stored, on a machine whose clock now stands elsewhere. */
void rig_restart_daemon(struct rig *rig, int64_t daemon_ahead_ns, uint64_t guessed_quiet_ns);
struct outlook rig_outlook(const struct rig *rig, int64_t run);

struct trial_outline *copy_trials(const struct trial_outline *trials, size_t count);
