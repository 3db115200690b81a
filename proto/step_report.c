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

json_t *step_report_to_json(const struct step_report *report)
{
    json_t *json = fields_to_json(report_fields, report);
    if (report->latency != NULL && report->latency->count > 0) {
        AUTO_BUFFER struct buffer packed = {0};
        histogram_pack(report->latency, &packed);
        json_object_set_new(json, "latency", json_base64(packed.data, packed.size));
    }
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
    const json_t *latency = json_object_get(json, "latency");
    if (latency == NULL)
        return true;
    AUTO_BUFFER struct buffer packed = {0};
    report->latency = memory_new(1, sizeof *report->latency);
    return json_decode_base64(latency, &packed, error) &&
           histogram_unpack(packed.data, packed.size, report->latency, error);
}

void step_report_free(struct step_report *report)
{
    free(report->latency);
    json_decref(report->events);
    json_decref(report->flags);
    json_decref(report->facts);
    *report = (struct step_report){0};
}
