#include "daemon/cli/commands/commands.h"
#include "daemon/cli/terminal.h"
#include "proto/units.h"

struct trace_flags {
    struct common_flags common;
    const char *description;
};

static bool list_traces(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"TRACE", "name"},
        {"REQUESTS", "requests", COLUMN_NUMBER},
        {"READS", "read_bytes", COLUMN_SIZE},
        {"WRITES", "write_bytes", COLUMN_SIZE},
        {"BUILT IN", "built_in"},
        {"DESCRIPTION", "description"},
        {NULL},
    };
    return command_list(call, "/traces", 0, columns, "No traces.", error);
}

static bool add_trace(const struct invocation *call, struct error *error)
{
    const struct trace_flags *flags = call->flags;
    json_auto_t *trace = command_save(call, "/traces", "description", flags->description, error);
    if (trace != NULL)
        command_confirm(call, trace, "Saved the trace %s: %s requests.", call->arguments[0],
                        units_format_number(json_get_number(trace, "requests")).text);
    return trace != NULL;
}

static bool remove_trace(const struct invocation *call, struct error *error)
{
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/suites");
    client_add_query(&path, "trace", call->arguments[0]);
    json_auto_t *suites = client_list(call->client, path.data, 0, error);
    if (suites == NULL)
        return false;
    if (!command_remove(call, "/traces", "Removed the trace", error))
        return false;
    for (size_t i = 0; i < json_array_size(suites); i++)
        terminal_say(stderr, "The suite %s still names it.",
                     json_get_text_or_empty(json_array_get(suites, i), "name"));
    return true;
}

static const struct option_spec trace_options[] = {
    {"description", OPTION_TEXT, offsetof(struct trace_flags, description), "TEXT",
     "what was recorded"},
    {NULL},
};

const struct command traces_command = {
    .spec = {"ssdlab traces", NULL, "List the traces that a suite can replay.",
             "  ssdlab traces\n"},
    .run = list_traces,
};

const struct command traces_add_command = {
    .spec = {"ssdlab traces add", "NAME FILE", "Save a trace.",
             "  ssdlab traces add build-server build.iolog\n"
             "  blkparse -i sda | ssdlab traces add boot -\n",
             trace_options},
    .run = add_trace,
    .flags_bytes = sizeof(struct trace_flags),
    .least_arguments = 2,
    .most_arguments = 2,
};

const struct command traces_remove_command = {
    .spec = {"ssdlab traces remove", "NAME", "Remove a trace.",
             "  ssdlab traces remove build-server\n"},
    .run = remove_trace,
    .least_arguments = 1,
    .most_arguments = 1,
};
