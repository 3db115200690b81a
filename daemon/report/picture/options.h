/* How a chart is drawn as a picture. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PICTURE_LEAST_PX = 200,
    PICTURE_MOST_PX = 4000,
    PICTURE_MOST_PIXELS = 9 * 1000 * 1000, /* of a PNG, which is held whole while it is drawn */
};

/* How the lines of several drives are shown. By default they are apart if they are many. */
enum picture_layout { PICTURE_BY_COUNT, PICTURE_OVERLAID, PICTURE_APART };

/* {0} gives the defaults. */
struct picture_options {
    unsigned width_px;
    unsigned height_px; /* 0 for as tall as the chart needs */
    int64_t highlight;  /* a run that stands out while the others fade; 0 for none */
    enum picture_layout layout;
    bool compact; /* with larger type, for a picture that is printed half a page wide */
};
