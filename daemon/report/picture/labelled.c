/* One point for each plot, named beside it. A name that finds no room becomes a number in a key. */
#include <math.h>

#include "daemon/report/picture/frame.h"

enum { PLOT_HEIGHT = 280, RADIUS = 5, RING_RADIUS = 9, WIDEST_NAME = 170 };

struct scatter {
    struct frame frame;
    struct box *taken; /* by points and names */
    size_t taken_count;
    struct buffer key;
    unsigned key_count;
};

static struct spot place_point(const struct frame *frame, const struct plot *plot)
{
    return (struct spot){ruler_place(&frame->x, plot->x[0]), ruler_place(&frame->left, plot->y[0])};
}

static double reach_of(const struct plot *plot)
{
    return plot->marked ? RING_RADIUS : RADIUS;
}

static void put_point(struct scatter *scatter, const struct plot *plot)
{
    const struct canvas *canvas = scatter->frame.canvas;
    struct spot at = place_point(&scatter->frame, plot);
    uint32_t rgb = canvas_plot_rgb(canvas, plot);
    buffer_format(canvas->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"#%06x\"/>", at.x,
                  at.y, RADIUS, rgb);
    if (plot->marked)
        buffer_format(canvas->out,
                      "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"none\" stroke=\"#%06x\" "
                      "stroke-width=\"1.5\"/>",
                      at.x, at.y, RING_RADIUS, INK_TEXT);
    double reach = reach_of(plot);
    *ARRAY_APPEND(scatter->taken, scatter->taken_count) =
        (struct box){at.x - reach, at.y - reach, at.x + reach, at.y + reach};
}

static bool overlap(struct box a, struct box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static bool is_free(const struct scatter *scatter, struct box box)
{
    const struct frame *frame = &scatter->frame;
    if (box.left < frame->x.from_px || box.right > frame->canvas->width - CANVAS_MARGIN / 2.0)
        return false;
    if (box.top < frame->left.to_px - 12 || box.bottom > frame->left.from_px)
        return false;
    for (size_t i = 0; i < scatter->taken_count; i++)
        if (overlap(box, scatter->taken[i]))
            return false;
    return true;
}

/* Tries the point's right and left, then above and below it, and then its corners. */
static bool put_beside(struct scatter *scatter, const struct plot *plot, const char *text,
                       bool must)
{
    static const struct spot sides[] = {{1, 0},  {-1, 0}, {0, -1},  {0, 1},
                                        {1, -1}, {1, 1},  {-1, -1}, {-1, 1}};
    const struct canvas *canvas = scatter->frame.canvas;
    enum text_role role = plot->marked ? TEXT_STRONG : canvas_name_role(canvas, plot);
    struct wrapped_text name = canvas_wrap(canvas, role, text, WIDEST_NAME);
    struct spot half = {name.width_px / 2, canvas_line_height(role) * (double)name.count / 2};
    struct spot at = place_point(&scatter->frame, plot);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        struct spot middle = {at.x + sides[i].x * (reach_of(plot) + 3 + half.x),
                              at.y + sides[i].y * (reach_of(plot) + 1 + half.y)};
        struct box box = {middle.x - half.x, middle.y - half.y, middle.x + half.x,
                          middle.y + half.y};
        bool last_resort = must && i + 1 == COUNT_OF(sides);
        if (!last_resort && !is_free(scatter, box))
            continue;
        canvas_put_lines(canvas, role, (struct spot){middle.x, box.top}, ANCHOR_MIDDLE, name);
        *ARRAY_APPEND(scatter->taken, scatter->taken_count) = box;
        return true;
    }
    return false;
}

static void put_name(struct scatter *scatter, const struct plot *plot)
{
    enum { MOST_NAMED = 12 };
    const struct chart *chart = scatter->frame.canvas->chart;
    const char *caption = plot_caption(chart, plot);
    bool deserves_name = plot->marked || chart->plot_count <= MOST_NAMED;
    if (deserves_name && put_beside(scatter, plot, caption, false))
        return;
    scatter->key_count++;
    put_beside(scatter, plot, units_format_number(scatter->key_count).text, true);
    buffer_format(&scatter->key, "%s%u:\u00A0%s", scatter->key.size > 0 ? " · " : "",
                  scatter->key_count, caption);
}

static void put_names(struct scatter *scatter, bool marked)
{
    const struct chart *chart = scatter->frame.canvas->chart;
    for (size_t i = 0; i < chart->plot_count; i++)
        if (chart->plots[i]->marked == marked)
            put_name(scatter, chart->plots[i]);
}

void canvas_put_labelled_points(struct canvas *canvas)
{
    struct scatter scatter = {frame_new(canvas, TEXT_MUTED)};
    frame_place_alone(&scatter.frame, PLOT_HEIGHT);
    frame_put_axes(&scatter.frame);
    for (size_t i = 0; i < canvas->chart->plot_count; i++)
        put_point(&scatter, canvas->chart->plots[i]);
    put_names(&scatter, true);
    put_names(&scatter, false);
    if (scatter.key.size > 0)
        canvas_put_paragraph(canvas, TEXT_SMALL, buffer_text(&scatter.key));
    free(scatter.taken);
    buffer_free(&scatter.key);
}
