#include "daemon/method/run_plan.h"

void planned_trial_clear(struct planned_trial *trial)
{
    for (size_t i = 0; i < trial->job_count; i++)
        free(trial->jobs[i].steps);
    trial->job_count = 0;
}

void run_plan_release(struct run_plan **plan)
{
    struct run_plan *released = memory_take(plan);
    if (released == NULL)
        return;
    for (size_t i = 0; i < released->trial_count; i++)
        planned_trial_clear(&released->trials[i]);
    arena_free(&released->arena);
    free(released);
}

double planned_job_times(const struct planned_job *job)
{
    if (job_course_is_endless(&job->course))
        return 1;
    return job_course_cycles_left(&job->course, 0, 0, (double)job->expected_ns);
}

const char *run_plan_warning(const struct run_plan *plan)
{
    if (plan->open_ended)
        return "This run will destroy the drive: it goes on writing until the drive dies or the "
               "run is cancelled.";
    if (plan->wears_out)
        return "This run wears the drive out for good, and will destroy the drive if it cannot "
               "take that much.";
    return NULL;
}

json_t *planned_steps_to_json(const struct planned_job *job)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < job->step_count; i++)
        json_array_append_new(steps, step_to_json(&job->steps[i]));
    return steps;
}

static json_t *job_to_json(const struct planned_job *job)
{
    json_t *json = json_object();
    json_set_count(json, "pause_ns", job->pause_ns);
    json_set_flag(json, "measures", job->measures);
    json_set_count(json, "expected_ns", job->expected_ns);
    json_set_count(json, "write_bytes", job->write_bytes);
    json_object_set_new(json, "steps", planned_steps_to_json(job));
    if (job->course.lasting)
        json_object_set_new(json, "course", job_course_to_json(&job->course));
    return json;
}

static json_t *planned_result_to_json(const struct planned_result *result, uint64_t repeat)
{
    json_t *json = json_object();
    json_set_count(json, "repeat", repeat);
    json_set_text(json, "title", result->title);
    json_object_set(json, "point", result->point);
    json_object_set(json, "definition", result->definition);
    json_set_flag(json, "headline", result->headline);
    json_object_set_new(json, "deviations", remarks_to_json(&result->deviations));
    json_object_set_new(json, "flags", remarks_to_json(&result->flags));
    if (result->skipped != NULL)
        json_set_text(json, "skipped", result->skipped);
    return json;
}

json_t *planned_trial_to_json(const struct planned_trial *trial)
{
    json_t *jobs = json_array();
    json_t *results = json_array();
    for (size_t i = 0; i < trial->job_count; i++)
        json_array_append_new(jobs, job_to_json(&trial->jobs[i]));
    for (size_t i = 0; i < trial->result_count; i++)
        json_array_append_new(results, planned_result_to_json(&trial->results[i], trial->repeat));
    return json_pack("{s:s, s:s, s:O, s:o, s:o}", "test", trial->test, "kind", trial->kind,
                     "settings", trial->settings, "jobs", jobs, "results", results);
}
