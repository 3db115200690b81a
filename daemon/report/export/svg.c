/* Draws a chart as SVG that needs no styles, scripts or fonts from outside. */
#include <ctype.h>
#include <math.h>

#include "daemon/report/export/export.h"
#include "daemon/report/export/markup.h"
#include "daemon/report/export/ruler.h"

enum {
    WIDTH = 720,
    MARGIN = 16,
    PLOT_HEIGHT = 230,
    BAR_PITCH = 22,
    BAR_HEIGHT = 15,
    LINE_PITCH = 18,
    LONGEST_BAR_LABEL = 40,
    LONGEST_CAPTION = 100,
};

/* A generous mean for 12-pixel text; the server has no font to measure. */
#define CHARACTER_WIDTH 6.6

#define MUTED "fill=\"#5b6472\""
#define GRID_COLOUR "#e3e6ea"
#define AXIS_COLOUR "#9aa2ad"
#define AT_END " text-anchor=\"end\""
#define CENTRED " text-anchor=\"middle\""

struct canvas {
    const struct chart *chart;
    struct buffer *out;
    double y; /* where the next part starts */
    struct ruler x, left, right;
};

static double text_width(const char *text)
{
    return (double)markup_count_characters(text) * CHARACTER_WIDTH;
}

static void put_text(struct buffer *out, double x, double y, const char *attributes,
                     const char *text, size_t most)
{
    buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    markup_add_cut(out, text, most);
    if (markup_count_characters(text) > most)
        markup_add_between(out, "<title>", text, "</title>");
    buffer_add_text(out, "</text>");
}

static void put_line(struct buffer *out, double x1, double y1, double x2, double y2,
                     const char *stroke)
{
    buffer_format(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>", x1, y1, x2, y2, stroke);
}

static void put_heading(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    put_text(canvas->out, MARGIN, 26, "font-size=\"15\" font-weight=\"600\"", chart->title, 82);
    AUTO_BUFFER struct buffer text = {0};
    if (chart->type == CHART_BARS)
        buffer_add_text(&text, axis_caption(chart, &chart->y));
    const char *better = metric_better_word(chart->direction);
    if (better != NULL)
        buffer_format(&text, "%s%c%s is better", text.size > 0 ? " · " : "", toupper(better[0]),
                      better + 1);
    if (chart->subtitle != NULL)
        buffer_format(&text, "%s%s", text.size > 0 ? " · " : "", chart->subtitle);
    put_text(canvas->out, MARGIN, 44, MUTED, buffer_text(&text), LONGEST_CAPTION + 10);
    canvas->y = text.size > 0 ? 58 : 42;
}

static void put_bar(struct canvas *canvas, const struct plot *plot, size_t category)
{
    const struct ruler *ruler = &canvas->left;
    double baseline = canvas->y + BAR_HEIGHT - 3.5;
    double zero = ruler_place(ruler, 0);
    double end = isnan(plot->y[category]) ? zero : ruler_place(ruler, plot->y[category]);
    put_text(canvas->out, ruler->from_px - 8, baseline,
             plot->reference ? "font-weight=\"600\"" AT_END : AT_END, plot->label,
             LONGEST_BAR_LABEL);
    buffer_format(canvas->out,
                  "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"2\" "
                  "fill=\"#%06x\"%s/><text x=\"%.1f\" y=\"%.1f\">",
                  fmin(zero, end), canvas->y, fabs(end - zero), BAR_HEIGHT, plot_rgb(plot->colour),
                  plot->comparable ? "" : " fill-opacity=\".35\"", fmax(zero, end) + 6, baseline);
    markup_add_text(canvas->out, plot->texts[category]);
    if (plot->note != NULL)
        markup_add_between(canvas->out, "<tspan dx=\"6\" font-size=\"11\" " MUTED ">", plot->note,
                           "</tspan>");
    buffer_add_text(canvas->out, "</text>");
    canvas->y += BAR_PITCH;
}

/* The longest that the ruler may be, if every bar's text is to fit. */
static double fit_bars(const struct chart *chart, const struct ruler *ruler)
{
    double room = WIDTH - MARGIN - ruler->from_px, length = 1.2 * room;
    for (size_t i = 0; i < chart->plot_count; i++) {
        const struct plot *plot = chart->plots[i];
        for (size_t category = 0; category < plot->count; category++) {
            double share = (fmax(plot->y[category], 0) - ruler->low) / (ruler->high - ruler->low);
            double text = 6 + text_width(plot->texts[category]) +
                          (plot->note != NULL ? 6 + 0.85 * text_width(plot->note) : 0);
            if (share > 0)
                length = fmin(length, (room - text) / share);
        }
    }
    return fmax(length, 60);
}

static void put_bars(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    double label_width = 0;
    for (size_t i = 0; i < chart->plot_count; i++)
        label_width = fmax(label_width, text_width(chart->plots[i]->label));
    canvas->left = ruler_for_values(chart, false);
    canvas->left.from_px = MARGIN + 8 + fmin(label_width, LONGEST_BAR_LABEL * CHARACTER_WIDTH);
    canvas->left.to_px = canvas->left.from_px + fit_bars(chart, &canvas->left);
    for (size_t category = 0; category < chart->category_count; category++) {
        if (chart->category_count > 1) {
            put_text(canvas->out, canvas->left.from_px, canvas->y + 12, "font-weight=\"600\"",
                     chart->categories[category], 56);
            canvas->y += BAR_PITCH - 2;
        }
        for (size_t i = 0; i < chart->plot_count; i++)
            put_bar(canvas, chart->plots[i], category);
        canvas->y += 6;
    }
}

static double widest_label(const struct ruler *ruler)
{
    double width = 0;
    for (size_t tick = 0; tick < ruler->tick_count; tick++)
        width = fmax(width, text_width(ruler_label(ruler, tick).text));
    return width;
}

static void put_value_axis(const struct canvas *canvas, bool y2)
{
    const struct ruler *ruler = y2 ? &canvas->right : &canvas->left;
    for (size_t tick = 0; tick < ruler->tick_count; tick++) {
        double y = ruler_place(ruler, ruler->ticks[tick]);
        if (y2)
            put_line(canvas->out, canvas->x.to_px, y, canvas->x.to_px + 4, y, AXIS_COLOUR);
        else
            put_line(canvas->out, canvas->x.from_px, y, canvas->x.to_px, y,
                     tick == 0 ? AXIS_COLOUR : GRID_COLOUR);
        put_text(canvas->out, y2 ? canvas->x.to_px + 7 : canvas->x.from_px - 7, y + 4,
                 y2 ? MUTED : MUTED AT_END, ruler_label(ruler, tick).text, 24);
    }
    buffer_format(canvas->out, "<g transform=\"translate(%d %.1f) rotate(%d)\">",
                  y2 ? WIDTH - MARGIN - 9 : MARGIN + 9, (ruler->from_px + ruler->to_px) / 2,
                  y2 ? 90 : -90);
    put_text(canvas->out, 0, 0, MUTED CENTRED,
             axis_caption(canvas->chart, y2 ? &canvas->chart->y2 : &canvas->chart->y), 36);
    buffer_add_text(canvas->out, "</g>");
}

static void put_x_axis(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    double bottom = canvas->left.from_px, free_from = 0;
    bool named = chart->type == CHART_CURVES;
    for (size_t i = 0; i < (named ? chart->category_count : canvas->x.tick_count); i++) {
        struct figure figure = named ? (struct figure){{0}} : ruler_label(&canvas->x, i);
        const char *label = named ? chart->categories[i] : figure.text;
        double x = ruler_place(&canvas->x, named ? (double)i : canvas->x.ticks[i]);
        double half = 0.45 * text_width(label);
        put_line(canvas->out, x, bottom, x, bottom + 4, AXIS_COLOUR);
        if (x - half < free_from)
            continue;
        put_text(canvas->out, x, bottom + 17, MUTED CENTRED, label, 24);
        free_from = x + half + 2;
    }
    put_text(canvas->out, (canvas->x.from_px + canvas->x.to_px) / 2, bottom + 35, MUTED CENTRED,
             axis_caption(chart, &chart->x), LONGEST_CAPTION);
    canvas->y = bottom + 46;
}

/* Titles stand in a line above the plot, each as near its place as its neighbours allow. */
static void put_annotation_title(const struct canvas *canvas, const char *title, double x, double y,
                                 double *free_from)
{
    double width = 0.85 * text_width(title);
    x = fmin(fmax(x, *free_from), WIDTH - MARGIN - width);
    if (x < *free_from)
        return;
    put_text(canvas->out, x, y, "font-size=\"11\" " MUTED, title, LONGEST_CAPTION);
    *free_from = x + width + 8;
}

static void put_annotations(const struct canvas *canvas)
{
    static const char *const tints[] = {"#fdf3de", "#ffffff", "#edf3fa"};
    const struct chart *chart = canvas->chart;
    double top = canvas->left.to_px, bottom = canvas->left.from_px, free_from = 0;
    for (size_t i = 0; i < chart->band_count; i++) {
        double from = ruler_place(&canvas->x, chart->bands[i].from);
        double width = ruler_place(&canvas->x, chart->bands[i].to) - from;
        buffer_format(canvas->out,
                      "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>",
                      from, top, width, PLOT_HEIGHT, tints[i % COUNT_OF(tints)]);
        put_annotation_title(canvas, chart->bands[i].title, from, top - 5, &free_from);
    }
    free_from = 0;
    double title_y = top - (chart->band_count > 0 ? 19 : 5);
    for (size_t i = 0; i < chart->mark_count; i++) {
        double x = ruler_place(&canvas->x, chart->marks[i].from);
        buffer_format(canvas->out,
                      "<path d=\"M%.1f %.1fV%.1f\" stroke=\"#5b6472\" stroke-dasharray=\"3 3\"/>",
                      x, top, bottom);
        put_annotation_title(canvas, chart->marks[i].title, x - 2, title_y, &free_from);
    }
}

static void put_path(const struct canvas *canvas, const struct plot *plot, bool dots)
{
    const struct ruler *ruler = plot->on_y2 ? &canvas->right : &canvas->left;
    buffer_add_text(canvas->out, "<path d=\"");
    for (size_t i = 0; i < plot->count; i++) {
        if (isnan(plot->y[i]))
            continue;
        bool starts = dots || i == 0 || isnan(plot->y[i - 1]);
        double x = ruler_place(&canvas->x, plot->x != NULL ? plot->x[i] : (double)i);
        buffer_add_char(canvas->out, starts ? 'M' : 'L');
        number_add(canvas->out, x, 4);
        buffer_add_char(canvas->out, ' ');
        number_add(canvas->out, ruler_place(ruler, plot->y[i]), 4);
        /* A stroke of no length with round ends is a dot. */
        buffer_add_text(canvas->out, starts ? "h0" : "");
    }
    bool curve = canvas->chart->type == CHART_CURVES;
    double width = dots ? (curve ? 6 : 2.4) : curve ? 2 : 1.4;
    buffer_format(
        canvas->out,
        "\" fill=\"none\" stroke=\"#%06x\" stroke-width=\"%.1f\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\"%s/>",
        plot_rgb(plot->colour), plot->reference ? width + 1 : width,
        plot->style == PLOT_DOTS              ? " stroke-opacity=\".6\""
        : plot->style == PLOT_DASHED && !dots ? " stroke-dasharray=\"5 4\""
                                              : "");
}

static void put_legend(struct canvas *canvas)
{
    double x = MARGIN;
    for (size_t i = 0; i < canvas->chart->plot_count; i++) {
        const struct plot *plot = canvas->chart->plots[i];
        const char *caption = plot_caption(canvas->chart, plot);
        double width = 22 + text_width(caption);
        if (x > MARGIN && x + width > WIDTH - MARGIN) {
            x = MARGIN;
            canvas->y += LINE_PITCH;
        }
        buffer_format(canvas->out,
                      "<path d=\"M%.1f %.1fh16\" stroke=\"#%06x\" stroke-width=\"3\"%s/>", x,
                      canvas->y + 8, plot_rgb(plot->colour),
                      plot->style == PLOT_LINE   ? ""
                      : plot->style == PLOT_DOTS ? " stroke-dasharray=\"3 3\""
                                                 : " stroke-dasharray=\"6 4\"");
        put_text(canvas->out, x + 22, canvas->y + 12, "", caption, LONGEST_CAPTION);
        x += width + 10;
    }
    canvas->y += LINE_PITCH + 6;
}

static void put_plots(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    bool has_y2 = chart->y2.title != NULL;
    double top = canvas->y + 6 + 14 * ((chart->band_count > 0) + (chart->mark_count > 0));
    canvas->left = ruler_for_values(chart, false);
    canvas->right = ruler_for_values(chart, true);
    canvas->left.from_px = canvas->right.from_px = top + PLOT_HEIGHT;
    canvas->left.to_px = canvas->right.to_px = top;
    canvas->x = chart->type == CHART_CURVES
                    ? (struct ruler){-0.5, (double)chart->category_count - 0.5}
                    : ruler_for_x(chart);
    canvas->x.from_px = MARGIN + 26 + widest_label(&canvas->left);
    canvas->x.to_px = WIDTH - MARGIN - (has_y2 ? 26 + widest_label(&canvas->right) : 8);

    put_annotations(canvas);
    put_value_axis(canvas, false);
    if (has_y2)
        put_value_axis(canvas, true);
    put_x_axis(canvas);
    for (size_t i = 0; i < chart->plot_count; i++) {
        put_path(canvas, chart->plots[i], chart->plots[i]->style == PLOT_DOTS);
        if (chart->type == CHART_CURVES)
            put_path(canvas, chart->plots[i], true);
    }
    if (chart_needs_legend(chart))
        put_legend(canvas);
}

void export_chart_svg(const struct chart *chart, struct buffer *out)
{
    AUTO_BUFFER struct buffer body = {0};
    struct canvas canvas = {chart, &body};
    put_heading(&canvas);
    if (chart->type == CHART_BARS)
        put_bars(&canvas);
    else
        put_plots(&canvas);
    int height = (int)canvas.y + 4;
    buffer_format(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
                  "height=\"%d\" role=\"img\" font-size=\"12\" fill=\"#1f2937\" "
                  "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">",
                  WIDTH, height, WIDTH, height);
    markup_add_between(out, "<title>", chart->title, "</title>");
    buffer_add_text(out, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>");
    buffer_add(out, body.data, body.size);
    buffer_add_text(out, "</svg>\n");
}
