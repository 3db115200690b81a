/* Saved comparisons, league tables, and the list of results. */
#include "daemon/cli/commands/commands.h"
#include "daemon/cli/comparison_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

struct save_flags {
    struct common_flags common;
    const char *title, *sections, *units, *weights, *group, *form;
    uint64_t reference;
    bool follow, replace, refresh;
};

struct league_flags {
    struct common_flags common;
    const char *target, *weights;
};

struct results_flags {
    struct common_flags common;
    struct selection_flags selection;
    const char *test, *kind, *output;
};

static bool list_comparisons(const struct invocation *call, struct error *error)
{
    static const struct column columns[] = {
        {"COMPARISON", "name"}, {"MODE", "mode"}, {"SAVED", "saved_at", COLUMN_TIME},
        {"TITLE", "title"},     {NULL},
    };
    return command_list(call, "/comparisons", 0, columns, "No saved comparisons.", error);
}

static void set_if_given(json_t *object, const char *key, const char *text)
{
    if (text != NULL)
        json_set_text(object, key, text);
}

static json_t *describe_comparison(const struct invocation *call, struct error *error)
{
    const struct save_flags *flags = call->flags;
    struct invocation rest = *call;
    rest.arguments++;
    rest.count--;
    json_t *runs = command_read_runs(&rest, error);
    if (runs == NULL)
        return NULL;
    json_t *body =
        json_pack("{s:o,s:s}", "runs", runs, "mode", flags->follow ? "latest" : "frozen");
    json_set_flag(body, "refresh", flags->refresh);
    set_if_given(body, "title", flags->title);
    set_if_given(body, "units", flags->units);
    set_if_given(body, "weights", flags->weights);
    set_if_given(body, "group", flags->group);
    set_if_given(body, "form", flags->form);
    if (flags->reference != 0)
        json_set_count(body, "reference", flags->reference);
    if (flags->sections != NULL)
        json_object_set_new(body, "sections", json_split_list(flags->sections));
    return body;
}

/* A published comparison must not be lost to a name that was used twice. */
static bool check_name_is_free(const struct invocation *call, struct error *error)
{
    json_auto_t *saved = client_list(call->client, "/comparisons", 0, error);
    for (size_t i = 0; i < json_array_size(saved); i++)
        if (text_equal(json_get_text(json_array_get(saved, i), "name"), call->arguments[0]))
            return error_set(
                error, ERROR_CONFLICT,
                "there is a comparison %s already; add --replace, or choose another name",
                call->arguments[0]);
    return saved != NULL;
}

static bool save_comparison(const struct invocation *call, struct error *error)
{
    const struct save_flags *flags = call->flags;
    json_auto_t *body = describe_comparison(call, error);
    if (body == NULL)
        return false;
    if (!flags->replace && !check_name_is_free(call, error))
        return false;
    AUTO_FREE char *path = client_path("/comparisons", call->arguments[0]);
    json_auto_t *saved = client_call(call->client, "PUT", path, body, error);
    if (saved == NULL)
        return false;
    command_confirm(call, saved, "Saved. Show it with: ssdlab compare --name %s",
                    call->arguments[0]);
    return true;
}

static bool remove_comparison(const struct invocation *call, struct error *error)
{
    return command_remove(call, "/comparisons", "Removed the comparison", error);
}

static bool show_league(const struct invocation *call, struct error *error)
{
    const struct league_flags *flags = call->flags;
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/compare?sections=conclusions&rows=false");
    client_add_query(&path, "league", call->arguments[0]);
    client_add_query(&path, "target", flags->target);
    client_add_query(&path, "weights", flags->weights);
    json_auto_t *league = client_call(call->client, "GET", path.data, NULL, error);
    if (league == NULL)
        return false;
    if (call->json)
        terminal_print_json(league);
    else
        comparison_view_print_league(league);
    return true;
}

static bool list_results(const struct invocation *call, struct error *error)
{
    const struct results_flags *flags = call->flags;
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, "/results");
    if (!selection_add_query(&path, &flags->selection, error))
        return false;
    client_add_query(&path, "test", flags->test);
    client_add_query(&path, "kind", flags->kind);
    if (call->json && flags->output != NULL)
        return error_set(error, ERROR_INVALID, "--output writes CSV; redirect --json instead");
    if (call->json)
        return command_list(call, path.data, 0, NULL, "", error);
    client_add_query(&path, "format", "csv");
    return command_export(call, path.data, flags->output, error);
}

#define WEIGHTS_HELP "of the score's parts, such as reads:2,files:0"

static const struct option_spec save_options[] = {
    {"title", OPTION_TEXT, offsetof(struct save_flags, title), "TEXT", "the report's title"},
    {"follow", OPTION_FLAG, offsetof(struct save_flags, follow), NULL,
     "show each drive's newest run, instead of freezing these"},
    {"replace", OPTION_FLAG, offsetof(struct save_flags, replace), NULL,
     "replace a comparison of this name; figures that it has frozen stay"},
    {"refresh", OPTION_FLAG, offsetof(struct save_flags, refresh), NULL,
     "with --replace, freeze today's figures instead"},
    {"reference", OPTION_COUNT, offsetof(struct save_flags, reference), "RUN",
     "the run that scores 100", .most = INT64_MAX},
    {"sections", OPTION_TEXT, offsetof(struct save_flags, sections), "LIST", "only these"},
    {"units", OPTION_TEXT, offsetof(struct save_flags, units), "UNITS", "binary or decimal"},
    {"weights", OPTION_TEXT, offsetof(struct save_flags, weights), "LIST", WEIGHTS_HELP},
    {"group", OPTION_TEXT, offsetof(struct save_flags, group), "BY", "drive, model or firmware"},
    {"form", OPTION_TEXT, offsetof(struct save_flags, form), "FORM", "full or short"},
    {NULL},
};

static const struct option_spec league_options[] = {
    {"target", OPTION_TEXT, offsetof(struct league_flags, target), "KIND",
     "real, stand-in or simulated (default: the first of those that there are)"},
    {"weights", OPTION_TEXT, offsetof(struct league_flags, weights), "LIST", WEIGHTS_HELP},
    {NULL},
};

static const struct option_spec results_options[] = {
    {"test", OPTION_TEXT, offsetof(struct results_flags, test), "ID", "those of this test"},
    {"kind", OPTION_TEXT, offsetof(struct results_flags, kind), "KIND", "those of this kind"},
    SELECTION_OPTIONS(struct results_flags),
    {"output", OPTION_TEXT, offsetof(struct results_flags, output), "FILE", "write to this file"},
    {NULL},
};

const struct command comparisons_command = {
    .spec = {"ssdlab comparisons", NULL, "List the saved comparisons.", "  ssdlab comparisons\n"},
    .run = list_comparisons,
};

const struct command comparisons_save_command = {
    .spec = {"ssdlab comparisons save", "NAME RUN...",
             "Save a comparison, with its figures as they are now.",
             "  ssdlab comparisons save budget-2026 3 7 9 --title 'Three budget drives'\n"
             "  ssdlab comparisons save shelf 3 7 9 --follow --weights sustained-writes:2\n",
             save_options},
    .run = save_comparison,
    .least_arguments = 2,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct save_flags),
};

const struct command comparisons_remove_command = {
    .spec = {"ssdlab comparisons remove", "NAME", "Remove a saved comparison. Its runs stay.",
             "  ssdlab comparisons remove budget-2026\n"},
    .run = remove_comparison,
    .least_arguments = 1,
    .most_arguments = 1,
};

const struct command league_command = {
    .spec = {"ssdlab league", "SUITE",
             "Rank every drive that has run a suite.\n"
             "For a report of it, use ssdlab compare --league SUITE.",
             "  ssdlab league review-2018\n"
             "  ssdlab league review-2018 --weights sustained-writes:3\n",
             league_options},
    .run = show_league,
    .least_arguments = 1,
    .most_arguments = 1,
    .flags_bytes = sizeof(struct league_flags),
};

const struct command results_command = {
    .spec = {"ssdlab results", NULL,
             "Write results as CSV, a line each.\n"
             "Each setting of a point and each metric has its column, in base units.",
             "  ssdlab results --suite review-2018 --test random-read --output reads.csv\n"
             "  ssdlab results --model 'Alpha 500' --since 2026-01-31 --json\n",
             results_options},
    .run = list_results,
    .flags_bytes = sizeof(struct results_flags),
};
