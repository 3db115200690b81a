#include <inttypes.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/describe.h"
#include "daemon/cli/run_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"

struct runs_flags {
    struct common_flags common;
    struct selection_flags selection;
    const char *drive, *acceptance, *state, *search;
    uint64_t limit;
    bool attention;
};

static bool show_run(const struct invocation *call, struct error *error)
{
    json_auto_t *ids = command_read_runs(call, error);
    if (ids == NULL)
        return false;
    if (json_array_size(ids) > 1)
        return error_set(error, ERROR_INVALID, "give one run; `ssdlab compare` shows several");
    json_auto_t *run =
        client_call_run(call->client, "GET", json_integer_value(json_array_get(ids, 0)), "", error);
    if (run != NULL && call->json)
        terminal_print_json(run);
    if (run == NULL)
        return false;
    if (call->json)
        return true;
    return run_view_print(call->client, run, error);
}

static bool list_runs(const struct invocation *call, struct error *error)
{
    const struct runs_flags *flags = call->flags;
    if (call->count > 0)
        return show_run(call, error);
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/runs");
    if (flags->drive != NULL) {
        json_auto_t *drive = selection_fetch_drive(call->client, flags->drive, error);
        if (drive == NULL)
            return false;
        buffer_format(&path, "?drive=%" PRId64, json_get_integer(drive, "id"));
    }
    if (!selection_add_query(&path, &flags->selection, error))
        return false;
    client_add_query(&path, "acceptance", flags->acceptance);
    client_add_query(&path, "state", flags->state);
    client_add_query(&path, "attention", flags->attention ? "true" : NULL);
    client_add_query(&path, "search", flags->search);
    return command_list(call, path.data, flags->limit, run_columns, "No runs.", error);
}

/* One run that refuses does not keep the others from being dealt with. */
static bool act_on_runs(const struct invocation *call, const char *method, const char *action,
                        const char *done, struct error *error)
{
    json_auto_t *ids = command_read_runs(call, error);
    if (ids == NULL)
        return false;
    json_auto_t *answers = json_array();
    bool failed = false;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        int64_t id = json_integer_value(json_array_get(ids, i));
        struct error refusal;
        json_t *answer = client_call_run(call->client, method, id, action, &refusal);
        if (answer == NULL) {
            if (failed)
                command_fail(error, EXIT_FAILURE);
            *error = refusal;
            failed = true;
            continue;
        }
        json_set_integer(answer, "id", id);
        json_array_append_new(answers, answer);
        if (!call->json)
            printf("%s run %" PRId64 ".\n", done, id);
    }
    if (call->json)
        command_print_list(call, run_columns, answers, "");
    return !failed;
}

static bool cancel_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "POST", "/cancel", "Cancelled", error);
}

static bool acknowledge_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "POST", "/acknowledge", "Acknowledged", error);
}

static bool hold_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "POST", "/hold", "Holding", error);
}

static bool resume_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "POST", "/resume", "Resumed", error);
}

static bool delete_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "DELETE", "", "Deleted", error);
}

static bool analyse_runs(const struct invocation *call, struct error *error)
{
    return act_on_runs(call, "POST", "/analyse", "Analysed", error);
}

#define AT(member) offsetof(struct runs_flags, member)

static const struct option_spec runs_options[] = {
    {"drive", OPTION_TEXT, AT(drive), "DRIVE", "only this drive's"},
    SELECTION_OPTIONS(struct runs_flags),
    {"acceptance", OPTION_TEXT, AT(acceptance), "WORD",
     "only those with pending, pass, fail or undecided"},
    {"state", OPTION_TEXT, AT(state), "STATE",
     "only those queued, running, held, done, failed or cancelled; active is the first three"},
    {"attention", OPTION_FLAG, AT(attention), NULL, "only failures that nobody has acknowledged"},
    {"search", OPTION_TEXT, AT(search), "WORDS",
     "only those with each word in their number, suite, note, bench, drive or tags"},
    {"limit", OPTION_COUNT, AT(limit), "N", "the most to list; 0 for all", "50", .most = 1000000},
    {NULL},
};

const struct command runs_command = {
    .spec = {"ssdlab runs", "[RUN]", "List runs, newest first, or show one with its results.",
             "  ssdlab runs --state active\n"
             "  ssdlab runs --drive 'Alpha 500 GB' --suite review-2018\n"
             "  ssdlab runs --tag lot-42 --acceptance fail\n"
             "  ssdlab runs 7\n",
             runs_options},
    .run = list_runs,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct runs_flags),
};

const struct command cancel_command = {
    .spec = {"ssdlab cancel", "RUN...", "Stop runs for good. Their finished results stay.",
             "  ssdlab cancel 7 8\n"},
    .run = cancel_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};

const struct command acknowledge_command = {
    .spec = {"ssdlab acknowledge", "RUN...", "Take failed runs off the list that needs attention.",
             "  ssdlab acknowledge 7 8\n"
             "  ssdlab runs --attention\n"},
    .run = acknowledge_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};

const struct command hold_command = {
    .spec = {"ssdlab hold", "RUN...", "Keep runs from starting another test.", "  ssdlab hold 7\n"},
    .run = hold_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};

const struct command resume_command = {
    .spec = {"ssdlab resume", "RUN...", "Let held runs go on.", "  ssdlab resume 7\n"},
    .run = resume_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};

const struct command delete_command = {
    .spec = {"ssdlab delete", "RUN...", "Delete ended runs with their results and samples.",
             "  ssdlab delete 7\n"},
    .run = delete_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};

const struct command analyse_command = {
    .spec = {"ssdlab analyse", "RUN...", "Work out runs' figures again from their samples.",
             "  ssdlab analyse 7 8\n"},
    .run = analyse_runs,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
};
