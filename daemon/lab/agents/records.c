/* An agent's records of its jobs. Each is stored exactly once: in order, and only the next one. */
#include "daemon/lab/agents/agents.h"
#include "daemon/lab/agents/live_job.h"
#include "daemon/lab/agents/message.h"
#include "daemon/lab/core/effects.h"
#include "daemon/lab/lasting/jobs.h"
#include "daemon/schedule/outlook.h"
#include "db/jobs.h"
#include "db/results.h"
#include "db/runs.h"
#include "db/samples.h"
#include "db/steps.h"
#include "proto/text.h"

static const char *const outcome_names[] = {
    [JOB_DONE] = "done",           [JOB_SPOILED] = "spoiled", [JOB_INTERRUPTED] = "interrupted",
    [JOB_CANCELLED] = "cancelled", [JOB_FAILED] = "failed",   NULL};

/* In here ERROR_INVALID means a record that makes no sense; any other error is the store's. */
struct intake {
    struct lab_context *context;
    const struct scheduled_run *run; /* NULL once the job has ended */
    struct live_job *job;
    struct reviews *reviews;
    bool awaits_review; /* so no further record is taken in this turn */
    struct job_cursor cursor;
    struct series samples; /* of the records just before, to be stored as one */
};

/* Of the steps that began last and run together, the first. It is the cursor's. */
static size_t first_running(const struct live_job *job)
{
    size_t first = job->steps_begun - 1;
    while (first > 0 && step_count_streams(&job->steps[first - 1]) > 1)
        first--;
    return first;
}

static bool check_running_step(const struct intake *intake, const json_t *record,
                               struct error *error)
{
    uint64_t position = json_get_count(record, "step");
    if (intake->cursor.step != 0 && position >= first_running(intake->job) &&
        position < intake->job->steps_begun)
        return true;
    return error_set(error, ERROR_INVALID, "it is for a step that is not running");
}

/* Whether it is for a step that runs beside the cursor's. */
static bool is_for_further_stream(const struct intake *intake, const json_t *record)
{
    return json_get_count(record, "step") != first_running(intake->job);
}

static int64_t find_step(const struct intake *intake, const json_t *record, struct error *error)
{
    return db_find_step(intake->context->db, intake->job->id, json_get_count(record, "step"),
                        error);
}

static bool take_job_start(struct intake *intake, const json_t *record, struct error *error)
{
    struct db *db = intake->context->db;
    bool opens_run = intake->run->progress.trial == 0 && intake->run->progress.job == 0;
    if (!db_start_job(db, intake->job->id, record, clock_wall_ms(), error))
        return false;
    if (!opens_run)
        return true;
    return db_save_opening_facts(db, intake->run->id, record, error);
}

/* A simulated drive's clock may run ahead of its bench's, and its steps must not overlap. */
static bool date_step(const struct intake *intake, int64_t step, const json_t *record,
                      struct error *error)
{
    const int64_t latest_ms = INT64_C(1) << 47;
    const struct scheduled_run *run = intake->run;
    struct live_drive *drive = state_drive(intake->context->lab, run->drive->id);
    int64_t started_ms = json_get_integer(record, "wall_ms");
    if (started_ms <= 0 || started_ms > latest_ms)
        return true;
    bool opens_run =
        run->progress.trial == 0 && run->progress.job == 0 && intake->job->steps_begun == 1;
    if (opens_run)
        drive->step_ended_ms = 0;
    if (run->drive->simulated && drive->step_ended_ms > started_ms)
        started_ms = drive->step_ended_ms;
    drive->step_started_ms = started_ms;
    return db_date_step(intake->context->db, step, started_ms, error);
}

static bool take_step_start(struct intake *intake, const json_t *record, struct error *error)
{
    struct live_job *job = intake->job;
    uint64_t position = json_get_count(record, "step");
    bool joins = position == job->steps_begun && position > 0 &&
                 step_count_streams(&job->steps[position - 1]) > 1;
    if ((intake->cursor.step != 0) != joins || position != job->steps_begun ||
        position >= job->step_count)
        return error_set(error, ERROR_INVALID, "it starts a step out of turn");
    job->steps_begun++;
    job->latest = (struct sample){0};
    int64_t id = db_add_step(intake->context->db, job->id, position, &job->steps[position], error);
    if (!joins)
        intake->cursor.step = id;
    if (id == 0)
        return false;
    return date_step(intake, id, record, error);
}

/* A further stream has no place in the journal: its samples come several at a time. */
static bool store_stream_samples(struct intake *intake, const json_t *record,
                                 const struct buffer *packed, struct error *error)
{
    AUTO_SERIES struct series samples = {0};
    if (!samples_unpack(packed->data, packed->size, &samples, error))
        return false;
    int64_t step = find_step(intake, record, error);
    if (step == 0)
        return false;
    intake->context->lab->batch_samples += samples.count;
    return db_store_samples(intake->context->db, step, &samples, error);
}

static bool take_samples(struct intake *intake, const json_t *record, struct error *error)
{
    AUTO_BUFFER struct buffer packed = {0};
    if (!check_running_step(intake, record, error))
        return false;
    if (!json_decode_base64(json_object_get(record, "samples"), &packed, error))
        return false;
    if (is_for_further_stream(intake, record))
        return store_stream_samples(intake, record, &packed, error);
    size_t sound = intake->samples.count;
    if (samples_unpack(packed.data, packed.size, &intake->samples, error))
        return true;
    intake->samples.count = sound;
    return false;
}

static bool store_samples(struct intake *intake, struct error *error)
{
    AUTO_SERIES struct series samples = intake->samples;
    intake->samples = (struct series){0};
    if (samples.count == 0)
        return true;
    intake->job->latest = samples.items[samples.count - 1];
    intake->context->lab->batch_samples += samples.count;
    return db_append_samples(intake->context->db, &intake->cursor, &samples, error);
}

static void ask_for_review(struct intake *intake, enum review_purpose purpose)
{
    const struct scheduled_run *run = intake->run;
    intake->awaits_review = true;
    reviews_ask(intake->reviews, intake->context,
                (struct review){.job = run->progress.active_job,
                                .purpose = purpose,
                                .run = run->id,
                                .trial = run->trials[run->progress.trial].id,
                                .attempt = run->progress.retries + 1});
}

static bool finish_if_complete(const struct intake *intake, struct error *error)
{
    struct review *review =
        reviews_find(intake->reviews, intake->run->progress.active_job, REVIEW_IF_COMPLETE);
    if (review == NULL)
        return true;
    review->job = 0;
    if (!review->is_complete)
        return true;
    struct event event = {.type = EVENT_FINISH, .run = intake->run->id};
    return effects_of_event(intake->context, &event, error);
}

static bool take_step_end(struct intake *intake, const json_t *record, struct error *error)
{
    struct db *db = intake->context->db;
    const json_t *json = json_object_get(record, "report");
    AUTO_STEP_REPORT struct step_report report = {0};
    if (!check_running_step(intake, record, error))
        return false;
    if (!step_report_from_json(json, &report, error))
        return false;
    if (is_for_further_stream(intake, record)) {
        int64_t step = find_step(intake, record, error);
        if (step == 0)
            return false;
        return db_end_step(db, step, json, error);
    }
    if (!db_end_step(db, intake->cursor.step, json, error))
        return false;
    if (!db_pack_samples(db, &intake->cursor, error))
        return false;
    intake->cursor.step = 0;
    struct live_drive *drive = state_drive(intake->context->lab, intake->run->drive->id);
    drive->step_ended_ms = drive->step_started_ms + (int64_t)(report.elapsed_ns / NS_PER_MS);
    bool is_checkpoint = intake->job->steps[intake->job->steps_begun - 1].checkpoint;
    if (is_checkpoint && intake->run->progress.stop == STOP_NONE)
        ask_for_review(intake, REVIEW_IF_COMPLETE);
    return true;
}

/* The job's own record may be void, or be folded into a cycle, but the result must tell of it. */
static bool keep_reset(struct db *db, int64_t job, const json_t *record, enum job_outcome outcome,
                       struct error *error)
{
    static const char code[] = "controller-reset";
    size_t index;
    const json_t *flag;
    json_array_foreach (json_object_get(record, "flags"), index, flag) {
        if (!text_equal(json_get_text(flag, "code"), code))
            continue;
        AUTO_FREE char *message =
            text_format("%s%s", json_get_text_or_empty(flag, "message"),
                        outcome == JOB_SPOILED ? " What was measured then is left out." : "");
        return db_flag_running_results(db, job, code, message, error);
    }
    return true;
}

static bool end_job(struct intake *intake, const json_t *record, enum job_outcome outcome,
                    const char *cause, struct error *error)
{
    struct db *db = intake->context->db;
    const json_t *health = json_object_get(record, "health");
    const struct scheduled_run *run = TAKE(intake->run);
    struct event event = {.type = EVENT_JOB_END,
                          .run = run->id,
                          .end = {outcome, cause, json_get_count(record, "ended_ns")}};
    int fault = text_find_word(job_fault_names, json_get_text(record, "fault"));
    event.end.fault = fault < 0 ? FAULT_NONE : (enum job_fault)fault;
    int64_t id = intake->job->id;
    state_clear_job(intake->job);
    if (!db_save_cursor(db, &intake->cursor, error))
        return false;
    if (!db_end_job(db, id, outcome_names[outcome], cause, json_object_get(record, "flags"),
                    clock_wall_ms(), error))
        return false;
    if (!keep_reset(db, id, record, outcome, error))
        return false;
    if (json_is_object(health) && !db_save_closing_health(db, event.run, health, error))
        return false;
    if (outlook_is_lasting(run) &&
        !lab_end_lasting_job(intake->context, run, id, record, &event.end, error))
        return false;
    return effects_of_event(intake->context, &event, error);
}

/* A lasting trial is analysed without samples, which is quick. */
static bool ends_with_analysis(const struct scheduled_run *run)
{
    bool is_last = run->progress.job + 1 == run->trials[run->progress.trial].job_count;
    return is_last && outlook_next_job(run)->measures && !outlook_is_lasting(run);
}

/* The record is taken in the turn after its trial was analysed, and with it the outcomes. */
static bool end_trial(struct intake *intake, const json_t *record, const char *cause,
                      struct error *error)
{
    struct lab_context *context = intake->context;
    const struct review *review =
        reviews_find(intake->reviews, intake->run->progress.active_job, REVIEW_OUTCOMES);
    if (review == NULL) {
        intake->cursor.seq--;
        ask_for_review(intake, REVIEW_OUTCOMES);
        return db_flag_job(context->db, intake->job->id, json_object_get(record, "flags"), error);
    }
    context->analysed_trial = review->trial;
    context->outcomes = review->outcomes;
    return end_job(intake, record, JOB_DONE, cause, error);
}

static bool take_job_end(struct intake *intake, const json_t *record, struct error *error)
{
    int outcome = text_find_word(outcome_names, json_get_text(record, "outcome"));
    const char *cause = json_get_text(record, "error");
    bool all_ran = intake->job->steps_begun == intake->job->step_count && intake->cursor.step == 0;
    if (outcome < 0)
        return error_set(error, ERROR_INVALID, "its outcome is unknown");
    if (outcome == JOB_DONE && !all_ran && intake->run->progress.stop == STOP_NONE)
        return error_set(error, ERROR_INVALID,
                         "it calls a job done whose steps have not all ended");
    if (outcome == JOB_DONE && intake->run->progress.stop == STOP_CANCEL)
        outcome = JOB_CANCELLED;
    if (outcome != JOB_DONE && outcome != JOB_CANCELLED && cause == NULL)
        cause = "the agent gave no cause";
    if (outcome == JOB_CANCELLED && cause == NULL)
        cause = "the job was stopped";
    if (outcome == JOB_DONE && ends_with_analysis(intake->run))
        return end_trial(intake, record, cause, error);
    return end_job(intake, record, outcome, cause, error);
}

/* A type that a later agent adds is counted and passed over. */
static bool take_by_type(struct intake *intake, const json_t *record, struct error *error)
{
    const char *type = json_get_text(record, "type");
    if (text_equal(type, "samples"))
        return take_samples(intake, record, error);
    if (!store_samples(intake, error))
        return false;
    if (text_equal(type, "step-start"))
        return take_step_start(intake, record, error);
    if (text_equal(type, "step-end"))
        return take_step_end(intake, record, error);
    if (text_equal(type, "job-start"))
        return take_job_start(intake, record, error);
    if (!text_equal(type, "job-end"))
        return true;
    return take_job_end(intake, record, error);
}

static bool take_record(struct intake *intake, const json_t *record, struct error *error)
{
    if (intake->run == NULL || intake->awaits_review ||
        json_get_count(record, "seq") != intake->cursor.seq + 1)
        return true;
    intake->cursor.seq++;
    if (take_by_type(intake, record, error))
        return true;
    if (error->kind != ERROR_INVALID || intake->run == NULL)
        return false;
    AUTO_FREE char *cause = text_format("the agent sent a bad record: %s", error->message);
    if (!store_samples(intake, error))
        return false;
    return end_job(intake, NULL, JOB_FAILED, cause, error);
}

/* The records from `first` up to `end` are of one job. */
static json_t *take_job_records(struct lab_context *context, const struct scheduled_bench *bench,
                                const json_t *records, size_t first, size_t end,
                                struct reviews *reviews, struct error *error)
{
    uint64_t number = json_get_count(json_array_get(records, first), "job");
    struct intake intake = {
        .context = context, .run = message_find_run(bench, number), .reviews = reviews};
    if (intake.run != NULL) {
        struct event confirmation = {.type = EVENT_CONFIRMED, .run = intake.run->id};
        intake.job = live_job_of(context, intake.run, error);
        if (intake.job == NULL)
            return NULL;
        if (!db_load_cursor(context->db, intake.job->id, &intake.cursor, error))
            return NULL;
        if (!effects_of_event(context, &confirmation, error))
            return NULL;
        if (!finish_if_complete(&intake, error))
            return NULL;
    }
    bool taken = true;
    for (size_t i = first; taken && i < end; i++)
        taken = take_record(&intake, json_array_get(records, i), error);
    taken = taken && store_samples(&intake, error);
    series_free(&intake.samples);
    if (!taken)
        return NULL;
    if (intake.run != NULL && !db_save_cursor(context->db, &intake.cursor, error))
        return NULL;
    uint64_t seq = intake.run != NULL ? intake.cursor.seq
                                      : json_get_count(json_array_get(records, end - 1), "seq");
    return json_pack("{s:I, s:I, s:b}", "job", (json_int_t)number, "seq", (json_int_t)seq, "wanted",
                     intake.run != NULL);
}

json_t *lab_take_report(struct lab_context *context, const char *only_bench, const json_t *request,
                        struct reviews *reviews, struct error *error)
{
    AUTO_MESSAGE struct message message = {0};
    if (!message_read(context, only_bench, request, &message, error))
        return NULL;
    context->lab->task_is_routine = true;
    struct event heard = message_to_event(&message, EVENT_HEARD);
    if (message.from_current_session && !effects_of_event(context, &heard, error))
        return NULL;
    const struct scheduled_bench *bench =
        id_map_find(&context->lab->scheduler->benches, message.bench.id);
    const json_t *records = json_object_get(request, "records");
    json_auto_t *acks = json_array();
    for (size_t first = 0, end = 0; first < json_array_size(records); first = end) {
        uint64_t job = json_get_count(json_array_get(records, first), "job");
        while (end < json_array_size(records) &&
               json_get_count(json_array_get(records, end), "job") == job)
            end++;
        if (json_array_append_new(
                acks, take_job_records(context, bench, records, first, end, reviews, error)) != 0)
            return NULL;
    }
    return json_pack("{s:O}", "acks", acks);
}
