#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/comparison_view.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

struct compare_flags {
    struct common_flags common;
    const char *name, *format, *output, *sections, *reference, *units, *table, *chart, *points;
    bool list_charts;
};

static const char *const formats[] = {"text", "json", "csv", "md", "xlsx", "html", "svg", NULL};

static const char *choose_format(const struct compare_flags *flags, struct error *error)
{
    const char *ending = flags->output != NULL ? strrchr(flags->output, '.') : NULL;
    const char *format = flags->format != NULL   ? flags->format
                         : flags->common.json    ? "json"
                         : ending != NULL        ? ending + 1
                         : flags->chart != NULL  ? "svg"
                         : flags->output != NULL ? ""
                                                 : "text";
    bool text = text_equal(format, "text");
    if (text_find_word(formats, format) < 0 || (text && flags->output != NULL))
        error_set(error, ERROR_INVALID,
                  "write --format json, csv, md, xlsx or html (for a chart, svg), or end the name "
                  "of the --output in one of them");
    else if (text_equal(format, "xlsx") && flags->output == NULL && isatty(STDOUT_FILENO))
        error_set(error, ERROR_INVALID, "a workbook is not for a terminal: add --output FILE");
    else
        return format;
    return NULL;
}

static bool add_subject(const struct invocation *call, struct buffer *path, struct error *error)
{
    const struct compare_flags *flags = call->flags;
    if ((call->count > 0) == (flags->name != NULL))
        return error_set(error, ERROR_INVALID,
                         "give either runs' numbers or --name; see ssdlab compare --help");
    json_auto_t *ids = command_read_runs(call, error);
    for (size_t i = 0; i < json_array_size(ids); i++)
        buffer_format(path, "%s%" JSON_INTEGER_FORMAT, i == 0 ? "?runs=" : ",",
                      json_integer_value(json_array_get(ids, i)));
    client_add_query(path, "name", flags->name);
    client_add_query(path, "sections", flags->sections);
    client_add_query(path, "reference", flags->reference);
    client_add_query(path, "units", flags->units);
    client_add_query(path, "points", flags->points);
    return ids != NULL;
}

static bool print_for_terminal(const struct invocation *call, struct buffer *path,
                               struct error *error)
{
    const struct compare_flags *flags = call->flags;
    client_add_query(path, "rows", "false");
    json_auto_t *answer = client_call(call->client, "GET", path->data, NULL, error);
    if (answer != NULL && flags->table != NULL)
        comparison_view_print_table(answer);
    else if (answer != NULL)
        comparison_view_print(answer);
    return answer != NULL;
}

static bool export_document(const struct invocation *call, const char *path, struct error *error)
{
    const struct compare_flags *flags = call->flags;
    const struct buffer *reply = &call->client->exchange.reply;
    if (flags->output != NULL ? !client_download(call->client, path, flags->output, 0666, error)
                              : !client_fetch(call->client, path, error))
        return false;
    if (flags->output != NULL)
        terminal_say(stderr, "Wrote %s.", flags->output);
    else
        terminal_print_document(buffer_text(reply), reply->size);
    return true;
}

static bool compare(const struct invocation *call, struct error *error)
{
    static const struct column chart_columns[] = {
        {"CHART", "id"}, {"TITLE", "title"}, {"", "subtitle"}, {NULL}};
    const struct compare_flags *flags = call->flags;
    if ((flags->table != NULL) + (flags->chart != NULL) + flags->list_charts > 1)
        return error_set(error, ERROR_INVALID, "give one of --table, --chart and --list-charts");
    AUTO_FREE char *place = flags->table != NULL   ? client_path("/compare/tables", flags->table)
                            : flags->chart != NULL ? client_path("/compare/charts", flags->chart)
                            : flags->list_charts   ? memory_copy_text("/compare/charts")
                                                   : memory_copy_text("/compare");
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, place);
    const char *format = choose_format(flags, error);
    if (format == NULL || !add_subject(call, &path, error))
        return false;
    if (flags->list_charts)
        return command_list(call, path.data, 0, chart_columns, "No charts.", error);
    if (text_equal(format, "text") && flags->chart == NULL)
        return print_for_terminal(call, &path, error);
    client_add_query(&path, "format", format);
    return export_document(call, path.data, error);
}

#define AT(member) offsetof(struct compare_flags, member)

static const struct option_spec options[] = {
    {"format", OPTION_TEXT, AT(format), "FORMAT",
     "text, json, csv, md, xlsx or html; svg for a chart (default: the ending of --output, else "
     "text)"},
    {"output", OPTION_TEXT, AT(output), "FILE", "write to this file"},
    {"name", OPTION_TEXT, AT(name), "NAME", "a saved comparison, in place of the runs"},
    {"sections", OPTION_TEXT, AT(sections), "LIST", "only these, such as headline,random"},
    {"reference", OPTION_TEXT, AT(reference), "RUN", "also give figures as a share of this run's"},
    {"units", OPTION_TEXT, AT(units), "UNITS", "binary (MiB/s) or decimal (MB/s)"},
    {"table", OPTION_TEXT, AT(table), "ID", "only this table"},
    {"chart", OPTION_TEXT, AT(chart), "ID", "only this chart"},
    {"list-charts", OPTION_FLAG, AT(list_charts), NULL, "list the charts' ids"},
    {"points", OPTION_TEXT, AT(points), "N", "the most points in a series of a chart"},
    {NULL},
};

const struct command compare_command = {
    .spec = {"ssdlab compare", "RUN...", "Put runs side by side, here or in a report.",
             "  ssdlab compare 3 7 9 --sections headline\n"
             "  ssdlab compare 3 7 9 --reference 3 --output review.html\n"
             "  ssdlab compare 3 7 9 --format csv --units decimal > figures.csv\n"
             "  ssdlab compare --name budget-2026 --output budget.xlsx\n"
             "  ssdlab compare 7 --chart linear-write-run-7 --output cache.svg\n",
             options},
    .run = compare,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct compare_flags),
};
