/* Text inside HTML and SVG. */
#pragma once

#include "proto/buffer.h"

/* Escaped for content and quoted attributes alike, without the characters that XML forbids. */
void markup_add_text(struct buffer *out, const char *text);
/* `before` and `after` are markup. */
void markup_add_between(struct buffer *out, const char *before, const char *text,
                        const char *after);
size_t markup_count_characters(const char *text);
