#include "daemon/lab/core/effects.h"

#include "daemon/lab/core/polls.h"
#include "daemon/lab/core/progress.h"
#include "daemon/lab/lasting/jobs.h"
#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/analysis.h"
#include "db/benches.h"
#include "db/cycles.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/runs.h"
#include "proto/log.h"
#include "proto/text.h"

static bool release_job(struct db *db, const struct effect *effect, struct error *error)
{
    const struct run_progress *progress = &effect->progress;
    struct job_place place = {effect->trial, progress->retries + 1, progress->job};
    int64_t now_ms = clock_wall_ms();
    if (db_add_job(db, place, progress->active_job, now_ms, error) == 0)
        return false;
    if (effect->course.lasting &&
        !db_replace_lasting_jobs(db, effect->trial, progress->lasting.rested_ns, error))
        return false;
    if (!db_start_run(db, effect->run, now_ms, error))
        return false;
    return db_start_results(db, effect->trial, error);
}

static bool lose_job(struct lab_context *context, const struct effect *effect, struct error *error)
{
    int64_t id = 0;
    state_clear_job(&state_drive(context->lab, effect->drive)->job);
    if (!db_find_job(context->db, effect->trial, effect->progress.active_job, &id, error))
        return false;
    if (!db_end_job(context->db, id, "interrupted", effect->reason, NULL, clock_wall_ms(), error))
        return false;
    return lab_lose_lasting_job(context, effect, id, error);
}

static bool withdraw_job(struct lab_context *context, const struct effect *effect,
                         struct error *error)
{
    state_clear_job(&state_drive(context->lab, effect->drive)->job);
    return db_delete_job(context->db, effect->trial, effect->progress.active_job, error);
}

static bool save_progress(struct db *db, const struct effect *effect, struct error *error)
{
    const struct run_progress *progress = &effect->progress;
    json_auto_t *json = progress_to_json(progress);
    const char *state = progress->held ? "held" : progress->started ? "running" : "queued";
    return db_save_run_progress(db, effect->run, state, json, error);
}

static bool announce_run(struct lab_context *context, int64_t id, const char *event,
                         struct error *error)
{
    static const char *const keys[] = {"id",    "drive", "label", "serial",
                                       "suite", "state", "error", "acceptance"};
    json_auto_t *run = db_get_run(context->db, id, error);
    if (run == NULL)
        return false;
    json_t *brief = json_object();
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(brief, keys[i], json_object_get(run, keys[i]));
    json_array_append_new(context->lab->notices,
                          json_pack("{s:s, s:o}", "event", event, "run", brief));
    return true;
}

static bool store_end(struct lab_context *context, const struct effect *effect, struct error *error)
{
    struct db *db = context->db;
    int64_t run = effect->run;
    if (effect->type == EFFECT_RUN_DONE) {
        log_info("run %lld is done", (long long)run);
        /* Only a death leaves any. */
        if (!db_close_results(db, run, "skipped", NULL, "the drive died before this test", error))
            return false;
        return db_end_run(db, run, "done", NULL, clock_wall_ms(), error);
    }
    if (!lab_keep_findings(context, effect, error))
        return false;
    if (effect->type == EFFECT_RUN_CANCELLED) {
        log_info("run %lld is cancelled", (long long)run);
        if (!db_end_run(db, run, "cancelled", NULL, clock_wall_ms(), error))
            return false;
        return db_close_results(db, run, "skipped", "the run was cancelled during this test",
                                "the run was cancelled before this test", error);
    }
    log_warning("run %lld failed: %s", (long long)run, effect->reason);
    if (!db_end_run(db, run, "failed", effect->reason, clock_wall_ms(), error))
        return false;
    return db_close_results(db, run, "failed", effect->reason, "the run failed before this test",
                            error);
}

static bool end_run(struct lab_context *context, const struct effect *effect, struct error *error)
{
    if (!store_end(context, effect, error))
        return false;
    if (!lab_judge_run(context, effect->run, error))
        return false;
    if (effect->type == EFFECT_RUN_CANCELLED)
        return true;
    return announce_run(context, effect->run,
                        effect->type == EFFECT_RUN_DONE ? "run-done" : "run-failed", error);
}

static bool end_trial(struct lab_context *context, const struct effect *effect, struct error *error)
{
    if (!lab_analyse_trial(context, effect->trial, effect->progress.retries + 1, error))
        return false;
    return lab_judge_run(context, effect->run, error);
}

/* An agent keeps a drive locked until a run's last job, which a run that is cut short never has.
 * Nor can it tell an endurance test's last cycle from the others. */
static bool forget_run(struct lab_context *context, const struct effect *effect,
                       struct error *error)
{
    json_auto_t *run = db_get_run(context->db, effect->run, error);
    const char *key = state_drive(context->lab, effect->drive)->key;
    bool had_last_job =
        text_equal(json_get_text(run, "state"), "done") && effect->course.absence_ns == 0;
    if (effect->progress.started && key != NULL && !had_last_job) {
        struct live_bench *bench = state_bench(context->lab, effect->bench);
        if (bench->releases == NULL)
            bench->releases = json_array();
        json_array_append_new(bench->releases, json_pack("{s:s}", "drive", key));
        polls_wake(context->lab, effect->bench);
    }
    if (run == NULL)
        return false;
    return db_save_run_progress(context->db, effect->run, NULL, NULL, error);
}

static bool lose_bench(struct lab_context *context, int64_t id, struct error *error)
{
    const struct live_bench *bench = state_bench(context->lab, id);
    log_warning("bench %s has gone silent", bench->name);
    json_array_append_new(context->lab->notices,
                          json_pack("{s:s, s:s}", "event", "bench-lost", "bench", bench->name));
    return db_mark_bench_seen(context->db, id, bench->seen_ms, error);
}

static bool apply(struct lab_context *context, const struct effect *effect, struct error *error)
{
    switch (effect->type) {
    case EFFECT_RELEASE:
        return release_job(context->db, effect, error);
    case EFFECT_JOB_LOST:
        return lose_job(context, effect, error);
    case EFFECT_JOB_WITHDRAWN:
        return withdraw_job(context, effect, error);
    case EFFECT_RETRY:
        log_warning("run %lld prepares its test again: %s", (long long)effect->run, effect->reason);
        return db_retry_results(context->db, effect->trial, effect->reason, error);
    case EFFECT_HALT:
        log_warning("run %lld is put on hold: %s", (long long)effect->run, effect->reason);
        return announce_run(context, effect->run, "run-held", error);
    case EFFECT_DEATH:
        log_warning("the drive of run %lld has died: %s", (long long)effect->run, effect->reason);
        return lab_note_death(context, effect, error);
    case EFFECT_TRIAL_DONE:
        return end_trial(context, effect, error);
    case EFFECT_PROGRESS:
        return save_progress(context->db, effect, error);
    case EFFECT_RUN_DONE:
    case EFFECT_RUN_FAILED:
    case EFFECT_RUN_CANCELLED:
        return end_run(context, effect, error);
    case EFFECT_RUN_GONE:
        return forget_run(context, effect, error);
    case EFFECT_ORDERS:
        polls_wake(context->lab, effect->bench);
        return true;
    case EFFECT_BENCH_LOST:
        return lose_bench(context, effect->bench, error);
    }
    return true;
}

bool effects_of_event(struct lab_context *context, const struct event *event, struct error *error)
{
    CLEANUP(effects_free) struct effects effects = {0};
    context->lab->task_moved_on = true;
    schedule_step(context->lab->scheduler, event, clock_boot_ns(), &effects);
    if (effects.count > 0)
        context->lab->task_is_routine = false;
    for (size_t i = 0; i < effects.count; i++)
        if (!apply(context, &effects.items[i], error))
            return false;
    return true;
}
