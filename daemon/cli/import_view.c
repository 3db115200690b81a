#include "daemon/cli/import_view.h"

#include <inttypes.h>
#include <math.h>

#include "daemon/cli/describe.h"
#include "daemon/cli/terminal.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

static void print_notes(const json_t *answer)
{
    const json_t *notes = json_object_get(answer, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        terminal_say(stdout, "Note: %s", json_string_value(json_array_get(notes, i)));
}

static void describe_value(struct buffer *out, const json_t *value)
{
    if (json_is_null(value))
        buffer_add_text(out, "none");
    else if (json_is_string(value))
        buffer_format(out, "%.60s", json_string_value(value));
    else if (json_is_number(value))
        buffer_format(out, "%.15g", json_number_value(value));
    else
        json_write(out, value);
}

static void describe_matches(struct buffer *out, const json_t *sheet)
{
    const json_t *drives = json_object_get(sheet, "drives");
    for (size_t i = 0; i < json_array_size(drives); i++)
        buffer_format(out, "%s%" PRId64, i > 0 ? ", " : "",
                      json_get_integer(json_array_get(drives, i), "id"));
}

/* Of the first drive that changed: all get the same values. */
static void describe_changes(struct buffer *out, const json_t *sheet)
{
    const json_t *drives = json_object_get(sheet, "drives");
    for (size_t i = 0; i < json_array_size(drives) && out->size == 0; i++) {
        size_t index;
        const json_t *change;
        json_array_foreach (json_object_get(json_array_get(drives, i), "changes"), index, change) {
            buffer_format(out, "%s%s ", index > 0 ? ", " : "",
                          json_get_text_or_empty(change, "key"));
            describe_value(out, json_object_get(change, "to"));
            if (json_is_null(json_object_get(change, "from")))
                continue;
            buffer_add_text(out, " (was ");
            describe_value(out, json_object_get(change, "from"));
            buffer_add_text(out, ")");
        }
    }
}

static void print_sheets(const json_t *sheets)
{
    static const struct column columns[] = {
        {"LINE", "line", COLUMN_NUMBER},
        {"NAME", "name"},
        {"OUTCOME", "outcome"},
        {"DRIVES", .describe = describe_matches},
        {"CHANGES", .describe = describe_changes},
        {NULL},
    };
    if (json_array_size(sheets) == 0)
        return;
    table_print_items(columns, sheets);
    size_t unmatched = 0;
    for (size_t i = 0; i < json_array_size(sheets); i++)
        unmatched += text_equal(json_get_text(json_array_get(sheets, i), "outcome"), "unmatched");
    if (unmatched > 0)
        printf(
            "\n%zu of %zu rows did not match any drive's model, label or serial. Mend the names, "
            "or give --create to add them as drives.\n",
            unmatched, json_array_size(sheets));
}

static void print_doubts(const json_t *result)
{
    const char *title = json_get_text_or_empty(result, "title");
    if (json_get_text(result, "reason") != NULL)
        terminal_say(stdout, "%s has no figures: %s.", title, json_get_text(result, "reason"));
    const json_t *flags = json_object_get(result, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        terminal_say(stdout, "Flag on %s: %s", title,
                     json_get_text_or_empty(json_array_get(flags, i), "message"));
}

static void print_all_doubts(const json_t *runs)
{
    size_t index, place;
    const json_t *run, *result;
    json_array_foreach (runs, index, run)
        json_array_foreach (json_object_get(run, "results"), place, result)
            print_doubts(result);
}

void import_view_print(const json_t *outcome)
{
    const json_t *runs = json_object_get(outcome, "items");
    if (json_get_flag(outcome, "repeated"))
        puts(json_array_size(runs) > 0
                 ? "This file was already there, so nothing was added."
                 : "This file was already there. Its rows were applied again.");
    if (json_array_size(runs) > 0)
        table_print_items(run_columns, runs);
    print_sheets(json_object_get(outcome, "sheets"));
    print_all_doubts(runs);
    print_notes(outcome);
}

static void print_column(const json_t *table, const char *role, const char *key,
                         const char *unit_key)
{
    int64_t number = json_get_integer(table, key);
    const json_t *heading = json_array_get(json_object_get(table, "headings"), (size_t)number - 1);
    const char *unit = json_get_text(table, unit_key);
    if (heading != NULL)
        terminal_say(stdout, "%s: column %" PRId64 " \"%s\"%s%s", role, number,
                     json_string_value(heading), unit != NULL ? ", in " : "",
                     unit != NULL ? unit : "");
}

static void describe_figures(struct buffer *out, const json_t *result)
{
    const json_t *metrics = json_object_get(result, "metrics");
    double iops = json_get_number(metrics, "iops"), value = json_get_number(metrics, "value");
    double bytes_per_s = json_get_number(metrics, "bytes_per_s");
    if (!isnan(bytes_per_s))
        buffer_format(out, "%s, ", units_format_speed(bytes_per_s, UNITS_DECIMAL).text);
    if (!isnan(iops))
        buffer_format(out, "%s IOPS", units_format_number(iops).text);
    if (!isnan(value))
        buffer_format(out, "%.15g %s", value,
                      json_get_text_or_empty(json_object_get(result, "point"), "unit"));
}

void import_view_print_preview(const json_t *preview)
{
    static const struct column columns[] = {
        {"TEST", "title"}, {"FIGURES", .describe = describe_figures}, {NULL}};
    const json_t *series = json_object_get(preview, "series");
    terminal_say(stdout, "Format: %s", json_get_text_or_empty(preview, "format"));
    print_column(json_object_get(preview, "table"), "Time", "time_column", "time_unit");
    print_column(json_object_get(preview, "table"), "Speed", "speed_column", "unit");
    if (json_is_object(series))
        printf("It writes %s in %s.\n",
               units_format_size(json_get_number(series, "written_bytes"), UNITS_DECIMAL).text,
               units_format_duration(json_get_number(series, "elapsed_s") * NS_PER_S).text);
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(preview, "runs"), index, run) {
        const char *fate = json_get_integer(run, "drive") != 0 ? "gets a run" : "is a new drive";
        terminal_say(stdout, "%s %s.", json_get_text_or_empty(run, "label"),
                     json_get_flag(run, "repeated") ? "has this file already" : fate);
        if (!json_is_object(series))
            table_print_items(columns, json_object_get(run, "results"));
    }
    print_sheets(json_object_get(preview, "sheets"));
    print_all_doubts(json_object_get(preview, "runs"));
    print_notes(preview);
    puts("Nothing was stored.");
}
