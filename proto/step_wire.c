/* A step's wire form, which is also how plans are stored: one flat object. */
#include <string.h>

#include "proto/fields.h"
#include "proto/step.h"

#define STEP_FIELD(key, member, type, words) FIELD_NAMED(key, struct step, member, type, words)

static const char *const disturbance_names[] = {
    [DISTURB_NONE] = "none", [DISTURB_DISCARD] = "discard", [DISTURB_DELETE] = "delete", NULL};
static const char *const file_operation_names[] = {
    [FILES_WRITE_SET] = "write-set", [FILES_COPY] = "copy",     [FILES_ARCHIVE] = "archive",
    [FILES_EXTRACT] = "extract",     [FILES_VERIFY] = "verify", NULL};

static const struct field common_fields[] = {
    FIELD(struct step, name, FIELD_TEXT, NULL),
    FIELD(struct step, measured, FIELD_FLAG, NULL),
    FIELD(struct step, result, FIELD_COUNT, NULL),
    FIELD(struct step, checkpoint, FIELD_FLAG, NULL),
    FIELD(struct step, offset_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, length_bytes, FIELD_COUNT, NULL),
    FIELD(struct step, duration_ns, FIELD_COUNT, NULL),
    FIELD(struct step, seed, FIELD_COUNT, NULL),
    FIELD(struct step, sample_interval_ns, FIELD_COUNT, NULL),
    FIELD(struct step, read_sensors, FIELD_FLAG, NULL),
    FIELD(struct step, filesystem, FIELD_TEXT, NULL),
    FIELD(struct step, trace, FIELD_TEXT, NULL),
    {0},
};

static const struct field load_fields[] = {
    STEP_FIELD("pattern", load.pattern, FIELD_WORD, step_pattern_names),
    STEP_FIELD("read_percent", load.read_percent, FIELD_COUNT, NULL),
    STEP_FIELD("block_bytes", load.block_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("depth", load.depth, FIELD_COUNT, NULL),
    STEP_FIELD("threads", load.threads, FIELD_COUNT, NULL),
    STEP_FIELD("limit_bytes", load.limit_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("file", load.file, FIELD_TEXT, NULL),
    STEP_FIELD("disturbance", load.disturbance.kind, FIELD_WORD, disturbance_names),
    STEP_FIELD("disturb_after_ns", load.disturbance.after_ns, FIELD_COUNT, NULL),
    STEP_FIELD("victim_offset_bytes", load.disturbance.offset_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("victim_length_bytes", load.disturbance.length_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("victim_files", load.disturbance.files, FIELD_COUNT, NULL),
    STEP_FIELD("with_next", load.with_next, FIELD_FLAG, NULL),
    STEP_FIELD("shares_range", load.shares_range, FIELD_FLAG, NULL),
    STEP_FIELD("own_positions", load.has_own_positions, FIELD_FLAG, NULL),
    STEP_FIELD("read_sizes", load.read_sizes, FIELD_MIX, NULL),
    STEP_FIELD("write_sizes", load.write_sizes, FIELD_MIX, NULL),
    STEP_FIELD("zones", load.zones, FIELD_MIX, NULL),
    STEP_FIELD("align_bytes", load.align_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("sequential_percent", load.sequential_percent, FIELD_COUNT, NULL),
    STEP_FIELD("rate_ios_per_s", load.rate_ios_per_s, FIELD_COUNT, NULL),
    STEP_FIELD("rate_bytes_per_s", load.rate_bytes_per_s, FIELD_COUNT, NULL),
    STEP_FIELD("flush_every", load.flush_every, FIELD_COUNT, NULL),
    {0},
};

static const struct field idle_fields[] = {
    STEP_FIELD("until_settled", idle.until_settled, FIELD_FLAG, NULL),
    {0},
};

static const struct field write_cache_fields[] = {
    STEP_FIELD("write_cache", write_cache.enabled, FIELD_FLAG, NULL),
    {0},
};

static const struct field replay_fields[] = {
    STEP_FIELD("block_bytes", replay.block_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("depth", replay.depth, FIELD_COUNT, NULL),
    STEP_FIELD("trace_first_byte", replay.first_byte, FIELD_COUNT, NULL),
    STEP_FIELD("keeps_timing", replay.keeps_timing, FIELD_FLAG, NULL),
    STEP_FIELD("keeps_discards", replay.keeps_discards, FIELD_FLAG, NULL),
    {0},
};

static const struct field files_fields[] = {
    STEP_FIELD("kind", files.operation, FIELD_WORD, file_operation_names),
    STEP_FIELD("set", files.set, FIELD_TEXT, NULL),
    STEP_FIELD("set_hash", files.set_hash, FIELD_TEXT, NULL),
    STEP_FIELD("set_bytes", files.set_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("source_offset_bytes", files.source_offset_bytes, FIELD_COUNT, NULL),
    {0},
};

static const struct field pages_fields[] = {
    STEP_FIELD("block_bytes", pages.block_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("depth", pages.depth, FIELD_COUNT, NULL),
    STEP_FIELD("volume_bytes", pages.volume_bytes, FIELD_COUNT, NULL),
    STEP_FIELD("spacing", pages.spacing, FIELD_COUNT, NULL),
    STEP_FIELD("survives_errors", pages.survives_errors, FIELD_FLAG, NULL),
    STEP_FIELD("pass", pages.pass, FIELD_COUNT, NULL),
    STEP_FIELD("kept", pages.kept, FIELD_FLAG, NULL),
    {0},
};

static const struct field no_fields[] = {{0}};

static const struct {
    const char *name; /* a step on files goes by the name of its operation */
    const struct field *fields;
} kinds[] = {
    [STEP_LOAD] = {"load", load_fields},
    [STEP_DISCARD] = {"discard", no_fields},
    [STEP_IDLE] = {"idle", idle_fields},
    [STEP_PURGE] = {"purge", no_fields},
    [STEP_WRITE_CACHE] = {"write-cache", write_cache_fields},
    [STEP_REPLAY] = {"replay", replay_fields},
    [STEP_MAKE_FILESYSTEM] = {"make-filesystem", no_fields},
    [STEP_FILES] = {NULL, files_fields},
    [STEP_WRITE_PAGES] = {"write-pages", pages_fields},
    [STEP_CHECK_PAGES] = {"check-pages", pages_fields},
};

/* Protocol 1 gives every step these words, and its agents check a replay as they do a load. */
static void add_protocol_constants(const struct step *step, json_t *json)
{
    bool replays = step->kind == STEP_REPLAY;
    json_set_text(json, "pattern", replays ? "random" : "sequential");
    json_set_text(json, "disturbance", "none");
    if (replays)
        json_set_count(json, "threads", 1);
}

json_t *step_to_json(const struct step *step)
{
    json_t *json = json_object();
    if (kinds[step->kind].name != NULL)
        json_set_text(json, "kind", kinds[step->kind].name);
    json_object_update_new(json, fields_to_json(common_fields, step));
    add_protocol_constants(step, json);
    json_object_update_new(json, fields_to_json(kinds[step->kind].fields, step));
    return json;
}

static bool read_kind(const json_t *json, enum step_kind *kind, struct error *error)
{
    const json_t *value = json_object_get(json, "kind");
    if (value == NULL || json_is_null(value)) {
        *kind = STEP_LOAD;
        return true;
    }
    const char *name = json_string_value(value);
    if (text_find_word(file_operation_names, name) >= 0) {
        *kind = STEP_FILES;
        return true;
    }
    for (size_t i = 0; name != NULL && i < COUNT_OF(kinds); i++) {
        if (text_equal(kinds[i].name, name)) {
            *kind = (enum step_kind)i;
            return true;
        }
    }
    AUTO_FREE char *written = json_canonical(value);
    return error_set(error, ERROR_INVALID, "\"kind\" cannot be %.80s in this version", written);
}

static bool read_step(const json_t *json, struct step *step, struct error *error)
{
    if (!fields_from_json(common_fields, json, step, error))
        return false;
    if (!read_kind(json, &step->kind, error))
        return false;
    return fields_from_json(kinds[step->kind].fields, json, step, error);
}

bool step_from_json(const json_t *json, struct step *step, struct error *error)
{
    memset(step, 0, sizeof *step);
    if (!read_step(json, step, error) || !step_check(step, error))
        return error_prefix(error, "step \"%s\"", step->name);
    return true;
}
