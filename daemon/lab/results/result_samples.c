/* The samples of a result's measured steps, also while they arrive. */
#include <math.h>

#include "daemon/lab/results/results.h"
#include "db/jobs.h"
#include "db/samples.h"
#include "db/stored_results.h"
#include "proto/clock.h"

static json_t *latency_or_null(double ns)
{
    return ns > 0 ? json_integer(llround(ns)) : json_null();
}

json_t *lab_describe_sample(const char *step, const struct sample *sample)
{
    /* Rounded up, so that a last sliver of an interval still has a time of its own. */
    uint64_t end_ms = (sample->end_ns + NS_PER_MS - 1) / NS_PER_MS;
    json_t *json = json_object();
    json_set_text(json, "step", step);
    json_set_count(json, "t_ms", end_ms);
    json_object_set_new(json, "interval_ms",
                        sample->interval_ns % NS_PER_MS == 0
                            ? json_integer((json_int_t)(sample->interval_ns / NS_PER_MS))
                            : json_real((double)sample->interval_ns / NS_PER_MS));
    json_set_count(json, "read_ios", sample->read_ios);
    json_set_count(json, "write_ios", sample->write_ios);
    json_set_count(json, "read_bytes", sample->read_bytes);
    json_set_count(json, "write_bytes", sample->write_bytes);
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

static json_t *list_steps(struct db *db, int64_t result, struct error *error)
{
    int64_t run = 0;
    if (!db_find_result_run(db, result, &run, error))
        return NULL;
    return db_list_result_steps(db, result, error);
}

/* Samples are only ever appended, so a page's key is the number of samples before it. */
json_t *lab_list_samples(struct lab_context *context, int64_t result, struct page *page,
                         struct error *error)
{
    json_auto_t *steps = list_steps(context->db, result, error);
    json_auto_t *items = json_array();
    uint64_t after = page->after > 0 ? (uint64_t)page->after : 0;
    uint64_t total = 0;
    size_t index;
    const json_t *step;
    json_array_foreach (steps, index, step) {
        int64_t id = json_get_integer(step, "id");
        uint64_t count = 0;
        AUTO_SERIES struct series samples = {0};
        if (!db_count_samples(context->db, id, &count, error) ||
            !db_load_samples(context->db, id, after > total ? after - total : 0,
                             page->limit - json_array_size(items), &samples, error))
            return NULL;
        const char *name = json_get_text(json_object_get(step, "step"), "name");
        for (size_t i = 0; i < samples.count; i++)
            json_array_append_new(items, lab_describe_sample(name, &samples.items[i]));
        total += count;
    }
    page->next = total > after + page->limit ? (int64_t)(after + page->limit) : 0;
    return steps != NULL ? TAKE(items) : NULL;
}

bool lab_load_measured_steps(struct lab_context *context, int64_t result,
                             struct measured_steps *steps, struct error *error)
{
    json_auto_t *rows = list_steps(context->db, result, error);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        struct measured_step *step = ARRAY_APPEND(steps->items, steps->count);
        const json_t *report = json_object_get(row, "report");
        if (json_is_null(report))
            step->report = step_report_new();
        else if (!step_report_from_json(report, &step->report, error))
            return false;
        if (!step_from_json(json_object_get(row, "step"), &step->step, error) ||
            !db_load_samples(context->db, json_get_integer(row, "id"), 0, UINT64_MAX,
                             &step->samples, error))
            return false;
    }
    return rows != NULL;
}

void measured_steps_free(struct measured_steps *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        step_report_free(&steps->items[i].report);
        series_free(&steps->items[i].samples);
    }
    free(steps->items);
    *steps = (struct measured_steps){0};
}
