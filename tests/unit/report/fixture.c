#include "tests/unit/report/fixture.h"

#include "daemon/method/results/reader.h"
#include "proto/text.h"

struct comparison *make_grouped_comparison(const char *changes, int64_t reference,
                                           enum grouping grouping)
{
    json_auto_t *runs = json_loads(changes, 0, NULL);
    assert_present(runs);
    size_t index;
    json_t *run;
    json_array_foreach (runs, index, run) {
        AUTO_FREE char *label = text_format("Drive %zu", index + 1);
        json_object_update_missing_new(run, json_pack("{s:i,s:i,s:s,s:s,s:s,s:s,s:I,s:[]}", "id",
                                                      (int)index + 1, "drive", (int)index + 1,
                                                      "label", label, "target", "real", "bench",
                                                      "east", "state", "done", "capacity_bytes",
                                                      (json_int_t)500000000000, "deviations"));
    }
    struct error error;
    struct comparison *comparison = comparison_new(runs, reference, grouping, &error);
    assert_ok(comparison, error);
    return comparison;
}

struct comparison *make_comparison(const char *changes, int64_t reference)
{
    return make_grouped_comparison(changes, reference, GROUP_BY_DEFAULT);
}

static const char *or_else(const char *text, const char *usual)
{
    return text != NULL ? text : usual;
}

static void read_literal(struct result_reader *reader, const struct literal_result *literal,
                         struct run_results *results)
{
    static int64_t last_id;
    struct stored_result stored = {
        .id = ++last_id,
        .repeat = literal->repeat > 0 ? literal->repeat : 1,
        .version = literal->version,
        .test = or_else(literal->test, "read"),
        .kind = or_else(literal->kind, "io"),
        .title = or_else(literal->title, "Random read"),
        .state = or_else(literal->state, "done"),
        .point = or_else(
            literal->point,
            "{\"block_bytes\":4096,\"depth\":1,\"pattern\":\"random\",\"read_percent\":100}"),
        .definition = or_else(literal->definition, "{\"pause\":\"15m\"}"),
        .deviations = or_else(literal->deviations, "[]"),
        .flags = or_else(literal->flags, "[]"),
        .verdicts = or_else(literal->verdicts, "{}"),
        .corrections = or_else(literal->corrections, "{}"),
        .reason = literal->reason,
        .note = literal->note,
        .finding = literal->sentence,
        .findings = literal->findings,
        .metrics = or_else(literal->metrics, "{}"),
        .headline = literal->headline,
        .excluded = literal->excluded,
    };
    struct error error;
    assert_ok(result_read(reader, &stored, results, &error), error);
}

void add_results(struct comparison *comparison, size_t run, const struct literal_result *literals,
                 size_t count)
{
    AUTO_RESULT_READER struct result_reader reader = {&comparison->arena};
    struct run_results results = {
        .capacity_bytes = json_get_count(comparison->members[run].document, "capacity_bytes")};
    for (size_t i = 0; i < count; i++)
        read_literal(&reader, &literals[i], &results);
    results_finish(&results);
    comparison_add_results(comparison, &comparison->members[run], &results);
}

void add_result(struct comparison *comparison, size_t run, struct literal_result result)
{
    add_results(comparison, run, &result, 1);
}

/* A test may make several reports of one comparison, and each gives the lines their sections. */
static bool is_ranked(const struct comparison *comparison)
{
    return comparison->line_count > 0 && comparison->lines[0]->section != NULL;
}

struct report *make_report(struct comparison *comparison)
{
    struct error error;
    if (!is_ranked(comparison))
        comparison_rank(comparison);
    struct report *report = report_new(comparison, &(struct report_options){0}, &error);
    assert_ok(report, error);
    report_add_tables(report);
    return report;
}

const json_t *export_and_parse(struct comparison *comparison)
{
    AUTO_BUFFER struct buffer out = {0};
    export_json(make_report(comparison), &out);
    const json_t *parsed = arena_parse(&comparison->arena, out.data);
    assert_present(parsed);
    return parsed;
}

const char *list_cells(struct comparison *comparison, const char *name, const char *member)
{
    const json_t *parsed = export_and_parse(comparison), *row;
    json_auto_t *rows = json_copy(json_object_get(parsed, "rows"));
    json_auto_t *members = json_array();
    json_array_extend(rows, json_object_get(parsed, "verdicts"));
    size_t index;
    json_array_foreach (rows, index, row) {
        if (!text_equal(json_get_text(row, "metric"), name) &&
            !text_equal(json_get_text(row, "verdict"), name))
            continue;
        for (size_t run = 0; run < comparison->run_count; run++) {
            json_t *value =
                json_object_get(json_array_get(json_object_get(row, "cells"), run), member);
            json_array_append(members, value != NULL ? value : json_null());
        }
    }
    AUTO_FREE char *text = json_canonical(members);
    return arena_copy(&comparison->arena, text);
}
