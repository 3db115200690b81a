/* An SVG drawing that is filled from the top down, for this folder alone. Its unit is a pixel at
 * the default size. */
#pragma once

#include "daemon/report/picture/picture.h"
#include "daemon/report/picture/typesetter.h"

enum { CANVAS_MARGIN = 16 };

enum {
    INK_TEXT = 0x1F2937,
    INK_MUTED = 0x5B6472,
    INK_AXIS = 0x9AA2AD,
    INK_FADED = 0xC9CED6,
    INK_GRID = 0xE3E6EA,
};

enum text_role { TEXT_TITLE, TEXT_PLAIN, TEXT_STRONG, TEXT_MUTED, TEXT_SMALL };
enum text_anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct spot {
    double x, y;
};

struct canvas {
    const struct chart *chart;
    struct picture_options options;
    struct typesetter *typesetter;
    struct buffer *out;
    double width;
    double stretch; /* height to spend beyond what the chart needs */
    double y;       /* where the next part starts */
};

double canvas_measure(const struct canvas *canvas, enum text_role role, const char *text);
struct wrapped_text canvas_wrap(const struct canvas *canvas, enum text_role role, const char *text,
                                double width);
double canvas_line_height(enum text_role role);

/* The spot is on the baseline. */
void canvas_put_text(const struct canvas *canvas, enum text_role role, struct spot spot,
                     enum text_anchor anchor, const char *text);
/* The spot is at the top. Gives the height of the lines. */
double canvas_put_lines(const struct canvas *canvas, enum text_role role, struct spot spot,
                        enum text_anchor anchor, struct wrapped_text text);
/* Across the whole width, below what is there. */
void canvas_put_paragraph(struct canvas *canvas, enum text_role role, const char *text);
void canvas_put_stroke(const struct canvas *canvas, struct spot from, struct spot to, uint32_t rgb);

/* Whether another run is highlighted. */
bool canvas_fades(const struct canvas *canvas, const struct plot *plot);
uint32_t canvas_plot_rgb(const struct canvas *canvas, const struct plot *plot);
/* How the plot's name is written. */
enum text_role canvas_name_role(const struct canvas *canvas, const struct plot *plot);

/* A chart's body, by its type. */
void canvas_put_bars(struct canvas *canvas);
void canvas_put_overlaid(struct canvas *canvas);
void canvas_put_apart(struct canvas *canvas);
void canvas_put_labelled_points(struct canvas *canvas);
