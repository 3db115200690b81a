/* A growing run of bytes, for text and binary alike. It starts as {0}; once written to, its data is
 * followed by a NUL. The declaring scope owns it. */
#pragma once

#include <stddef.h>

#include "proto/error.h"
#include "proto/memory.h"

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

#define AUTO_BUFFER CLEANUP(buffer_free)

void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* Room for this many more bytes at the end, which buffer_commit then counts in. */
NEVER_NULL char *buffer_reserve(struct buffer *buffer, size_t size);
void buffer_commit(struct buffer *buffer, size_t size);
void buffer_truncate(struct buffer *buffer, size_t size);
/* "" for an empty buffer. */
NEVER_NULL const char *buffer_text(const struct buffer *buffer);
/* Empties the buffer. The caller frees the text. */
NEVER_NULL char *buffer_take(struct buffer *buffer);
void buffer_free(struct buffer *buffer);
