/* Measures text and breaks it into lines, with Pango. A typesetter belongs to one thread. */
#pragma once

#include "proto/arena.h"

/* The first three have the same widths, so a layout holds wherever the picture is opened. */
#define TYPESETTER_FAMILIES "Liberation Sans, Arial, Helvetica, sans-serif"

struct font {
    int size_px;
    bool bold;
};

struct wrapped_text {
    const char **lines;
    size_t count;
    double width_px;
};

struct typesetter;

#define AUTO_TYPESETTER CLEANUP(typesetter_release)

NEVER_NULL struct typesetter *typesetter_new(void);
void typesetter_release(struct typesetter **typesetter);

double typesetter_measure(struct typesetter *typesetter, struct font font, const char *text);
/* The lines last as long as the typesetter. */
struct wrapped_text typesetter_wrap(struct typesetter *typesetter, struct font font,
                                    const char *text, double width_px);
