#include "proto/step_report.h"

#include "proto/fields.h"
#include "proto/text.h"

static const struct field report_fields[] = {
    FIELD(struct step_report, elapsed_ns, FIELD_COUNT, NULL),
    FIELD(struct step_report, read_ios, FIELD_COUNT, NULL),
    FIELD(struct step_report, write_ios, FIELD_COUNT, NULL),
    FIELD(struct step_report, read_bytes, FIELD_COUNT, NULL),
    FIELD(struct step_report, write_bytes, FIELD_COUNT, NULL),
    FIELD(struct step_report, busy_ns, FIELD_COUNT, NULL),
    FIELD(struct step_report, cpu_ns, FIELD_COUNT, NULL),
    FIELD(struct step_report, latency, FIELD_HISTOGRAM, NULL),
    FIELD(struct step_report, read_latency, FIELD_HISTOGRAM, NULL),
    FIELD(struct step_report, write_latency, FIELD_HISTOGRAM, NULL),
    FIELD(struct step_report, response, FIELD_HISTOGRAM, NULL),
    FIELD(struct step_report, flush_latency, FIELD_HISTOGRAM, NULL),
    {0},
};

struct step_report step_report_new(void)
{
    return (struct step_report){
        .events = json_array(), .flags = json_array(), .facts = json_object()};
}

void step_report_add_event(struct step_report *report, const char *name, uint64_t t_ns)
{
    json_array_append_new(report->events,
                          json_pack("{s:s, s:I}", "name", name, "t_ns", (json_int_t)t_ns));
}

bool step_report_find_event(const struct step_report *report, const char *name, uint64_t *t_ns)
{
    for (size_t i = 0; i < json_array_size(report->events); i++) {
        const json_t *event = json_array_get(report->events, i);
        if (text_equal(json_get_text(event, "name"), name)) {
            *t_ns = json_get_count(event, "t_ns");
            return true;
        }
    }
    return false;
}

void step_report_set_latencies(struct step_report *report, const struct histogram *reads,
                               const struct histogram *writes)
{
    histogram_merge_at(&report->latency, reads);
    histogram_merge_at(&report->latency, writes);
    if (reads == NULL || reads->count == 0 || writes == NULL || writes->count == 0)
        return;
    histogram_merge_at(&report->read_latency, reads);
    histogram_merge_at(&report->write_latency, writes);
}

const struct histogram *step_report_latency_of(const struct step_report *report, bool writes)
{
    uint64_t other_ios = writes ? report->read_ios : report->write_ios;
    if (other_ios == 0)
        return report->latency;
    return writes ? report->write_latency : report->read_latency;
}

void step_report_add_stream(struct step_report *total, const struct step_report *stream)
{
    if (stream->elapsed_ns > total->elapsed_ns)
        total->elapsed_ns = stream->elapsed_ns;
    total->read_ios += stream->read_ios;
    total->write_ios += stream->write_ios;
    total->read_bytes += stream->read_bytes;
    total->write_bytes += stream->write_bytes;
    total->cpu_ns += stream->cpu_ns;
    histogram_merge_at(&total->latency, stream->latency);
    histogram_merge_at(&total->flush_latency, stream->flush_latency);
}

json_t *step_report_to_json(const struct step_report *report)
{
    json_t *json = fields_to_json(report_fields, report);
    if (json_array_size(report->events) > 0)
        json_object_set(json, "events", report->events);
    if (json_array_size(report->flags) > 0)
        json_object_set(json, "flags", report->flags);
    if (json_object_size(report->facts) > 0)
        json_object_set(json, "facts", report->facts);
    return json;
}

bool step_report_from_json(const json_t *json, struct step_report *report, struct error *error)
{
    *report = step_report_new();
    if (!fields_from_json(report_fields, json, report, error))
        return false;
    json_array_extend(report->events, json_object_get(json, "events"));
    json_merge_remarks(report->flags, json_object_get(json, "flags"));
    json_object_update(report->facts, json_object_get(json, "facts"));
    return true;
}

void step_report_free(struct step_report *report)
{
    free(report->latency);
    free(report->read_latency);
    free(report->write_latency);
    free(report->response);
    free(report->flush_latency);
    json_decref(report->events);
    json_decref(report->flags);
    json_decref(report->facts);
    *report = (struct step_report){0};
}
