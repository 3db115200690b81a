#include "daemon/lab/core/progress.h"

#include "db/trials.h"
#include "proto/fields.h"

static const char *const stop_names[] = {
    [STOP_NONE] = "none", [STOP_FINISH] = "finish", [STOP_CANCEL] = "cancel", NULL};

static const struct field progress_fields[] = {
    FIELD(struct run_progress, trial, FIELD_COUNT, NULL),
    FIELD(struct run_progress, job, FIELD_COUNT, NULL),
    FIELD(struct run_progress, retries, FIELD_COUNT, NULL),
    FIELD(struct run_progress, failures, FIELD_COUNT, NULL),
    FIELD(struct run_progress, started, FIELD_FLAG, NULL),
    FIELD(struct run_progress, held, FIELD_FLAG, NULL),
    FIELD(struct run_progress, awaits_drive, FIELD_FLAG, NULL),
    FIELD(struct run_progress, capacity_bytes, FIELD_COUNT, NULL),
    FIELD(struct run_progress, active_job, FIELD_COUNT, NULL),
    FIELD(struct run_progress, released_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, stop, FIELD_WORD, stop_names),
    FIELD(struct run_progress, outlived_session, FIELD_FLAG, NULL),
    FIELD(struct run_progress, after_job, FIELD_COUNT, NULL),
    FIELD(struct run_progress, quiet_since_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, paced_expected_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, paced_actual_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.has_begun, FIELD_FLAG, NULL),
    FIELD(struct run_progress, lasting.data_job, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.rested_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.faults, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.failures, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.spoils, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.drive_was_failing, FIELD_FLAG, NULL),
    FIELD(struct run_progress, lasting.failure_holds, FIELD_FLAG, NULL),
    FIELD(struct run_progress, lasting.written_bytes, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.worked_ns, FIELD_COUNT, NULL),
    FIELD(struct run_progress, lasting.cycle_ns, FIELD_COUNT, NULL),
    {0},
};

json_t *progress_to_json(const struct run_progress *progress)
{
    return fields_to_json(progress_fields, progress);
}

bool progress_from_json(const json_t *json, struct run_progress *progress, struct error *error)
{
    *progress = (struct run_progress){0};
    return fields_from_json(progress_fields, json, progress, error);
}

static struct trial_outline read_outline(const json_t *row)
{
    const json_t *jobs = json_object_get(row, "outline");
    struct trial_outline trial = {.id = json_get_integer(row, "id"),
                                  .jobs = memory_new(json_array_size(jobs), sizeof *trial.jobs),
                                  .job_count = json_array_size(jobs)};
    size_t index;
    const json_t *job;
    json_array_foreach (jobs, index, job)
        trial.jobs[index] =
            (struct job_outline){.pause_ns = json_get_count(job, "pause_ns"),
                                 .expected_ns = json_get_count(job, "expected_ns"),
                                 .measures = json_get_flag(job, "measures"),
                                 .course = job_course_from_json(json_object_get(job, "course"))};
    return trial;
}

bool progress_load_outlines(struct db *db, int64_t run, struct trial_outline **trials,
                            size_t *count, struct error *error)
{
    json_auto_t *rows = db_list_trials(db, run, error);
    if (rows == NULL)
        return false;
    *count = json_array_size(rows);
    *trials = memory_new(*count, sizeof **trials);
    for (size_t i = 0; i < *count; i++)
        (*trials)[i] = read_outline(json_array_get(rows, i));
    return true;
}
