/* Draws a chart as a picture that stands alone. Each function appends to the buffer. */
#pragma once

#include "daemon/report/chart.h"

struct picture_size {
    unsigned width_px, height_px;
};

/* SVG that needs no styles or scripts from outside, and in which text stays text. */
struct picture_size picture_add_svg(const struct chart *chart, struct picture_options options,
                                    struct buffer *out);
/* With no width given, a very tall chart is drawn smaller rather than refused. */
bool picture_add_png(const struct chart *chart, struct picture_options options, struct buffer *out,
                     struct error *error);
