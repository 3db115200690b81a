/* A chart described as data, from which the dashboard and every export draw. Its report owns it. */
#pragma once

#include "daemon/report/report.h"

enum chart_type { CHART_BARS, CHART_CURVES, CHART_SERIES };
enum plot_style { PLOT_LINE, PLOT_DASHED, PLOT_DOTS };
/* Up to so many dots are each worth seeing, and are drawn large. */
enum { FEW_DOTS = 100 };
enum { COLOUR_NEUTRAL = -1 };

struct axis {
    const char *title; /* NULL if the chart does not have this axis */
    const char *unit;
    bool log;
};

/* One series of a chart. Values are in the axes' units; NaN is a gap. */
struct plot {
    const char *label;
    const char *note; /* may be NULL */
    const struct compared_run *run;
    int64_t result;
    int colour;
    enum plot_style style;
    bool on_y2, reference, comparable;
    bool marked; /* a labelled point that its note singles out */
    double *x;   /* NULL unless the chart is a CHART_SERIES; else y has a value a category */
    double *y;
    double *low, *high; /* the 95% interval of each y; NULL if none has one */
    const char **texts; /* of bars */
    size_t count;
};

/* A span of x, or a moment if from and to are equal. */
struct annotation {
    const char *title;
    double from, to;
};

struct chart {
    struct report *report;
    const char *id, *section, *title, *subtitle;
    enum chart_type type;
    enum metric_direction direction;
    struct axis x, y, y2;
    const char **categories;
    size_t category_count;
    struct plot **plots;
    size_t plot_count;
    struct annotation *bands, *marks;
    size_t band_count, mark_count;
    bool explains; /* an analysis says why a bar is absent, which is worth a chart without any */
    bool labelled; /* a CHART_SERIES whose plots are single points, named beside them */
    bool pools;    /* a CHART_SERIES that shows all the results of a cell, not only the first */
    const char **notes; /* what a reader of the chart alone must know */
    size_t note_count;
    json_t *doubts; /* until it is finished: for each doubt, the labels that it holds for */
};

/* NULL if the report has this chart already, or wants only another. */
struct chart *chart_new(struct report *report, enum chart_type type, const char *id,
                        const char *title);
/* Takes NULL. Adds it to the section, unless it has nothing to draw. */
void chart_finish(struct chart *chart, struct section *section);
/* Takes NULL. Later plots are drawn over earlier ones, so a sawtooth must come first. */
void chart_put_rough_plots_behind(struct chart *chart);

/* Named, coloured and marked for the run, with room for count values. */
NEVER_NULL struct plot *chart_add_plot(struct chart *chart, size_t run, size_t count);
/* Marks what is amiss with a result that the plot shows. */
void plot_note_result(struct chart *chart, struct plot *plot, const struct compared_result *result);
/* Says under the chart, with the plot's name, why it may mislead. */
void plot_add_doubt(struct chart *chart, const struct plot *plot, const char *doubt);
void chart_add_note(struct chart *chart, const char *text);
/* Adds a word to its note, once. */
void plot_add_note(struct chart *chart, struct plot *plot, const char *word);
/* Gives the plot at most the report's number of these points: the first, the last, and the lowest
 * and the highest of each of equal spans of x between. Set its style first. */
void plot_set_thinned(struct chart *chart, struct plot *plot, const double *x, const double *y,
                      size_t count);
void chart_add_band(struct chart *chart, const char *title, double from, double to);
void chart_add_mark(struct chart *chart, const char *title, double x);

/* "Speed (MiB/s)". */
NEVER_NULL const char *axis_caption(const struct chart *chart, const struct axis *axis);
/* "Alpha (simulated)". */
NEVER_NULL const char *plot_caption(const struct chart *chart, const struct plot *plot);
/* 0xRRGGBB, for a light background. */
uint32_t plot_rgb(int colour);
/* Whether it has the lines of more drives than can be told apart between one pair of axes. */
bool chart_is_crowded(const struct chart *chart);
/* False if its one series is of the drive that the subtitle names. */
bool chart_needs_legend(const struct chart *chart);
