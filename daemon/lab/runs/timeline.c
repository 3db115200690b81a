/* A run's preparations, pauses and measurements, as they were and as they are planned. */
#include <math.h>

#include "daemon/lab/runs/runs.h"
#include "db/cycles.h"
#include "db/jobs.h"
#include "db/trials.h"
#include "proto/clock.h"
#include "proto/job_course.h"
#include "proto/text.h"

struct timeline {
    json_t *items;
    double at_s;
    bool simulated;
    const json_t *waiting; /* the run's */
    bool has_ended;
    double cycled_s; /* in the present trial */
};

struct place {
    const json_t *trial;
    uint64_t attempt;
    size_t job;
};

static const json_t *planned_job(struct place place)
{
    return json_array_get(json_object_get(place.trial, "outline"), place.job);
}

static double planned_s(struct place place, const char *key)
{
    return (double)json_get_count(planned_job(place), key) / NS_PER_S;
}

static struct job_course course_of(struct place place)
{
    return job_course_from_json(json_object_get(planned_job(place), "course"));
}

static json_t *add_item(struct timeline *timeline, struct place place, bool pause,
                        const char *state, double length_s)
{
    const char *phase = json_get_flag(planned_job(place), "measures") ? "measure" : "prepare";
    json_t *item = json_pack(
        "{s:O, s:O, s:O, s:I, s:s, s:s, s:f, s:f, s:f, s:n, s:n, s:[]}", "trial",
        json_object_get(place.trial, "position"), "test", json_object_get(place.trial, "test"),
        "title", json_object_get(place.trial, "title"), "attempt", (json_int_t)place.attempt,
        "phase", pause ? "pause" : phase, "state", state, "start_s", timeline->at_s, "length_s",
        length_s, "planned_s", planned_s(place, pause ? "pause_ns" : "expected_ns"), "started_at",
        "error", "steps");
    json_array_append_new(timeline->items, item);
    timeline->at_s += length_s;
    return item;
}

/* fmax passes over the NaN of a figure that is not there yet. */
static void add_running_pause(struct timeline *timeline, struct place place)
{
    double left_s = json_get_number(TAKE(timeline->waiting), "remaining_s");
    add_item(timeline, place, true, "running", fmax(planned_s(place, "pause_ns") - left_s, 0));
}

static void add_released_job(struct timeline *timeline, struct place place, const json_t *job)
{
    json_t *steps = json_object_get(job, "steps");
    const char *outcome = json_get_text(job, "outcome");
    bool is_pausing = false;
    if (planned_s(place, "pause_ns") > 0) {
        double pause_s = json_get_number(job, "pause_ns") / NS_PER_S;
        if (text_equal(json_get_text(json_array_get(steps, 0), "name"), "pause")) {
            pause_s = json_get_number(json_array_get(steps, 0), "elapsed_s");
            json_array_remove(steps, 0);
        }
        if (pause_s > 0)
            add_item(timeline, place, true, "done", pause_s);
        else if (outcome != NULL)
            add_item(timeline, place, true, outcome, 0);
        else
            is_pausing = true;
    }
    if (is_pausing) {
        add_running_pause(timeline, place);
        add_item(timeline, place, false, "pending", planned_s(place, "expected_ns"));
        return;
    }
    double length_s = 0;
    for (size_t i = 0; i < json_array_size(steps); i++)
        length_s += fmax(json_get_number(json_array_get(steps, i), "elapsed_s"), 0);
    if (outcome == NULL && !timeline->simulated)
        length_s = fmax(length_s, json_get_number(job, "age_ms") / 1000);
    /* One item stands for all cycles, with the steps of the latest. */
    if (course_of(place).cycles) {
        length_s = outcome == NULL ? length_s + timeline->cycled_s : timeline->cycled_s;
        outcome = timeline->has_ended ? "done" : NULL;
    }
    json_t *item =
        add_item(timeline, place, false, outcome != NULL ? outcome : "running", length_s);
    json_object_set(item, "started_at", json_object_get(job, "started_at"));
    json_object_set(item, "error", json_object_get(job, "error"));
    json_object_set(item, "steps", steps);
}

static void add_planned_jobs(struct timeline *timeline, struct place place)
{
    for (; planned_job(place) != NULL; place.job++) {
        double pause_s = planned_s(place, "pause_ns");
        if (pause_s > 0 && !isnan(json_get_number(timeline->waiting, "remaining_s")))
            add_running_pause(timeline, place);
        else if (pause_s > 0)
            add_item(timeline, place, true, "pending", pause_s);
        timeline->waiting = NULL;
        add_item(timeline, place, false, "pending", planned_s(place, "expected_ns"));
    }
}

/* For an attempt that was given up between two of its jobs. */
static void add_spoiled_pause(struct timeline *timeline, struct place place, const char *reason)
{
    if (planned_s(place, "pause_ns") > 0)
        json_set_text(add_item(timeline, place, true, "spoiled", 0), "error", reason);
}

static struct place place_after_mishap(struct place place)
{
    return course_of(place).lasting ? place : (struct place){place.trial, place.attempt + 1, 0};
}

/* Returns where the trial goes on. */
static struct place add_released_jobs(struct timeline *timeline, const json_t *trial,
                                      const json_t *jobs)
{
    struct place next = {trial, 1, 0};
    const char *why_void = NULL;
    size_t index;
    const json_t *job;
    json_array_foreach (jobs, index, job) {
        if (json_get_integer(job, "trial") != json_get_integer(trial, "id"))
            continue;
        struct place place = {trial, json_get_count(job, "attempt"),
                              json_get_count(job, "position")};
        const char *outcome = json_get_text(job, "outcome");
        if (place.attempt > next.attempt)
            add_spoiled_pause(timeline, next, why_void);
        why_void = json_get_text(job, "why_void");
        add_released_job(timeline, place, job);
        next = outcome == NULL || text_equal(outcome, "done") || course_of(place).cycles
                   ? (struct place){trial, place.attempt, place.job + 1}
                   : place_after_mishap(place);
    }
    if (why_void == NULL || next.job == 0)
        return next;
    add_spoiled_pause(timeline, next, why_void);
    return (struct place){trial, next.attempt + 1, 0};
}

json_t *lab_get_timeline(struct lab_context *context, int64_t id, struct error *error)
{
    json_auto_t *run = lab_get_run_summary(context, id, error);
    json_auto_t *trials = run != NULL ? db_list_trials(context->db, id, error) : NULL;
    json_auto_t *jobs =
        trials != NULL ? db_list_run_jobs(context->db, id, clock_wall_ms(), error) : NULL;
    if (jobs == NULL)
        return NULL;
    struct timeline timeline = {.items = json_array(),
                                .simulated = text_equal(json_get_text(run, "target"), "simulated"),
                                .waiting = json_object_get(run, "waiting"),
                                .has_ended = json_get_text(run, "ended_at") != NULL};
    size_t index;
    const json_t *trial;
    json_array_foreach (trials, index, trial) {
        AUTO_CYCLE struct cycle last = {0};
        if (!db_get_last_cycle(context->db, json_get_integer(trial, "id"), &last, error)) {
            json_decref(timeline.items);
            return NULL;
        }
        timeline.cycled_s = (double)last.worked_ns / NS_PER_S;
        struct place next = add_released_jobs(&timeline, trial, jobs);
        if (!timeline.has_ended)
            add_planned_jobs(&timeline, next);
    }
    return timeline.items;
}
