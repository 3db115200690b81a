#include "daemon/report/picture/frame.h"

#include <math.h>

#include "daemon/report/numbers.h"

enum { TICK_LENGTH = 4, LABEL_GAP = 7, LEAST_LABEL_PITCH = 18 };

struct frame frame_new(struct canvas *canvas, enum text_role tick_role)
{
    const struct chart *chart = canvas->chart;
    struct frame frame = {
        .canvas = canvas,
        .left = ruler_for_values(chart, false),
        .right = ruler_for_values(chart, true),
        .tick_role = tick_role,
    };
    if (chart->type == CHART_CURVES)
        frame.x = (struct ruler){-0.5, (double)chart->category_count - 0.5};
    else
        frame.x = ruler_for_x(chart);
    return frame;
}

void frame_place(struct frame *frame, struct box box)
{
    frame->x.from_px = box.left;
    frame->x.to_px = box.right;
    frame->left.from_px = frame->right.from_px = box.bottom;
    frame->left.to_px = frame->right.to_px = box.top;
}

double frame_measure_ticks(const struct frame *frame, bool y2)
{
    const struct ruler *ruler = y2 ? &frame->right : &frame->left;
    double width = 0;
    for (size_t tick = 0; tick < ruler->tick_count; tick++)
        width = fmax(
            width, canvas_measure(frame->canvas, frame->tick_role, ruler_label(ruler, tick).text));
    return width + LABEL_GAP;
}

void frame_place_alone(struct frame *frame, double height)
{
    struct canvas *canvas = frame->canvas;
    struct box box = {
        .left = CANVAS_MARGIN + FRAME_CAPTION_WIDTH + frame_measure_ticks(frame, false),
        .top = canvas->y + 6,
        .right = canvas->width - CANVAS_MARGIN,
    };
    box.bottom = box.top + height + canvas->stretch;
    if (canvas->chart->y2.title != NULL)
        box.right -= FRAME_CAPTION_WIDTH + frame_measure_ticks(frame, true);
    else
        box.right -= 8;
    frame_place(frame, box);
    canvas->y = box.bottom + FRAME_TICKS_HEIGHT;
}

void frame_put_grid(const struct frame *frame, bool labelled)
{
    const struct ruler *ruler = &frame->left;
    double free_above = INFINITY;
    for (size_t tick = 0; tick < ruler->tick_count; tick++) {
        double y = ruler_place(ruler, ruler->ticks[tick]);
        if (y > free_above)
            continue;
        free_above = y - LEAST_LABEL_PITCH;
        canvas_put_stroke(frame->canvas, (struct spot){frame->x.from_px, y},
                          (struct spot){frame->x.to_px, y}, tick == 0 ? INK_AXIS : INK_GRID);
        if (labelled)
            canvas_put_text(frame->canvas, frame->tick_role,
                            (struct spot){frame->x.from_px - LABEL_GAP, y + 4}, ANCHOR_END,
                            ruler_label(ruler, tick).text);
    }
}

static void put_right_ticks(const struct frame *frame)
{
    const struct ruler *ruler = &frame->right;
    double edge = frame->x.to_px;
    for (size_t tick = 0; tick < ruler->tick_count; tick++) {
        double y = ruler_place(ruler, ruler->ticks[tick]);
        canvas_put_stroke(frame->canvas, (struct spot){edge, y},
                          (struct spot){edge + TICK_LENGTH, y}, INK_AXIS);
        canvas_put_text(frame->canvas, frame->tick_role, (struct spot){edge + LABEL_GAP, y + 4},
                        ANCHOR_START, ruler_label(ruler, tick).text);
    }
}

static size_t count_x_ticks(const struct frame *frame)
{
    const struct chart *chart = frame->canvas->chart;
    return chart->type == CHART_CURVES ? chart->category_count : frame->x.tick_count;
}

static double place_x_tick(const struct frame *frame, size_t tick)
{
    bool named = frame->canvas->chart->type == CHART_CURVES;
    return ruler_place(&frame->x, named ? (double)tick : frame->x.ticks[tick]);
}

/* The text may lie in `room`. */
static const char *label_x_tick(const struct frame *frame, size_t tick, struct figure *room)
{
    if (frame->canvas->chart->type == CHART_CURVES)
        return frame->canvas->chart->categories[tick];
    *room = ruler_label(&frame->x, tick);
    return room->text;
}

/* Every how many ticks there is room for a label. */
static size_t choose_label_step(const struct frame *frame)
{
    size_t count = count_x_ticks(frame);
    if (count < 2)
        return 1;
    struct figure room;
    double widest = 0;
    for (size_t tick = 0; tick < count; tick++)
        widest = fmax(widest, canvas_measure(frame->canvas, frame->tick_role,
                                             label_x_tick(frame, tick, &room)));
    double pitch = (place_x_tick(frame, count - 1) - place_x_tick(frame, 0)) / (double)(count - 1);
    return (size_t)ceil((widest + 8) / fmax(pitch, 1));
}

void frame_put_x_ticks(const struct frame *frame)
{
    double bottom = frame->left.from_px;
    size_t step = choose_label_step(frame);
    struct figure room;
    for (size_t tick = 0; tick < count_x_ticks(frame); tick++) {
        double x = place_x_tick(frame, tick);
        canvas_put_stroke(frame->canvas, (struct spot){x, bottom},
                          (struct spot){x, bottom + TICK_LENGTH}, INK_AXIS);
        if (tick % step == 0)
            canvas_put_text(frame->canvas, frame->tick_role, (struct spot){x, bottom + 16},
                            ANCHOR_MIDDLE, label_x_tick(frame, tick, &room));
    }
}

void frame_put_value_caption(const struct frame *frame, bool y2, double middle)
{
    const struct canvas *canvas = frame->canvas;
    const struct chart *chart = canvas->chart;
    double x = y2 ? canvas->width - CANVAS_MARGIN - 9 : CANVAS_MARGIN + 9;
    buffer_format(canvas->out, "<g transform=\"translate(%.1f %.1f) rotate(%d)\">", x, middle,
                  y2 ? 90 : -90);
    canvas_put_text(canvas, TEXT_MUTED, (struct spot){0, 0}, ANCHOR_MIDDLE,
                    axis_caption(chart, y2 ? &chart->y2 : &chart->y));
    buffer_add_text(canvas->out, "</g>");
}

void frame_put_x_caption(const struct frame *frame, double middle)
{
    struct canvas *canvas = frame->canvas;
    canvas_put_text(canvas, TEXT_MUTED, (struct spot){middle, canvas->y + 14}, ANCHOR_MIDDLE,
                    axis_caption(canvas->chart, &canvas->chart->x));
    canvas->y += 24;
}

void frame_put_axes(const struct frame *frame)
{
    double middle = (frame->left.from_px + frame->left.to_px) / 2;
    frame_put_grid(frame, true);
    frame_put_value_caption(frame, false, middle);
    if (frame->canvas->chart->y2.title != NULL) {
        put_right_ticks(frame);
        frame_put_value_caption(frame, true, middle);
    }
    frame_put_x_ticks(frame);
    frame_put_x_caption(frame, (frame->x.from_px + frame->x.to_px) / 2);
}

void frame_put_marks(const struct frame *frame)
{
    const struct chart *chart = frame->canvas->chart;
    for (size_t i = 0; i < chart->mark_count; i++)
        buffer_format(frame->canvas->out,
                      "<path d=\"M%.1f %.1fV%.1f\" stroke=\"#%06x\" stroke-dasharray=\"3 3\"/>",
                      ruler_place(&frame->x, chart->marks[i].from), frame->left.to_px,
                      frame->left.from_px, INK_MUTED);
}

/* Leaves the element open for more attributes. */
static void open_path(const struct frame *frame, const struct plot *plot, bool dots, uint32_t rgb)
{
    struct buffer *out = frame->canvas->out;
    const struct ruler *ruler = plot->on_y2 ? &frame->right : &frame->left;
    buffer_add_text(out, "<path d=\"");
    for (size_t i = 0; i < plot->count; i++) {
        if (isnan(plot->y[i]))
            continue;
        bool starts = dots || i == 0 || isnan(plot->y[i - 1]);
        buffer_add_char(out, starts ? 'M' : 'L');
        number_add(out, ruler_place(&frame->x, plot->x != NULL ? plot->x[i] : (double)i), 4);
        buffer_add_char(out, ' ');
        number_add(out, ruler_place(ruler, plot->y[i]), 4);
        /* A stroke of no length with round ends is a dot. */
        buffer_add_text(out, starts ? "h0" : "");
    }
    buffer_format(out,
                  "\" fill=\"none\" stroke=\"#%06x\" stroke-linecap=\"round\" "
                  "stroke-linejoin=\"round\"",
                  rgb);
}

static void put_error_bars(const struct frame *frame, const struct plot *plot, uint32_t rgb)
{
    for (size_t i = 0; plot->low != NULL && i < plot->count; i++)
        if (!isnan(plot->low[i]))
            buffer_format(
                frame->canvas->out,
                "<path d=\"M%.1f %.1fh8m-4 0V%.1fm-4 0h8\" fill=\"none\" stroke=\"#%06x\"/>",
                ruler_place(&frame->x, (double)i) - 4, ruler_place(&frame->left, plot->low[i]),
                ruler_place(&frame->left, plot->high[i]), rgb);
}

void frame_put_plot(const struct frame *frame, const struct plot *plot, uint32_t rgb)
{
    struct buffer *out = frame->canvas->out;
    if (plot->style == PLOT_DOTS) {
        open_path(frame, plot, true, rgb);
        buffer_format(out, " stroke-width=\"%.1f\" stroke-opacity=\".6\"/>",
                      plot->count <= FEW_DOTS ? 6 : 2.4);
        return;
    }
    put_error_bars(frame, plot, rgb);
    bool has_markers = frame->canvas->chart->type == CHART_CURVES && rgb != INK_FADED;
    double width = has_markers ? 2 : 1.4;
    open_path(frame, plot, false, rgb);
    buffer_format(out, " stroke-width=\"%.1f\"%s/>", plot->reference ? width + 0.8 : width,
                  plot->style == PLOT_DASHED ? " stroke-dasharray=\"5 4\"" : "");
    if (has_markers) {
        open_path(frame, plot, true, rgb);
        buffer_add_text(out, " stroke-width=\"6\"/>");
    }
}
