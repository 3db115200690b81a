#include "agent/steps/job.h"

#include <inttypes.h>

#include "agent/replay/cache.h"
#include "agent/steps/order.h"
#include "agent/steps/recorder.h"
#include "proto/job_course.h"
#include "proto/log.h"
#include "proto/text.h"
#include "proto/units.h"

/* After the whole agent was stopped or suspended, the job gets a moment to show life. */
enum { OVERDUE_TICKS_UNTIL_HUNG = 3 };

static const char *const outcome_names[] = {
    [JOB_DONE] = "done",           [JOB_SPOILED] = "spoiled", [JOB_INTERRUPTED] = "interrupted",
    [JOB_CANCELLED] = "cancelled", [JOB_FAILED] = "failed",
};

struct ending {
    enum job_outcome outcome;
    struct error cause; /* may be empty */
};

struct job {
    struct order order;
    bool readable;
    struct error misreading;
    struct engine engine;
    json_t *bench_facts;
    const struct http_target *daemon;
    struct control control;
    struct recorder recorder;

    pthread_t thread;
    bool has_thread;
    atomic_bool running;
    unsigned overdue_ticks;
    bool was_cut_short; /* its latest step */

    atomic_bool was_stopped; /* `stop` is not written once this is set */
    struct ending stop;
};

json_t *job_end_record(enum job_outcome outcome, const char *cause)
{
    json_t *record = json_pack("{s:s, s:s, s:[]}", "type", "job-end", "outcome",
                               outcome_names[outcome], "flags");
    if (cause != NULL && cause[0] != '\0')
        json_set_text(record, "error", cause);
    return record;
}

/* For the daemon, to which a drive's own failure is a finding. */
static void add_fault(json_t *record, enum error_kind kind)
{
    if (kind == ERROR_DRIVE || kind == ERROR_DRIVE_GONE)
        json_set_text(record, "fault",
                      job_fault_names[kind == ERROR_DRIVE ? FAULT_ERRORS : FAULT_GONE]);
}

static void give_end(struct job *job, json_t *record)
{
    if (recorder_has_ended(&job->recorder))
        return;
    const char *cause = json_get_text(record, "error");
    if (cause != NULL)
        log_warning("job %" PRIu64 " %s: %s", job->order.job.id,
                    json_get_text_or_empty(record, "outcome"), cause);
    else
        log_info("job %" PRIu64 " %s", job->order.job.id,
                 json_get_text_or_empty(record, "outcome"));
    recorder_end_job(&job->recorder, record);
}

static void end_at_once(struct job *job, enum job_outcome outcome, const char *cause)
{
    json_auto_t *record = job_end_record(outcome, cause);
    give_end(job, record);
}

static void take_sample(void *recorder, const struct sample *sample)
{
    recorder_add_sample(recorder, sample);
}

struct job *job_new(const json_t *order, struct job_outlet outlet)
{
    struct job *job = memory_new(1, sizeof *job);
    job->readable = order_read(order, &job->order, &job->misreading);
    control_open(&job->control, take_sample, &job->recorder);
    recorder_open(&job->recorder, outlet, &job->control);
    return job;
}

void job_supply(struct job *job, const char *state, const struct http_target *daemon)
{
    job->control.state = state;
    job->daemon = daemon;
}

/* How a job ends whose drive has not failed. */
static struct ending find_ending(struct job *job)
{
    struct ending ending = {JOB_DONE};
    int centi_c = atomic_load(&job->control.overheated_centi_c);
    if (centi_c != 0) {
        ending.outcome = JOB_FAILED;
        error_write(&ending.cause, ERROR_SYSTEM,
                    "the drive reached %.0f °C, and this bench stops at %" PRIu64
                    " °C (--temperature-limit)",
                    centi_c / 100.0, job->control.limits.temperature_c);
    } else if (atomic_load(&job->was_stopped)) {
        ending = job->stop;
    } else if (!recorder_check(&job->recorder, &ending.cause)) {
        ending.outcome = JOB_INTERRUPTED;
    }
    return ending;
}

static bool run_step(struct job *job, size_t position, struct error *error)
{
    const struct step *step = &job->order.steps[position];
    size_t streams = step_count_streams(step);
    struct step_report reports[STEP_MAX_STREAMS];
    for (size_t i = 0; i < streams; i++)
        reports[i] = step_report_new();
    recorder_start_step(&job->recorder, position, streams);
    bool done = job->engine.run_step(job->engine.drive, step, &job->control, reports, error);
    job->was_cut_short = control_stopping(&job->control);
    recorder_end_step(&job->recorder, reports);
    for (size_t i = 0; i < streams; i++)
        step_report_free(&reports[i]);
    return done;
}

static bool is_disturbed(const struct job *job, struct ending *ending)
{
    if (job->engine.check_undisturbed == NULL)
        return false;
    /* Data that is to be checked would be written anew after a spoiled job, and is still good. */
    *ending = (struct ending){job->order.job.tests_data ? JOB_INTERRUPTED : JOB_SPOILED};
    return !job->engine.check_undisturbed(job->engine.drive, &job->order.job, &ending->cause);
}

static struct ending run_steps(struct job *job)
{
    for (size_t i = 0; i < job->order.step_count; i += step_count_streams(&job->order.steps[i])) {
        if (control_stopping(&job->control))
            return find_ending(job);
        const struct step *step = &job->order.steps[i];
        struct ending failure = {JOB_FAILED};
        if (!run_step(job, i, &failure.cause)) {
            error_write_prefix(&failure.cause, "step \"%s\"", step->name);
            return failure;
        }
        struct ending disturbed;
        if (is_disturbed(job, &disturbed))
            return disturbed;
        if (job->was_cut_short)
            return find_ending(job);
        if (step->checkpoint)
            job->recorder.outlet.hurry(job->recorder.outlet.context);
    }
    return (struct ending){JOB_DONE};
}

static json_t *run_on_claimed_drive(struct job *job, json_t *start_record)
{
    if (job->order.job.opens_run && json_object_get(start_record, "bench") == NULL)
        json_object_set(start_record, "bench", job->bench_facts);
    recorder_start_job(&job->recorder, start_record);
    struct ending ending = run_steps(job);
    json_t *record = job_end_record(ending.outcome, ending.cause.message);
    add_fault(record, ending.cause.kind);
    control_note_progress(&job->control);
    job->engine.end_job(job->engine.drive,
                        job->order.closes_run || ending.outcome == JOB_FAILED ||
                            ending.outcome == JOB_CANCELLED,
                        record);
    return record;
}

static bool fetch_traces(struct job *job, struct error *error)
{
    for (size_t i = 0; i < job->order.step_count; i++) {
        const char *hash = job->order.steps[i].trace;
        if (hash[0] != '\0' &&
            !trace_cache_fetch(job->control.state, job->daemon, hash, &job->control, error))
            return false;
    }
    return true;
}

/* Gives the job-end record. */
static json_t *run_job(struct job *job)
{
    json_auto_t *record = json_pack("{s:s, s:[]}", "type", "job-start", "flags");
    struct ending ending = {JOB_FAILED};
    if (!fetch_traces(job, &ending.cause))
        return job_end_record(JOB_FAILED, ending.cause.message);
    ending = (struct ending){JOB_FAILED};
    switch (job->engine.begin_job(job->engine.drive, &job->order.job, &job->control, record,
                                  &ending.cause)) {
    case ENGINE_STARTED:
        return run_on_claimed_drive(job, record);
    case ENGINE_STOPPED:
        ending = find_ending(job);
        break;
    case ENGINE_SPOILED:
        ending.outcome = JOB_SPOILED;
        break;
    case ENGINE_REFUSED:
        break;
    }
    json_t *end = job_end_record(ending.outcome, ending.cause.message);
    json_merge_remarks(json_object_get(end, "flags"), json_object_get(record, "flags"));
    return end;
}

static void *run_thread(void *argument)
{
    struct job *job = argument;
    pthread_setname_np(pthread_self(), "job");
    json_auto_t *record = run_job(job);
    control_expect_progress(&job->control, 0);
    give_end(job, record);
    atomic_store(&job->running, false);
    job->recorder.outlet.hurry(job->recorder.outlet.context);
    return NULL;
}

void job_start(struct job *job, struct engine engine, struct control_limits limits,
               const json_t *bench_facts)
{
    if (!job->readable || engine.drive == NULL) {
        end_at_once(job, JOB_FAILED,
                    job->readable ? "the drive is no longer on the bench"
                                  : job->misreading.message);
        return;
    }
    job->engine = engine;
    job->control.limits = limits;
    job->bench_facts = json_deep_copy(bench_facts);
    atomic_store(&job->running, true);
    job->has_thread = pthread_create(&job->thread, NULL, run_thread, job) == 0;
    if (!job->has_thread) {
        atomic_store(&job->running, false);
        end_at_once(job, JOB_INTERRUPTED, "the agent cannot start another thread");
    }
}

void job_stop(struct job *job, enum job_outcome outcome, const char *cause)
{
    if (!job->has_thread)
        end_at_once(job, outcome, cause);
    if (atomic_load(&job->was_stopped))
        return;
    job->stop.outcome = outcome;
    text_copy(job->stop.cause.message, sizeof job->stop.cause.message, cause != NULL ? cause : "");
    atomic_store(&job->was_stopped, true);
    control_stop(&job->control);
}

void job_fail_for_hang(struct job *job)
{
    json_auto_t *record =
        job_end_record(JOB_FAILED, "the drive still hangs on a request of an earlier job");
    json_set_text(record, "fault", job_fault_names[FAULT_STILL_HUNG]);
    give_end(job, record);
}

void job_tick(struct job *job)
{
    recorder_flush(&job->recorder);
    if (job_is_hung(job))
        return;
    struct ending disturbed;
    if (job_is_running(job) && is_disturbed(job, &disturbed))
        job_stop(job, disturbed.outcome, disturbed.cause.message);
    job->overdue_ticks = control_overdue(&job->control) ? job->overdue_ticks + 1 : 0;
    if (!job_is_hung(job))
        return;
    AUTO_FREE char *cause =
        text_format("the drive hangs: it has answered nothing for %s",
                    units_format_duration((double)job->control.limits.hang_timeout_ns).text);
    /* Ended first, so that a drive that wakes up now cannot make it look done. */
    json_auto_t *record = job_end_record(JOB_FAILED, cause);
    add_fault(record, ERROR_DRIVE);
    give_end(job, record);
    control_stop(&job->control);
}

bool job_has_ended(struct job *job)
{
    return recorder_has_ended(&job->recorder);
}

bool job_is_running(const struct job *job)
{
    return atomic_load(&job->running);
}

bool job_is_hung(const struct job *job)
{
    return job->overdue_ticks >= OVERDUE_TICKS_UNTIL_HUNG;
}

void job_free(struct job *job)
{
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    recorder_close(&job->recorder);
    order_free(&job->order);
    json_decref(job->bench_facts);
    free(job);
}
