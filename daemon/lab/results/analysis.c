#include "daemon/lab/results/analysis.h"

#include "daemon/lab/results/sample_loader.h"
#include "db/cycles.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/trials.h"
#include "proto/job_course.h"
#include "proto/text.h"

/* Enough for a smooth chart. */
enum { CYCLES_ANALYSED = 256 };
/* A trial with more is analysed from merged ones. */
enum { MOST_SAMPLES_ANALYSED = 200000 };

struct attempt {
    struct arena arena;
    const json_t *trial;
    struct job_record *jobs;
    size_t job_count;
    struct step_record *steps;
    int64_t *step_ids;
    size_t step_count;
    struct cycle_list cycles;
};

static void attempt_free(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->step_count; i++) {
        step_report_free(&attempt->steps[i].report);
        series_free(&attempt->steps[i].samples);
    }
    free(attempt->steps);
    free(attempt->step_ids);
    cycle_list_free(&attempt->cycles);
    arena_free(&attempt->arena);
}

static bool load_jobs(struct db *db, int64_t trial, uint64_t number, struct attempt *attempt,
                      struct error *error)
{
    json_auto_t *rows = db_list_attempt_jobs(db, trial, number, error);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        const json_t *planned = json_array_get(json_object_get(attempt->trial, "outline"), index);
        *ARENA_APPEND(&attempt->arena, attempt->jobs, attempt->job_count) = (struct job_record){
            .measures = json_get_flag(planned, "measures"),
            .lasting = job_course_from_json(json_object_get(planned, "course")).lasting,
            .planned_pause_ns = json_get_count(planned, "pause_ns"),
            .pause_ns = json_get_count(row, "pause_ns"),
            .flags = remarks_from_json(&attempt->arena, json_object_get(row, "flags")),
        };
    }
    return rows != NULL;
}

/* The analyses of lasting trials go by reports and cycles alone. */
static bool is_lasting(const struct attempt *attempt)
{
    return attempt->job_count > 0 && attempt->jobs[0].lasting;
}

static bool load_step(struct db *db, const json_t *row, struct attempt *attempt,
                      struct error *error)
{
    attempt->step_ids = memory_grow(attempt->step_ids, attempt->step_count, sizeof(int64_t));
    attempt->step_ids[attempt->step_count] = json_get_integer(row, "id");
    struct step_record *record = ARRAY_APPEND(attempt->steps, attempt->step_count);
    if (!step_from_json(json_object_get(row, "step"), &record->step, error))
        return false;
    return step_report_from_json(json_object_get(row, "report"), &record->report, error);
}

static bool load_attempt(struct db *db, int64_t trial, uint64_t number, struct attempt *attempt,
                         struct error *error)
{
    attempt->trial = arena_keep(&attempt->arena, db_get_trial(db, trial, error));
    if (attempt->trial == NULL)
        return false;
    if (!load_jobs(db, trial, number, attempt, error))
        return false;
    if (is_lasting(attempt) &&
        !db_load_cycle_outline(db, trial, CYCLES_ANALYSED, &attempt->cycles, error))
        return false;
    json_auto_t *rows = db_list_ended_steps(db, trial, number, error);
    bool simulated = text_equal(json_get_text(attempt->trial, "target"), "simulated");
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        uint64_t job = json_get_count(row, "job");
        bool is_pause = text_equal(json_get_text(json_object_get(row, "step"), "name"), "pause");
        /* A simulated drive's pause is its job's first step, and no part of the test. */
        if (simulated && is_pause && job < attempt->job_count &&
            attempt->jobs[job].planned_pause_ns > 0)
            attempt->jobs[job].pause_ns =
                json_get_count(json_object_get(row, "report"), "elapsed_ns");
        else if (!load_step(db, row, attempt, error))
            return false;
    }
    if (rows == NULL || is_lasting(attempt))
        return rows != NULL;
    return lab_load_step_samples(db, attempt->steps, attempt->step_ids, attempt->step_count,
                                 MOST_SAMPLES_ANALYSED, error);
}

static struct trial_record record_of(const struct attempt *attempt)
{
    return (struct trial_record){.kind = json_get_text(attempt->trial, "kind"),
                                 .settings = json_object_get(attempt->trial, "settings"),
                                 .capacity_bytes = json_get_count(attempt->trial, "capacity_bytes"),
                                 .result_count = json_get_count(attempt->trial, "result_count"),
                                 .steps = attempt->steps,
                                 .step_count = attempt->step_count,
                                 .jobs = attempt->jobs,
                                 .job_count = attempt->job_count,
                                 .cycles = attempt->cycles};
}

static const struct remarks *read_planned_flags(struct arena *arena, const json_t *results,
                                                size_t count)
{
    struct remarks *flags = arena_new(arena, count, sizeof *flags);
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result)
        flags[json_get_count(result, "position")] =
            remarks_from_json(arena, json_object_get(result, "planned_flags"));
    return flags;
}

/* Tried again, it would be as damaged, and would hold up its agent for ever. */
static json_t *fail_damaged(const json_t *results, const struct error *damage)
{
    AUTO_FREE char *reason = text_format("Its record cannot be read: %s.", damage->message);
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(results); i++)
        json_array_append_new(list,
                              json_pack("{s:O, s:{s:o}, s:i}", "id",
                                        json_object_get(json_array_get(results, i), "id"),
                                        "outcome", "failed", json_text(reason), "pause_ns", -1));
    return list;
}

json_t *lab_work_out_trial(struct lab_context *context, int64_t trial, uint64_t attempt_number,
                           struct error *error)
{
    json_auto_t *results = db_list_trial_results(context->db, trial, error);
    if (json_array_size(results) == 0)
        return TAKE(results);
    CLEANUP(attempt_free) struct attempt attempt = {0};
    if (!load_attempt(context->db, trial, attempt_number, &attempt, error))
        return error->kind == ERROR_INVALID ? fail_damaged(results, error) : NULL;
    struct trial_record record = record_of(&attempt);
    record.planned_flags = read_planned_flags(&attempt.arena, results, record.result_count);
    const struct outcome *outcomes = method_analyse(&record, &attempt.arena);

    json_t *list = json_array();
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result) {
        const struct outcome *outcome = &outcomes[json_get_count(result, "position")];
        json_array_append_new(
            list, json_pack("{s:O, s:o, s:I}", "id", json_object_get(result, "id"), "outcome",
                            outcome_to_json(outcome), "pause_ns", (json_int_t)outcome->pause_ns));
    }
    return list;
}

bool lab_store_outcomes(struct lab_context *context, const json_t *outcomes, struct error *error)
{
    size_t index;
    const json_t *item;
    json_array_foreach (outcomes, index, item) {
        const json_t *outcome = json_object_get(item, "outcome");
        if (!db_save_outcome(context->db, json_get_integer(item, "id"), outcome,
                             json_object_get(outcome, "flags"), json_get_integer(item, "pause_ns"),
                             error))
            return false;
    }
    return true;
}

bool lab_analyse_trial(struct lab_context *context, int64_t trial, uint64_t attempt_number,
                       struct error *error)
{
    if (context->analysed_trial == trial && context->outcomes != NULL)
        return lab_store_outcomes(context, context->outcomes, error);
    json_auto_t *outcomes = lab_work_out_trial(context, trial, attempt_number, error);
    if (outcomes == NULL)
        return false;
    return lab_store_outcomes(context, outcomes, error);
}

bool lab_analyse_so_far(struct lab_context *context, int64_t trial, struct error *error)
{
    bool was_running = false;
    if (!db_trial_is_running(context->db, trial, &was_running, error))
        return false;
    /* A lasting trial has only one attempt. */
    if (!lab_analyse_trial(context, trial, 1, error))
        return false;
    if (!was_running)
        return true;
    return db_move_analysed_results(context->db, trial, "done", "running", error);
}

bool lab_trial_is_complete(struct lab_context *context, int64_t trial, uint64_t attempt_number,
                           bool *complete, struct error *error)
{
    CLEANUP(attempt_free) struct attempt attempt = {0};
    if (!load_attempt(context->db, trial, attempt_number, &attempt, error))
        return error->kind == ERROR_INVALID;
    struct trial_record record = record_of(&attempt);
    *complete = method_is_complete(&record);
    return true;
}
