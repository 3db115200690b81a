/* Text inside HTML and SVG. */
#pragma once

#include "proto/buffer.h"

/* Escaped for content and quoted attributes alike, without the characters that XML forbids. */
void markup_add_text(struct buffer *out, const char *text);
/* `before` and `after` are markup. */
void markup_add_between(struct buffer *out, const char *before, const char *text,
                        const char *after);
size_t markup_count_characters(const char *text);
/* What stands for a character that XML cannot hold or should not, or NULL. Its size is 0 if it is
 * not UTF-8. */
const char *markup_find_substitute(const char *at, size_t size);
