/* What can be told of a run without changing anything: why it waits, and how long it has to go. */
#pragma once

#include "daemon/schedule/schedule.h"

enum wait_reason { WAIT_NONE, WAIT_PAUSE, WAIT_SLOT, WAIT_DRIVE, WAIT_AGENT, WAIT_HOLD };

struct outlook {
    enum wait_reason reason;
    uint64_t pause_left_ns; /* with WAIT_PAUSE */
    double share_done;      /* NaN if it has no end */
    double remaining_ns;    /* with the runs ahead of it; not finite if that cannot be told */
};

struct outlook outlook_of_run(const struct scheduled_run *run, uint64_t now_ns);
uint64_t outlook_busy_slots(const struct scheduled_bench *bench);

const struct job_outline *outlook_next_job(const struct scheduled_run *run);
bool outlook_is_lasting(const struct scheduled_run *run);
/* Whether its next job follows a pause that the agent must have watched. */
bool outlook_is_watched(const struct scheduled_run *run);
/* When the pause before its next job is over, on our clock; 0 if there is none. */
uint64_t outlook_due_ns(const struct scheduled_run *run);
/* The estimate, corrected by how this drive has done so far. */
uint64_t outlook_job_ns(const struct scheduled_run *run, const struct job_outline *job);
/* Of the job that is out. */
uint64_t outlook_job_left_ns(const struct scheduled_run *run, uint64_t now_ns);
uint64_t outlook_bench_clock_ns(const struct scheduled_bench *bench, uint64_t now_ns);
