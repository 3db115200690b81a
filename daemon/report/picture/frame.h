/* A pair of axes on a canvas, and the lines and dots between them, for this folder alone. */
#pragma once

#include "daemon/report/picture/canvas.h"
#include "daemon/report/picture/ruler.h"

enum { FRAME_CAPTION_WIDTH = 20, FRAME_TICKS_HEIGHT = 20 };

struct frame {
    struct canvas *canvas;
    struct ruler x, left, right;
    enum text_role tick_role;
};

struct box {
    double left, top, right, bottom;
};

/* Scaled for all the chart's plots, and not yet placed. */
struct frame frame_new(struct canvas *canvas, enum text_role tick_role);
/* The box is that of the plotting area: labels stand outside it. */
void frame_place(struct frame *frame, struct box box);
/* The room that the labels of a value axis need. */
double frame_measure_ticks(const struct frame *frame, bool y2);
/* Below what is on the canvas, across its width, with both axes' ticks and captions. */
void frame_place_alone(struct frame *frame, double height);

void frame_put_grid(const struct frame *frame, bool labelled);
void frame_put_x_ticks(const struct frame *frame);
/* Along an edge of the canvas, centred on this height. */
void frame_put_value_caption(const struct frame *frame, bool y2, double middle);
/* Below what is on the canvas. */
void frame_put_x_caption(const struct frame *frame, double middle);
/* The grid, the ticks and the captions of a frame that was placed alone. */
void frame_put_axes(const struct frame *frame);

void frame_put_marks(const struct frame *frame);
void frame_put_plot(const struct frame *frame, const struct plot *plot, uint32_t rgb);
