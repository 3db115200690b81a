#include "proto/step.h"

#include "proto/fields.h"
#include "proto/text.h"

const char *const step_kind_names[] = {[STEP_LOAD] = "load",
                                       [STEP_DISCARD] = "discard",
                                       [STEP_IDLE] = "idle",
                                       [STEP_PURGE] = "purge",
                                       [STEP_WRITE_CACHE] = "write-cache",
                                       [STEP_REPLAY] = "replay",
                                       [STEP_MAKE_FILESYSTEM] = "make-filesystem",
                                       [STEP_WRITE_SET] = "write-set",
                                       [STEP_COPY] = "copy",
                                       [STEP_ARCHIVE] = "archive",
                                       [STEP_EXTRACT] = "extract",
                                       [STEP_VERIFY] = "verify",
                                       NULL};
const char *const step_pattern_names[] = {[PATTERN_SEQUENTIAL] = "sequential",
                                          [PATTERN_RANDOM] = "random",
                                          [PATTERN_SHUFFLED] = "shuffled",
                                          NULL};
static const char *const disturbance_names[] = {
    [DISTURB_NONE] = "none", [DISTURB_DISCARD] = "discard", [DISTURB_DELETE] = "delete", NULL};

static const struct field step_fields[] = {
    FIELD(struct step, kind, FIELD_WORD, step_kind_names),
    FIELD(struct step, name, FIELD_TEXT, NULL),
    FIELD(struct step, measured, FIELD_FLAG, NULL),
    FIELD(struct step, result, FIELD_COUNT, NULL),
    FIELD(struct step, checkpoint, FIELD_FLAG, NULL),
    FIELD(struct step, offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, length_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, pattern, FIELD_WORD, step_pattern_names),
    FIELD(struct step, read_percent, FIELD_COUNT, NULL),
    FIELD(struct step, block_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, depth, FIELD_COUNT, NULL),
    FIELD(struct step, threads, FIELD_COUNT, NULL),
    FIELD(struct step, seed, FIELD_COUNT, NULL),
    FIELD(struct step, duration_ns, FIELD_COUNT, NULL),
    FIELD(struct step, limit_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, until_settled, FIELD_FLAG, NULL),
    FIELD(struct step, sample_interval_ns, FIELD_COUNT, NULL),
    FIELD(struct step, read_sensors, FIELD_FLAG, NULL),
    FIELD(struct step, write_cache, FIELD_FLAG, NULL),
    FIELD(struct step, disturbance, FIELD_WORD, disturbance_names),
    FIELD(struct step, disturb_after_ns, FIELD_COUNT, NULL),
    FIELD(struct step, victim_offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, victim_length_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, victim_files, FIELD_COUNT, NULL),
    FIELD(struct step, filesystem, FIELD_TEXT, NULL),
    FIELD(struct step, file, FIELD_TEXT, NULL),
    FIELD(struct step, source_offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, set, FIELD_TEXT, NULL),
    FIELD(struct step, set_hash, FIELD_TEXT, NULL),
    FIELD(struct step, set_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, trace, FIELD_TEXT, NULL),
    FIELD(struct step, trace_first_byte, FIELD_COUNT, NULL),
    FIELD(struct step, keeps_timing, FIELD_FLAG, NULL),
    FIELD(struct step, keeps_discards, FIELD_FLAG, NULL),
    {0},
};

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

json_t *step_to_json(const struct step *step)
{
    return fields_to_json(step_fields, step);
}

static bool check_load(const struct step *step, struct error *error)
{
    if (step->block_bytes == 0 || step->block_bytes > STEP_MAX_BLOCK_BYTES || step->depth == 0 ||
        step->depth > STEP_MAX_DEPTH || step->threads == 0 || step->threads > STEP_MAX_THREADS ||
        step->read_percent > 100)
        return error_set(error, ERROR_INVALID,
                         "block, depth, threads or read share is out of range");
    if (step->length_bytes == 0)
        return error_set(error, ERROR_INVALID, "a load needs a range");
    return step->duration_ns > 0 || step->limit_bytes > 0 || step->kind == STEP_REPLAY ||
           error_set(error, ERROR_INVALID, "a load needs an end");
}

/* These names become paths on the bench. */
static bool check_names(const struct step *step, struct error *error)
{
    if ((step->file[0] != '\0' && !text_check_name(step->file, "a file's name", error)) ||
        (step->set[0] != '\0' && !text_check_name(step->set, "a set's name", error)))
        return false;
    return (step->trace[0] == '\0' && step->kind != STEP_REPLAY) || hash_is_valid(step->trace) ||
           error_set(error, ERROR_INVALID, "the trace is not named by a hash");
}

static bool check_kind(const struct step *step, struct error *error)
{
    bool on_files = step->kind >= STEP_MAKE_FILESYSTEM || step->file[0] != '\0' ||
                    step->disturbance == DISTURB_DELETE;
    if (on_files != (step->filesystem[0] != '\0'))
        return error_set(error, ERROR_INVALID, "files and a file system go together");
    return (step->kind != STEP_LOAD && step->kind != STEP_REPLAY) || check_load(step, error);
}

bool step_from_json(const json_t *json, struct step *step, struct error *error)
{
    *step = (struct step){0};
    return (fields_from_json(step_fields, json, step, error) && check_names(step, error) &&
            check_kind(step, error)) ||
           error_prefix(error, "step \"%s\"", step->name);
}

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
