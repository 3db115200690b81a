#include "daemon/report/layout/details.h"

#include <math.h>
#include <string.h>

#include "proto/text.h"

const json_t *result_findings(struct arena *arena, struct compared_result *result)
{
    if (result->findings == NULL)
        result->findings = arena_parse(arena, result->findings_text);
    return result->findings;
}

static double find_figure(const json_t *findings, const struct detail *detail)
{
    const json_t *details = json_object_get(findings, "details"), *item;
    if (detail->list == NULL)
        return json_get_number(details, detail->key);
    size_t index;
    json_array_foreach (json_object_get(details, detail->list), index, item)
        if (text_equal(json_get_text(item, detail->tag), detail->word))
            return json_get_number(item, detail->key);
    return NAN;
}

const struct row *detail_row(struct report *report, const struct line *line,
                             const struct detail *detail)
{
    size_t run_count = report->comparison->run_count;
    const struct row *measured = line_find_row(line, detail->metric.name);
    if (detail->key == NULL)
        return measured;
    struct row *row = arena_new(report->arena, 1, sizeof *row);
    *row = (struct row){.metric = detail->metric, .best = NAN};
    row->cells = arena_new(report->arena, run_count, sizeof *row->cells);
    bool any = false;
    for (size_t run = 0; run < run_count; run++) {
        double value = measured != NULL ? measured->cells[run].value : NAN;
        /* Searching the text first spares most results from being parsed. */
        const char *text = line->results[run].findings_text;
        if (isnan(value) && text != NULL && strstr(text, detail->key) != NULL)
            value = find_figure(result_findings(report->arena, &line->results[run]), detail);
        row->cells[run].value = value;
        any = any || !isnan(value);
    }
    row_rank(row, line, run_count);
    return any ? row : NULL;
}
