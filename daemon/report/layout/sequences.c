#include "daemon/report/layout/sequences.h"

#include <math.h>

#include "daemon/report/chart.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/numbers.h"

/* The sequence of each run on one line. */
struct sequences {
    struct sequence items[COMPARISON_MAX_RUNS];
    const struct sequence *longest; /* NULL if all are empty */
    struct spread x, y;
};

static void find_sequences(struct report *report, const struct line *line,
                           const struct sequence_spec *spec, struct sequences *found)
{
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        struct sequence *sequence = &found->items[run];
        const struct result *result = line->results[run].source;
        if (result != NULL && (result->state == RESULT_DONE || result->state == RESULT_RUNNING))
            *sequence = spec->find(result, spec->variant, report->arena);
        if (sequence->count > (found->longest != NULL ? found->longest->count : 0))
            found->longest = sequence;
        for (size_t i = 0; i < sequence->count; i++) {
            spread_add(&found->x, sequence->x != NULL ? sequence->x[i] : 0);
            spread_add(&found->y, sequence->y[i]);
        }
    }
}

static void draw_counted(struct plot *plot, const struct sequence *sequence, struct scale y)
{
    for (size_t i = 0; i < plot->count; i++)
        plot->y[i] = i < sequence->count ? sequence->y[i] / y.divisor : NAN;
}

static void draw_placed(struct chart *chart, struct plot *plot, struct sequence *sequence,
                        struct scale x, struct scale y)
{
    for (size_t i = 0; i < sequence->count; i++) {
        sequence->x[i] /= x.divisor;
        sequence->y[i] /= y.divisor;
    }
    plot_set_thinned(chart, plot, sequence->x, sequence->y, sequence->count);
}

static double rating_of(const struct compared_run *run)
{
    return json_get_number(run->spec, "tbw_bytes");
}

static bool is_rated_alike(const struct comparison *comparison)
{
    for (size_t run = 1; run < comparison->run_count; run++)
        if (rating_of(&comparison->runs[run]) != rating_of(comparison->runs))
            return false;
    return true;
}

/* A rating that lies beyond all the curves is told in words. The sequences are scaled already. */
static void mark_ratings(struct chart *chart, const struct sequences *found, struct scale x,
                         enum unit_system units)
{
    const struct comparison *comparison = chart->report->comparison;
    struct arena *arena = chart->report->arena;
    bool is_alike = is_rated_alike(comparison);
    double end = 0;
    for (size_t run = 0; run < comparison->run_count; run++)
        if (found->items[run].count > 0)
            end = fmax(end, found->items[run].x[found->items[run].count - 1]);
    for (size_t run = 0; run < (is_alike ? 1 : comparison->run_count); run++) {
        double rated_bytes = rating_of(&comparison->runs[run]);
        if (isnan(rated_bytes) || (!is_alike && found->items[run].count == 0))
            continue;
        const char *title =
            is_alike ? "Rated endurance"
                     : arena_format(arena, "Rated endurance of %s", comparison->runs[run].label);
        if (rated_bytes / x.divisor <= end)
            chart_add_mark(chart, title, rated_bytes / x.divisor);
        else
            chart_add_note(chart, arena_format(arena, "%s: %s, beyond this chart.", title,
                                               units_format_size(rated_bytes, units).text));
    }
}

static void add_line_chart(struct report *report, const struct sweep *sweep, size_t place,
                           const struct sequence_spec *spec, struct section *section)
{
    const struct line *line = sweep->lines[place];
    struct sequences found = {0};
    find_sequences(report, line, spec, &found);
    if (found.longest == NULL)
        return;
    bool counted = found.longest->x == NULL;
    struct chart *chart =
        chart_new(report, counted ? CHART_CURVES : CHART_SERIES,
                  ids_name_line(report, sweep, place, spec->ending),
                  arena_format(report->arena, "%s: %s", line->title, spec->detail));
    if (chart == NULL)
        return;
    const struct metric_spec *metric = found.longest->metric;
    struct scale x = scale_choose(spec->x_unit, sweep->units, found.x);
    struct scale y = scale_choose(metric->unit, sweep->units, found.y);
    chart->direction = metric->direction;
    chart->x = (struct axis){spec->x_title, x.unit};
    chart->y = (struct axis){metric->title, y.unit};
    for (size_t i = 1; counted && i <= found.longest->count; i++)
        *ARENA_APPEND(report->arena, chart->categories, chart->category_count) =
            arena_format(report->arena, "%zu", i);
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        struct plot *plot = chart_add_plot(chart, run, chart->category_count);
        plot_note_result(chart, plot, &line->results[run]);
        if (counted)
            draw_counted(plot, &found.items[run], y);
        else
            draw_placed(chart, plot, &found.items[run], x, y);
    }
    if (spec->marks_rating)
        mark_ratings(chart, &found, x, sweep->units);
    chart_finish(chart, section);
}

void sequences_add_charts(struct report *report, const struct sweep *sweep, struct section *section)
{
    const struct sequence_spec *spec = sweep->kind->layout.sequences;
    for (; spec != NULL && spec->ending != NULL; spec++)
        for (size_t line = 0; line < sweep->count; line++)
            add_line_chart(report, sweep, line, spec, section);
}
