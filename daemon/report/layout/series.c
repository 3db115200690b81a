#include "daemon/report/layout/series.h"

#include <math.h>

#include "daemon/report/layout/ids.h"
#include "daemon/report/layout/percentiles.h"
#include "daemon/report/layout/sequences.h"
#include "daemon/report/layout/track.h"
#include "proto/text.h"

/* The zoom on the start shows twice the largest cache, and at least this share of the capacity. */
#define LEAST_ZOOM_SHARE 0.04

enum { MOST_VIEWS = 8 };

/* The samples of one run's result, loaded when a chart first needs them. */
struct drawing {
    struct report *report;
    const struct sweep *sweep;
    const struct sample_source *source;
    struct section *section;
    size_t run;
    bool loaded;
    const struct step_record *steps;
    size_t step_count;
};

static struct compared_result *drawn_result(const struct drawing *drawing)
{
    return &drawing->sweep->lines[0]->results[drawing->run];
}

/* NULL after the kind's last. */
static const struct view_spec *view_at(const struct drawing *drawing, size_t place)
{
    const struct view_spec *views = drawing->sweep->kind->layout.views;
    return views != NULL && place < MOST_VIEWS && views[place].quantity != QUANTITY_NONE
               ? &views[place]
               : NULL;
}

static bool load_steps(struct drawing *drawing, struct error *error)
{
    if (!drawing->loaded &&
        !drawing->source->load(drawing->source->context, drawn_result(drawing)->id,
                               drawing->report->options.range.given, &drawing->steps,
                               &drawing->step_count, error))
        return false;
    drawing->loaded = true;
    return true;
}

/* The steps then suit no other chart, and are loaded anew for the next. */
static bool load_detail(struct drawing *drawing, const struct track *track, struct error *error)
{
    if (!track_wants_detail(track))
        return true;
    drawing->loaded = false;
    return track_load_detail(track, drawing->source, error);
}

static struct plot *add_plot(const struct drawing *drawing, struct chart *chart,
                             const struct track *track, enum quantity quantity,
                             enum plot_style style)
{
    struct plot *plot = chart_add_plot(chart, drawing->run, 0);
    plot_note_result(chart, plot, drawn_result(drawing));
    plot->style = style;
    track_draw(track, quantity, chart, plot);
    return plot;
}

/* In a chart of one drive the subtitle names it, and the legend names the quantities. */
static struct plot *add_own_plot(const struct drawing *drawing, struct chart *chart,
                                 const struct track *track, enum quantity quantity, bool dots)
{
    struct plot *plot = add_plot(drawing, chart, track, quantity, dots ? PLOT_DOTS : PLOT_LINE);
    chart->subtitle = plot_caption(chart, plot);
    plot->label = quantity_label(quantity);
    plot->note = NULL;
    plot->reference = false;
    plot->comparable = true;
    if (chart->plot_count > 1)
        plot->colour = COLOUR_NEUTRAL;
    return plot;
}

static struct chart *new_chart(struct report *report, const char *id, const char *title,
                               const struct track *track, enum quantity quantity)
{
    struct chart *chart = chart_new(report, CHART_SERIES, id, title);
    if (chart != NULL) {
        chart->x = track_x_axis(track->abscissa, track->units);
        chart->y = track_y_axis(quantity, track->units);
    }
    return chart;
}

static double choose_zoom_bytes(const struct comparison *comparison, const struct line *line,
                                const struct metric_spec *zoom)
{
    const struct row *caches = line_find_row(line, zoom->name);
    double bytes = 0;
    for (size_t run = 0; run < comparison->run_count; run++) {
        double capacity = json_get_number(comparison->runs[run].document, "capacity_bytes");
        if (line->results[run].done)
            bytes = fmax(bytes, fmax(LEAST_ZOOM_SHARE * capacity,
                                     caches != NULL ? 2 * caches->cells[run].value : 0));
    }
    return bytes;
}

static struct chart *new_view_chart(const struct drawing *drawing, const struct view_spec *view)
{
    struct report *report = drawing->report;
    const char *ending = view->ending, *title = drawing->sweep->title;
    if (view->audience == EACH_DRIVE)
        ending = arena_format(report->arena, "run-%lld",
                              (long long)report->comparison->runs[drawing->run].id);
    else
        title = arena_format(report->arena, "%s: %s", title, view->detail);
    struct track track = {.abscissa = view->abscissa, .units = drawing->sweep->units};
    struct chart *chart = new_chart(report, ids_name_line(report, drawing->sweep, 0, ending), title,
                                    &track, view->quantity);
    struct chart_range range = report->options.range;
    bool shows_zero = !range.given || (range.from <= 0 && range.to >= 0);
    if (chart != NULL && view->audience != EACH_DRIVE && view->abscissa == BY_TIME_SINCE_TRIM &&
        shows_zero)
        chart_add_mark(chart, "TRIM", 0);
    return chart;
}

static void add_temperature(const struct drawing *drawing, const struct track *track,
                            struct chart *chart)
{
    chart->y2 = track_y_axis(QUANTITY_TEMPERATURE, track->units);
    struct plot *plot = add_own_plot(drawing, chart, track, QUANTITY_TEMPERATURE, false);
    plot->on_y2 = true;
    plot->style = PLOT_DASHED;
}

static void draw_own_view(const struct drawing *drawing, const struct view_spec *view,
                          const struct track *track, struct chart *chart)
{
    add_own_plot(drawing, chart, track, view->quantity, view->second == QUANTITY_SMOOTH_IOPS);
    if (view->second != QUANTITY_NONE) {
        chart->y2 = track_y_axis(view->second, track->units);
        add_own_plot(drawing, chart, track, view->second, false)->on_y2 =
            !text_equal(chart->y2.unit, chart->y.unit);
    }
    const struct outcome *outcome = &drawn_result(drawing)->source->outcome;
    bool has_room = view->second == QUANTITY_NONE || text_equal(chart->y2.unit, chart->y.unit);
    if (has_room && remarks_find(&outcome->flags, FLAG_THROTTLED) != NULL)
        add_temperature(drawing, track, chart);
    track_annotate(track, outcome, chart);
}

/* Takes a NULL chart. */
static bool draw_view(struct drawing *drawing, const struct view_spec *view, struct chart *chart,
                      struct error *error)
{
    if (chart == NULL)
        return true;
    if (!load_steps(drawing, error))
        return false;
    size_t main_step = 0;
    while (main_step < drawing->step_count && drawing->steps[main_step].step.kind == STEP_IDLE)
        main_step++;
    if (main_step == drawing->step_count)
        return true;
    struct track track = {&drawing->steps[main_step], 1, view->abscissa, drawing->sweep->units};
    track.range = drawing->report->options.range;
    if (view->audience == ALL_DRIVES_ZOOMED)
        track.limit_bytes =
            choose_zoom_bytes(drawing->report->comparison, drawing->sweep->lines[0], view->zoom);
    if (!load_detail(drawing, &track, error))
        return false;
    if (view->audience == EACH_DRIVE) {
        draw_own_view(drawing, view, &track, chart);
        return true;
    }
    add_plot(drawing, chart, &track, view->quantity,
             drawn_result(drawing)->ranked ? PLOT_LINE : PLOT_DASHED);
    return true;
}

static bool is_shared(const struct drawing *drawing, const struct view_spec *view)
{
    return view->audience == ALL_DRIVES_ZOOMED ||
           (view->audience == SEVERAL_DRIVES && drawing->report->comparison->run_count > 1);
}

/* Adds the run to the shared charts, and makes its own. */
static bool draw_run(struct drawing *drawing, struct chart *const shared[], struct chart **own,
                     struct error *error)
{
    for (size_t i = 0; view_at(drawing, i) != NULL; i++) {
        struct chart *chart = shared[i];
        if (view_at(drawing, i)->audience == EACH_DRIVE)
            chart = *own = new_view_chart(drawing, view_at(drawing, i));
        if (!draw_view(drawing, view_at(drawing, i), chart, error))
            return false;
    }
    return true;
}

static void make_shared_charts(const struct drawing *drawing, struct chart *shared[])
{
    for (size_t i = 0; view_at(drawing, i) != NULL; i++)
        shared[i] = is_shared(drawing, view_at(drawing, i))
                        ? new_view_chart(drawing, view_at(drawing, i))
                        : NULL;
}

bool series_add_charts(struct report *report, const struct sweep *sweep,
                       const struct sample_source *source, struct section *section,
                       struct error *error)
{
    struct chart *shared[MOST_VIEWS] = {0}, *own[COMPARISON_MAX_RUNS] = {0};
    struct drawing drawing = {report, sweep, source, section};
    make_shared_charts(&drawing, shared);
    for (; drawing.run < report->comparison->run_count; drawing.run++) {
        drawing.loaded = false;
        if (drawn_result(&drawing)->done && !draw_run(&drawing, shared, &own[drawing.run], error))
            return false;
    }
    for (size_t i = 0; i < MOST_VIEWS; i++) {
        chart_put_rough_plots_behind(shared[i]);
        chart_finish(shared[i], section);
    }
    for (size_t run = 0; run < report->comparison->run_count; run++)
        chart_finish(own[run], section);
    sequences_add_charts(report, sweep, section);
    return true;
}

static bool add_history(struct drawing *drawing, const char *id, const char *title,
                        const enum quantity quantities[3], struct error *error)
{
    if (!load_steps(drawing, error))
        return false;
    struct track track = {drawing->steps, drawing->step_count, BY_TIME, drawing->sweep->units};
    track.range = drawing->report->options.range;
    struct chart *chart = new_chart(drawing->report, id, title, &track, quantities[0]);
    if (chart == NULL || drawing->step_count == 0)
        return true;
    if (!load_detail(drawing, &track, error))
        return false;
    for (size_t i = 0; i < 3 && quantities[i] != QUANTITY_NONE; i++)
        add_own_plot(drawing, chart, &track, quantities[i], quantities[i] == QUANTITY_MAX_LATENCY);
    track_name_steps(&track, chart);
    if (quantities[0] == QUANTITY_READ_SPEED)
        chart_add_note(chart, drawing->sweep->kind->layout.samples_note);
    chart_finish(chart, drawing->section);
    return true;
}

bool series_add_result_charts(struct report *report, const struct sweep *sweep,
                              const struct sample_source *source, struct section *section,
                              struct error *error)
{
    struct chart *shared[MOST_VIEWS] = {0}, *own = NULL;
    struct drawing drawing = {report, sweep, source, section};
    make_shared_charts(&drawing, shared);
    if (!load_steps(&drawing, error))
        return false;
    if (!draw_run(&drawing, shared, &own, error))
        return false;
    chart_finish(own, section);
    for (size_t i = 0; i < MOST_VIEWS; i++)
        chart_finish(shared[i], section);
    sequences_add_charts(report, sweep, section);

    bool in_iops =
        sweep->kind->layout.in_iops || (sweep->lead != NULL && sweep->lead->unit == METRIC_IOPS);
    static const enum quantity latencies[3] = {QUANTITY_LATENCY, QUANTITY_P99_LATENCY,
                                               QUANTITY_MAX_LATENCY};
    static const enum quantity temperature[3] = {QUANTITY_TEMPERATURE};
    enum quantity speeds[3] = {in_iops ? QUANTITY_IOPS : QUANTITY_SPEED};
    bool by_direction = sweep->kind->layout.samples_note != NULL;
    if (by_direction) {
        speeds[0] = QUANTITY_READ_SPEED;
        speeds[1] = QUANTITY_WRITE_SPEED;
    }
    bool lacks_speed = by_direction || own == NULL || drawing.step_count > 1;
    if (lacks_speed && !add_history(&drawing, "speed", "Speed over time", speeds, error))
        return false;
    if (!add_history(&drawing, "latency", "Latency over time", latencies, error))
        return false;
    if (!add_history(&drawing, "temperature", "Temperature over time", temperature, error))
        return false;
    percentiles_add_chart(report, sweep, drawing.steps, drawing.step_count, section);
    return true;
}

size_t series_count_plots(const struct sweep *sweep)
{
    const struct drawing drawing = {.sweep = sweep};
    size_t count = 0;
    for (size_t i = 0; view_at(&drawing, i) != NULL; i++)
        count += view_at(&drawing, i)->audience == EACH_DRIVE ? 2 : 1;
    return count;
}
