#include "agent/steps/recorder.h"

enum { MOST_SAMPLES_A_RECORD = 2048 };

void recorder_open(struct recorder *recorder, struct job_outlet outlet, struct control *control)
{
    *recorder =
        (struct recorder){.lock = PTHREAD_MUTEX_INITIALIZER, .outlet = outlet, .control = control};
}

void recorder_close(struct recorder *recorder)
{
    series_free(&recorder->gathered);
}

static void pass_on(struct recorder *recorder, json_t *record)
{
    struct error error;
    if (recorder->ended || recorder->outlet.add(recorder->outlet.context, record, &error) ||
        recorder->refused)
        return;
    recorder->refused = true;
    recorder->refusal = error;
    control_stop(recorder->control);
}

static json_t *step_record(const char *type, size_t step)
{
    return json_pack("{s:s, s:I}", "type", type, "step", (json_int_t)step);
}

static void pass_on_samples(struct recorder *recorder)
{
    if (recorder->gathered.count == 0)
        return;
    AUTO_BUFFER struct buffer packed = {0};
    samples_pack(recorder->gathered.items, recorder->gathered.count, &packed);
    series_free(&recorder->gathered);
    json_auto_t *record = step_record("samples", recorder->step);
    json_object_set_new(record, "samples", json_base64(packed.data, packed.size));
    pass_on(recorder, record);
}

/* The samples so far go first. record may be NULL. */
static void add_record(struct recorder *recorder, json_t *record, bool is_last)
{
    pthread_mutex_lock(&recorder->lock);
    pass_on_samples(recorder);
    if (record != NULL)
        pass_on(recorder, record);
    recorder->ended |= is_last;
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_start_job(struct recorder *recorder, json_t *record)
{
    add_record(recorder, record, false);
    recorder->outlet.hurry(recorder->outlet.context);
}

void recorder_start_step(struct recorder *recorder, size_t step)
{
    json_auto_t *record = step_record("step-start", step);
    pthread_mutex_lock(&recorder->lock);
    recorder->step = step;
    pass_on(recorder, record);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_add_sample(struct recorder *recorder, const struct sample *sample)
{
    pthread_mutex_lock(&recorder->lock);
    *ARRAY_APPEND(recorder->gathered.items, recorder->gathered.count) = *sample;
    bool filled = recorder->gathered.count == MOST_SAMPLES_A_RECORD;
    if (filled)
        pass_on_samples(recorder);
    pthread_mutex_unlock(&recorder->lock);
    if (filled && recorder->outlet.await_room != NULL)
        recorder->outlet.await_room(recorder->outlet.context, recorder->control);
}

void recorder_flush(struct recorder *recorder)
{
    add_record(recorder, NULL, false);
}

void recorder_end_step(struct recorder *recorder, const struct step_report *report)
{
    json_auto_t *record = step_record("step-end", recorder->step);
    json_object_set_new(record, "report", step_report_to_json(report));
    add_record(recorder, record, false);
    if (recorder->outlet.await_room != NULL)
        recorder->outlet.await_room(recorder->outlet.context, recorder->control);
}

void recorder_end_job(struct recorder *recorder, json_t *record)
{
    add_record(recorder, record, true);
    recorder->outlet.hurry(recorder->outlet.context);
}

bool recorder_has_ended(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    bool ended = recorder->ended;
    pthread_mutex_unlock(&recorder->lock);
    return ended;
}

bool recorder_check(struct recorder *recorder, struct error *error)
{
    pthread_mutex_lock(&recorder->lock);
    bool refused = recorder->refused;
    if (refused)
        *error = recorder->refusal;
    pthread_mutex_unlock(&recorder->lock);
    return !refused;
}
