/* An agent's request for orders. They follow from the scheduler's state and from what the agent
 * says it holds, so a lost answer is simply given again. */
#include "daemon/lab/agents/agents.h"
#include "daemon/lab/agents/live_job.h"
#include "daemon/lab/agents/message.h"
#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/polls.h"
#include "db/jobs.h"
#include "proto/features.h"

static bool awaits_offer(const struct scheduled_run *run)
{
    return run != NULL && run->progress.active_job != 0 && run->confirmed_ns == 0;
}

static bool fail_job(struct lab_context *context, const struct scheduled_run *run,
                     struct live_job *job, const char *cause, struct error *error)
{
    struct event event = {.type = EVENT_JOB_END, .run = run->id, .end = {JOB_FAILED, cause}};
    int64_t id = job->id;
    state_clear_job(job);
    if (!db_end_job(context->db, id, "failed", cause, NULL, clock_wall_ms(), error))
        return false;
    return effects_of_event(context, &event, error);
}

/* Orders are refused for a bench that lacks a feature, but its agent may since have been replaced
 * by an older one. */
static bool fail_job_beyond_agent(struct lab_context *context, const struct message *message,
                                  const struct scheduled_run *run, struct error *error)
{
    if (!awaits_offer(run) || run->progress.stop == STOP_CANCEL)
        return true;
    struct live_job *job = live_job_of(context, run, error);
    if (job == NULL)
        return false;
    uint64_t needed = 0;
    for (size_t i = 0; i < job->step_count; i++)
        needed |= step_needs(&job->steps[i]);
    struct error refusal;
    if (features_require(needed, message->bench.features, message->bench_name, &refusal))
        return true;
    return fail_job(context, run, job, refusal.message, error);
}

static bool add_starts(struct lab_context *context, const struct message *message,
                       const struct scheduled_bench *bench, json_t *starts, struct error *error)
{
    /* A job that fails frees a slot, which may go to any drive. */
    for (uint64_t released = 0; released != context->lab->scheduler->last_job_number;) {
        released = context->lab->scheduler->last_job_number;
        for (const struct scheduled_drive *drive = bench->drives; drive != NULL;
             drive = drive->next)
            if (!fail_job_beyond_agent(context, message, drive->runs, error))
                return false;
    }
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        const struct scheduled_run *run = drive->runs;
        if (!awaits_offer(run))
            continue;
        if (json_array_append_new(starts, live_job_describe(context, run, error)) != 0)
            return false;
        if (!effects_of_event(context, &(struct event){.type = EVENT_OFFERED, .run = run->id},
                              error))
            return false;
    }
    return true;
}

static json_t *list_stops(const struct scheduled_bench *bench, const json_t *held_jobs)
{
    json_t *stops = json_array();
    size_t index;
    const json_t *held;
    json_array_foreach (held_jobs, index, held) {
        uint64_t job = json_get_count(held, "job");
        const struct scheduled_run *run = message_find_run(bench, job);
        enum stop_order stop = run != NULL ? run->progress.stop : STOP_CANCEL;
        if (stop != STOP_NONE && !json_get_flag(held, "stopping"))
            json_array_append_new(stops, json_pack("{s:I, s:s}", "job", (json_int_t)job, "how",
                                                   stop == STOP_FINISH ? "finish" : "cancel"));
    }
    return stops;
}

static json_t *take_orders(json_t **waiting)
{
    return *waiting != NULL ? memory_take(waiting) : json_array();
}

json_t *lab_take_poll(struct lab_context *context, const char *only_bench, const json_t *request,
                      struct error *error)
{
    struct lab *lab = context->lab;
    AUTO_MESSAGE struct message message = {0};
    if (!message_read(context, only_bench, request, &message, error))
        return NULL;
    const struct scheduled_bench *bench = id_map_find(&lab->scheduler->benches, message.bench.id);
    if (bench == NULL || !bench->online || !message.from_current_session ||
        state_bench(lab, bench->id)->owes_hello) {
        error_set(error, ERROR_CONFLICT, "this session is not known: say hello first");
        return NULL;
    }
    struct live_bench *live = state_bench(lab, bench->id);
    polls_answer(lab, live);
    struct event event = message_to_event(&message, EVENT_POLL);
    bool just_arrived = context->task->wait_until_ns == 0;
    json_auto_t *starts = json_array();
    if (just_arrived && !effects_of_event(context, &event, error))
        return NULL;
    if (!add_starts(context, &message, bench, starts, error))
        return NULL;
    json_t *stops = list_stops(bench, json_object_get(request, "jobs"));
    json_t *admissions = take_orders(&live->admissions), *releases = take_orders(&live->releases);
    size_t count = json_array_size(starts) + json_array_size(stops) + json_array_size(admissions) +
                   json_array_size(releases);
    if (count == 0)
        polls_keep_waiting(lab, live, context->task);
    return json_pack("{s:O, s:o, s:o, s:o}", "start", starts, "stop", stops, "admit", admissions,
                     "release", releases);
}
