/* The queue, pauses, slots, leases and retries. An event and the time go in, effects come out; it
 * does no I/O and reads no clock. Its structs may be read by anyone, and are changed only here. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/clock.h"
#include "proto/id_map.h"
#include "proto/job.h"
#include "proto/job_course.h"

#define SCHEDULE_NEVER UINT64_MAX
#define BENCH_SILENCE_NS (45 * NS_PER_S)

enum { MAX_FAILED_ATTEMPTS = 3 };

struct job_outline {
    uint64_t pause_ns; /* before it */
    uint64_t expected_ns;
    bool measures;
    struct job_course course;
};

struct trial_outline {
    int64_t id;
    struct job_outline *jobs;
    size_t job_count; /* at least 1 */
};

enum stop_order { STOP_NONE, STOP_FINISH, STOP_CANCEL };

/* Of a trial whose jobs are lasting. */
struct lasting_progress {
    bool has_begun;
    uint64_t data_job;  /* the number of the job that wrote what the next one checks */
    uint64_t rested_ns; /* the pause that the next job has had; 0 until it is over */

    /* Each counts jobs since the last that went well. */
    uint64_t faults;   /* the drive failed them */
    uint64_t failures; /* something else did */
    uint64_t spoils;
    bool drive_was_failing;
    bool failure_holds; /* the run was put on hold for them */

    uint64_t written_bytes, worked_ns; /* of all its jobs, if it has cycles */
    uint64_t cycle_ns;                 /* the last one's length */
};

/* All that must outlive the daemon about a run. Its times are on the bench's clock, so that neither
 * a restart nor a jump of the wall clock can shorten a pause. */
struct run_progress {
    uint64_t trial, job; /* where it stands */
    uint64_t retries;    /* of this trial */
    uint64_t failures;   /* the retries that count against the limit */
    bool started, held;
    bool awaits_drive;       /* a restarted agent has yet to offer it again */
    uint64_t capacity_bytes; /* of the drive, as the run was planned; 0 if not known */

    uint64_t active_job; /* the number of the job that is out, or 0 */
    uint64_t released_ns;
    enum stop_order stop;
    bool outlived_session; /* nobody has watched the drive since that job */

    uint64_t after_job; /* the trial's job before this one */
    uint64_t quiet_since_ns;

    /* How this drive's real times compare with the estimates. */
    uint64_t paced_expected_ns, paced_actual_ns;

    struct lasting_progress lasting;
};

/* What is left from the start of a trial to the end of its run. */
struct work_left {
    uint64_t preparing_ns, pausing_ns;
    double measuring_ns; /* infinite if it has no end */
};

struct scheduled_run {
    int64_t id;
    struct scheduled_drive *drive;
    struct scheduled_run *next; /* on its drive, in the order that they will run */
    int64_t priority;
    struct trial_outline *trials;
    struct work_left *left; /* for each trial */
    size_t trial_count;
    struct run_progress progress;
    uint64_t waiting_since_ns;
    uint64_t confirmed_ns; /* when the agent first spoke of the active job, on its clock; or 0 */
    unsigned offers;
    bool unheard_of;        /* the active job was released here, and no agent has spoken of it */
    uint64_t not_before_ns; /* of a retry */
    unsigned setbacks;      /* of this trial, which make each retry wait longer */

    /* For lasting jobs, on our clock: the bench's does not outlive a reboot or a move. */
    int64_t resting_since_ns;
    uint64_t given_up_at_ns; /* when its drive, if still missing, counts as dead; or 0 */
};

enum drive_presence { DRIVE_ABSENT, DRIVE_REFUSED, DRIVE_READY };

struct scheduled_drive {
    int64_t id;
    struct scheduled_bench *bench;
    struct scheduled_drive *next; /* on its bench */
    bool simulated;
    enum drive_presence presence;
    char *refusal; /* the reason, while it is refused */
    bool read_only, admittable;
    struct scheduled_run *runs;
};

struct scheduled_bench {
    int64_t id;
    struct scheduled_bench *next;
    struct scheduled_drive *drives;
    uint64_t slots;
    bool online;
    bool has_left;         /* its agent was stopped, and did not crash */
    bool troubled;         /* it can begin no test for now */
    uint64_t silent_at_ns; /* from then on another agent may take its name */
    uint64_t heard_clock_ns;
    int64_t clock_ahead_ns; /* of ours; never overstated, as messages only arrive late */
    uint64_t wake_ns;
};

struct scheduler {
    struct id_map benches, drives, runs;
    struct scheduled_bench *bench_list;
    uint64_t last_job_number;
    uint64_t wake_ns; /* send EVENT_TICK by then */
};

struct drive_sighting {
    int64_t id;
    bool simulated;
    enum drive_presence presence;
    const char *reason;   /* if refused */
    uint64_t spoiled_job; /* another program wrote to it after this job */
    const char *spoiled_reason;
    bool was_written; /* and it was a write that spoiled it */
    uint64_t capacity_bytes;
    bool read_only, admittable;
};

struct job_end {
    enum job_outcome outcome;
    const char *reason;
    uint64_t ended_ns;
    enum job_fault fault;
    /* In a trial with cycles: the length of its steps, and the trial's totals with it. */
    uint64_t worked_ns, trial_worked_ns, trial_written_bytes;
};

enum event_type {
    EVENT_TICK,
    EVENT_STALLED,   /* stalled_ns: for so long the daemon itself heard nothing */
    EVENT_HELLO,     /* bench, clock_ns, jobs, new_session, troubled, slots, drives */
    EVENT_POLL,      /* bench, clock_ns, jobs */
    EVENT_HEARD,     /* bench, clock_ns */
    EVENT_LEAVE,     /* bench */
    EVENT_OFFERED,   /* run: its job went out in an answer */
    EVENT_CONFIRMED, /* run: a record of its job arrived */
    EVENT_JOB_END,   /* run, end */
    EVENT_SUBMIT,    /* run, drive, priority, held, capacity_bytes, trials */
    EVENT_CANCEL,    /* run */
    EVENT_ABANDON,   /* run: if it is cancelled and its bench offline, stop waiting for its job */
    EVENT_HOLD,      /* run, held */
    EVENT_PRIORITY,  /* run, priority */
    EVENT_FINISH,    /* run: its job has measured enough */
};

struct event {
    enum event_type type;
    int64_t bench, drive, run;
    uint64_t clock_ns;
    const uint64_t *jobs; /* those that the agent holds */
    size_t job_count;
    bool new_session, troubled;
    uint64_t stalled_ns;
    uint64_t slots;
    const struct drive_sighting *drives;
    size_t drive_count;
    struct job_end end;
    int64_t priority;
    bool held;
    uint64_t capacity_bytes;
    struct trial_outline *trials; /* the scheduler takes these and their jobs */
    size_t trial_count;
};

enum effect_type {
    EFFECT_RELEASE,       /* store the job progress.active_job */
    EFFECT_JOB_LOST,      /* progress.active_job will never report its end */
    EFFECT_JOB_WITHDRAWN, /* progress.active_job never reached an agent: forget it */
    EFFECT_RETRY,         /* this attempt is void for the reason; another follows */
    EFFECT_HALT,          /* the run was put on hold for the reason */
    EFFECT_DEATH,         /* of the drive, in the way that the reason says; its trial and run end */
    EFFECT_TRIAL_DONE,    /* analyse it */
    EFFECT_PROGRESS,      /* store it */
    EFFECT_RUN_DONE,      /* these three end the run for its users... */
    EFFECT_RUN_FAILED,    /* for the reason */
    EFFECT_RUN_CANCELLED, /* ...though its job may still be stopping */
    EFFECT_RUN_GONE,      /* forget its progress */
    EFFECT_ORDERS,        /* the bench has something to hear */
    EFFECT_BENCH_LOST,
};

struct effect {
    enum effect_type type;
    int64_t bench, drive, run, trial;
    struct run_progress progress; /* at that moment */
    struct job_course course;     /* of the job that it stood at */
    char *reason;
};

/* Starts as {0}. Apply them in order. */
struct effects {
    struct effect *items;
    size_t count;
};

/* Job numbers count up from here, so start each scheduler at a random place. */
struct scheduler *schedule_new(uint64_t first_job_number);
void schedule_free(struct scheduler *scheduler);

/* Events about runs or benches that it does not know are ignored. */
void schedule_step(struct scheduler *scheduler, const struct event *event, uint64_t now_ns,
                   struct effects *effects);
void effects_free(struct effects *effects);

struct stored_run {
    int64_t id, drive, priority;
    struct trial_outline *trials; /* the scheduler takes these and their jobs */
    size_t trial_count;
    struct run_progress progress;
    uint64_t quiet_for_ns; /* by the wall clock, which only a lasting job is released on */
};

/* After a restart, in this order. Benches stay offline until their hello. */
void schedule_restore_bench(struct scheduler *scheduler, int64_t id, uint64_t now_ns);
void schedule_restore_drive(struct scheduler *scheduler, int64_t id, int64_t bench, bool simulated);
void schedule_restore_run(struct scheduler *scheduler, const struct stored_run *stored,
                          uint64_t now_ns);

/* It must have no runs. */
void schedule_forget_drive(struct scheduler *scheduler, int64_t id);
