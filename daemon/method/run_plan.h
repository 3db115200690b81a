/* The plan of a run: what a suite comes to on one drive. Every step in it has been checked. A plan
 * owns all that is in it. */
#pragma once

#include "daemon/method/results/remarks.h"
#include "proto/job_course.h"
#include "proto/step.h"

struct planned_job {
    uint64_t pause_ns;                 /* before this job */
    bool measures;                     /* false for a preparation */
    uint64_t expected_ns, write_bytes; /* estimates, without the pause */
    struct step *steps;                /* seeds are added when the job is released */
    size_t step_count;
    struct job_course course;
};

struct planned_result {
    const char *title;
    json_t *point;
    json_t *definition; /* equal for comparable results, given the same kind of target */
    bool headline;
    struct remarks deviations, flags;
    const char *skipped; /* the reason, or NULL */
};

/* One preparation with its pauses and measurements. It is tried again as a whole, and gives any
 * number of results: none for the fill, several for a shared preparation. If all of them are
 * skipped it has no jobs. */
struct planned_trial {
    const char *test, *kind; /* "fill" and "fill" for the fill */
    const char *title;
    uint64_t repeat;  /* counted from 1; 0 for the fill */
    json_t *settings; /* whatever its analysis needs */
    struct planned_job *jobs;
    size_t job_count;
    struct planned_result *results;
    size_t result_count;
};

struct run_plan {
    struct arena arena;
    struct remarks deviations; /* empty for a standard run */
    struct planned_trial *trials;
    size_t trial_count;
    uint64_t expected_ns, write_bytes; /* of all jobs, with their pauses */
    bool wears_out;                    /* it has cycles */
    bool open_ended; /* and no end to them, so that its estimates count only the first */
};

#define AUTO_RUN_PLAN CLEANUP(run_plan_release)

void run_plan_release(struct run_plan **plan);
/* Frees its jobs. */
void planned_trial_clear(struct planned_trial *trial);

/* How often its estimates count: more than once for a cycle, unless those have no end. */
double planned_job_times(const struct planned_job *job);
/* What a user must know before starting it, or NULL. */
const char *run_plan_warning(const struct run_plan *plan);

/* The caller owns these. */
json_t *planned_steps_to_json(const struct planned_job *job);
/* As db_add_trial takes it. */
json_t *planned_trial_to_json(const struct planned_trial *trial);
