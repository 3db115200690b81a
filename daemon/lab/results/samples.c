#include "daemon/lab/results/samples.h"

#include <math.h>
#include <sys/param.h>

#include "db/runs.h"
#include "db/sample_levels.h"
#include "db/sampled_steps.h"
#include "db/stored_results.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { PIECE_SAMPLES = 1024, LEAST_MERGED = 2 };

static json_t *latency_or_null(double ns)
{
    return ns > 0 ? json_integer(llround(ns)) : json_null();
}

json_t *lab_describe_sample(const struct sample_origin *origin, const struct sample *sample)
{
    /* Rounded up, so that a last sliver of an interval still has a time of its own. */
    uint64_t end_ms = (sample->end_ns + NS_PER_MS - 1) / NS_PER_MS;
    json_t *json = json_object();
    json_set_text(json, "step", origin->step);
    json_set_count(json, "t_ms", end_ms);
    json_object_set_new(json, "time", json_time(sample_wall_ms(origin, sample)));
    json_object_set_new(json, "interval_ms",
                        sample->interval_ns % NS_PER_MS == 0
                            ? json_integer((json_int_t)(sample->interval_ns / NS_PER_MS))
                            : json_real((double)sample->interval_ns / NS_PER_MS));
    json_set_count(json, "read_ios", sample->read_ios);
    json_set_count(json, "write_ios", sample->write_ios);
    json_set_count(json, "read_bytes", sample->read_bytes);
    json_set_count(json, "write_bytes", sample->write_bytes);
    json_set_number(json, "iops", sample_iops(sample));
    json_set_number(json, "bytes_per_s", sample_bytes_per_s(sample));
    json_object_set_new(json, "latency_mean_ns", latency_or_null(sample_latency_mean_ns(sample)));
    json_object_set_new(json, "latency_p99_ns", latency_or_null((double)sample->latency_p99_ns));
    json_object_set_new(json, "latency_max_ns", latency_or_null((double)sample->latency_max_ns));
    json_set_number(json, "temperature_c", sample_temperature_c(sample));
    json_t *temperatures = json_array();
    for (unsigned i = 0; i < sample->sensor_count; i++)
        json_array_append_new(temperatures, json_real(sample->temperatures_centi_c[i] / 100.0));
    json_object_set_new(json, "temperatures_c", temperatures);
    return json;
}

static void add_bounds(json_t *sample, const char *name, struct low_high bounds)
{
    json_set_number(json_object_get(sample, "lowest"), name, round(bounds.lowest * 100.0) / 100);
    json_set_number(json_object_get(sample, "highest"), name, round(bounds.highest * 100.0) / 100);
}

static void add_extremes(json_t *sample, const struct extremes *extremes)
{
    json_object_set_new(sample, "lowest", json_object());
    json_object_set_new(sample, "highest", json_object());
    add_bounds(sample, "iops", extremes->iops);
    add_bounds(sample, "bytes_per_s", extremes->bytes_per_s);
    add_bounds(sample, "latency_mean_ns", extremes->latency_mean_ns);
    add_bounds(sample, "temperature_c", extremes->temperature_c);
}

static struct sample_origin origin_of(const json_t *step)
{
    return (struct sample_origin){.result = json_get_integer(step, "result"),
                                  .test = json_get_text(step, "test"),
                                  .title = json_get_text(step, "title"),
                                  .step = json_get_text(step, "name"),
                                  .started_ms = json_get_integer(step, "started_ms")};
}

static void describe_series(const json_t *step, const struct series *samples, json_t *items)
{
    struct sample_origin origin = origin_of(step);
    for (size_t i = 0; i < samples->count; i++) {
        json_t *item = lab_describe_sample(&origin, &samples->items[i]);
        if (samples->extremes != NULL)
            add_extremes(item, &samples->extremes[i]);
        json_array_append_new(items, item);
    }
}

static json_t *list_steps(struct db *db, int64_t result, const char *name, struct error *error)
{
    int64_t run = 0;
    if (!db_find_result_run(db, result, &run, error))
        return NULL;
    return db_list_sampled_steps(db, result, name, error);
}

/* The samples of a step from one position up to another. */
struct stretch {
    int64_t step;
    uint64_t first, end;
};

static bool count_until(struct db *db, int64_t step, uint64_t ns, uint64_t *count,
                        struct error *error)
{
    struct sample_place place = {0};
    if (ns == INT64_MAX)
        return db_count_samples(db, step, count, error);
    if (ns > 0 &&
        !db_find_place(db, step, (struct sample_place){INT64_MAX, ns, INT64_MAX}, &place, error))
        return false;
    *count = place.position;
    return true;
}

static bool find_stretch(struct db *db, const json_t *step, struct sample_range range,
                         struct stretch *stretch, struct error *error)
{
    stretch->step = json_get_integer(step, "id");
    if (!count_until(db, stretch->step, range.from_ns, &stretch->first, error))
        return false;
    return count_until(db, stretch->step, range.to_ns, &stretch->end, error);
}

/* Samples are only ever appended, so a page's key is the number of samples before it. */
json_t *lab_list_samples(struct lab_context *context, int64_t result, struct sample_range range,
                         struct page *page, struct error *error)
{
    json_auto_t *steps = list_steps(context->db, result, range.step, error);
    json_auto_t *items = json_array();
    uint64_t after = page->after > 0 ? (uint64_t)page->after : 0;
    uint64_t total = 0;
    size_t index;
    const json_t *step;
    json_array_foreach (steps, index, step) {
        struct stretch stretch;
        if (!find_stretch(context->db, step, range, &stretch, error))
            return NULL;
        uint64_t first = MIN(stretch.first + (after > total ? after - total : 0), stretch.end);
        uint64_t count = MIN(stretch.end - first, page->limit - json_array_size(items));
        AUTO_SERIES struct series samples = {0};
        if (!db_load_samples(context->db, stretch.step, first, count, &samples, error))
            return NULL;
        describe_series(step, &samples, items);
        total += stretch.end - stretch.first;
    }
    page->next = total > after + page->limit ? (int64_t)(after + page->limit) : 0;
    return steps != NULL ? TAKE(items) : NULL;
}

json_t *lab_list_merged_samples(struct lab_context *context, int64_t result,
                                struct sample_range range, size_t most, struct error *error)
{
    json_auto_t *steps = list_steps(context->db, result, range.step, error);
    size_t step_count = json_array_size(steps);
    AUTO_FREE struct stretch *stretches = memory_new(step_count, sizeof *stretches);
    uint64_t total = 0;
    for (size_t i = 0; i < step_count; i++) {
        if (!find_stretch(context->db, json_array_get(steps, i), range, &stretches[i], error))
            return NULL;
        total += stretches[i].end - stretches[i].first;
    }
    json_auto_t *items = json_array();
    for (size_t i = 0; i < step_count && total > 0; i++) {
        const struct stretch *stretch = &stretches[i];
        uint64_t share = (stretch->end - stretch->first) * most / total;
        AUTO_SERIES struct series samples = {0};
        if (!db_load_at_most(context->db, stretch->step, stretch->first, stretch->end,
                             share > LEAST_MERGED ? share : LEAST_MERGED, &samples, error))
            return NULL;
        describe_series(json_array_get(steps, i), &samples, items);
    }
    return steps != NULL ? TAKE(items) : NULL;
}

struct sample_stream {
    struct sample_range range;
    char *step_name;
    json_t *results; /* [{id}] */
    size_t next_result;
    json_t *steps; /* of the result before that one */
    size_t next_step;
    struct stretch left; /* of the step before that one */
};

static struct sample_stream *open_stream(json_t *results, struct sample_range range)
{
    struct sample_stream *stream = memory_new(1, sizeof *stream);
    stream->results = results;
    stream->range = range;
    stream->step_name = range.step != NULL ? memory_copy_text(range.step) : NULL;
    stream->range.step = stream->step_name;
    return stream;
}

struct sample_stream *lab_stream_result_samples(struct lab_context *context, int64_t result,
                                                struct sample_range range, struct error *error)
{
    int64_t run = 0;
    if (!db_find_result_run(context->db, result, &run, error))
        return NULL;
    return open_stream(json_pack("[{s:I}]", "id", (json_int_t)result), range);
}

struct sample_stream *lab_stream_run_samples(struct lab_context *context, int64_t run,
                                             struct sample_range range, struct error *error)
{
    json_auto_t *stored = db_get_run(context->db, run, error);
    if (stored == NULL)
        return NULL;
    json_t *results = db_list_latest_result_ids(context->db, run, error);
    return results != NULL ? open_stream(results, range) : NULL;
}

/* Until a step has samples left, or there is no further one. */
static bool advance(struct sample_stream *stream, struct db *db, struct error *error)
{
    while (stream->left.first == stream->left.end) {
        const json_t *step = json_array_get(stream->steps, stream->next_step);
        const json_t *result = json_array_get(stream->results, stream->next_result);
        if (step != NULL) {
            stream->next_step++;
            if (!find_stretch(db, step, stream->range, &stream->left, error))
                return false;
        } else if (result != NULL) {
            stream->next_result++;
            stream->next_step = 0;
            json_decref(stream->steps);
            stream->steps =
                list_steps(db, json_get_integer(result, "id"), stream->step_name, error);
            if (stream->steps == NULL)
                return false;
        } else {
            break;
        }
    }
    return true;
}

/* Its steps' ids may be another's by now, but a result's id never is. */
static bool check_not_deleted(const struct sample_stream *stream, struct db *db,
                              struct error *error)
{
    if (stream->next_result == 0)
        return true;
    int64_t run = 0;
    const json_t *result = json_array_get(stream->results, stream->next_result - 1);
    return db_find_result_run(db, json_get_integer(result, "id"), &run, error);
}

bool sample_stream_read(struct sample_stream *stream, struct lab_context *context,
                        struct sample_origin *origin, struct series *samples, struct error *error)
{
    struct stretch *left = &stream->left;
    if (!check_not_deleted(stream, context->db, error))
        return false;
    if (!advance(stream, context->db, error))
        return false;
    uint64_t count = MIN(left->end - left->first, PIECE_SAMPLES);
    if (count == 0)
        return true;
    if (!db_load_samples(context->db, left->step, left->first, count, samples, error))
        return false;
    if (samples->count != count)
        return error_set(error, ERROR_NOT_FOUND, "its samples were deleted meanwhile");
    left->first += count;
    *origin = origin_of(json_array_get(stream->steps, stream->next_step - 1));
    return true;
}

void sample_stream_free(struct sample_stream *stream)
{
    json_decref(stream->results);
    json_decref(stream->steps);
    free(stream->step_name);
    free(stream);
}
