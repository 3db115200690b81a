/* All of a chart's lines and dots between one pair of axes, with its phases and a legend. */
#include <math.h>

#include "daemon/report/picture/frame.h"

enum { PLOT_HEIGHT = 230, TITLES_HEIGHT = 14, KEY_WIDTH = 22 };

/* Titles stand in a line above the plot, each as near its place as its neighbours allow. */
static void put_titles(const struct frame *frame, const struct annotation *items, size_t count,
                       double baseline)
{
    const struct canvas *canvas = frame->canvas;
    double free_from = 0;
    for (size_t i = 0; i < count; i++) {
        double width = canvas_measure(canvas, TEXT_SMALL, items[i].title);
        double x = fmax(ruler_place(&frame->x, items[i].from), free_from);
        x = fmin(x, canvas->width - CANVAS_MARGIN - width);
        if (x < free_from)
            continue;
        canvas_put_text(canvas, TEXT_SMALL, (struct spot){x, baseline}, ANCHOR_START,
                        items[i].title);
        free_from = x + width + 8;
    }
}

static void put_annotations(const struct frame *frame)
{
    static const char *const tints[] = {"#fdf3de", "#ffffff", "#edf3fa"};
    const struct chart *chart = frame->canvas->chart;
    double top = frame->left.to_px;
    for (size_t i = 0; i < chart->band_count; i++) {
        double from = ruler_place(&frame->x, chart->bands[i].from);
        double to = ruler_place(&frame->x, chart->bands[i].to);
        buffer_format(frame->canvas->out,
                      "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>",
                      from, top, to - from, frame->left.from_px - top, tints[i % COUNT_OF(tints)]);
    }
    frame_put_marks(frame);
    double baseline = top - 5;
    put_titles(frame, chart->bands, chart->band_count, baseline);
    if (chart->band_count > 0)
        baseline -= TITLES_HEIGHT;
    put_titles(frame, chart->marks, chart->mark_count, baseline);
}

static void put_key(const struct canvas *canvas, const struct plot *plot, double x)
{
    static const char *const dashes[] = {
        [PLOT_LINE] = "none", [PLOT_DASHED] = "6 4", [PLOT_DOTS] = "3 3"};
    buffer_format(canvas->out,
                  "<path d=\"M%.1f %.1fh16\" stroke=\"#%06x\" stroke-width=\"3\" "
                  "stroke-dasharray=\"%s\"/>",
                  x, canvas->y + 7.5, canvas_plot_rgb(canvas, plot), dashes[plot->style]);
}

static void put_legend(struct canvas *canvas)
{
    double right = canvas->width - CANVAS_MARGIN;
    double x = CANVAS_MARGIN;
    double row_height = 0;
    for (size_t i = 0; i < canvas->chart->plot_count; i++) {
        const struct plot *plot = canvas->chart->plots[i];
        enum text_role role = canvas_name_role(canvas, plot);
        struct wrapped_text caption = canvas_wrap(canvas, role, plot_caption(canvas->chart, plot),
                                                  right - CANVAS_MARGIN - KEY_WIDTH);
        if (x > CANVAS_MARGIN && x + KEY_WIDTH + caption.width_px > right) {
            x = CANVAS_MARGIN;
            canvas->y += row_height + 3;
            row_height = 0;
        }
        put_key(canvas, plot, x);
        struct spot corner = {x + KEY_WIDTH, canvas->y};
        double height = canvas_put_lines(canvas, role, corner, ANCHOR_START, caption);
        row_height = fmax(row_height, height);
        x += KEY_WIDTH + caption.width_px + 14;
    }
    canvas->y += row_height + 6;
}

static void put_plots(const struct frame *frame, bool faded)
{
    const struct canvas *canvas = frame->canvas;
    for (size_t i = 0; i < canvas->chart->plot_count; i++) {
        const struct plot *plot = canvas->chart->plots[i];
        if (canvas_fades(canvas, plot) == faded)
            frame_put_plot(frame, plot, canvas_plot_rgb(canvas, plot));
    }
}

void canvas_put_overlaid(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    if (chart->band_count > 0)
        canvas->y += TITLES_HEIGHT;
    if (chart->mark_count > 0)
        canvas->y += TITLES_HEIGHT;
    struct frame frame = frame_new(canvas, TEXT_MUTED);
    frame_place_alone(&frame, PLOT_HEIGHT);
    put_annotations(&frame);
    frame_put_axes(&frame);
    put_plots(&frame, true);
    put_plots(&frame, false);
    if (chart_needs_legend(chart))
        put_legend(canvas);
}
