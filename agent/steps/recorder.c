#include "agent/steps/recorder.h"

enum { MOST_SAMPLES_A_RECORD = 2048 };
/* The daemon stores each record of a further stream by itself, so those go less often. */
enum { FLUSHES_A_STREAM_RECORD = 10 };

void recorder_open(struct recorder *recorder, struct job_outlet outlet, struct control *control)
{
    *recorder =
        (struct recorder){.lock = PTHREAD_MUTEX_INITIALIZER, .outlet = outlet, .control = control};
}

void recorder_close(struct recorder *recorder)
{
    for (size_t i = 0; i < STEP_MAX_STREAMS; i++)
        series_free(&recorder->gathered[i]);
}

static void pass_on(struct recorder *recorder, json_t *record)
{
    struct error error;
    if (recorder->ended)
        return;
    if (recorder->outlet.add(recorder->outlet.context, record, &error))
        return;
    if (recorder->refused)
        return;
    recorder->refused = true;
    recorder->refusal = error;
    control_stop(recorder->control);
}

static json_t *step_record(const char *type, size_t step)
{
    return json_pack("{s:s, s:I}", "type", type, "step", (json_int_t)step);
}

static void pass_on_samples(struct recorder *recorder, size_t stream)
{
    struct series *gathered = &recorder->gathered[stream];
    if (gathered->count == 0)
        return;
    AUTO_BUFFER struct buffer packed = {0};
    samples_pack(gathered->items, gathered->count, &packed);
    series_free(gathered);
    json_auto_t *record = step_record("samples", recorder->step + stream);
    json_object_set_new(record, "samples", json_base64(packed.data, packed.size));
    pass_on(recorder, record);
}

/* The samples so far go first. */
static void add_record(struct recorder *recorder, json_t *record, bool is_last)
{
    pthread_mutex_lock(&recorder->lock);
    for (size_t i = 0; i < recorder->streams; i++)
        pass_on_samples(recorder, i);
    pass_on(recorder, record);
    recorder->ended |= is_last;
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_start_job(struct recorder *recorder, json_t *record)
{
    add_record(recorder, record, false);
    recorder->outlet.hurry(recorder->outlet.context);
}

void recorder_start_step(struct recorder *recorder, size_t step, size_t streams)
{
    pthread_mutex_lock(&recorder->lock);
    recorder->step = step;
    recorder->streams = streams;
    recorder->flushes = 0;
    for (size_t i = 0; i < streams; i++) {
        json_auto_t *record = step_record("step-start", step + i);
        pass_on(recorder, record);
    }
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_add_sample(struct recorder *recorder, const struct sample *sample)
{
    pthread_mutex_lock(&recorder->lock);
    struct series *gathered = &recorder->gathered[sample->stream];
    *ARRAY_APPEND(gathered->items, gathered->count) = *sample;
    bool filled = gathered->count == MOST_SAMPLES_A_RECORD;
    if (filled)
        pass_on_samples(recorder, sample->stream);
    pthread_mutex_unlock(&recorder->lock);
    if (filled && recorder->outlet.await_room != NULL)
        recorder->outlet.await_room(recorder->outlet.context, recorder->control);
}

void recorder_flush(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    recorder->flushes++;
    bool all_are_due = recorder->flushes < FLUSHES_A_STREAM_RECORD ||
                       recorder->flushes % FLUSHES_A_STREAM_RECORD == 0;
    for (size_t i = 0; i < (all_are_due ? recorder->streams : 1); i++)
        pass_on_samples(recorder, i);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_end_step(struct recorder *recorder, const struct step_report *reports)
{
    /* The first stream's end is that of them all, so it comes last. */
    for (size_t i = recorder->streams; i-- > 0;) {
        json_auto_t *record = step_record("step-end", recorder->step + i);
        json_object_set_new(record, "report", step_report_to_json(&reports[i]));
        add_record(recorder, record, false);
    }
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
