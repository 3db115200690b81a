/* What carries out a job's steps on one drive: io_uring on a real one, a model on a simulated one.
 * An engine is borrowed from whoever owns the drive. Its calls may block, and are all made by the
 * thread of the drive's one running job. */
#pragma once

#include "agent/engine/control.h"
#include "proto/json.h"
#include "proto/step.h"

struct engine_job {
    uint64_t id;
    uint64_t after_job; /* the drive must be unchanged since this job ended; or 0 */
    uint64_t pause_ns;  /* and left alone for this long */
    bool opens_run;
    bool writes;     /* a step will write, discard or purge */
    bool needs_data; /* a step checks what an earlier job left: no other program may have written */
    bool tests_data; /* it goes on after a controller reset: what the drive lost is its finding */
    bool keeps_drive; /* only the daemon knows whether its run goes on, and releases the drive */
};

enum engine_start {
    ENGINE_STARTED, /* only then do steps and end_job follow */
    ENGINE_STOPPED, /* told to stop while it waited out the pause */
    ENGINE_SPOILED, /* the drive changed since after_job; the error says how */
    ENGINE_REFUSED, /* the job has failed; the error says why */
};

struct engine {
    void *drive; /* the first argument of each call; NULL if there is no such drive */

    /* Fills in the job-start record: `pause_ns` and `flags`, and with opens_run `bench`, `drive`
     * and `health`. */
    enum engine_start (*begin_job)(void *drive, const struct engine_job *job,
                                   struct control *control, json_t *record, struct error *error);

    /* Gives each sample to control_take_sample as its interval ends, and fills in the report,
     * which is fresh from step_report_new. Once control_stopping it returns soon: that is no
     * failure, and the samples and the report cover what was done. So they do after a failure.
     * A load that runs with the next is the first of step_count_streams steps, and as many reports.
     */
    bool (*run_step)(void *drive, const struct step *step, struct control *control,
                     struct step_report *report, struct error *error);

    /* Adds to the job-end record: `flags`, `ended_ns`, and `health` if ends_run. */
    void (*end_job)(void *drive, bool ends_run, json_t *record);

    /* Or NULL. From any thread, and it never blocks. False, with the cause, once the job is void
     * and has to be repeated. */
    bool (*check_undisturbed)(void *drive, const struct engine_job *job, struct error *error);
};

/* Whether the ranges of the step, and of those that run with it, lie on a drive of this size, in
 * whole sectors. */
bool engine_check_ranges(const struct step *step, uint64_t capacity_bytes, uint64_t sector_bytes,
                         struct error *error);
