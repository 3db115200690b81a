/* Tables of the record: what was tested, where, and how. */
#include "daemon/report/layout/tables.h"

#include <math.h>

#include "daemon/report/layout/health.h"
#include "daemon/report/settings.h"
#include "daemon/report/table.h"
#include "proto/text.h"

static void add_run_texts(struct table *table, const char *title, const char *key)
{
    struct table_column *column = table_add_column(table, title);
    for (size_t run = 0; run < table->row_count; run++)
        table_set_text(column, run, json_get_text(table->rows[run].run->document, key));
}

/* "3, 4, 5", or for many "3 to 202 (180 runs)". */
static const char *list_runs(struct arena *arena, const struct member *const *members, size_t count)
{
    enum { MOST_LISTED = 24 };
    if (count > MOST_LISTED)
        return arena_format(arena, "%lld to %lld (%zu runs)", (long long)members[0]->id,
                            (long long)members[count - 1]->id, count);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s%lld", i > 0 ? ", " : "", (long long)members[i]->id);
    return arena_copy(arena, text.data);
}

static void add_drives_table(struct report *report, struct section *section)
{
    struct table *table = table_new(report, "participants", "Drives");
    add_run_texts(table, "Model", "model");
    add_run_texts(table, "Serial", "serial");
    add_run_texts(table, "Firmware", "firmware");
    add_run_texts(table, "Interface", "interface");
    double capacities[COMPARISON_MAX_RUNS];
    for (size_t run = 0; run < table->row_count; run++)
        capacities[run] = json_get_number(table->rows[run].run->document, "capacity_bytes");
    table_add_values(table, "Capacity", capacities, METRIC_BYTES, UNITS_DECIMAL);
    add_run_texts(table, "Bench", "bench");
    add_run_texts(table, "Suite", "suite");
    struct table_column *column = table_add_column(table, "Run");
    for (size_t run = 0; run < table->row_count; run++) {
        const json_t *document = table->rows[run].run->document;
        const char *ended = json_get_text_or_empty(document, "ended_at");
        table_set_text(column, run,
                       arena_format(report->arena, "%s, %s%s%.10s",
                                    list_runs(report->arena, table->rows[run].run->members,
                                              table->rows[run].run->member_count),
                                    json_get_text_or_empty(document, "state"),
                                    ended[0] != '\0' ? " " : "", ended));
        const json_t *deviations = json_object_get(document, "deviations");
        for (size_t i = 0; i < json_array_size(deviations); i++)
            table_add_note(table, &table->rows[run].notes,
                           json_get_text_or_empty(json_array_get(deviations, i), "message"));
    }
    table_finish(table, section);
}

static const char *describe_settings(struct arena *arena, const json_t *settings,
                                     const json_t *except)
{
    AUTO_BUFFER struct buffer text = {0};
    settings_add_all(&text, settings, except);
    return arena_copy(arena, buffer_text(&text));
}

struct bench_state {
    const struct member **members;
    size_t count;
};

/* A bench whose kernel or hardware changed between runs has a row for each state. */
static void add_benches_table(struct report *report, struct section *section)
{
    const struct comparison *comparison = report->comparison;
    struct arena *arena = report->arena;
    struct bench_state *states = NULL;
    size_t count = 0;
    for (size_t i = 0; i < comparison->member_count; i++) {
        const struct member *member = &comparison->members[i];
        if (member->bench == NULL)
            continue;
        size_t row = 0;
        while (row < count &&
               !(text_equal(states[row].members[0]->bench, member->bench) &&
                 text_equal(states[row].members[0]->bench_facts, member->bench_facts)))
            row++;
        if (row == count)
            *ARENA_APPEND(arena, states, count) = (struct bench_state){0};
        *ARENA_APPEND(arena, states[row].members, states[row].count) = member;
    }
    struct table *table = table_new_list(report, "benches", "Benches", "Bench", count);
    struct table_column *runs = table_add_column(table, "Runs");
    struct table_column *facts = table_add_column(table, "Hardware and system");
    json_auto_t *left_out = json_pack("{s:n}", "mitigations");
    for (size_t row = 0; row < count; row++) {
        const struct member *first = states[row].members[0];
        table->rows[row].title = first->bench;
        table_set_text(runs, row, list_runs(arena, states[row].members, states[row].count));
        table_set_text(facts, row,
                       describe_settings(arena, arena_parse(arena, first->bench_facts), left_out));
    }
    table_finish(table, section);
}

void tables_add_participants(struct report *report)
{
    struct section *section = report_shown_section(report, "participants");
    if (section == NULL)
        return;
    add_drives_table(report, section);
    health_add_table(report, section);
    add_benches_table(report, section);
}

/* The settings that all the sweep's points have in common. */
static const char *describe_sweep(struct arena *arena, const struct sweep *sweep)
{
    const json_t *first = line_definition(sweep->lines[0])->members;
    json_auto_t *left_out = json_pack("{s:n,s:n,s:n}", "kind", "share_preparation", "trace_hash");
    for (size_t i = 1; i < sweep->count; i++) {
        const json_t *other = line_definition(sweep->lines[i])->members;
        const char *key;
        const json_t *value;
        json_object_foreach ((json_t *)first, key, value)
            if (!json_equal(value, json_object_get(other, key)))
                json_object_set_new(left_out, key, json_null());
    }
    if (text_equal(json_get_text(first, "evict"), "0B"))
        json_object_set_new(left_out, "evict", json_null());
    return describe_settings(arena, first, left_out);
}

static const char *describe_points(struct arena *arena, const struct sweep *sweep)
{
    if (sweep->axis != NULL)
        return arena_format(arena, "%s to %s (%zu)", sweep->labels[0],
                            sweep->labels[sweep->count - 1], sweep->count);
    return arena_format(arena, "%zu", sweep->count);
}

static const char *describe_pauses(const struct report *report, const struct sweep *sweep)
{
    double shortest = NAN, longest = NAN;
    for (size_t i = 0; i < sweep->count; i++) {
        for (size_t run = 0; run < report->comparison->run_count; run++) {
            const struct compared_result *result = &sweep->lines[i]->results[run];
            if (result->done && result->source->outcome.pause_ns >= 0) {
                shortest = fmin(shortest, (double)result->source->outcome.pause_ns);
                longest = fmax(longest, (double)result->source->outcome.pause_ns);
            }
        }
    }
    if (isnan(shortest))
        return NULL;
    struct figure from = units_format_duration(shortest), to = units_format_duration(longest);
    return text_equal(from.text, to.text)
               ? arena_copy(report->arena, from.text)
               : arena_format(report->arena, "%s to %s", from.text, to.text);
}

static void note_departures(struct table *table, size_t row, const struct line *line)
{
    const struct comparison *comparison = table->report->comparison;
    const struct worded_remarks *noted = NULL;
    for (size_t run = 0; run < comparison->run_count; run++) {
        const struct compared_result *result = &line->results[run];
        if (result->deviations != NULL && result->deviations != noted)
            table_add_note(table, &table->rows[row].notes, result->deviations->summary);
        noted = result->deviations;
    }
    for (size_t i = 0; i < line->variant_count; i++)
        if (line->variants[i].mismatch != NULL)
            table_add_note(table, &table->rows[row].notes,
                           "Some runs had another method or target: see the test's own table");
}

void tables_add_method(struct report *report)
{
    struct section *section = report_shown_section(report, "method");
    if (section == NULL)
        return;
    struct table *table =
        table_new_list(report, "method", "The tests as they were run", "Test", report->sweep_count);
    table->subtitle =
        "The settings of the ranked results, and the pauses that the drives really had";
    struct table_column *points = table_add_column(table, "Points");
    struct table_column *pauses = table_add_column(table, "Measured pause");
    struct table_column *settings = table_add_column(table, "Settings");
    for (size_t row = 0; row < report->sweep_count; row++) {
        const struct sweep *sweep = report->sweeps[row];
        table->rows[row].title =
            sweep->ambiguous
                ? arena_format(report->arena, "%s (%s)", sweep->title, sweep->lines[0]->test)
                : sweep->title;
        table_set_text(points, row, describe_points(report->arena, sweep));
        table_set_text(pauses, row, describe_pauses(report, sweep));
        table_set_text(settings, row, describe_sweep(report->arena, sweep));
        for (size_t i = 0; i < sweep->count; i++)
            note_departures(table, row, sweep->lines[i]);
    }
    table_finish(table, section);
}
