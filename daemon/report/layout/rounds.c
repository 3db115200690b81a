#include "daemon/report/layout/rounds.h"

#include <math.h>

#include "daemon/report/chart.h"
#include "daemon/report/layout/details.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/numbers.h"

static const json_t *load_details(struct report *report, struct compared_result *result)
{
    return json_object_get(result_findings(report->arena, result), "details");
}

static void add_rounds(struct chart *chart, size_t run, const struct compared_result *result,
                       const json_t *details, struct scale scale)
{
    const json_t *rounds = json_object_get(details, "rounds");
    struct plot *plot = chart_add_plot(chart, run, chart->category_count);
    plot_note_result(chart, plot, result);
    for (size_t i = 0; i < plot->count; i++) {
        const json_t *figure = json_array_get(rounds, i);
        plot->y[i] = json_is_number(figure) ? json_number_value(figure) / scale.divisor : NAN;
    }
}

static void add_line_chart(struct report *report, const struct sweep *sweep, size_t place,
                           struct section *section)
{
    const struct line *line = sweep->lines[place];
    const json_t *details[COMPARISON_MAX_RUNS] = {0};
    const struct row *tracked = NULL;
    size_t round_count = 0;
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        details[run] = load_details(report, &line->results[run]);
        size_t count = json_array_size(json_object_get(details[run], "rounds"));
        if (count > round_count && json_get_text(details[run], "tracked") != NULL) {
            round_count = count;
            tracked = line_find_row(line, json_get_text_or_empty(details[run], "tracked"));
        }
    }
    if (tracked == NULL)
        return;
    struct chart *chart =
        chart_new(report, CHART_CURVES, ids_name_line(report, sweep, place, "rounds"),
                  arena_format(report->arena, "%s: by round", line->title));
    if (chart == NULL)
        return;
    struct scale scale = scale_choose(tracked->metric.unit, sweep->units, (struct spread){0});
    chart->direction = tracked->metric.direction;
    chart->x = (struct axis){"Round", ""};
    chart->y = (struct axis){tracked->metric.title, scale.unit};
    for (size_t round = 1; round <= round_count; round++)
        *ARENA_APPEND(report->arena, chart->categories, chart->category_count) =
            arena_format(report->arena, "%zu", round);
    for (size_t run = 0; run < report->comparison->run_count; run++)
        add_rounds(chart, run, &line->results[run], details[run], scale);
    chart_finish(chart, section);
}

void rounds_add_charts(struct report *report, const struct sweep *sweep, struct section *section)
{
    for (size_t i = 0; i < sweep->count; i++)
        if (line_find_row(sweep->lines[i], "rounds") != NULL)
            add_line_chart(report, sweep, i, section);
}
