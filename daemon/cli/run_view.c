#include "daemon/cli/run_view.h"

#include <inttypes.h>
#include <math.h>

#include "daemon/cli/describe.h"
#include "daemon/cli/health_view.h"
#include "daemon/cli/terminal.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

enum { STEPS_NAMED = 12 };

static const struct column run_facts[] = {
    {"Run", "id"},
    {"Drive", .describe = describe_drive_name},
    {"Serial", "serial"},
    {"Firmware", "firmware"},
    {"Capacity", "capacity_bytes", COLUMN_CAPACITY},
    {"Bench", "bench"},
    {"Suite", "suite"},
    {"Marks", .describe = describe_marks},
    {"Tags", .describe = describe_tags},
    {"State", .describe = describe_state},
    {"", .describe = describe_run_status},
    {"Started", "started_at", COLUMN_TIME},
    {"Ended", "ended_at", COLUMN_TIME},
    {"Note", "note"},
    {NULL},
};

static void add_figure(struct buffer *out, double value, const char *unit, const json_t *kind)
{
    enum unit_system system = json_get_flag(kind, "decimal") ? UNITS_DECIMAL : UNITS_BINARY;
    if (text_equal(unit, "B/s"))
        buffer_add_text(out, units_format_speed(value, system).text);
    else if (text_equal(unit, "B"))
        buffer_add_text(out, units_format_size(value, system).text);
    else if (text_equal(unit, "ns"))
        buffer_add_text(out, units_format_duration(value).text);
    else
        buffer_format(out, "%s%s%s", units_format_number(value).text,
                      unit[0] == '\0' || text_equal(unit, "%") ? "" : " ", unit);
}

/* Its main metrics and its verdicts. */
static void describe_figures(struct buffer *out, const json_t *result, const json_t *kind)
{
    size_t index;
    const json_t *spec;
    json_array_foreach (json_object_get(kind, "metrics"), index, spec) {
        double value = json_get_number(json_object_get(result, "metrics"),
                                       json_get_text_or_empty(spec, "name"));
        const char *title = json_get_text_or_empty(spec, "title");
        const char *unit = json_get_text_or_empty(spec, "unit");
        if (!json_get_flag(spec, "main") || isnan(value))
            continue;
        buffer_add_text(out, out->size > 0 ? "; " : "");
        if (!text_equal(title, unit))
            buffer_format(out, "%s ", title);
        add_figure(out, value, unit, kind);
    }
    json_array_foreach (json_object_get(kind, "verdicts"), index, spec) {
        const char *word = json_get_text(json_object_get(result, "verdicts"),
                                         json_get_text_or_empty(spec, "name"));
        const char *title =
            word != NULL ? json_get_text(json_object_get(spec, "word_titles"), word) : NULL;
        if (word != NULL)
            buffer_format(out, "%s%s: %s", out->size > 0 ? "; " : "",
                          json_get_text_or_empty(spec, "title"), title != NULL ? title : word);
    }
}

static void add_aside(struct table *table, const char *lead, const char *text)
{
    if (text == NULL || text[0] == '\0')
        return;
    AUTO_FREE char *line = text_format("  %s%s", lead, text);
    table_add(table, ALIGN_RIGHT, "");
    table_add(table, ALIGN_SPILL, line);
    table_end_row(table);
}

static void add_asides(struct table *table, const json_t *result)
{
    const json_t *flags = json_object_get(result, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        add_aside(table, "Flag: ", json_get_text(json_array_get(flags, i), "message"));
    const char *name;
    json_t *correction;
    json_object_foreach (json_object_get(result, "corrections"), name, correction) {
        AUTO_FREE char *lead = text_format("Corrected %s: ", name);
        add_aside(table, lead, json_get_text(correction, "note"));
    }
    add_aside(table, "", json_get_flag(result, "excluded") ? "Excluded from rankings." : NULL);
    add_aside(table, "Note: ", json_get_text(result, "note"));
}

static const json_t *find_kind(const json_t *kinds, const char *name)
{
    for (size_t i = 0; i < json_array_size(kinds); i++)
        if (text_equal(json_get_text(json_array_get(kinds, i), "name"), name))
            return json_array_get(kinds, i);
    return NULL;
}

static void add_result(struct table *table, const json_t *result, const json_t *kinds)
{
    const char *state = json_get_text_or_empty(result, "state");
    const char *reason = json_get_text(result, "reason");
    const char *sentence = json_get_text(result, "sentence");
    AUTO_FREE char *id = text_format("%" PRId64, json_get_integer(result, "id"));
    AUTO_BUFFER struct buffer finding = {0};
    if (text_equal(state, "running") && sentence != NULL)
        buffer_format(&finding, "running: %s", sentence);
    else if (!text_equal(state, "done"))
        buffer_format(&finding, "%s%s%s", state, reason != NULL ? ": " : "",
                      reason != NULL ? reason : "");
    else if (sentence != NULL && sentence[0] != '\0')
        buffer_add_text(&finding, sentence);
    else
        describe_figures(&finding, result, find_kind(kinds, json_get_text(result, "kind")));
    table_add(table, ALIGN_RIGHT, id);
    AUTO_BUFFER struct buffer title = {0};
    buffer_add_text(&title, json_get_text_or_empty(result, "title"));
    if (json_get_integer(result, "repeat") > 1)
        buffer_format(&title, " (repeat %" PRId64 ")", json_get_integer(result, "repeat"));
    table_add(table, ALIGN_LEFT, buffer_text(&title));
    table_add(table, ALIGN_LEFT, buffer_text(&finding));
    table_end_row(table);
    add_asides(table, result);
}

static void describe_means(struct buffer *out, const json_t *means, const json_t *kind)
{
    size_t index;
    const json_t *spec;
    json_array_foreach (json_object_get(kind, "metrics"), index, spec) {
        const json_t *mean = json_object_get(means, json_get_text_or_empty(spec, "name"));
        const char *title = json_get_text_or_empty(spec, "title");
        const char *unit = json_get_text_or_empty(spec, "unit");
        if (!json_get_flag(spec, "main") || mean == NULL)
            continue;
        buffer_add_text(out, out->size > 0 ? "; " : "");
        if (!text_equal(title, unit))
            buffer_format(out, "%s ", title);
        double value = json_get_number(mean, "value");
        double margin = json_get_number(mean, "high") - value;
        add_figure(out, value, unit, kind);
        buffer_add_text(out, margin > 0 ? " ± " : " each time");
        if (margin > 0)
            add_figure(out, margin, unit, kind);
    }
}

static void print_means(const json_t *results, const json_t *kinds)
{
    AUTO_TABLE struct table table = {0};
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result) {
        AUTO_BUFFER struct buffer means = {0};
        describe_means(&means, json_object_get(result, "over_repeats"),
                       find_kind(kinds, json_get_text(result, "kind")));
        if (means.size == 0)
            continue;
        table_add(&table, ALIGN_LEFT, json_get_text_or_empty(result, "title"));
        table_add(&table, ALIGN_LEFT, means.data);
        table_end_row(&table);
    }
    if (table.count == 0)
        return;
    puts("\nMeans of the repeats, with their 95% intervals:");
    table_print(&table);
}

static void print_checks(const json_t *checks)
{
    static const struct column columns[] = {
        {"OUTCOME", "outcome"}, {"CHECK", "title"}, {"REQUIRED", "required"},
        {"FOUND", "found"},     {"", "reason"},     {NULL},
    };
    if (json_array_size(checks) == 0)
        return;
    putchar('\n');
    table_print_items(columns, checks);
}

bool run_view_print(struct client *client, const json_t *run, struct error *error)
{
    json_auto_t *kinds = client_list(client, "/kinds", 0, error);
    if (kinds == NULL)
        return false;
    table_print_facts(run_facts, run);
    describe_print_remarks("Nonstandard: ", json_object_get(run, "deviations"));
    putchar('\n');
    AUTO_TABLE struct table table = {0};
    table_add(&table, ALIGN_RIGHT, "RESULT");
    table_add(&table, ALIGN_LEFT, "TEST");
    table_add(&table, ALIGN_LEFT, "FINDING");
    table_end_row(&table);
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        add_result(&table, json_array_get(results, i), kinds);
    table_print(&table);
    print_means(results, kinds);
    for (size_t i = 0; i < json_array_size(results); i++)
        health_view_print_findings(json_array_get(results, i));
    health_view_print_changes(run);
    print_checks(json_object_get(run, "checks"));
    return true;
}

void run_view_print_objections(const json_t *run)
{
    putchar('\n');
    terminal_say(stdout, "Run %" PRId64 ", %s, serial %s, at %s: %s", json_get_integer(run, "id"),
                 drive_name(run), json_get_text_or_empty(run, "serial"),
                 json_get_text_or_empty(run, "bench"), json_get_text_or_empty(run, "acceptance"));
    size_t index;
    const json_t *check;
    json_array_foreach (json_object_get(run, "checks"), index, check)
        if (!text_equal(json_get_text(check, "outcome"), "pass"))
            terminal_say(stdout, "  %s", json_get_text_or_empty(check, "message"));
}

static double sum_over_jobs(const json_t *trial, const char *key)
{
    const json_t *jobs = json_object_get(trial, "jobs");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(jobs); i++)
        sum += fmax(0, json_get_number(json_array_get(jobs, i), key));
    return sum;
}

static bool is_open_ended(const json_t *trial)
{
    const json_t *jobs = json_object_get(trial, "jobs");
    return json_get_flag(json_array_get(jobs, json_array_size(jobs) - 1), "open_ended");
}

static void describe_trial_time(struct buffer *out, const json_t *trial)
{
    if (is_open_ended(trial)) {
        buffer_add_text(out, "no end");
        return;
    }
    double seconds = sum_over_jobs(trial, "expected_s") + sum_over_jobs(trial, "pause_s");
    buffer_add_text(out, units_format_duration(seconds * NS_PER_S).text);
}

static void describe_trial_writes(struct buffer *out, const json_t *trial)
{
    struct figure size = units_format_size(sum_over_jobs(trial, "write_bytes"), UNITS_BINARY);
    buffer_add_text(out, is_open_ended(trial) ? "no end" : size.text);
}

static void describe_trial_steps(struct buffer *out, const json_t *trial)
{
    const char *skipped = json_get_text(trial, "skipped");
    if (skipped != NULL)
        buffer_format(out, "skipped: %s", skipped);
    size_t count = 0;
    size_t index;
    const json_t *job;
    json_array_foreach (json_object_get(trial, "jobs"), index, job) {
        double pause_s = json_get_number(job, "pause_s");
        if (pause_s > 0 && count++ < STEPS_NAMED)
            buffer_format(out, "%spause %s", out->size > 0 ? ", " : "",
                          units_format_duration(pause_s * NS_PER_S).text);
        const json_t *steps = json_object_get(job, "steps");
        for (size_t i = 0; i < json_array_size(steps); i++)
            if (count++ < STEPS_NAMED)
                buffer_format(out, "%s%s", out->size > 0 ? ", " : "",
                              json_get_text_or_empty(json_array_get(steps, i), "name"));
        buffer_add_text(out, json_get_flag(job, "cycles") ? ", and again" : "");
    }
    if (count > STEPS_NAMED)
        buffer_format(out, " and %zu more", count - STEPS_NAMED);
}

static void print_skipped_count(const json_t *trials)
{
    size_t skipped = 0;
    for (size_t i = 0; i < json_array_size(trials); i++)
        skipped += json_get_text(json_array_get(trials, i), "skipped") != NULL;
    if (skipped > 0)
        printf("%zu of %zu trials will be skipped.\n", skipped, json_array_size(trials));
}

static void print_totals(const json_t *plan)
{
    printf("In all, about %s and %s written",
           units_format_duration(json_get_number(plan, "expected_s") * NS_PER_S).text,
           units_format_size(json_get_number(plan, "write_bytes"), UNITS_BINARY).text);
    double tbw_percent = json_get_number(plan, "tbw_percent");
    if (!isnan(tbw_percent))
        printf(", %s%% of its rated endurance", units_format_number(tbw_percent).text);
    terminal_say(stdout, ". %s",
                 json_get_text_or_empty(json_object_get(plan, "estimate"), "message"));
}

void run_view_print_plan(const json_t *plan)
{
    static const struct column columns[] = {
        {"TEST", "title"},
        {"TIME", NULL, COLUMN_NUMBER, describe_trial_time},
        {"WRITES", NULL, COLUMN_NUMBER, describe_trial_writes},
        {"STEPS", .describe = describe_trial_steps},
        {NULL},
    };
    const char *serial = json_get_text_or_empty(plan, "serial");
    terminal_say(stdout, "%s would erase drive %" PRId64 ": %s%s%s, at %s on %s.",
                 json_get_text_or_empty(plan, "suite"), json_get_integer(plan, "drive"),
                 drive_name(plan), serial[0] != '\0' ? ", serial " : "", serial,
                 json_get_text_or_empty(plan, "path"), json_get_text_or_empty(plan, "bench"));
    putchar('\n');
    table_print_items(columns, json_object_get(plan, "trials"));
    putchar('\n');
    if (!json_get_flag(plan, "open_ended"))
        print_totals(plan);
    if (json_get_text(plan, "warning") != NULL)
        terminal_say(stdout, "%s", json_get_text(plan, "warning"));
    print_skipped_count(json_object_get(plan, "trials"));
    describe_print_remarks("Nonstandard: ", json_object_get(plan, "deviations"));
}
