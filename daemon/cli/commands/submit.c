#include <inttypes.h>
#include <poll.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/describe.h"
#include "daemon/cli/run_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "daemon/cli/watch.h"
#include "proto/text.h"

enum { MANY_RUNS = 13 };

struct submit_flags {
    struct common_flags common;
    struct selection_flags selection;
    uint64_t repeats, baseline, suite_version;
    bool nonstandard, dry_run, watch, hold, destroy;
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

static size_t count_acceptance(const json_t *runs, const char *acceptance)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        count += text_equal(json_get_text(json_array_get(runs, i), "acceptance"), acceptance);
    return count;
}

static bool check_outcome(const struct invocation *call, const json_t *runs, struct error *error)
{
    size_t failed = count_acceptance(runs, "fail"), undecided = count_acceptance(runs, "undecided");
    if (!check_all_done(runs, error))
        return false;
    if (failed + undecided == 0)
        return true;
    *call->failure_status = failed > 0 ? EXIT_REJECTED : EXIT_UNDECIDED;
    return error_set(error, ERROR_CONFLICT, "acceptance: %zu failed, %zu undecided, %zu passed",
                     failed, undecided, count_acceptance(runs, "pass"));
}

/* After a long list, so that the few that matter are the last thing on the screen. */
static bool print_objections(struct client *client, const json_t *runs, struct error *error)
{
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *listed = json_array_get(runs, i);
        const char *acceptance = json_get_text(listed, "acceptance");
        if (acceptance == NULL || text_equal(acceptance, "pass"))
            continue;
        json_auto_t *run =
            client_call_run(client, "GET", json_get_integer(listed, "id"), "", error);
        if (run == NULL)
            return false;
        run_view_print_objections(run);
    }
    return true;
}

static int64_t get_id(const json_t *runs, size_t index)
{
    return json_get_integer(json_array_get(runs, index), "id");
}

static bool are_consecutive(const json_t *runs)
{
    for (size_t i = 1; i < json_array_size(runs); i++)
        if (get_id(runs, i) != get_id(runs, i - 1) + 1)
            return false;
    return true;
}

static void print_hint(const char *lead, const json_t *runs)
{
    size_t count = json_array_size(runs);
    printf("\n%s", lead);
    if (count >= MANY_RUNS && are_consecutive(runs)) {
        printf(" $(seq %" PRId64 " %" PRId64 ")\n", get_id(runs, 0), get_id(runs, count - 1));
        return;
    }
    for (size_t i = 0; i < count; i++)
        printf(" %" PRId64, get_id(runs, i));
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
    if (!call->json && json_array_size(runs) == 1) {
        if (!run_view_print(call->client, json_array_get(runs, 0), error))
            return false;
        return check_outcome(call, runs, error);
    }
    command_print_list(call, run_columns, runs, "No run is queued or running.");
    if (!call->json && json_array_size(runs) > 0) {
        print_hint(json_array_size(runs) < MANY_RUNS
                       ? "Compare them with: ssdlab compare"
                       : "Compare them with: ssdlab compare --group model",
                   runs);
        if (!print_objections(call->client, runs, error))
            return false;
    }
    return check_outcome(call, runs, error);
}

static bool can_be_tested(const json_t *drive)
{
    const char *state = json_get_text_or_empty(drive, "state");
    if (text_equal(state, "ready") || text_equal(state, "busy"))
        return true;
    terminal_say(stderr, "Leaving out drive %" PRId64 ", %s %s: it is %s.",
                 json_get_integer(drive, "id"), drive_name(drive),
                 json_get_text_or_empty(drive, "serial"), state);
    return false;
}

static bool add_drives(const struct invocation *call, json_t *request, struct error *error)
{
    const struct submit_flags *flags = call->flags;
    struct text_list names = {call->arguments + 1, call->count - 1};
    if (names.count == 0 && !selection_is_given(&flags->selection)) {
        *call->failure_status = EXIT_MISTAKE;
        return error_set(
            error, ERROR_INVALID,
            "write `ssdlab submit SUITE DRIVE...`, or choose the drives with flags such as --tag");
    }
    json_auto_t *drives = selection_find_drives(call->client, names, &flags->selection, error);
    if (drives == NULL)
        return false;
    json_t *ids = json_array();
    json_object_set_new(request, "drives", ids);
    for (size_t i = 0; i < json_array_size(drives); i++)
        if (names.count > 0 || can_be_tested(json_array_get(drives, i)))
            json_array_append(ids, json_object_get(json_array_get(drives, i), "id"));
    if (json_array_size(ids) == 0)
        return error_set(error, ERROR_CONFLICT, "none of these drives can be tested now");
    return true;
}

static bool add_priority(const char *text, json_t *request, struct error *error)
{
    if (text == NULL)
        return true;
    char *rest = NULL;
    json_set_integer(request, "priority", strtoll(text, &rest, 10));
    if (rest != text && *rest == '\0')
        return true;
    return error_set(error, ERROR_INVALID, "--priority: \"%.60s\" is not a whole number", text);
}

static void print_plans(const json_t *plans)
{
    for (size_t i = 0; i < json_array_size(plans); i++) {
        run_view_print_plan(json_array_get(plans, i));
        putchar('\n');
    }
    puts("This was a dry run: nothing was queued.");
}

/* One drive's plan tells, since it is the suite that has an end or none. */
static bool confirm_wear(const struct invocation *call, const json_t *request, struct error *error)
{
    const struct submit_flags *flags = call->flags;
    json_auto_t *trial = json_deep_copy(request);
    json_t *first = json_array_get(json_object_get(request, "drives"), 0);
    json_object_set_new(trial, "drives", json_pack("[O]", first));
    json_set_flag(trial, "dry_run", true);
    json_auto_t *answer = client_call(call->client, "POST", "/runs", trial, error);
    if (answer == NULL)
        return false;
    const json_t *plan = json_array_get(json_object_get(answer, "items"), 0);
    const char *warning = json_get_text(plan, "warning");
    if (json_get_flag(plan, "open_ended") && !flags->destroy)
        return error_set(error, ERROR_CONFLICT,
                         "nothing was queued. %s Add --destroy to confirm that.",
                         json_get_text_or_empty(plan, "warning"));
    if (warning != NULL)
        terminal_say(stderr, "%s", warning);
    return true;
}

static bool submit(const struct invocation *call, struct error *error)
{
    const struct submit_flags *flags = call->flags;
    json_auto_t *request =
        json_pack("{s:o, s:b, s:b, s:b}", "suite", json_text(call->arguments[0]), "nonstandard",
                  flags->nonstandard, "dry_run", flags->dry_run, "hold", flags->hold);
    if (flags->note != NULL)
        json_set_text(request, "note", flags->note);
    if (flags->suite_version > 0)
        json_set_count(request, "suite_version", flags->suite_version);
    if (flags->repeats > 0)
        json_set_count(request, "repeats", flags->repeats);
    if (flags->baseline > 0)
        json_set_count(request, "baseline", flags->baseline);
    if (!add_priority(flags->priority, request, error))
        return false;
    if (!add_drives(call, request, error))
        return false;
    if (!flags->dry_run && !confirm_wear(call, request, error))
        return false;
    json_auto_t *answer = client_call(call->client, "POST", "/runs", request, error);
    if (answer == NULL)
        return false;
    store_warn_if_low(call->client);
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
    if (runs == NULL)
        return false;
    return follow_runs(call, runs, error);
}

#define AT(member) offsetof(struct submit_flags, member)

static const struct option_spec submit_options[] = {
    {"dry-run", OPTION_FLAG, AT(dry_run), NULL,
     "show the steps, the time and the bytes to be written, and queue nothing"},
    {"watch", OPTION_FLAG, AT(watch), NULL, "show progress until the end, and then the results"},
    {"nonstandard", OPTION_FLAG, AT(nonstandard), NULL,
     "allow a suite below the lab's policy; its results are marked"},
    {"destroy", OPTION_FLAG, AT(destroy), NULL,
     "confirm an endurance test that goes on until the drive dies"},
    {"hold", OPTION_FLAG, AT(hold), NULL, "queue the runs on hold"},
    {"priority", OPTION_TEXT, AT(priority), "N", "higher goes first (default: 0)"},
    {"note", OPTION_TEXT, AT(note), "TEXT", "kept with each run"},
    {"suite-version", OPTION_COUNT, AT(suite_version), "N",
     "refuse if the suite is no longer at this version", .least = 1, .most = INT64_MAX},
    {"repeats", OPTION_COUNT, AT(repeats), "N",
     "go through the tests this often, whatever the suite says", .least = 1, .most = 100},
    {"baseline", OPTION_COUNT, AT(baseline), "RUN", "the run for limits such as `95% of baseline`",
     .least = 1, .most = INT64_MAX},
    DRIVE_SELECTION_OPTIONS(struct submit_flags),
    {NULL},
};

const struct command submit_command = {
    .spec =
        {"ssdlab submit", "SUITE [DRIVE...]",
         "Queue a suite on drives, which ERASES them.\n"
         "A drive is named by its number, label, serial or path; flags such as --tag choose many.\n"
         "With --watch the exit status is that of `ssdlab watch`.",
         "  ssdlab submit review-2018 3 4 --dry-run\n"
         "  ssdlab submit review-2018 3 4 --note 'new firmware'\n"
         "  ssdlab submit incoming --tag lot-42 --repeats 3 --watch\n"
         "  ssdlab submit quick /dev/nvme1n1 --nonstandard --watch\n",
         submit_options},
    .run = submit,
    .least_arguments = 1,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct submit_flags),
};

const struct command watch_command = {
    .spec = {"ssdlab watch", "[RUN...]",
             "Follow runs until they end.\n"
             "By default it takes all that are queued or running. The exit status is 1 unless all "
             "end as\n"
             "done; else 3 if one fails its acceptance, and 4 if one is undecided.",
             "  ssdlab watch\n"
             "  ssdlab watch 7 8 && ssdlab compare 7 8 --output review.html\n"},
    .run = watch_runs,
    .most_arguments = ANY_NUMBER,
};
