/* An agent's account of its bench and drives. */
#include <string.h>

#include "daemon/lab/agents/agents.h"
#include "daemon/lab/agents/identity.h"
#include "daemon/lab/agents/message.h"
#include "daemon/lab/core/effects.h"
#include "daemon/lab/core/polls.h"
#include "proto/log.h"
#include "proto/text.h"

enum {
    MAX_DRIVES = 1024,
    MAX_SLOTS = 1024,
    MAX_KEY_BYTES = 8192,
    MAX_FEATURES = 256,
    MAX_NAME_BYTES = 256,
    MAX_TEXT_BYTES = 4096
};

static bool check_lengths(const json_t *object, const char *const keys[], size_t most_bytes,
                          struct error *error)
{
    for (; *keys != NULL; keys++)
        if (json_string_length(json_object_get(object, *keys)) > most_bytes)
            return error_set(error, ERROR_INVALID, "\"%s\" may have %zu bytes", *keys, most_bytes);
    return true;
}

static bool check_drive(const json_t *drives, size_t index, struct error *error)
{
    static const char *const names[] = {"model", "serial", "firmware", "interface", NULL};
    static const char *const texts[] = {"path", "reason", "spoiled_reason", NULL};
    const json_t *drive = json_array_get(drives, index);
    if (!check_lengths(drive, names, MAX_NAME_BYTES, error))
        return false;
    if (!check_lengths(drive, texts, MAX_TEXT_BYTES, error))
        return false;
    const char *key = json_get_text_or_empty(drive, "key");
    struct drive_traits traits;
    if (key[0] == '\0' || strlen(key) > MAX_KEY_BYTES)
        return error_set(error, ERROR_INVALID, "it needs a \"key\"");
    for (size_t other = 0; other < index; other++)
        if (text_equal(json_get_text(json_array_get(drives, other), "key"), key))
            return error_set(error, ERROR_INVALID, "it has the key of another drive");
    const json_t *described = json_object_get(drive, "traits");
    if (!traits_from_json(described, &traits, error))
        return error_prefix(error, "traits");
    if (json_get_text(described, "target") == NULL || traits.target == TARGET_IMPORTED)
        return error_set(error, ERROR_INVALID, "its target must be real, stand-in or simulated");
    if (!text_equal(json_get_text(drive, "state"), "ready") ||
        (traits.sector_bytes > 0 && traits.capacity_bytes >= traits.sector_bytes))
        return true;
    return error_set(error, ERROR_INVALID, "a ready drive needs a capacity and a sector size");
}

static bool check_features(const json_t *features, struct error *error)
{
    bool sound = features == NULL || json_is_array(features);
    for (size_t i = 0; i < json_array_size(features); i++)
        sound &= json_is_string(json_array_get(features, i));
    if (!sound || json_array_size(features) > MAX_FEATURES)
        return error_set(error, ERROR_INVALID, "\"features\" must list up to %d names",
                         MAX_FEATURES);
    return true;
}

static bool check_hello(const json_t *request, struct error *error)
{
    const json_t *drives = json_object_get(request, "drives");
    uint64_t slots = json_get_count(request, "slots");
    size_t instance_bytes = strlen(json_get_text_or_empty(request, "instance"));
    if (slots == 0 || slots > MAX_SLOTS)
        return error_set(error, ERROR_INVALID, "\"slots\" must be 1 to %d", MAX_SLOTS);
    if (instance_bytes == 0 || instance_bytes >= sizeof((struct bench_row *)0)->instance)
        return error_set(error, ERROR_INVALID, "\"instance\" must be a short text");
    if (!check_lengths(request, (const char *const[]){"version", "trouble", NULL}, MAX_TEXT_BYTES,
                       error))
        return false;
    if (json_array_size(drives) > MAX_DRIVES)
        return error_set(error, ERROR_INVALID, "a bench may have %d drives", MAX_DRIVES);
    for (size_t i = 0; i < json_array_size(drives); i++)
        if (!check_drive(drives, i, error))
            return error_prefix(error, "drive %zu", i + 1);
    return check_features(json_object_get(request, "features"), error);
}

static bool check_name_is_free(const struct lab *lab, const struct message *message,
                               const json_t *request, struct error *error)
{
    const struct scheduled_bench *bench = id_map_find(&lab->scheduler->benches, message->bench.id);
    if (bench == NULL || message->from_current_session || clock_boot_ns() >= bench->silent_at_ns)
        return true;
    /* The clock tells a successor from the late last words of a predecessor. */
    bool same_folder = text_equal(message->bench.instance, json_get_text(request, "instance"));
    if (same_folder && message->clock_ns > bench->heard_clock_ns)
        return true;
    return error_set(error, ERROR_CONFLICT,
                     "another agent is using the name %s: stop it, or choose another --bench; "
                     "after a crash of this machine, the name is free again within a minute",
                     message->bench_name);
}

static void replace_text(char **kept, const char *text)
{
    free(*kept);
    *kept = text != NULL ? memory_copy_text(text) : NULL;
}

static bool take_drive(struct lab_context *context, const struct message *message,
                       const json_t *described, struct drive_sighting *sighting,
                       struct error *error)
{
    int64_t id = identity_save_drive(context, message, described, error);
    if (id == 0)
        return false;
    bool ready = text_equal(json_get_text(described, "state"), "ready");
    const char *reason = json_get_text(described, "reason");
    const char *spoiled = json_get_text(described, "spoiled_reason");
    const json_t *traits = json_object_get(described, "traits");
    const char *target = json_get_text(traits, "target");
    *sighting = (struct drive_sighting){
        .id = id,
        .simulated = text_equal(target, target_kind_names[TARGET_SIMULATED]),
        .presence = ready ? DRIVE_READY : DRIVE_REFUSED,
        .reason = reason != NULL ? reason : "its agent gave no reason",
        .spoiled_job = json_get_count(described, "spoiled_job"),
        .spoiled_reason = spoiled != NULL ? spoiled : "another program wrote to the drive",
        .was_written = json_get_flag(described, "was_written"),
        .capacity_bytes = json_get_count(traits, "capacity_bytes"),
        .read_only = json_get_flag(described, "read_only"),
        .admittable = json_get_flag(described, "admittable")};
    struct live_drive *drive = state_drive(context->lab, id);
    replace_text(&drive->key, json_get_text(described, "key"));
    replace_text(&drive->reason, ready ? NULL : sighting->reason);
    drive->admittable = !ready && json_get_flag(described, "admittable");
    return true;
}

static bool take_leave(struct lab_context *context, const struct message *message,
                       struct error *error)
{
    if (!message->from_current_session)
        return true;
    struct event event = message_to_event(message, EVENT_LEAVE);
    log_info("bench %s has left", message->bench_name);
    polls_answer(context->lab, state_bench(context->lab, message->bench.id));
    if (!effects_of_event(context, &event, error))
        return false;
    return db_mark_bench_seen(context->db, message->bench.id, clock_wall_ms(), error);
}

/* An agent keeps a drive locked between a run's jobs. The order to release it may have been lost
 * with the daemon's memory, or have had no key to go by. */
static void release_idle_drives(struct lab *lab, struct live_bench *live)
{
    const struct scheduled_bench *bench = id_map_find(&lab->scheduler->benches, live->id);
    if (bench == NULL || bench->online)
        return;
    json_decref(live->releases);
    live->releases = json_array();
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        const char *key = state_drive(lab, drive->id)->key;
        bool in_use = drive->runs != NULL && drive->runs->progress.started;
        if (key != NULL && !in_use && !drive->simulated)
            json_array_append_new(live->releases, json_pack("{s:s}", "drive", key));
    }
}

static void note_trouble(struct live_bench *bench, const char *trouble)
{
    if (trouble != NULL && bench->trouble == NULL)
        log_warning("bench %s begins no test for now: %s", bench->name, trouble);
    replace_text(&bench->trouble, trouble);
}

static bool take_bench(struct lab_context *context, struct message *message, const json_t *request,
                       struct error *error)
{
    message->bench.id = db_save_bench(context->db, request, clock_wall_ms(), error);
    if (message->bench.id == 0)
        return false;
    context->lab->task_moved_on = true;
    const json_t *drives = json_object_get(request, "drives");
    struct live_bench *bench = state_bench(context->lab, message->bench.id);
    replace_text(&bench->name, message->bench_name);
    bench->seen_ms = clock_wall_ms();
    bench->owes_hello = false;
    note_trouble(bench, json_get_text(request, "trouble"));
    if (!message->from_current_session) {
        log_info("bench %s has joined with %zu drives", bench->name, json_array_size(drives));
        polls_answer(context->lab, bench);
        json_decref(TAKE(bench->admissions));
        json_decref(TAKE(bench->releases));
    }

    AUTO_FREE struct drive_sighting *sightings =
        memory_new(json_array_size(drives), sizeof *sightings);
    for (size_t i = 0; i < json_array_size(drives); i++)
        if (!take_drive(context, message, json_array_get(drives, i), &sightings[i], error))
            return false;
    if (message->from_current_session)
        release_idle_drives(context->lab, bench);
    struct event event = message_to_event(message, EVENT_HELLO);
    event.troubled = bench->trouble != NULL;
    event.slots = json_get_count(request, "slots");
    event.drives = sightings;
    event.drive_count = json_array_size(drives);
    if (!effects_of_event(context, &event, error))
        return false;
    return identity_review_doubts(context, bench->id, error);
}

json_t *lab_take_hello(struct lab_context *context, const char *only_bench, const json_t *request,
                       struct error *error)
{
    AUTO_MESSAGE struct message message = {0};
    if (!message_read(context, only_bench, request, &message, error))
        return NULL;
    bool taken = json_get_flag(request, "leaving")
                     ? take_leave(context, &message, error)
                     : check_hello(request, error) &&
                           check_name_is_free(context->lab, &message, request, error) &&
                           take_bench(context, &message, request, error);
    return taken ? json_object() : NULL;
}
