#include "daemon/report/chart.h"

#include <math.h>
#include <string.h>

#include "proto/text.h"

enum { MOST_DOUBTS = 6, MOST_NAMES = 6, MOST_SERIES_OVERLAID = 4, MOST_CURVES_OVERLAID = 8 };

struct chart *chart_new(struct report *report, enum chart_type type, const char *id,
                        const char *title)
{
    struct error absent;
    /* Another test's id may happen to read like this one's with an ending. */
    for (const struct chart *other; (other = report_find_chart(report, id, &absent)) != NULL;) {
        if (text_equal(other->title, title))
            return NULL;
        id = arena_format(report->arena, "%s-2", id);
    }
    if (report->only_chart != NULL && !text_equal(report->only_chart, id))
        return NULL;
    struct chart *chart = arena_new(report->arena, 1, sizeof *chart);
    *chart = (struct chart){
        .report = report, .id = id, .title = title, .type = type, .direction = NOT_RANKED};
    return chart;
}

static bool has_values(const struct plot *plot)
{
    for (size_t i = 0; i < plot->count; i++)
        if (!isnan(plot->y[i]))
            return true;
    return false;
}

void chart_add_note(struct chart *chart, const char *text)
{
    for (size_t i = 0; i < chart->note_count; i++)
        if (strcmp(chart->notes[i], text) == 0)
            return;
    *ARENA_APPEND(chart->report->arena, chart->notes, chart->note_count) = text;
}

void plot_add_doubt(struct chart *chart, const struct plot *plot, const char *doubt)
{
    if (chart->doubts == NULL)
        chart->doubts = arena_keep(chart->report->arena, json_object());
    if (json_object_get(chart->doubts, doubt) == NULL)
        json_object_set_new_nocheck(chart->doubts, doubt, json_object());
    json_object_set_new_nocheck(json_object_get(chart->doubts, doubt), plot->run->label,
                                json_true());
}

static const char *word_doubt(struct chart *chart, const char *doubt, json_t *labels)
{
    size_t count = json_object_size(labels);
    if (count > MOST_NAMES)
        return arena_format(chart->report->arena, "%zu drives · %s", count, doubt);
    AUTO_BUFFER struct buffer names = {0};
    const char *label;
    const json_t *unused;
    json_object_foreach (labels, label, unused)
        buffer_format(&names, "%s%s", names.size > 0 ? ", " : "", label);
    return arena_format(chart->report->arena, "%s · %s", buffer_text(&names), doubt);
}

static void note_doubts(struct chart *chart)
{
    size_t left = json_object_size(chart->doubts);
    size_t said = 0;
    const char *doubt;
    json_t *labels;
    json_object_foreach (chart->doubts, doubt, labels) {
        if (said == MOST_DOUBTS)
            break;
        chart_add_note(chart, word_doubt(chart, doubt, labels));
        said++;
        left--;
    }
    if (left > 0)
        chart_add_note(chart, arena_format(chart->report->arena,
                                           "The test's table has %zu more such notes.", left));
}

void chart_finish(struct chart *chart, struct section *section)
{
    if (chart == NULL)
        return;
    size_t kept = 0;
    bool uses_y2 = false, tells = chart->explains;
    for (size_t i = 0; i < chart->plot_count; i++) {
        bool drawn = has_values(chart->plots[i]);
        tells |= drawn;
        /* An absent bar keeps its place, for its reason. */
        if (!drawn && chart->plots[i]->texts == NULL)
            continue;
        uses_y2 |= chart->plots[i]->on_y2;
        chart->plots[kept++] = chart->plots[i];
    }
    chart->plot_count = kept;
    if (!uses_y2)
        chart->y2.title = NULL;
    const char *marks = chart->report->common_marks;
    if (marks != NULL && chart->subtitle != NULL)
        marks = arena_format(chart->report->arena, "%s · %s", chart->subtitle, marks);
    if (marks != NULL)
        chart->subtitle = marks;
    note_doubts(chart);
    chart->section = section->id;
    if (tells)
        *ARENA_APPEND(chart->report->arena, section->charts, section->chart_count) = chart;
}

/* The length of its strokes up and down, which is what covers other lines. */
static double ink_of(const struct plot *plot)
{
    double ink = 0;
    for (size_t i = 1; i < plot->count; i++)
        if (!isnan(plot->y[i] - plot->y[i - 1]))
            ink += fabs(plot->y[i] - plot->y[i - 1]);
    return ink;
}

void chart_put_rough_plots_behind(struct chart *chart)
{
    if (chart == NULL)
        return;
    double *inks = arena_new(chart->report->arena, chart->plot_count, sizeof *inks);
    for (size_t i = 0; i < chart->plot_count; i++) {
        struct plot *plot = chart->plots[i];
        double ink = ink_of(plot);
        size_t place = i;
        for (; place > 0 && inks[place - 1] < ink; place--) {
            chart->plots[place] = chart->plots[place - 1];
            inks[place] = inks[place - 1];
        }
        chart->plots[place] = plot;
        inks[place] = ink;
    }
}

struct plot *chart_add_plot(struct chart *chart, size_t run, size_t count)
{
    struct arena *arena = chart->report->arena;
    const struct compared_run *owner = &chart->report->comparison->runs[run];
    struct plot *plot = arena_new(arena, 1, sizeof *plot);
    *plot = (struct plot){
        .label = owner->label,
        .note = chart->report->common_marks == NULL ? owner->marks : NULL,
        .run = owner,
        .colour = owner->colour,
        .reference = owner == chart->report->comparison->reference,
        .comparable = true,
        .y = arena_new(arena, count, sizeof *plot->y),
        .count = count,
    };
    *ARENA_APPEND(arena, chart->plots, chart->plot_count) = plot;
    return plot;
}

void plot_add_note(struct chart *chart, struct plot *plot, const char *word)
{
    if (plot->note == NULL)
        plot->note = word;
    else if (strstr(plot->note, word) == NULL)
        plot->note = arena_format(chart->report->arena, "%s, %s", plot->note, word);
}

void plot_note_result(struct chart *chart, struct plot *plot, const struct compared_result *result)
{
    if (plot->result == 0)
        plot->result = result->id;
    if (chart->type == CHART_SERIES && !chart->pools && result->reading_count > 1)
        plot_add_note(
            chart, plot,
            arena_format(chart->report->arena, "one of %zu results", result->reading_count));
    if (compared_result_is_doubtful(result)) {
        plot_add_note(chart, plot, "flagged");
        plot_add_doubt(chart, plot, result->flags->summary);
    } else if (result->flags != NULL) {
        for (size_t i = 0; i < result->flags->list.count; i++)
            plot_add_doubt(chart, plot, result->flags->list.items[i].message);
    }
    if (result->done && !result->ranked) {
        plot->comparable = false;
        plot_add_note(chart, plot, result->excluded ? "excluded" : "not comparable");
        plot_add_doubt(chart, plot, result->reason);
    }
}

static void keep_point(struct plot *plot, const double *x, const double *y, size_t index)
{
    plot->x[plot->count] = x[index];
    plot->y[plot->count++] = y[index];
}

/* Dots of only the extremes would look like two bands, so some ordinary ones are kept as well. */
static void keep_span(struct plot *plot, const double *x, const double *y, size_t from, size_t to)
{
    size_t lowest = from, highest = from, third = (to - from) / 3;
    for (size_t i = from; i < to; i++) {
        if (y[i] < y[lowest] || isnan(y[lowest]))
            lowest = i;
        if (y[i] > y[highest] || isnan(y[highest]))
            highest = i;
    }
    for (size_t i = from; i < to; i++)
        if (i == lowest || i == highest ||
            (plot->style == PLOT_DOTS && (i == from + third || i == to - 1 - third)))
            keep_point(plot, x, y, i);
}

void plot_set_thinned(struct chart *chart, struct plot *plot, const double *x, const double *y,
                      size_t count)
{
    size_t most = chart->report->options.points;
    plot->x = arena_new(chart->report->arena, count < most ? count : most, sizeof *plot->x);
    plot->y = arena_new(chart->report->arena, count < most ? count : most, sizeof *plot->y);
    plot->count = 0;
    if (count <= most) {
        for (size_t i = 0; i < count; i++)
            keep_point(plot, x, y, i);
        return;
    }
    size_t spans = (most - 2) / (plot->style == PLOT_DOTS ? 4 : 2), last = count - 1;
    keep_point(plot, x, y, 0);
    for (size_t span = 1, from = 1, to = 1; span <= spans; span++, from = to) {
        double end = x[0] + (x[last] - x[0]) * (double)span / (double)spans;
        while (to < last && (x[to] <= end || span == spans))
            to++;
        keep_span(plot, x, y, from, to);
    }
    keep_point(plot, x, y, last);
}

void chart_add_band(struct chart *chart, const char *title, double from, double to)
{
    struct arena *arena = chart->report->arena;
    if (to > from)
        *ARENA_APPEND(arena, chart->bands, chart->band_count) =
            (struct annotation){arena_copy(arena, title), from, to};
}

/* They are kept in order, so that each title can be placed beside its line. */
void chart_add_mark(struct chart *chart, const char *title, double x)
{
    struct arena *arena = chart->report->arena;
    if (isnan(x))
        return;
    struct annotation *place = ARENA_APPEND(arena, chart->marks, chart->mark_count);
    for (; place > chart->marks && place[-1].from > x; place--)
        place[0] = place[-1];
    *place = (struct annotation){arena_copy(arena, title), x, x};
}

const char *axis_caption(const struct chart *chart, const struct axis *axis)
{
    if (axis->unit[0] == '\0' || text_equal(axis->unit, axis->title))
        return axis->title;
    return arena_format(chart->report->arena, "%s (%s)", axis->title, axis->unit);
}

const char *plot_caption(const struct chart *chart, const struct plot *plot)
{
    if (plot->note == NULL && !plot->reference)
        return plot->label;
    return arena_format(
        chart->report->arena, "%s (%s%s%s)", plot->label, plot->note != NULL ? plot->note : "",
        plot->note != NULL && plot->reference ? ", " : "", plot->reference ? "reference" : "");
}

uint32_t plot_rgb(int colour)
{
    /* Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's. */
    static const uint32_t palette[PALETTE_COLOURS] = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                                      0x56B4E9, 0xD55E00, 0x332288, 0x999933,
                                                      0x882255, 0x44AA99, 0xAA4499, 0x777777};
    return colour >= 0 ? palette[colour % PALETTE_COLOURS] : 0x1F2937;
}

bool chart_is_crowded(const struct chart *chart)
{
    if (chart->type == CHART_BARS || chart->labelled || chart->y2.title != NULL)
        return false;
    if (chart->plots[0]->run == chart->plots[chart->plot_count - 1]->run)
        return false;
    return chart->plot_count >
           (chart->type == CHART_CURVES ? MOST_CURVES_OVERLAID : MOST_SERIES_OVERLAID);
}

bool chart_needs_legend(const struct chart *chart)
{
    return chart->plot_count > 1 || chart->plots[0]->label == chart->plots[0]->run->label;
}

const struct chart *report_find_chart(const struct report *report, const char *id,
                                      struct error *error)
{
    for (size_t i = 0; i < report->section_count; i++)
        for (size_t chart = 0; chart < report->sections[i]->chart_count; chart++)
            if (text_equal(report->sections[i]->charts[chart]->id, id))
                return report->sections[i]->charts[chart];
    error_write(error, ERROR_NOT_FOUND, "there is no chart \"%.100s\" here", id);
    return NULL;
}

const struct chart *statement_find_chart(const struct report *report,
                                         const struct statement *statement)
{
    struct error absent;
    return statement->chart != NULL ? report_find_chart(report, statement->chart, &absent) : NULL;
}
