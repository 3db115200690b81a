/* Small multiples: a panel for each of a chart's plots, all on the same scales. */
#include <math.h>

#include "daemon/report/picture/frame.h"

enum { PANEL_HEIGHT = 84, PANEL_GAP = 14, LEAST_PANEL_WIDTH = 150, MOST_COLUMNS = 12 };

struct panels {
    struct frame frame;
    size_t columns;
    double left, width, height;
};

static size_t choose_columns(const struct canvas *canvas)
{
    size_t count = canvas->chart->plot_count;
    double fitting = fmin(floor((canvas->width - 100) / LEAST_PANEL_WIDTH), MOST_COLUMNS);
    size_t columns = (size_t)fmin(fitting, ceil(sqrt((double)count)) + (count > 6));
    return columns < count ? columns : count;
}

static double place_column(const struct panels *panels, size_t column)
{
    return panels->left + (double)column * (panels->width + PANEL_GAP);
}

/* Gives the height of the tallest. */
static double put_names(const struct panels *panels, struct plot *const plots[], size_t count)
{
    const struct canvas *canvas = panels->frame.canvas;
    double tallest = 0;
    for (size_t column = 0; column < count; column++) {
        enum text_role role = canvas_name_role(canvas, plots[column]);
        const char *caption = plot_caption(canvas->chart, plots[column]);
        struct wrapped_text name = canvas_wrap(canvas, role, caption, panels->width);
        struct spot corner = {place_column(panels, column), canvas->y};
        tallest = fmax(tallest, canvas_put_lines(canvas, role, corner, ANCHOR_START, name));
    }
    return tallest;
}

/* Curves are calm enough to have the other drives' behind them, for scale. */
static void put_panel(const struct frame *frame, const struct plot *plot, bool first_in_row)
{
    const struct chart *chart = frame->canvas->chart;
    frame_put_grid(frame, first_in_row);
    frame_put_x_ticks(frame);
    frame_put_marks(frame);
    for (size_t i = 0; chart->type == CHART_CURVES && i < chart->plot_count; i++)
        frame_put_plot(frame, chart->plots[i], INK_FADED);
    frame_put_plot(frame, plot, canvas_plot_rgb(frame->canvas, plot));
}

static void put_row(struct panels *panels, struct plot *const plots[], size_t count)
{
    struct canvas *canvas = panels->frame.canvas;
    double top = canvas->y + put_names(panels, plots, count) + 6;
    for (size_t column = 0; column < count; column++) {
        double left = place_column(panels, column);
        frame_place(&panels->frame,
                    (struct box){left, top, left + panels->width, top + panels->height});
        put_panel(&panels->frame, plots[column], column == 0);
    }
    canvas->y = top + panels->height + FRAME_TICKS_HEIGHT + 8;
}

static void explain_marks(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < chart->mark_count; i++)
        buffer_format(&text, "%s%s", i == 0 ? "Dotted: " : ", ", chart->marks[i].title);
    if (text.size > 0)
        canvas_put_paragraph(canvas, TEXT_SMALL, buffer_text(&text));
}

static int order_by_run(const void *a, const void *b)
{
    const struct plot *const *first = a, *const *second = b;
    return ((*first)->run > (*second)->run) - ((*first)->run < (*second)->run);
}

/* The chart's own order is that in which its plots cover each other. */
static struct plot **list_in_run_order(const struct chart *chart)
{
    struct plot **plots = memory_new(chart->plot_count, sizeof(struct plot *));
    for (size_t i = 0; i < chart->plot_count; i++)
        plots[i] = chart->plots[i];
    qsort(plots, chart->plot_count, sizeof(struct plot *), order_by_run);
    return plots;
}

void canvas_put_apart(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    struct panels panels = {frame_new(canvas, TEXT_SMALL), choose_columns(canvas)};
    double right = canvas->width - CANVAS_MARGIN;
    double row_count = ceil((double)chart->plot_count / (double)panels.columns);
    panels.left = CANVAS_MARGIN + FRAME_CAPTION_WIDTH + frame_measure_ticks(&panels.frame, false);
    panels.width = (right - panels.left + PANEL_GAP) / (double)panels.columns - PANEL_GAP;
    panels.height = PANEL_HEIGHT + canvas->stretch / row_count;

    AUTO_FREE struct plot **plots = list_in_run_order(chart);
    double top = canvas->y;
    for (size_t first = 0; first < chart->plot_count; first += panels.columns) {
        size_t rest = chart->plot_count - first;
        put_row(&panels, plots + first, rest < panels.columns ? rest : panels.columns);
    }
    canvas->y -= 8;
    frame_put_value_caption(&panels.frame, false, (top + canvas->y) / 2);
    frame_put_x_caption(&panels.frame, (panels.left + right) / 2);
    explain_marks(canvas);
}
