/* Horizontal bars, each with its whole name before it and its figure after it. */
#include <math.h>

#include "daemon/report/picture/canvas.h"
#include "daemon/report/picture/ruler.h"

enum {
    BAR_HEIGHT = 15,
    BAR_GAP = 6,
    MOST_GROWTH = 24, /* of a bar's row in a stretched picture */
    TEXT_GAP = 6,
    SHORTEST_RULER = 60,
};

#define NAMES_SHARE 0.36

struct bars {
    struct canvas *canvas;
    struct ruler ruler;
    struct wrapped_text *names; /* one a plot */
    double growth;
};

static double measure_figure(const struct canvas *canvas, const struct plot *plot, size_t category)
{
    double width = TEXT_GAP + canvas_measure(canvas, TEXT_PLAIN, plot->texts[category]);
    if (plot->note != NULL)
        width += TEXT_GAP + canvas_measure(canvas, TEXT_SMALL, plot->note);
    return width;
}

/* Where a bar and its error bar end. */
static double find_reach(const struct plot *plot, size_t category)
{
    return fmax(plot->y[category], plot->high != NULL ? plot->high[category] : NAN);
}

/* The longest that the ruler may be, if every bar's text is to fit. */
static double fit_ruler(const struct canvas *canvas, const struct ruler *ruler)
{
    const struct chart *chart = canvas->chart;
    double room = canvas->width - CANVAS_MARGIN - ruler->from_px;
    double length = 1.2 * room;
    for (size_t i = 0; i < chart->plot_count; i++) {
        const struct plot *plot = chart->plots[i];
        for (size_t category = 0; category < plot->count; category++) {
            double share =
                (fmax(find_reach(plot, category), 0) - ruler->low) / (ruler->high - ruler->low);
            if (share > 0)
                length = fmin(length, (room - measure_figure(canvas, plot, category)) / share);
        }
    }
    return fmax(length, SHORTEST_RULER);
}

/* Gives the width of the widest. */
static double wrap_names(struct bars *bars)
{
    const struct canvas *canvas = bars->canvas;
    double widest = 0;
    for (size_t i = 0; i < canvas->chart->plot_count; i++) {
        const struct plot *plot = canvas->chart->plots[i];
        bars->names[i] = canvas_wrap(canvas, canvas_name_role(canvas, plot), plot->label,
                                     NAMES_SHARE * canvas->width);
        widest = fmax(widest, bars->names[i].width_px);
    }
    return widest;
}

static void put_figure(const struct canvas *canvas, const struct plot *plot, size_t category,
                       struct spot spot)
{
    canvas_put_text(canvas, TEXT_PLAIN, spot, ANCHOR_START, plot->texts[category]);
    if (plot->note == NULL)
        return;
    spot.x += canvas_measure(canvas, TEXT_PLAIN, plot->texts[category]) + TEXT_GAP;
    canvas_put_text(canvas, TEXT_SMALL, spot, ANCHOR_START, plot->note);
}

static void put_error_bar(const struct bars *bars, const struct plot *plot, size_t category,
                          double middle)
{
    if (plot->low == NULL || isnan(plot->low[category]))
        return;
    buffer_format(bars->canvas->out,
                  "<path d=\"M%.1f %.1fv8m0-4H%.1fm0-4v8\" fill=\"none\" stroke=\"#%06x\"/>",
                  ruler_place(&bars->ruler, plot->low[category]), middle - 4,
                  ruler_place(&bars->ruler, plot->high[category]), INK_TEXT);
}

/* A figure that is absent has its reason in the bar's place. */
static void put_bar(struct bars *bars, size_t place, size_t category)
{
    struct canvas *canvas = bars->canvas;
    const struct plot *plot = canvas->chart->plots[place];
    double zero = ruler_place(&bars->ruler, 0);
    bool absent = isnan(plot->y[category]);
    struct wrapped_text reason = {0};
    if (absent)
        reason = canvas_wrap(canvas, TEXT_MUTED, plot->texts[category],
                             canvas->width - CANVAS_MARGIN - zero);

    double pitch = canvas_line_height(TEXT_PLAIN);
    double name_height = pitch * (double)bars->names[place].count;
    double reason_height = pitch * (double)reason.count;
    double row_height = fmax(name_height, reason_height) + BAR_GAP + bars->growth;
    double middle = canvas->y + row_height / 2;
    canvas->y += row_height;

    struct spot name_spot = {bars->ruler.from_px - 8, middle - name_height / 2};
    canvas_put_lines(canvas, canvas_name_role(canvas, plot), name_spot, ANCHOR_END,
                     bars->names[place]);
    if (absent) {
        struct spot corner = {zero, middle - reason_height / 2};
        canvas_put_lines(canvas, TEXT_MUTED, corner, ANCHOR_START, reason);
        return;
    }
    double end = ruler_place(&bars->ruler, plot->y[category]);
    double height = BAR_HEIGHT + 0.6 * bars->growth;
    buffer_format(canvas->out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"2\" "
                  "fill=\"#%06x\"%s/>",
                  fmin(zero, end), middle - height / 2, fabs(end - zero), height,
                  canvas_plot_rgb(canvas, plot), plot->comparable ? "" : " fill-opacity=\".35\"");
    put_error_bar(bars, plot, category, middle);
    double reach = ruler_place(&bars->ruler, find_reach(plot, category));
    put_figure(canvas, plot, category, (struct spot){fmax(zero, reach) + TEXT_GAP, middle + 4.2});
}

static void put_category_title(struct canvas *canvas, const char *title, double left)
{
    struct wrapped_text lines =
        canvas_wrap(canvas, TEXT_STRONG, title, canvas->width - CANVAS_MARGIN - left);
    struct spot corner = {left, canvas->y + 2};
    canvas->y += 4 + canvas_put_lines(canvas, TEXT_STRONG, corner, ANCHOR_START, lines);
}

void canvas_put_bars(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    AUTO_FREE struct wrapped_text *names = memory_new(chart->plot_count, sizeof *names);
    struct bars bars = {canvas, ruler_for_values(chart, false), names};
    double row_count = (double)(chart->plot_count * chart->category_count);
    bars.growth = fmin(canvas->stretch / row_count, MOST_GROWTH);
    bars.ruler.from_px = CANVAS_MARGIN + 8 + wrap_names(&bars);
    bars.ruler.to_px = bars.ruler.from_px + fit_ruler(canvas, &bars.ruler);

    double spare = canvas->stretch - bars.growth * row_count;
    canvas->y += spare / 2;
    for (size_t category = 0; category < chart->category_count; category++) {
        if (chart->category_count > 1)
            put_category_title(canvas, chart->categories[category], bars.ruler.from_px);
        for (size_t i = 0; i < chart->plot_count; i++)
            put_bar(&bars, i, category);
        canvas->y += BAR_GAP;
    }
    canvas->y += spare / 2;
}
