/* One job: its steps run back to back on a thread of its own, so that a drive that hangs holds up
 * nothing else, and all that happens leaves as records. The calls here belong to one thread. */
#pragma once

#include "agent/engine/engine.h"
#include "proto/http_client.h"
#include "proto/job.h"

/* Where a job's records go. The calls come from any thread, but `add` never from two at once. */
struct job_outlet {
    /* Borrows a record, which has its type but no numbers. False if no more should be made. */
    bool (*add)(void *context, json_t *record, struct error *error);
    /* For a drive that can outrun the daemon: waits while many records are unacknowledged, or until
     * the job is told to stop. NULL for a real drive, which never waits. */
    void (*await_room)(void *context, struct control *control);
    /* Something should be sent at once, or the job has ended. */
    void (*hurry)(void *context);
    void *context;
};

struct job;

/* From an entry of a poll's `start` list. */
struct job *job_new(const json_t *order, struct job_outlet outlet);
/* Before job_start: where traces are kept, and fetched from. Both outlive the job. */
void job_supply(struct job *job, const char *state, const struct http_target *daemon);
/* Once. bench_facts are for the job-start record, if the engine gives none. A job that cannot be
 * read, or whose engine has no drive, fails. */
void job_start(struct job *job, struct engine engine, struct control_limits limits,
               const json_t *bench_facts);
/* The first reason given stands, and a failure of the drive outweighs it. A job that has not been
 * started ends here and now. */
void job_stop(struct job *job, enum job_outcome outcome, const char *cause);
/* In place of job_start, while its drive hangs on an earlier job. */
void job_fail_for_hang(struct job *job);
/* Each second: passes on the samples so far, and fails the job if its drive hangs. */
void job_tick(struct job *job);

/* Its job-end record has been given. */
bool job_has_ended(struct job *job);
/* It has a thread. That lasts beyond the job's end for as long as its drive hangs. */
bool job_is_running(const struct job *job);
bool job_is_hung(const struct job *job);
/* Once it is not running. */
void job_free(struct job *job);

/* A new job-end record. cause may be NULL. */
json_t *job_end_record(enum job_outcome outcome, const char *cause);
