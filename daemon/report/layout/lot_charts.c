/* How a figure is distributed over the drives of a lot. */
#include "daemon/report/chart.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/figures.h"
#include "daemon/report/layout/ids.h"

static bool is_outlier(const struct cell_spread *spread, const struct pooled_value *value)
{
    for (size_t i = 0; i < spread->outliers.count; i++)
        if (spread->outliers.items[i].member == value->member)
            return true;
    return false;
}

/* A series of their own, or a few among hundreds would be overlooked. */
static void add_outlier_plot(struct chart *chart, const struct headline *figure, size_t column,
                             const struct pooled_values *values, const double *x, const double *y)
{
    const struct cell_spread *spread = figure_find_lot(figure, column);
    if (spread->outliers.count == 0)
        return;
    struct arena *arena = chart->report->arena;
    double *odd_x = arena_new(arena, values->count, sizeof *odd_x);
    double *odd_y = arena_new(arena, values->count, sizeof *odd_y);
    size_t count = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (!is_outlier(spread, &values->items[i]))
            continue;
        odd_x[count] = x[i];
        odd_y[count++] = y[i];
    }
    struct plot *plot = chart_add_plot(chart, column, count);
    plot->label = arena_format(arena, "Outliers of %s", plot->label);
    plot->colour = COLOUR_NEUTRAL;
    plot->style = PLOT_DOTS;
    plot_set_thinned(chart, plot, odd_x, odd_y, count);
}

/* A dot for each drive, in rising order: an outlier falls off an end, and two populations make a
 * step. */
static void add_distribution_plot(struct chart *chart, const struct headline *figure, size_t column)
{
    struct arena *arena = chart->report->arena;
    struct pooled_values values = figure_list_sorted(arena, figure, column);
    struct plot *plot = chart_add_plot(chart, column, values.count);
    double divisor = figure_scale(chart->report, figure).divisor;
    double *x = arena_new(arena, values.count, sizeof *x);
    double *y = arena_new(arena, values.count, sizeof *y);
    for (size_t i = 0; i < values.count; i++) {
        x[i] = 100 * ((double)i + 0.5) / (double)values.count;
        y[i] = values.items[i].value / divisor;
    }
    plot->style = PLOT_DOTS;
    plot_note_result(chart, plot, &figure_line(figure)->results[column]);
    plot_set_thinned(chart, plot, x, y, values.count);
    add_outlier_plot(chart, figure, column, &values, x, y);
}

static void add_distribution_chart(struct report *report, struct section *section,
                                   const struct headline *figure)
{
    const char *ending = arena_format(report->arena, "%s-lot", figure->row->metric->name);
    struct chart *chart =
        chart_new(report, CHART_SERIES, ids_name_line(report, figure->sweep, figure->line, ending),
                  figure->title);
    if (chart == NULL)
        return;
    chart->pools = true;
    chart->subtitle = "A dot for each drive";
    chart->direction = figure->row->metric->direction;
    chart->x = (struct axis){"Drives, from the lowest figure to the highest", "%"};
    chart->y = (struct axis){figure->row->metric->title, figure_scale(report, figure).unit};
    for (size_t column = 0; column < report->comparison->run_count; column++)
        if (figure_find_lot(figure, column) != NULL)
            add_distribution_plot(chart, figure, column);
    chart_finish(chart, section);
}

static bool is_remarkable(const struct report *report, const struct headline *figure)
{
    for (size_t column = 0; column < report->comparison->run_count; column++) {
        const struct cell_spread *spread = figure_find_lot(figure, column);
        if (spread != NULL && (spread->outliers.count > 0 || spread->split > 0))
            return true;
    }
    return false;
}

/* The headline figures and those with something to see; any other is drawn when it is asked for. */
void charts_add_lots(struct report *report)
{
    struct section *section = report_shown_section(report, "lots");
    if (section == NULL)
        return;
    struct figures figures = figures_list(report, false);
    for (const struct headline *figure = figures.items; figure < figures.items + figures.count;
         figure++)
        if (report->only_chart != NULL || sweep_is_headline(figure->sweep, figure->line) ||
            is_remarkable(report, figure))
            add_distribution_chart(report, section, figure);
}
