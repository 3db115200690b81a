#include <inttypes.h>
#include <poll.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/describe.h"
#include "daemon/cli/run_view.h"
#include "daemon/cli/terminal.h"
#include "daemon/cli/watch.h"
#include "proto/text.h"

struct submit_flags {
    struct common_flags common;
    bool nonstandard, dry_run, watch, hold;
    const char *priority, *note;
};

static bool check_all_done(const json_t *runs, struct error *error)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        const char *state = json_get_text_or_empty(run, "state");
        const char *cause = json_get_text(run, "error");
        if (!text_equal(state, "done"))
            return error_set(error, ERROR_CONFLICT, "run %" PRId64 " ended as %s%s%s",
                             json_get_integer(run, "id"), state, cause != NULL ? ": " : "",
                             cause != NULL ? cause : "");
    }
    return true;
}

static void print_hint(const char *lead, const json_t *runs)
{
    printf("\n%s", lead);
    for (size_t i = 0; i < json_array_size(runs); i++)
        printf(" %" PRId64, json_get_integer(json_array_get(runs, i), "id"));
    putchar('\n');
}

static bool follow_runs(const struct invocation *call, json_t *runs, struct error *error)
{
    AUTO_WATCH struct watch watch = {.runs = json_incref(runs)};
    for (;;) {
        if (!watch_update(&watch, call->client, error))
            return false;
        if (watch_has_ended(&watch))
            break;
        poll(NULL, 0, WATCH_INTERVAL_MS);
    }
    fputc('\n', stderr);
    if (!call->json && json_array_size(runs) == 1)
        return run_view_print(call->client, json_array_get(runs, 0), error) &&
               check_all_done(runs, error);
    command_print_list(call, run_columns, runs, "No run is queued or running.");
    if (!call->json && json_array_size(runs) > 0)
        print_hint("Compare them with: ssdlab compare", runs);
    return check_all_done(runs, error);
}

static bool add_drives(const struct invocation *call, json_t *request, struct error *error)
{
    json_auto_t *drives = client_list(call->client, "/drives", 0, error);
    json_t *ids = json_array();
    json_object_set_new(request, "drives", ids);
    for (size_t i = 1; i < call->count; i++) {
        int64_t id = drives != NULL ? drives_find(drives, call->arguments[i], error) : 0;
        if (id == 0)
            return false;
        json_array_append_new(ids, json_integer(id));
    }
    return true;
}

static bool add_priority(const char *text, json_t *request, struct error *error)
{
    if (text == NULL)
        return true;
    char *rest = NULL;
    json_set_integer(request, "priority", strtoll(text, &rest, 10));
    return (rest != text && *rest == '\0') ||
           error_set(error, ERROR_INVALID, "--priority: \"%.60s\" is not a whole number", text);
}

static void print_plans(const json_t *plans)
{
    for (size_t i = 0; i < json_array_size(plans); i++) {
        run_view_print_plan(json_array_get(plans, i));
        putchar('\n');
    }
    puts("This was a dry run: nothing was queued.");
}

static bool submit(const struct invocation *call, struct error *error)
{
    const struct submit_flags *flags = call->flags;
    json_auto_t *request =
        json_pack("{s:o, s:b, s:b, s:b}", "suite", json_text(call->arguments[0]), "nonstandard",
                  flags->nonstandard, "dry_run", flags->dry_run, "hold", flags->hold);
    if (flags->note != NULL)
        json_set_text(request, "note", flags->note);
    if (!add_priority(flags->priority, request, error) || !add_drives(call, request, error))
        return false;
    json_auto_t *answer = client_call(call->client, "POST", "/runs", request, error);
    if (answer == NULL)
        return false;
    json_t *items = json_object_get(answer, "items");
    if (flags->watch && !flags->dry_run) {
        fputs("Queued. Ctrl-C ends the watching, not the runs.\n", stderr);
        return follow_runs(call, items, error);
    }
    if (flags->dry_run && !call->json) {
        print_plans(items);
        return true;
    }
    command_print_list(call, run_columns, items, "");
    if (!call->json)
        print_hint(flags->hold ? "Start with: ssdlab resume" : "Follow with: ssdlab watch", items);
    return true;
}

static bool watch_runs(const struct invocation *call, struct error *error)
{
    json_auto_t *ids = command_read_runs(call, error);
    if (ids == NULL)
        return false;
    json_auto_t *runs =
        call->count > 0 ? json_array() : client_list(call->client, "/runs?state=active", 0, error);
    for (size_t i = 0; i < json_array_size(ids); i++)
        json_array_append_new(runs, json_pack("{s:O}", "id", json_array_get(ids, i)));
    return runs != NULL && follow_runs(call, runs, error);
}

#define AT(member) offsetof(struct submit_flags, member)

static const struct option_spec submit_options[] = {
    {"dry-run", OPTION_FLAG, AT(dry_run), NULL,
     "show the steps, the time and the bytes to be written, and queue nothing"},
    {"watch", OPTION_FLAG, AT(watch), NULL, "show progress until the end, and then the results"},
    {"nonstandard", OPTION_FLAG, AT(nonstandard), NULL,
     "allow a suite below the lab's policy; its results are marked"},
    {"hold", OPTION_FLAG, AT(hold), NULL, "queue the runs on hold"},
    {"priority", OPTION_TEXT, AT(priority), "N", "higher goes first (default: 0)"},
    {"note", OPTION_TEXT, AT(note), "TEXT", "kept with each run"},
    {NULL},
};

const struct command submit_command = {
    .spec = {"ssdlab submit", "SUITE DRIVE...",
             "Queue a suite on drives, which ERASES them.\n"
             "A drive is named by its number, label, serial or path.",
             "  ssdlab submit review-2018 3 4 --dry-run\n"
             "  ssdlab submit review-2018 3 4 --note 'new firmware'\n"
             "  ssdlab submit quick /dev/nvme1n1 --nonstandard --watch\n",
             submit_options},
    .run = submit,
    .least_arguments = 2,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct submit_flags),
};

const struct command watch_command = {
    .spec = {"ssdlab watch", "[RUN...]",
             "Follow runs until they end.\n"
             "By default it takes all that are queued or running. It fails unless all end as done.",
             "  ssdlab watch\n"
             "  ssdlab watch 7 8 && ssdlab compare 7 8 --output review.html\n"},
    .run = watch_runs,
    .most_arguments = ANY_NUMBER,
};
