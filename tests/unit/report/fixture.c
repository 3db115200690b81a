#include "tests/unit/report/fixture.h"

#include "proto/text.h"

struct comparison *make_comparison(const char *changes, int64_t reference)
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
    return comparison_new(runs, reference);
}

static void fill(const char **text, const char *usual)
{
    if (*text == NULL)
        *text = usual;
}

void add_result(struct comparison *comparison, size_t run, struct stored_result result)
{
    static int64_t last_id;
    result.id = ++last_id;
    fill(&result.test, "read");
    fill(&result.kind, "io");
    fill(&result.title, "Random read");
    fill(&result.point,
         "{\"block_bytes\":4096,\"depth\":1,\"pattern\":\"random\",\"read_percent\":100}");
    fill(&result.definition, "{\"pause\":\"15m\"}");
    fill(&result.state, "done");
    fill(&result.deviations, "[]");
    fill(&result.flags, "[]");
    fill(&result.metrics, "{}");
    fill(&result.verdicts, "{}");
    fill(&result.corrections, "{}");
    comparison_add_result(comparison, run, &result);
}

struct report *make_report(struct comparison *comparison)
{
    struct error error;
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
