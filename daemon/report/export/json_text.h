/* JSON written straight to a buffer. Each function first adds `before`, the punctuation and key. */
#pragma once

#include "proto/buffer.h"

/* NULL gives null. */
void json_put_text(struct buffer *out, const char *before, const char *text);
/* NaN gives null. */
void json_put_number(struct buffer *out, const char *before, double value, int digits);
/* 0 gives null. */
void json_put_id(struct buffer *out, const char *before, long long id);
void json_put_flag(struct buffer *out, const char *before, bool value);
void json_put_texts(struct buffer *out, const char *before, const char *const texts[],
                    size_t count);
void json_put_numbers(struct buffer *out, const char *before, const double *values, size_t count,
                      int digits);
/* Adds a comma, unless a list has just been opened. */
void json_put_comma(struct buffer *out);
