#include "daemon/report/picture/canvas.h"

#include <math.h>

#include "daemon/report/export/markup.h"

struct text_style {
    struct font font;
    uint32_t rgb;
};

static const struct text_style styles[] = {
    [TEXT_TITLE] = {{15, true}, INK_TEXT},   [TEXT_PLAIN] = {{12, false}, INK_TEXT},
    [TEXT_STRONG] = {{12, true}, INK_TEXT},  [TEXT_MUTED] = {{12, false}, INK_MUTED},
    [TEXT_SMALL] = {{11, false}, INK_MUTED},
};

double canvas_measure(const struct canvas *canvas, enum text_role role, const char *text)
{
    return typesetter_measure(canvas->typesetter, styles[role].font, text);
}

struct wrapped_text canvas_wrap(const struct canvas *canvas, enum text_role role, const char *text,
                                double width)
{
    return typesetter_wrap(canvas->typesetter, styles[role].font, text, width);
}

double canvas_line_height(enum text_role role)
{
    return round(1.25 * styles[role].font.size_px);
}

void canvas_put_text(const struct canvas *canvas, enum text_role role, struct spot spot,
                     enum text_anchor anchor, const char *text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    const struct text_style *style = &styles[role];
    buffer_format(canvas->out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%d\" fill=\"#%06x\"%s%s>",
                  spot.x, spot.y, style->font.size_px, style->rgb,
                  style->font.bold ? " font-weight=\"bold\"" : "", anchors[anchor]);
    markup_add_between(canvas->out, "", text, "</text>");
}

double canvas_put_lines(const struct canvas *canvas, enum text_role role, struct spot spot,
                        enum text_anchor anchor, struct wrapped_text text)
{
    double pitch = canvas_line_height(role);
    for (size_t i = 0; i < text.count; i++) {
        struct spot baseline = {spot.x, spot.y + pitch * ((double)i + 0.78)};
        canvas_put_text(canvas, role, baseline, anchor, text.lines[i]);
    }
    return pitch * (double)text.count;
}

void canvas_put_paragraph(struct canvas *canvas, enum text_role role, const char *text)
{
    struct wrapped_text lines = canvas_wrap(canvas, role, text, canvas->width - 2 * CANVAS_MARGIN);
    struct spot corner = {CANVAS_MARGIN, canvas->y};
    canvas->y += canvas_put_lines(canvas, role, corner, ANCHOR_START, lines);
}

void canvas_put_stroke(const struct canvas *canvas, struct spot from, struct spot to, uint32_t rgb)
{
    buffer_format(canvas->out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#%06x\"/>", from.x,
                  from.y, to.x, to.y, rgb);
}

bool canvas_fades(const struct canvas *canvas, const struct plot *plot)
{
    return canvas->options.highlight != 0 && canvas->options.highlight != plot->run->id;
}

uint32_t canvas_plot_rgb(const struct canvas *canvas, const struct plot *plot)
{
    return canvas_fades(canvas, plot) ? INK_FADED : plot_rgb(plot->colour);
}

enum text_role canvas_name_role(const struct canvas *canvas, const struct plot *plot)
{
    if (plot->reference || canvas->options.highlight == plot->run->id)
        return TEXT_STRONG;
    return TEXT_PLAIN;
}
