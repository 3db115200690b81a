#include <inttypes.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/describe.h"
#include "daemon/cli/selection.h"
#include "proto/text.h"

struct drives_flags {
    struct common_flags common;
    struct selection_flags selection;
    const char *state, *search;
};

struct admit_flags {
    struct common_flags common;
    const char *serial;
};

static void describe_status(struct buffer *out, const json_t *drive)
{
    const json_t *activity = json_object_get(drive, "activity");
    if (json_is_object(activity)) {
        buffer_format(out, "run %" PRId64 ", ", json_get_integer(activity, "run"));
        describe_progress(out, activity);
    } else {
        buffer_add_text(out, json_get_text_or_empty(drive, "reason"));
    }
}

static bool list_drives(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"ID", "id", COLUMN_NUMBER},
        {"DRIVE", .describe = describe_drive_name},
        {"SERIAL", "serial"},
        {"FIRMWARE", "firmware"},
        {"TAGS", .describe = describe_tags},
        {"SIZE", "capacity_bytes", COLUMN_CAPACITY},
        {"TARGET", "target"},
        {"BENCH", "bench"},
        {"PATH", "path"},
        {"STATE", "state"},
        {"", .describe = describe_status},
        {NULL},
    };
    const struct drives_flags *flags = call->flags;
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/drives");
    if (!selection_add_query(&path, &flags->selection, error))
        return false;
    client_add_query(&path, "state", flags->state);
    client_add_query(&path, "search", flags->search);
    return command_list(call, path.data, 0, columns,
                        "No drives. An agent offers them: see ssdlab-agent run --help.", error);
}

static bool admit_drive(const struct invocation *call, struct error *error)
{
    const struct admit_flags *flags = call->flags;
    json_auto_t *named = selection_fetch_drive(call->client, call->arguments[0], error);
    if (named == NULL)
        return false;
    AUTO_FREE char *path = text_format("/drives/%" PRId64 "/admit", json_get_integer(named, "id"));
    json_auto_t *body = json_pack("{s:o}", "serial", json_text(flags->serial));
    json_auto_t *drive = client_call(call->client, "POST", path, body, error);
    if (drive != NULL)
        command_confirm(call, drive, "Admitted the drive with serial %s. Tests will erase it.",
                        flags->serial);
    return drive != NULL;
}

static bool move_drive(const struct invocation *call, struct error *error)
{
    json_auto_t *named = selection_fetch_drive(call->client, call->arguments[0], error);
    if (named == NULL)
        return false;
    AUTO_FREE char *path = text_format("/drives/%" PRId64 "/move", json_get_integer(named, "id"));
    json_auto_t *body = json_pack("{s:o}", "bench", json_text(call->arguments[1]));
    json_auto_t *answer = client_call(call->client, "POST", path, body, error);
    if (answer != NULL)
        command_confirm(call, answer, "The drive moves to %s, where its queued runs will erase it.",
                        call->arguments[1]);
    return answer != NULL;
}

static bool list_benches(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"BENCH", "name"},
        {"STATE", "state"},
        {"SLOTS", "slots", COLUMN_NUMBER},
        {"BUSY", "busy_slots", COLUMN_NUMBER},
        {"VERSION", "version"},
        {"SEEN", "seen_at", COLUMN_TIME},
        {"TROUBLE", "trouble"},
        {NULL},
    };
    return command_list(call, "/benches", 0, columns, "No agent has called yet.", error);
}

static bool remove_bench(const struct invocation *call, struct error *error)
{
    const char *name = call->arguments[0];
    json_auto_t *benches = client_list(call->client, "/benches", 0, error);
    if (benches == NULL)
        return false;
    int64_t id = 0;
    for (size_t i = 0; i < json_array_size(benches); i++)
        if (text_equal(json_get_text(json_array_get(benches, i), "name"), name))
            id = json_get_integer(json_array_get(benches, i), "id");
    if (id == 0)
        return error_set(error, ERROR_NOT_FOUND,
                         "there is no bench \"%.80s\"; see `ssdlab benches`", name);
    AUTO_FREE char *path = text_format("/benches/%" PRId64, id);
    json_auto_t *answer = client_call(call->client, "DELETE", path, NULL, error);
    if (answer != NULL)
        command_confirm(call, answer, "Removed the bench %s.", name);
    return answer != NULL;
}

static const struct option_spec drives_options[] = {
    SELECTION_OPTIONS(struct drives_flags),
    {"state", OPTION_TEXT, offsetof(struct drives_flags, state), "STATE",
     "only those ready, busy, refused or offline"},
    {"search", OPTION_TEXT, offsetof(struct drives_flags, search), "TEXT",
     "only those with this in their label, model, serial, firmware or tags"},
    {NULL},
};

static const struct option_spec admit_options[] = {
    {"serial", OPTION_TEXT, offsetof(struct admit_flags, serial), "SERIAL",
     "the serial printed on the drive, as proof that it is the one you mean", .required = true},
    {NULL},
};

const struct command drives_command = {
    .spec = {"ssdlab drives", NULL, "List the drives, and what each is doing.",
             "  ssdlab drives\n"
             "  ssdlab drives --bench east --state ready\n"
             "  ssdlab drives --model 'Alpha 500' --tag lot-42\n"
             "  ssdlab drives --json\n",
             drives_options},
    .run = list_drives,
    .flags_bytes = sizeof(struct drives_flags),
};

const struct command drives_admit_command = {
    .spec = {"ssdlab drives admit", "DRIVE", "Consent to using and erasing a drive in a bay.",
             "  ssdlab drives admit 4 --serial S466NX0K701234\n", admit_options},
    .run = admit_drive,
    .least_arguments = 1,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct admit_flags),
};

const struct command drives_move_command = {
    .spec = {"ssdlab drives move", "DRIVE BENCH",
             "Confirm that a drive with work is now on another bench.",
             "  ssdlab drives move 4 east\n"},
    .run = move_drive,
    .least_arguments = 2,
    .most_arguments = 2,
};

const struct command benches_command = {
    .spec = {"ssdlab benches", NULL, "List the benches.", "  ssdlab benches\n"},
    .run = list_benches,
};

const struct command benches_remove_command = {
    .spec = {"ssdlab benches remove", "BENCH", "Remove a retired bench. Its drives and runs stay.",
             "  ssdlab benches remove east\n"},
    .run = remove_bench,
    .least_arguments = 1,
    .most_arguments = 1,
};
