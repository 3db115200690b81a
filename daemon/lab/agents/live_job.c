#include "daemon/lab/agents/live_job.h"

#include <sodium.h>

#include "daemon/lab/lasting/jobs.h"
#include "daemon/schedule/outlook.h"
#include "db/jobs.h"
#include "db/trials.h"

/* From the job's random number, so that a job which is offered again is the same job. */
static uint64_t seed_of_step(uint64_t job_number, uint64_t position)
{
    const uint64_t place[] = {job_number, position};
    uint64_t hash[2];
    crypto_generichash((unsigned char *)hash, sizeof hash, (const unsigned char *)place,
                       sizeof place, NULL, 0);
    return hash[0] >> 11 | 1;
}

/* Pages are checked by the seed that they were written with, in this job or the one before. */
static uint64_t choose_seed(const struct run_progress *progress, const struct step *step,
                            uint64_t position)
{
    const struct step_pages *pages = step_pages(step);
    if (pages == NULL)
        return seed_of_step(progress->active_job, position);
    return seed_of_step(pages->kept ? progress->lasting.data_job : progress->active_job,
                        UINT64_MAX - pages->pass);
}

/* Its samples tell how far it has got, on a clock that only the agent knows. */
static struct step simulated_pause(uint64_t pause_ns)
{
    enum { MOST_SAMPLES = 90 };
    uint64_t interval_ns = pause_ns / MOST_SAMPLES;
    return (struct step){.kind = STEP_IDLE,
                         .name = "pause",
                         .duration_ns = pause_ns,
                         .sample_interval_ns = interval_ns > NS_PER_S ? interval_ns : NS_PER_S};
}

/* A test that does not trim rests on the fill, which its void attempt has spoiled. */
static json_t *load_planned_steps(struct db *db, const struct scheduled_run *run,
                                  struct error *error)
{
    int64_t trial = run->trials[run->progress.trial].id;
    bool begins_again = run->progress.retries > 0 && run->progress.job == 0;
    json_auto_t *trials = begins_again ? db_list_fills_to_repeat(db, trial, error) : json_array();
    if (trials == NULL)
        return NULL;
    json_array_append_new(trials, json_pack("{s:I}", "id", (json_int_t)trial));
    json_auto_t *steps = json_array();
    for (size_t i = 0; i < json_array_size(trials); i++) {
        int64_t id = json_get_integer(json_array_get(trials, i), "id");
        json_auto_t *row = db_get_planned_steps(db, id, run->progress.job, error);
        if (row == NULL)
            return NULL;
        json_array_extend(steps, json_object_get(row, "steps"));
    }
    return TAKE(steps);
}

static bool load_steps(struct db *db, const struct scheduled_run *run, struct live_job *job,
                       struct error *error)
{
    json_auto_t *planned = load_planned_steps(db, run, error);
    uint64_t pause_ns = outlook_next_job(run)->pause_ns;
    job->steps = memory_new(json_array_size(planned) + 1, sizeof *job->steps);
    if (run->drive->simulated && pause_ns > 0 && run->progress.lasting.rested_ns == 0)
        job->steps[job->step_count++] = simulated_pause(pause_ns);
    for (size_t i = 0; i < json_array_size(planned); i++) {
        struct step *step = &job->steps[job->step_count++];
        if (!step_from_json(json_array_get(planned, i), step, error))
            return false;
        if (step->kind != STEP_IDLE && step->kind != STEP_DISCARD && step->seed == 0)
            step->seed = choose_seed(&run->progress, step, i);
    }
    if (planned == NULL)
        return false;
    return lab_shorten_last_cycle(db, run, job, error);
}

struct live_job *live_job_of(struct lab_context *context, const struct scheduled_run *run,
                             struct error *error)
{
    struct live_job *job = &state_drive(context->lab, run->drive->id)->job;
    if (job->number == run->progress.active_job)
        return job;
    state_clear_job(job);
    int64_t begun = 0;
    if (!db_find_job(context->db, run->trials[run->progress.trial].id, run->progress.active_job,
                     &job->id, error))
        return NULL;
    if (!db_count_steps(context->db, job->id, &begun, error))
        return NULL;
    if (!load_steps(context->db, run, job, error))
        return NULL;
    job->steps_begun = (size_t)begun;
    job->number = run->progress.active_job;
    return job;
}

json_t *live_job_describe(struct lab_context *context, const struct scheduled_run *run,
                          struct error *error)
{
    const struct live_job *job = live_job_of(context, run, error);
    if (job == NULL)
        return NULL;
    const struct run_progress *progress = &run->progress;
    json_t *steps = json_array();
    json_t *order = json_pack("{s:I, s:I, s:o}", "job", (json_int_t)job->number, "run",
                              (json_int_t)run->id, "steps", steps);
    json_set_text(order, "drive", state_drive(context->lab, run->drive->id)->key);
    /* An earlier offer may be on its way, so a cancelled job is still offered, with nothing to do.
     */
    if (progress->stop == STOP_CANCEL)
        return order;
    for (size_t i = 0; i < job->step_count; i++)
        json_array_append_new(steps, step_to_json(&job->steps[i]));
    json_set_flag(order, "opens_run", progress->trial == 0 && progress->job == 0);
    bool is_last = progress->trial + 1 == run->trial_count &&
                   progress->job + 1 == run->trials[progress->trial].job_count;
    /* Where a drive may die, any job may be the last, and its health is wanted after each. */
    bool may_die = outlook_next_job(run)->course.absence_ns > 0;
    json_set_flag(order, "closes_run", is_last || may_die);
    if (may_die)
        json_set_flag(order, "keeps_drive", true);
    if (outlook_is_lasting(run))
        return order;
    json_set_count(order, "after_job", progress->after_job);
    json_set_count(order, "pause_ns", run->drive->simulated ? 0 : outlook_next_job(run)->pause_ns);
    return order;
}
