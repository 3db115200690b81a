/* A picture as a whole: its heading, its body and its notes, fitted to the size that was asked. */
#include <math.h>

#include "daemon/report/export/markup.h"
#include "daemon/report/picture/canvas.h"

enum { DEFAULT_WIDTH = 720, COMPACT_WIDTH = 500, WIDEST_CANVAS = 20 * DEFAULT_WIDTH };

static void add_part(struct buffer *text, const char *part)
{
    buffer_format(text, "%s%s", text->size > 0 ? " · " : "", part);
}

static void put_heading(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    AUTO_BUFFER struct buffer text = {0};
    if (chart->type == CHART_BARS)
        add_part(&text, axis_caption(chart, &chart->y));
    if (chart->direction != NOT_RANKED)
        add_part(&text,
                 chart->direction == HIGHER_IS_BETTER ? "Higher is better" : "Lower is better");
    if (chart->subtitle != NULL)
        add_part(&text, chart->subtitle);
    canvas->y = 12;
    canvas_put_paragraph(canvas, TEXT_TITLE, chart->title);
    canvas->y += 2;
    if (text.size > 0)
        canvas_put_paragraph(canvas, TEXT_MUTED, buffer_text(&text));
    canvas->y += 9;
}

static bool draws_apart(const struct canvas *canvas)
{
    if (canvas->options.layout == PICTURE_BY_COUNT)
        return canvas->options.highlight == 0 && chart_is_crowded(canvas->chart);
    return canvas->options.layout == PICTURE_APART && canvas->chart->y2.title == NULL;
}

/* Replaces what was drawn before, and gives the height. */
static double draw(struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    buffer_truncate(canvas->out, 0);
    put_heading(canvas);
    if (chart->type == CHART_BARS)
        canvas_put_bars(canvas);
    else if (chart->labelled)
        canvas_put_labelled_points(canvas);
    else if (draws_apart(canvas))
        canvas_put_apart(canvas);
    else
        canvas_put_overlaid(canvas);
    for (size_t i = 0; i < chart->note_count; i++) {
        canvas->y += 2;
        canvas_put_paragraph(canvas, TEXT_SMALL, chart->notes[i]);
    }
    return canvas->y + 10;
}

/* A chart that is too tall gets a wider canvas, and so smaller type. Gives the height. */
static double draw_in_shape(struct canvas *canvas, double height_over_width)
{
    double needed = draw(canvas);
    while (needed > canvas->width * height_over_width && canvas->width < WIDEST_CANVAS) {
        double growth = sqrt(needed / (canvas->width * height_over_width));
        canvas->width *= fmax(growth, 1.04);
        needed = draw(canvas);
    }
    canvas->stretch = fmax(canvas->width * height_over_width - needed, 0);
    return draw(canvas);
}

static bool shows_run(const struct chart *chart, int64_t run)
{
    for (size_t i = 0; i < chart->plot_count; i++)
        if (chart->plots[i]->run->id == run)
            return true;
    return false;
}

struct picture_size picture_add_svg(const struct chart *chart, struct picture_options options,
                                    struct buffer *out)
{
    /* One highlight serves a whole report, in which some charts are of other drives alone. */
    if (!shows_run(chart, options.highlight))
        options.highlight = 0;
    AUTO_TYPESETTER struct typesetter *typesetter = typesetter_new();
    AUTO_BUFFER struct buffer body = {0};
    struct canvas canvas = {chart, options, typesetter, &body,
                            options.compact ? COMPACT_WIDTH : DEFAULT_WIDTH};
    struct picture_size size = {options.width_px, options.height_px};
    if (size.width_px == 0)
        size.width_px = DEFAULT_WIDTH;
    double height;
    if (size.height_px > 0) {
        height = draw_in_shape(&canvas, (double)size.height_px / size.width_px);
    } else {
        height = ceil(draw(&canvas));
        size.height_px = (unsigned)ceil(height * size.width_px / canvas.width);
    }
    buffer_format(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\" "
                  "width=\"%u\" height=\"%u\" role=\"img\" font-family=\"" TYPESETTER_FAMILIES
                  "\">",
                  canvas.width, height, size.width_px, size.height_px);
    markup_add_between(out, "<title>", chart->title, "</title>");
    buffer_add_text(out, "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>");
    buffer_add(out, body.data, body.size);
    buffer_add_text(out, "</svg>\n");
    return size;
}
