#include "daemon/lab/results/analysis.h"

#include "daemon/schedule/schedule.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/samples.h"
#include "db/trials.h"
#include "proto/text.h"
#include "proto/units.h"

struct attempt {
    json_t *trial;
    json_t *jobs;
    struct step_record *steps;
    size_t step_count;
};

static void attempt_free(struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->step_count; i++) {
        step_report_free(&attempt->steps[i].report);
        series_free(&attempt->steps[i].samples);
    }
    free(attempt->steps);
    json_decref(attempt->trial);
    json_decref(attempt->jobs);
}

static const json_t *planned_job(const struct attempt *attempt, size_t job)
{
    return json_array_get(json_object_get(attempt->trial, "outline"), job);
}

static bool load_step(struct db *db, const json_t *row, struct step_record *record,
                      struct error *error)
{
    return step_from_json(json_object_get(row, "step"), &record->step, error) &&
           step_report_from_json(json_object_get(row, "report"), &record->report, error) &&
           (!record->step.measured || db_load_samples(db, json_get_integer(row, "id"), 0,
                                                      UINT64_MAX, &record->samples, error));
}

static bool load_attempt(struct db *db, int64_t trial, uint64_t number, struct attempt *attempt,
                         struct error *error)
{
    if ((attempt->trial = db_get_trial(db, trial, error)) == NULL ||
        (attempt->jobs = db_list_attempt_jobs(db, trial, number, error)) == NULL)
        return false;
    json_auto_t *rows = db_list_ended_steps(db, trial, number, error);
    bool simulated = text_equal(json_get_text(attempt->trial, "target"), "simulated");
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        uint64_t job = json_get_count(row, "job");
        bool opens_job =
            index == 0 || json_get_count(json_array_get(rows, index - 1), "job") != job;
        /* A simulated drive's pause is its job's first step, and no part of the test. */
        if (simulated && opens_job && json_get_count(planned_job(attempt, job), "pause_ns") > 0)
            json_set_count(json_array_get(attempt->jobs, job), "pause_ns",
                           json_get_count(json_object_get(row, "report"), "elapsed_ns"));
        else if (!load_step(db, row, ARRAY_APPEND(attempt->steps, attempt->step_count), error))
            return false;
    }
    return rows != NULL;
}

static struct trial_record record_of(const struct attempt *attempt)
{
    return (struct trial_record){.kind = json_get_text(attempt->trial, "kind"),
                                 .settings = json_object_get(attempt->trial, "settings"),
                                 .capacity_bytes = json_get_count(attempt->trial, "capacity_bytes"),
                                 .result_count = json_get_count(attempt->trial, "result_count"),
                                 .steps = attempt->steps,
                                 .step_count = attempt->step_count};
}

struct pauses {
    int64_t shortest_ns; /* -1 if there was none */
    uint64_t overrun_ns;
    bool cut_short;
};

static struct pauses check_pauses(const struct attempt *attempt)
{
    struct pauses pauses = {.shortest_ns = -1};
    int64_t shortest_gap_ns = -1;
    for (size_t job = 1; job < json_array_size(attempt->jobs); job++) {
        uint64_t planned_ns = json_get_count(planned_job(attempt, job), "pause_ns");
        /* A wait before another preparation is no pause. */
        if (planned_ns == 0 && !json_get_flag(planned_job(attempt, job), "measures"))
            continue;
        uint64_t had_ns = json_get_count(json_array_get(attempt->jobs, job), "pause_ns");
        int64_t *shortest_ns = planned_ns > 0 ? &pauses.shortest_ns : &shortest_gap_ns;
        if (*shortest_ns < 0 || had_ns < (uint64_t)*shortest_ns)
            *shortest_ns = (int64_t)had_ns;
        pauses.cut_short |= had_ns < planned_ns;
        if (had_ns > planned_ns + pauses.overrun_ns)
            pauses.overrun_ns = had_ns - planned_ns;
    }
    if (pauses.shortest_ns < 0)
        pauses.shortest_ns = shortest_gap_ns;
    return pauses;
}

/* How hard a preparation was driven does not bear on the result; another program's I/O does. */
static void add_flags(json_t *flags, json_t *more, bool all)
{
    size_t index;
    const json_t *flag;
    json_array_foreach (more, index, flag) {
        const char *code = json_get_text_or_empty(flag, "code");
        if (all || text_starts_with(code, "foreign"))
            json_add_remark(flags, code, "%s", json_get_text_or_empty(flag, "message"));
    }
}

static void gather_flags(json_t *flags, const struct attempt *attempt, uint64_t result,
                         struct pauses pauses)
{
    for (size_t job = 0; job < json_array_size(attempt->jobs); job++)
        add_flags(flags, json_object_get(json_array_get(attempt->jobs, job), "flags"),
                  json_get_flag(planned_job(attempt, job), "measures"));
    for (size_t i = 0; i < attempt->step_count; i++) {
        const struct step *step = &attempt->steps[i].step;
        bool bears = step->measured ? step->result == result
                                    : step->kind == STEP_PURGE || step->kind == STEP_WRITE_CACHE;
        add_flags(flags, attempt->steps[i].report.flags, bears);
    }
    if (pauses.overrun_ns > PAUSE_OVERRUN_LIMIT_NS)
        json_add_remark(
            flags, "pause-overrun",
            "The pause ran %s over, so the drive had more time to recover than planned.",
            units_format_duration((double)pauses.overrun_ns).text);
}

bool lab_analyse_trial(struct lab_context *context, int64_t trial, uint64_t attempt_number,
                       struct error *error)
{
    json_auto_t *results = db_list_trial_results(context->db, trial, error);
    if (json_array_size(results) == 0)
        return results != NULL;
    CLEANUP(attempt_free) struct attempt attempt = {0};
    if (!load_attempt(context->db, trial, attempt_number, &attempt, error))
        return false;
    struct trial_record record = record_of(&attempt);
    struct pauses pauses = check_pauses(&attempt);
    struct error fault = {.message = "the pause was shorter than the method asks"};
    json_auto_t *outcomes = pauses.cut_short ? NULL : method_analyse(&record, &fault);
    json_auto_t *failure =
        json_pack("{s:o}", "failed",
                  json_text(outcomes != NULL ? "the analysis gave no outcome" : fault.message));

    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result) {
        uint64_t position = json_get_count(result, "position");
        const json_t *outcome = json_array_get(outcomes, position);
        json_t *flags = json_object_get(result, "planned_flags");
        json_merge_remarks(flags, json_object_get(outcome, "flags"));
        gather_flags(flags, &attempt, position, pauses);
        if (!db_save_outcome(context->db, json_get_integer(result, "id"),
                             outcome != NULL ? outcome : failure, flags, pauses.shortest_ns, error))
            return false;
    }
    return true;
}

bool lab_trial_is_complete(struct lab_context *context, int64_t trial, uint64_t attempt_number,
                           bool *complete, struct error *error)
{
    CLEANUP(attempt_free) struct attempt attempt = {0};
    if (!load_attempt(context->db, trial, attempt_number, &attempt, error))
        return false;
    struct trial_record record = record_of(&attempt);
    *complete = method_is_complete(&record);
    return true;
}
