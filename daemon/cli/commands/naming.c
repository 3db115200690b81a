/* Labels and tags, for one drive or run or for many. The last argument is the label or the tag. */
#include <inttypes.h>
#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/describe.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

struct naming_flags {
    struct common_flags common;
    struct selection_flags selection;
    bool remove;
};

struct collection {
    const char *path, *noun;
    json_t *(*find)(struct client *client, struct text_list names,
                    const struct selection_flags *flags, struct error *error);
};

static const struct collection drives = {"/drives", "Drive", selection_find_drives};
static const struct collection runs = {"/runs", "Run", selection_find_runs};

/* The body of the request that edits this item. */
typedef json_t *edit_function(const struct invocation *call, const json_t *item);

static const char *last_argument(const struct invocation *call)
{
    return call->arguments[call->count - 1];
}

static json_t *edit_label(const struct invocation *call, const json_t *item)
{
    static const char placeholder[] = "{serial}";
    AUTO_BUFFER struct buffer label = {0};
    const char *rest = last_argument(call);
    for (const char *at; (at = strstr(rest, placeholder)) != NULL;
         rest = at + strlen(placeholder)) {
        buffer_add(&label, rest, (size_t)(at - rest));
        buffer_add_text(&label, json_get_text_or_empty(item, "serial"));
    }
    buffer_add_text(&label, rest);
    return json_pack("{s:o}", "label", json_text(buffer_text(&label)));
}

static json_t *change_tags(const struct invocation *call, const json_t *before)
{
    const struct naming_flags *flags = call->flags;
    json_t *tags = json_array();
    for (size_t i = 0; i < json_array_size(before); i++)
        if (!text_equal(json_string_value(json_array_get(before, i)), last_argument(call)))
            json_array_append(tags, json_array_get(before, i));
    if (!flags->remove)
        json_array_append_new(tags, json_text(last_argument(call)));
    return tags;
}

static json_t *edit_drive_tags(const struct invocation *call, const json_t *drive)
{
    const json_t *tags = json_object_get(json_object_get(drive, "spec"), "tags");
    return json_pack("{s:{s:o}}", "spec", "tags", change_tags(call, tags));
}

static json_t *edit_run_tags(const struct invocation *call, const json_t *run)
{
    return json_pack("{s:o}", "tags", change_tags(call, json_object_get(run, "own_tags")));
}

static void confirm(const struct collection *collection, const json_t *item, bool of_label)
{
    int64_t id = json_get_integer(item, "id");
    if (of_label) {
        terminal_say(stdout, "%s %" PRId64 " is now \"%s\".", collection->noun, id,
                     drive_name(item));
        return;
    }
    AUTO_BUFFER struct buffer tags = {0};
    describe_tags(&tags, item);
    terminal_say(stdout, "%s %" PRId64 " has %s%s.", collection->noun, id,
                 tags.size > 0 ? "the tags " : "no tags", buffer_text(&tags));
}

static bool edit_each(const struct invocation *call, const struct collection *collection,
                      edit_function *edit, struct error *error)
{
    const struct naming_flags *flags = call->flags;
    struct text_list names = {call->arguments, call->count - 1};
    json_auto_t *items = collection->find(call->client, names, &flags->selection, error);
    if (items == NULL)
        return false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        AUTO_FREE char *path =
            text_format("%s/%" PRId64, collection->path, json_get_integer(item, "id"));
        json_auto_t *changes = edit(call, item);
        json_t *edited = client_call(call->client, "PATCH", path, changes, error);
        if (edited == NULL)
            return false;
        if (!call->json)
            confirm(collection, edited, edit == edit_label);
        json_array_set_new(items, i, edited);
    }
    if (call->json && names.count == 1 && json_array_size(items) == 1)
        terminal_print_json(json_array_get(items, 0));
    else if (call->json)
        command_print_list(call, NULL, items, "");
    return true;
}

static bool label_drives(const struct invocation *call, struct error *error)
{
    return edit_each(call, &drives, edit_label, error);
}

static bool tag_drives(const struct invocation *call, struct error *error)
{
    return edit_each(call, &drives, edit_drive_tags, error);
}

static bool label_runs(const struct invocation *call, struct error *error)
{
    return edit_each(call, &runs, edit_label, error);
}

static bool tag_runs(const struct invocation *call, struct error *error)
{
    return edit_each(call, &runs, edit_run_tags, error);
}

static const struct option_spec label_options[] = {SELECTION_OPTIONS(struct naming_flags), {NULL}};

static const struct option_spec tag_options[] = {
    {"remove", OPTION_FLAG, offsetof(struct naming_flags, remove), NULL, "take the tag away"},
    SELECTION_OPTIONS(struct naming_flags),
    {NULL},
};

#define NAMING_COMMAND                                                                             \
    .least_arguments = 1, .most_arguments = ANY_NUMBER, .flags_bytes = sizeof(struct naming_flags)

const struct command drives_label_command = {
    .spec = {"ssdlab drives label", "[DRIVE...] LABEL",
             "Name drives for tables and charts.\n"
             "In the label, {serial} stands for each one's serial. An empty one removes it.",
             "  ssdlab drives label 4 'Alpha 500 GB'\n"
             "  ssdlab drives label /dev/nvme1n1 'Alpha 500 GB'\n"
             "  ssdlab drives label --tag lot-42 'Alpha {serial}'\n",
             label_options},
    .run = label_drives,
    NAMING_COMMAND,
};

const struct command drives_tag_command = {
    .spec = {"ssdlab drives tag", "[DRIVE...] TAG", "Tag drives, to choose them by later.",
             "  ssdlab drives tag 4 5 6 lot-42\n"
             "  ssdlab drives tag --bench east --model 'Alpha 500' lot-42\n"
             "  ssdlab drives tag 5 lot-42 --remove\n",
             tag_options},
    .run = tag_drives,
    NAMING_COMMAND,
};

const struct command runs_label_command = {
    .spec = {"ssdlab runs label", "[RUN...] LABEL",
             "Say what sets runs apart. It is shown after the drive's label.",
             "  ssdlab runs label 7 'with heatsink'\n", label_options},
    .run = label_runs,
    NAMING_COMMAND,
};

const struct command runs_tag_command = {
    .spec = {"ssdlab runs tag", "[RUN...] TAG",
             "Tag runs, to choose them by later. A run also has its drive's tags.",
             "  ssdlab runs tag 7 8 retest\n"
             "  ssdlab runs tag --suite incoming --since 48h week-5\n",
             tag_options},
    .run = tag_runs,
    NAMING_COMMAND,
};
