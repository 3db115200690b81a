#include "daemon/report/export/json_text.h"

#include <math.h>
#include <string.h>

#include "daemon/report/numbers.h"
#include "proto/text.h"

static void put_character(struct buffer *out, const char **at)
{
    unsigned char first = (unsigned char)**at;
    size_t size = first < 0x80 ? 1 : text_character_bytes(*at, strnlen(*at, 4));
    if (size == 0)
        buffer_add_text(out, "\\ufffd");
    else if (first >= 0x80)
        buffer_add(out, *at, size);
    else
        buffer_format(out, first < ' ' ? "\\u%04x" : "\\%c", first);
    *at += size > 0 ? size : 1;
}

void json_put_text(struct buffer *out, const char *before, const char *text)
{
    buffer_add_text(out, before);
    if (text == NULL) {
        buffer_add_text(out, "null");
        return;
    }
    buffer_add_char(out, '"');
    while (*text != '\0') {
        const char *plain = text;
        while ((signed char)*text >= ' ' && *text != '"' && *text != '\\')
            text++;
        buffer_add(out, plain, (size_t)(text - plain));
        if (*text != '\0')
            put_character(out, &text);
    }
    buffer_add_char(out, '"');
}

void json_put_number(struct buffer *out, const char *before, double value, int digits)
{
    size_t length = strlen(before);
    char *start = buffer_reserve(out, length + NUMBER_MAX_BYTES);
    char *end = mempcpy(start, before, length);
    end = isfinite(value) ? number_put(end, value, digits) : stpcpy(end, "null");
    buffer_commit(out, (size_t)(end - start));
}

void json_put_id(struct buffer *out, const char *before, long long id)
{
    json_put_number(out, before, id != 0 ? (double)id : NAN, EXACT_DIGITS);
}

void json_put_flag(struct buffer *out, const char *before, bool value)
{
    buffer_add_text(out, before);
    buffer_add_text(out, value ? "true" : "false");
}

void json_put_texts(struct buffer *out, const char *before, const char *const texts[], size_t count)
{
    buffer_add_text(out, before);
    buffer_add_char(out, '[');
    for (size_t i = 0; texts != NULL && i < count; i++)
        json_put_text(out, i > 0 ? "," : "", texts[i]);
    buffer_add_char(out, ']');
}

void json_put_numbers(struct buffer *out, const char *before, const double *values, size_t count,
                      int digits)
{
    buffer_add_text(out, before);
    buffer_add_char(out, '[');
    for (size_t i = 0; values != NULL && i < count; i++)
        json_put_number(out, i > 0 ? "," : "", values[i], digits);
    buffer_add_char(out, ']');
}

void json_put_comma(struct buffer *out)
{
    if (out->data[out->size - 1] != '[')
        buffer_add_char(out, ',');
}
