#include "daemon/report/layout/percentiles.h"

#include <math.h>
#include <string.h>

#include "daemon/report/layout/track.h"
#include "proto/text.h"

enum { MOST_GROUPS = 8 };

static const double percents[] = {1, 10, 50, 90, 99, 99.9, 99.99, 99.999, 100};

/* Steps whose names differ only in a number are one load. Others, as a load and its probes, are
 * not. */
struct group {
    const char *name;
    struct step_report sum;
};

static void add_step(struct group *group, const struct step_report *report)
{
    histogram_merge_at(&group->sum.latency, report->latency);
    histogram_merge_at(&group->sum.read_latency, report->read_latency);
    histogram_merge_at(&group->sum.write_latency, report->write_latency);
    histogram_merge_at(&group->sum.response, report->response);
    histogram_merge_at(&group->sum.flush_latency, report->flush_latency);
}

static const char *name_group(struct arena *arena, const struct step *step)
{
    size_t length = strcspn(step->name, "0123456789");
    if (length > 0 && step->name[length - 1] == '-')
        length--;
    return arena_format(arena, "%.*s", (int)length, step->name);
}

static size_t gather_groups(struct arena *arena, const struct step_record *steps, size_t step_count,
                            struct group groups[MOST_GROUPS])
{
    size_t count = 0;
    for (const struct step_record *step = steps; step < steps + step_count; step++) {
        const char *name = name_group(arena, &step->step);
        size_t place = 0;
        while (place < count && !text_equal(groups[place].name, name))
            place++;
        if (step->report.latency == NULL || place == MOST_GROUPS)
            continue;
        if (place == count)
            groups[count++].name = name;
        add_step(&groups[place], &step->report);
    }
    return count;
}

static void add_curve(struct chart *chart, const struct sweep *sweep, const char *label,
                      const struct histogram *histogram)
{
    if (histogram == NULL)
        return;
    struct plot *plot = chart_add_plot(chart, 0, COUNT_OF(percents));
    plot_note_result(chart, plot, &sweep->lines[0]->results[0]);
    chart->subtitle = plot_caption(chart, plot);
    plot->label = label;
    plot->note = NULL;
    plot->reference = false;
    plot->colour += (int)chart->plot_count - 1;
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        uint64_t ns = histogram_percentile(histogram, percents[i]);
        plot->y[i] = ns > 0 ? (double)ns / 1e3 : NAN;
    }
}

static void add_load_curves(struct chart *chart, const struct sweep *sweep,
                            const struct step_report *sum)
{
    add_curve(chart, sweep, "Latency", sum->latency);
    add_curve(chart, sweep, "Response time", sum->response);
    add_curve(chart, sweep, "Reads", sum->read_latency);
    add_curve(chart, sweep, "Writes", sum->write_latency);
    add_curve(chart, sweep, "Flushes", sum->flush_latency);
}

void percentiles_add_chart(struct report *report, const struct sweep *sweep,
                           const struct step_record *steps, size_t count, struct section *section)
{
    struct chart *chart = chart_new(report, CHART_CURVES, "percentiles", "Latency percentiles");
    if (chart == NULL)
        return;
    chart->x = (struct axis){"Percentile", ""};
    chart->y = track_y_axis(QUANTITY_LATENCY, sweep->units);
    chart->direction = LOWER_IS_BETTER;
    for (size_t i = 0; i < COUNT_OF(percents); i++)
        *ARENA_APPEND(report->arena, chart->categories, chart->category_count) =
            percents[i] < 100 ? arena_format(report->arena, "%g%%", percents[i]) : "Maximum";

    struct group groups[MOST_GROUPS] = {0};
    size_t group_count = gather_groups(report->arena, steps, count, groups);
    if (group_count == 1)
        add_load_curves(chart, sweep, &groups[0].sum);
    for (size_t i = 0; group_count > 1 && i < group_count; i++)
        add_curve(chart, sweep, groups[i].name, groups[i].sum.latency);
    for (size_t i = 0; i < group_count; i++)
        step_report_free(&groups[i].sum);
    chart_finish(chart, section);
}
