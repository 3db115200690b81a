#include "daemon/lab/lasting/jobs.h"

#include <sys/param.h>

#include "daemon/lab/results/acceptance.h"
#include "daemon/lab/results/analysis.h"
#include "daemon/method/series/tally.h"
#include "daemon/schedule/outlook.h"
#include "db/cycles.h"
#include "db/jobs.h"
#include "db/samples.h"
#include "proto/text.h"

/* Cycles that follow each other faster than this share an analysis. */
enum { ANALYSIS_INTERVAL_MS = 1000 };

struct job_steps {
    struct step_record *items;
    size_t count;
};

static void job_steps_free(struct job_steps *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        step_report_free(&steps->items[i].report);
    free(steps->items);
}

static bool is_tallied(const struct job_course *course)
{
    return course->absence_ns > 0;
}

bool lab_shorten_last_cycle(struct db *db, const struct scheduled_run *run, struct live_job *job,
                            struct error *error)
{
    const struct job_course *course = &outlook_next_job(run)->course;
    if (course->volume_bytes == 0)
        return true;
    AUTO_CYCLE struct cycle last = {0};
    if (!db_get_last_cycle(db, run->trials[run->progress.trial].id, &last, error))
        return false;
    uint64_t left_bytes = course->volume_bytes - MIN(course->volume_bytes, last.written_bytes);
    for (size_t i = 0; i < job->step_count; i++)
        tally_shorten_step(&job->steps[i], course->cycle_bytes, left_bytes);
    return true;
}

/* The drive surely took what the samples of a lost step show. */
static bool sum_samples(struct db *db, int64_t step, struct step_report *report,
                        struct error *error)
{
    AUTO_SERIES struct series samples = {0};
    *report = step_report_new();
    if (!db_load_samples(db, step, 0, UINT64_MAX, &samples, error))
        return false;
    for (size_t i = 0; i < samples.count; i++) {
        report->write_bytes += samples.items[i].write_bytes;
        report->elapsed_ns += samples.items[i].interval_ns;
    }
    return true;
}

static bool load_step(struct db *db, const json_t *row, struct step_record *step,
                      struct error *error)
{
    const json_t *report = json_object_get(row, "report");
    if (!step_from_json(json_object_get(row, "step"), &step->step, error))
        return false;
    if (json_is_null(report))
        return sum_samples(db, json_get_integer(row, "id"), &step->report, error);
    return step_report_from_json(report, &step->report, error);
}

static bool load_steps(struct db *db, int64_t job, struct job_steps *steps, struct error *error)
{
    json_auto_t *rows = db_list_job_steps(db, job, error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (!load_step(db, json_array_get(rows, i), ARRAY_APPEND(steps->items, steps->count),
                       error))
            return false;
    return rows != NULL;
}

static bool shows_foreign_change(const json_t *flags)
{
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *code = json_get_text(json_array_get(flags, i), "code");
        if (text_equal(code, "foreign-write") || text_equal(code, "foreign-discard"))
            return true;
    }
    return false;
}

/* Only another program's writes void the data. A reset or a suspend, which spoil a measurement,
 * are no worse here than any other interruption. */
static void judge_spoiling(const struct job_steps *steps, const json_t *record, struct job_end *end)
{
    bool was_changed = shows_foreign_change(json_object_get(record, "flags"));
    for (size_t i = 0; i < steps->count; i++)
        was_changed |= shows_foreign_change(steps->items[i].report.flags);
    if (was_changed && end->outcome != JOB_FAILED && end->outcome != JOB_CANCELLED) {
        end->outcome = JOB_SPOILED;
        end->reason = "another program wrote to the drive";
    } else if (end->outcome == JOB_SPOILED && steps->count > 0) {
        end->outcome = JOB_INTERRUPTED;
    }
}

static enum cycle_end name_end(const struct job_course *course, const struct job_end *end)
{
    if (end->outcome == JOB_DONE)
        return course->cycles ? CYCLE_DONE : CYCLE_PREPARED;
    if (end->fault == FAULT_ERRORS || end->fault == FAULT_STILL_HUNG)
        return CYCLE_FAILED;
    return end->fault == FAULT_GONE ? CYCLE_UNPLUGGED : CYCLE_CUT_SHORT;
}

/* Where a run stood as one of its jobs ended. */
struct standing {
    int64_t run, trial;
    const struct run_progress *progress;
};

static struct standing standing_of(const struct effect *effect)
{
    return (struct standing){effect->run, effect->trial, &effect->progress};
}

/* Damage fails a run's acceptance as soon as it is found. */
static bool update_figures(struct lab_context *context, struct standing standing,
                           struct error *error)
{
    if (!lab_analyse_so_far(context, standing.trial, error))
        return false;
    return lab_judge_run(context, standing.run, error);
}

/* Completes `end`, and brings the trial's figures up to date. */
static bool tally(struct lab_context *context, struct standing standing, struct tallied_job *job,
                  struct job_end *end, struct error *error)
{
    const struct run_progress *progress = standing.progress;
    AUTO_CYCLE struct cycle previous = {0};
    if (!db_get_last_cycle(context->db, standing.trial, &previous, error))
        return false;
    job->ended_ms = clock_wall_ms();
    job->fault_stands = progress->lasting.faults > 0;
    AUTO_CYCLE struct cycle cycle = tally_job(&previous, job);
    if (!db_add_cycle(context->db, standing.trial, &cycle, error))
        return false;
    end->worked_ns = cycle.worked_ns - previous.worked_ns;
    end->trial_worked_ns = cycle.worked_ns;
    end->trial_written_bytes = cycle.written_bytes;
    bool is_routine = cycle.end == CYCLE_DONE && !progress->held && progress->stop == STOP_NONE;
    if (is_routine &&
        cycle.ended_ms / ANALYSIS_INTERVAL_MS == previous.ended_ms / ANALYSIS_INTERVAL_MS)
        return true;
    return update_figures(context, standing, error);
}

static bool flag_written_again(struct db *db, int64_t job, struct error *error)
{
    json_auto_t *flags = json_array();
    json_add_remark(flags, "written-again",
                    "Another program wrote to the drive, so a pass was done again.");
    return db_flag_job(db, job, flags, error);
}

bool lab_end_lasting_job(struct lab_context *context, const struct scheduled_run *run, int64_t job,
                         const json_t *record, struct job_end *end, struct error *error)
{
    const struct job_outline *outline = outlook_next_job(run);
    struct standing standing = {run->id, run->trials[run->progress.trial].id, &run->progress};
    CLEANUP(job_steps_free) struct job_steps steps = {0};
    if (!load_steps(context->db, job, &steps, error))
        return false;
    judge_spoiling(&steps, record, end);
    if (!is_tallied(&outline->course)) {
        if (!outline->measures || end->outcome != JOB_DONE)
            return true;
        if (run->progress.lasting.spoils > 0 && !flag_written_again(context->db, job, error))
            return false;
        return update_figures(context, standing, error);
    }
    struct tallied_job tallied = {.end = name_end(&outline->course, end),
                                  .cause = end->outcome != JOB_DONE ? end->reason : NULL,
                                  .steps = steps.items,
                                  .step_count = steps.count,
                                  .health =
                                      json_object_get(json_object_get(record, "health"), "values"),
                                  .is_spoiled = end->outcome == JOB_SPOILED};
    return tally(context, standing, &tallied, end, error);
}

bool lab_lose_lasting_job(struct lab_context *context, const struct effect *effect, int64_t job,
                          struct error *error)
{
    if (!is_tallied(&effect->course))
        return true;
    CLEANUP(job_steps_free) struct job_steps steps = {0};
    if (!load_steps(context->db, job, &steps, error))
        return false;
    struct tallied_job tallied = {.end = CYCLE_CUT_SHORT,
                                  .cause = effect->reason,
                                  .steps = steps.items,
                                  .step_count = steps.count};
    return tally(context, standing_of(effect), &tallied, &(struct job_end){0}, error);
}

bool lab_note_death(struct lab_context *context, const struct effect *effect, struct error *error)
{
    struct tallied_job death = {.end = CYCLE_DEATH, .cause = effect->reason};
    return tally(context, standing_of(effect), &death, &(struct job_end){0}, error);
}

bool lab_keep_findings(struct lab_context *context, const struct effect *effect,
                       struct error *error)
{
    if (!effect->progress.lasting.has_begun)
        return true;
    bool has_entries = effect->progress.lasting.written_bytes > 0;
    if (has_entries && !lab_analyse_so_far(context, effect->trial, error))
        return false;
    return db_move_analysed_results(context->db, effect->trial, "running", "done", error);
}
