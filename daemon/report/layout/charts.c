/* The charts of a comparison's figures: ranked bars, and curves over the points of a sweep. */
#include <math.h>

#include "daemon/method/load_metrics.h"
#include "daemon/report/chart.h"
#include "daemon/report/conclusions/conclusions.h"
#include "daemon/report/layout/abridged.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/headlines.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/layout/occupancy.h"
#include "daemon/report/layout/series.h"
#include "daemon/report/pooling.h"
#include "daemon/report/table.h"
#include "proto/text.h"

/* A category of a chart: one row of one line. */
struct stop {
    const char *label;
    const struct line *line;
    const struct row *row;
};

struct stops {
    struct stop *items;
    size_t count;
    enum unit_system units;
};

static const struct bars_spec latency_percentiles = {"percentiles",
                                                     "latency percentiles",
                                                     {{&metric_latency_p50, "50%"},
                                                      {&metric_latency_p99, "99%"},
                                                      {&metric_latency_p999, "99.9%"},
                                                      {&metric_latency_p9999, "99.99%"},
                                                      {&metric_latency_p99999, "99.999%"},
                                                      {&metric_latency_max, "Maximum"}}};

static void add_stop(struct report *report, struct stops *stops, const char *label,
                     const struct line *line, const struct row *row)
{
    if (row != NULL)
        *ARENA_APPEND(report->arena, stops->items, stops->count) = (struct stop){label, line, row};
}

/* NaN also for a value that must not be ranked, which a bar or a point would do all the same. */
static double drawn_value(const struct stop *stop, size_t run)
{
    const struct cell *cell = &stop->row->cells[run];
    return cell->reason == NULL ? cell->value : NAN;
}

static struct scale choose_scale(const struct stops *stops, size_t run_count)
{
    if (stops->count == 1)
        return row_scale(stops->items[0].row, run_count, stops->units);
    struct spread spread = {0};
    for (size_t i = 0; i < stops->count; i++)
        for (size_t run = 0; run < run_count; run++)
            spread_add(&spread, stops->items[i].row->cells[run].value);
    return scale_choose(stops->items[0].row->metric->unit, stops->units, spread);
}

static const char *word_bar(struct chart *chart, const struct stop *stop, size_t run,
                            struct scale scale)
{
    const struct comparison *comparison = chart->report->comparison;
    double value = drawn_value(stop, run) / scale.divisor;
    if (isnan(value))
        return cell_reason(stop->line, stop->row, run);
    struct figure change = {{0}};
    if (&comparison->runs[run] != comparison->reference)
        change =
            number_format_change(cell_percent_of_reference(comparison, stop->line, stop->row, run));
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_text(&text, number_format_fixed(value, scale.decimals).text);
    if (stop->row->cells[run].spread != NULL)
        buffer_format(&text, " %s", margin_format(stop->row->cells[run].spread, scale).text);
    if (change.text[0] != '\0')
        buffer_format(&text, " (%s)", change.text);
    return arena_copy(chart->report->arena, text.data);
}

static void add_intervals(struct chart *chart, struct plot *plot, const struct stops *stops,
                          size_t run, struct scale scale)
{
    plot->low = arena_new(chart->report->arena, stops->count, sizeof *plot->low);
    plot->high = arena_new(chart->report->arena, stops->count, sizeof *plot->high);
    for (size_t i = 0; i < stops->count; i++) {
        struct summary summary = cell_summary(&stops->items[i].row->cells[run]);
        plot->low[i] = summary.low / scale.divisor;
        plot->high[i] = summary.high / scale.divisor;
        if (summary.count > 1)
            chart_add_note(chart, "Error bars show the 95% interval of the mean.");
    }
}

static void add_run(struct chart *chart, const struct stops *stops, size_t run, struct scale scale)
{
    struct plot *plot = chart_add_plot(chart, run, stops->count);
    if (chart->type == CHART_BARS)
        plot->texts = arena_new(chart->report->arena, stops->count, sizeof *plot->texts);
    for (size_t i = 0; i < stops->count; i++) {
        const struct stop *stop = &stops->items[i];
        plot->y[i] = drawn_value(stop, run) / scale.divisor;
        plot_note_result(chart, plot, &stop->line->results[run]);
        if (cell_correction(stop->line, stop->row, run) != NULL)
            plot_add_note(chart, plot, "corrected");
        if (chart->type == CHART_BARS)
            plot->texts[i] = word_bar(chart, stop, run, scale);
        else if (isnan(plot->y[i]))
            plot_add_doubt(chart, plot, cell_reason(stop->line, stop->row, run));
        chart->explains |= chart->type == CHART_BARS && stop->row->cells[run].reason != NULL;
    }
    if (plot->run->is_pooled)
        add_intervals(chart, plot, stops, run, scale);
    if (!plot->comparable)
        plot->style = PLOT_DASHED;
}

static double score_plot(const struct chart *chart, const struct plot *plot)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < plot->count; i++) {
        sum += isnan(plot->y[i]) ? 0 : plot->y[i];
        count += !isnan(plot->y[i]);
    }
    return count == 0                            ? -INFINITY
           : chart->direction == LOWER_IS_BETTER ? -sum / count
                                                 : sum / count;
}

static bool comes_before(const struct chart *chart, const struct plot *a, const struct plot *b)
{
    if (a->comparable != b->comparable)
        return a->comparable;
    return score_plot(chart, a) > score_plot(chart, b);
}

static void put_best_first(struct chart *chart)
{
    for (size_t i = 1; i < chart->plot_count; i++) {
        struct plot *plot = chart->plots[i];
        size_t place = i;
        for (; place > 0 && comes_before(chart, plot, chart->plots[place - 1]); place--)
            chart->plots[place] = chart->plots[place - 1];
        chart->plots[place] = plot;
    }
}

static const char *name_quantity(const struct stops *stops)
{
    const struct metric_spec *metric = stops->items[0].row->metric;
    if (text_equal(metric->name, stops->items[stops->count - 1].row->metric->name))
        return metric->title;
    return metric->unit == METRIC_NS ? "Latency" : metric->unit == METRIC_IOPS ? "IOPS" : "Speed";
}

/* NULL if the chart is not wanted or has no categories. */
static struct chart *draw_stops(struct report *report, enum chart_type type, const char *id,
                                const char *title, const struct stops *stops)
{
    struct chart *chart = stops->count > 0 ? chart_new(report, type, id, title) : NULL;
    if (chart == NULL)
        return NULL;
    struct scale scale = choose_scale(stops, report->comparison->run_count);
    chart->direction = stops->items[0].row->metric->direction;
    chart->x = (struct axis){"", ""};
    chart->y = (struct axis){name_quantity(stops), scale.unit};
    for (size_t i = 0; i < stops->count; i++)
        *ARENA_APPEND(report->arena, chart->categories, chart->category_count) =
            stops->items[i].label;
    for (size_t run = 0; run < report->comparison->run_count; run++)
        add_run(chart, stops, run, scale);
    if (type == CHART_BARS)
        put_best_first(chart);
    return chart;
}

static void add_ranked_bars(struct report *report, const struct headline *figure,
                            struct section *section)
{
    struct stop stop = {figure->row->metric->title, figure->sweep->lines[figure->line],
                        figure->row};
    struct stops stops = {&stop, 1, figure->sweep->units};
    const char *id = ids_name_row(report->arena, stop.line, figure->row);
    chart_finish(draw_stops(report, CHART_BARS, id, figure->title, &stops), section);
}

static struct chart *draw_states(struct report *report, enum chart_type type,
                                 const struct sweep *sweep, size_t place,
                                 const struct bars_spec *states)
{
    const struct line *line = sweep->lines[place];
    struct stops stops = {.units = sweep->units};
    for (size_t i = 0; i < MOST_BARS && states->bars[i].metric != NULL; i++)
        add_stop(report, &stops, states->bars[i].label, line,
                 line_find_row(line, states->bars[i].metric->name));
    return draw_stops(report, type, ids_name_line(report, sweep, place, states->ending),
                      arena_format(report->arena, "%s: %s", line->title, states->detail), &stops);
}

static void add_percentiles(struct report *report, const struct sweep *sweep, size_t line,
                            struct section *section)
{
    struct chart *chart = draw_states(report, CHART_CURVES, sweep, line, &latency_percentiles);
    if (chart != NULL) {
        chart->x.title = "Percentile";
        chart->y.log = true;
    }
    chart_finish(chart, section);
}

static void add_points_chart(struct report *report, const struct sweep *sweep, const char *id,
                             const struct metric_spec *metric, struct section *section)
{
    struct stops stops = {.units = sweep->units};
    for (size_t i = 0; metric != NULL && i < sweep->count; i++)
        add_stop(report, &stops, sweep->labels[i], sweep->lines[i],
                 line_find_row(sweep->lines[i], metric->name));
    struct chart *chart = draw_stops(report, sweep->axis != NULL ? CHART_CURVES : CHART_BARS, id,
                                     sweep->title, &stops);
    if (chart != NULL) {
        chart->subtitle = sweep->subtitle;
        chart->x.title = sweep->axis != NULL ? sweep->axis->title : "";
        /* Past its limit a drive's response times are a thousand times longer. */
        chart->y.log = sweep->axis != NULL && sweep->lead->unit == METRIC_NS;
    }
    chart_finish(chart, section);
}

static bool add_state_charts(struct report *report, const struct sweep *sweep,
                             struct section *section)
{
    const struct bars_spec *bars = sweep->kind->layout.bars;
    if (bars != NULL)
        chart_finish(draw_states(report, CHART_BARS, sweep, 0, bars), section);
    return bars != NULL;
}

static void add_figure_charts(struct report *report, const struct sweep *sweep,
                              struct section *section)
{
    if (sweep->count > 1) {
        add_points_chart(report, sweep, sweep->id, sweep->lead, section);
    } else if (!add_state_charts(report, sweep, section)) {
        struct headline *figures = NULL;
        size_t count = 0;
        headlines_add_line(report, sweep, 0, &figures, &count);
        for (size_t i = 0; i < count; i++)
            add_ranked_bars(report, &figures[i], section);
    }
}

/* After the other charts of each section, for the headline points of timed loads. */
static void add_all_percentiles(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        struct section *section = report_shown_section(report, sweep->lines[0]->section);
        for (size_t line = 0;
             section != NULL && sweep->kind->layout.timed_loads && line < sweep->count; line++)
            if (sweep_is_headline(sweep, line))
                add_percentiles(report, sweep, line, section);
    }
}

static void offer_row(struct report *report, const struct sweep *sweep, size_t place,
                      const struct row *row)
{
    const struct line *line = sweep->lines[place];
    struct section *section = report_find_section(report, line->section);
    if (text_equal(ids_name_row(report->arena, line, row), report->only_chart)) {
        const char *title = arena_format(report->arena, "%s: %s", line->title, row->metric->title);
        add_ranked_bars(report, &(struct headline){sweep, place, row, title}, section);
    }
    if (place == 0 && sweep->count > 1)
        add_points_chart(report, sweep, ids_name_curves(report->arena, sweep, row), row->metric,
                         section);
}

/* Any row can be charted, and any sweep in any metric, but a report lists only the telling ones. */
static void add_unlisted_chart(struct report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        if (!text_starts_with(report->only_chart, sweep->id))
            continue;
        for (size_t place = 0; place < sweep->count; place++)
            for (size_t row = 0; row < sweep->lines[place]->row_count; row++)
                if (!sweep->lines[place]->rows[row].is_verdict)
                    offer_row(report, sweep, place, &sweep->lines[place]->rows[row]);
    }
}

static void add_occupancy_charts(struct report *report)
{
    struct sweep *sweeps;
    size_t count = occupancy_list_sweeps(report, &sweeps);
    for (size_t i = 0; i < count; i++) {
        struct section *section = report_shown_section(report, sweeps[i].lines[0]->section);
        if (section != NULL)
            add_points_chart(report, &sweeps[i], sweeps[i].id, sweeps[i].lead, section);
    }
}

/* So that a report's memory does not grow with its runs and tests. */
static void share_out_points(struct report *report)
{
    size_t plots = 0;
    for (size_t i = 0; i < report->sweep_count; i++)
        if (report_shown_section(report, report->sweeps[i]->lines[0]->section) != NULL)
            plots += series_count_plots(report->sweeps[i]);
    if (report->only_chart != NULL || plots == 0)
        plots = 1;
    size_t share = REPORT_MOST_POINTS / (plots * report->comparison->run_count);
    if (share < report->options.points)
        report->options.points = share > CHART_LEAST_POINTS ? share : CHART_LEAST_POINTS;
}

bool report_add_charts(struct report *report, const struct sample_source *source, const char *only,
                       struct error *error)
{
    report->only_chart = only;
    conclusions_add_charts(report);
    share_out_points(report);
    charts_add_lots(report);
    struct section *section = report_shown_section(report, "headline");
    struct headline *headlines = NULL;
    size_t count = section != NULL ? headlines_list(report, &headlines) : 0;
    for (size_t i = 0; i < count; i++)
        add_ranked_bars(report, &headlines[i], section);
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        section = report_shown_section(report, sweep->lines[0]->section);
        if (section == NULL)
            continue;
        add_figure_charts(report, sweep, section);
        if (!series_add_charts(report, sweep, source, section, error))
            return false;
    }
    add_occupancy_charts(report);
    add_all_percentiles(report);
    if (only != NULL)
        add_unlisted_chart(report);
    else if (report->options.abridged)
        abridge_charts(report);
    return true;
}

bool report_add_result_charts(struct report *report, const struct sample_source *source,
                              const char *only, struct error *error)
{
    report->only_chart = only;
    const struct sweep *sweep = report->sweeps[0];
    struct section *section = report_find_section(report, sweep->lines[0]->section);
    if (!series_add_result_charts(report, sweep, source, section, error))
        return false;
    add_state_charts(report, sweep, section);
    return true;
}
