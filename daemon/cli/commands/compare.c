#include <string.h>

#include "daemon/cli/commands/commands.h"
#include "daemon/cli/comparison_view.h"
#include "daemon/cli/selection.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

struct compare_flags {
    struct common_flags common;
    const char *name, *format, *output, *sections, *reference, *units, *table, *chart, *points;
    const char *title, *width, *height, *highlight, *layout;
    struct selection_flags selection;
    const char *group, *league, *weights, *form;
    bool list_charts, list_tables, all;
};

static const char *const formats[] = {"text", "json", "csv", "md",    "xlsx",    "html",
                                      "zip",  "svg",  "png", "junit", "records", NULL};
static const char *const binary_formats[] = {"xlsx", "zip", "png", NULL};

static const char *name_format(const struct compare_flags *flags)
{
    if (flags->format != NULL)
        return flags->format;
    if (flags->common.json)
        return "json";
    const char *ending = flags->output != NULL ? strrchr(flags->output, '.') : NULL;
    if (text_equal(ending, ".xml"))
        return "junit";
    if (ending != NULL)
        return ending + 1;
    return flags->chart != NULL ? "svg" : "text";
}

static const char *choose_format(const struct compare_flags *flags, struct error *error)
{
    const char *format = name_format(flags);
    bool to_file = flags->output != NULL;
    if (text_find_word(formats, format) < 0 || (text_equal(format, "text") && to_file))
        error_set(error, ERROR_INVALID,
                  "write --format json, csv, md, xlsx, html, zip, junit or records (for a chart, "
                  "svg or png), or "
                  "end the name of the --output in one of them");
    else if (text_find_word(binary_formats, format) >= 0 && !to_file && isatty(STDOUT_FILENO))
        error_set(error, ERROR_INVALID, "%s is not for a terminal: add --output FILE", format);
    else
        return format;
    return NULL;
}

static bool add_subject(const struct invocation *call, struct buffer *path, struct error *error)
{
    const struct compare_flags *flags = call->flags;
    bool selects = flags->league != NULL || selection_is_given(&flags->selection);
    if ((call->count > 0) + (flags->name != NULL) + selects != 1)
        return error_set(error, ERROR_INVALID,
                         "give either runs' numbers, --name, or flags such as --suite that choose "
                         "runs; see ssdlab compare --help");
    json_auto_t *ids = command_read_runs(call, error);
    for (size_t i = 0; i < json_array_size(ids); i++)
        buffer_format(path, "%s%" JSON_INTEGER_FORMAT, i == 0 ? "?runs=" : ",",
                      json_integer_value(json_array_get(ids, i)));
    client_add_query(path, "name", flags->name);
    client_add_query(path, "league", flags->league);
    client_add_query(path, "weights", flags->weights);
    client_add_query(path, "form", flags->form);
    client_add_query(path, "group", flags->group);
    client_add_query(path, "all", flags->all ? "true" : NULL);
    client_add_query(path, "sections", flags->sections);
    client_add_query(path, "reference", flags->reference);
    client_add_query(path, "units", flags->units);
    client_add_query(path, "points", flags->points);
    client_add_query(path, "title", flags->title);
    client_add_query(path, "width", flags->width);
    client_add_query(path, "height", flags->height);
    client_add_query(path, "highlight", flags->highlight);
    client_add_query(path, "layout", flags->layout);
    if (ids == NULL)
        return false;
    return selection_add_query(path, &flags->selection, error);
}

/* Whoever groups runs has a question, whose answer must not scroll off the screen. */
static const char *choose_sections(const struct compare_flags *flags)
{
    if (flags->sections != NULL || flags->table != NULL)
        return NULL;
    if (text_equal(flags->group, "firmware"))
        return "acceptance,changes,headline";
    return text_equal(flags->group, "model") ? "acceptance,lots,headline" : NULL;
}

static bool print_for_terminal(const struct invocation *call, struct buffer *path,
                               struct error *error)
{
    const struct compare_flags *flags = call->flags;
    client_add_query(path, "rows", "false");
    client_add_query(path, "sections", choose_sections(flags));
    json_auto_t *answer = client_call(call->client, "GET", path->data, NULL, error);
    if (answer != NULL && flags->table != NULL)
        comparison_view_print_table(answer);
    else if (answer != NULL)
        comparison_view_print(answer);
    return answer != NULL;
}

static char *choose_route(const struct compare_flags *flags)
{
    if (flags->table != NULL)
        return client_path("/compare/tables", flags->table);
    if (flags->chart != NULL)
        return client_path("/compare/charts", flags->chart);
    if (flags->list_tables)
        return memory_copy_text("/compare/tables");
    return memory_copy_text(flags->list_charts ? "/compare/charts" : "/compare");
}

static bool compare(const struct invocation *call, struct error *error)
{
    static const struct column chart_columns[] = {
        {"CHART", "id"}, {"TITLE", "title"}, {"", "subtitle"}, {NULL}};
    static const struct column table_columns[] = {
        {"TABLE", "id"}, {"TITLE", "title"}, {"", "subtitle"}, {NULL}};
    const struct compare_flags *flags = call->flags;
    if ((flags->table != NULL) + (flags->chart != NULL) + flags->list_charts + flags->list_tables >
        1)
        return error_set(error, ERROR_INVALID,
                         "give one of --table, --chart, --list-tables and --list-charts");
    AUTO_FREE char *place = choose_route(flags);
    AUTO_BUFFER struct buffer path = {0};
    buffer_add_text(&path, place);
    const char *format = choose_format(flags, error);
    if (format == NULL)
        return false;
    if (!add_subject(call, &path, error))
        return false;
    if (flags->list_charts)
        return command_list(call, path.data, 0, chart_columns, "No charts.", error);
    if (flags->list_tables)
        return command_list(call, path.data, 0, table_columns, "No tables.", error);
    if (text_equal(format, "text") && flags->chart == NULL)
        return print_for_terminal(call, &path, error);
    client_add_query(&path, "format", format);
    return command_export(call, path.data, flags->output, error);
}

#define AT(member) offsetof(struct compare_flags, member)

static const struct option_spec options[] = {
    {"format", OPTION_TEXT, AT(format), "FORMAT",
     "text, json, csv, md, xlsx, html or zip; junit or records for acceptance; svg or png for a "
     "chart (default: the ending of "
     "--output, else text)"},
    {"output", OPTION_TEXT, AT(output), "FILE", "write to this file"},
    {"name", OPTION_TEXT, AT(name), "NAME", "a saved comparison, in place of the runs"},
    SELECTION_OPTIONS(struct compare_flags),
    {"all", OPTION_FLAG, AT(all), NULL,
     "with those flags: every finished run, not only each drive's newest"},
    {"group", OPTION_TEXT, AT(group), "WHAT", "one row for each run, drive, model or firmware"},
    {"league", OPTION_TEXT, AT(league), "SUITE",
     "every drive that has run it, in place of the runs"},
    {"weights", OPTION_TEXT, AT(weights), "LIST", "of the score's parts, such as reads:2,files:0"},
    {"form", OPTION_TEXT, AT(form), "FORM", "full or short"},
    {"sections", OPTION_TEXT, AT(sections), "LIST", "only these, such as headline,random"},
    {"reference", OPTION_TEXT, AT(reference), "RUN", "also give figures as a share of this run's"},
    {"units", OPTION_TEXT, AT(units), "UNITS", "binary (MiB/s) or decimal (MB/s)"},
    {"table", OPTION_TEXT, AT(table), "ID", "only this table"},
    {"chart", OPTION_TEXT, AT(chart), "ID", "only this chart"},
    {"list-charts", OPTION_FLAG, AT(list_charts), NULL, "list the charts' ids"},
    {"list-tables", OPTION_FLAG, AT(list_tables), NULL, "list the tables' ids"},
    {"title", OPTION_TEXT, AT(title), "TEXT", "the report's title"},
    {"width", OPTION_TEXT, AT(width), "PIXELS", "of pictures"},
    {"height", OPTION_TEXT, AT(height), "PIXELS", "of pictures (default: what each needs)"},
    {"highlight", OPTION_TEXT, AT(highlight), "RUN", "fade the other runs in pictures"},
    {"layout", OPTION_TEXT, AT(layout), "LAYOUT",
     "overlaid or apart, for pictures of several drives' lines"},
    {"points", OPTION_TEXT, AT(points), "N", "the most points in a series of a chart"},
    {NULL},
};

const struct command compare_command = {
    .spec =
        {"ssdlab compare", "[RUN...]", "Put runs side by side, here or in a report.",
         "  ssdlab compare 3 7 9 --sections headline\n"
         "  ssdlab compare 3 7 9 --reference 3 --output review.html\n"
         "  ssdlab compare 3 7 9 --format csv --units decimal > figures.csv\n"
         "  ssdlab compare --tag lot-42 --suite incoming --group model\n"
         "  ssdlab compare --model 'Alpha 500' --suite incoming --all --group firmware\n"
         "  ssdlab compare --tag lot-42 --format records --output records.html\n"
         "  ssdlab compare --name budget-2026 --output budget.xlsx\n"
         "  ssdlab compare 3 7 9 --title 'Three budget drives' --output article.zip\n"
         "  ssdlab compare 3 7 9 --chart random-read-qd-32-iops --width 1600 --output read.png\n"
         "  ssdlab compare 7 --chart linear-write-run-7 --output cache.svg\n",
         options},
    .run = compare,
    .most_arguments = ANY_NUMBER,
    .flags_bytes = sizeof(struct compare_flags),
};
