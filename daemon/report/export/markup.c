#include "daemon/report/export/markup.h"

#include <string.h>

#include "proto/text.h"

const char *markup_find_substitute(const char *at, size_t size)
{
    if (size == 0 || strncmp(at, "\xEF\xBF\xBE", 3) == 0 || strncmp(at, "\xEF\xBF\xBF", 3) == 0)
        return "\xEF\xBF\xBD";
    return text_control_bytes(at) > 0 ? " " : NULL;
}

static const char *find_replacement(const char *at, size_t size)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;"};
    unsigned char first = (unsigned char)*at;
    if (first < COUNT_OF(entities) && entities[first] != NULL)
        return entities[first];
    return markup_find_substitute(at, size);
}

void markup_add_text(struct buffer *out, const char *text)
{
    while (*text != '\0') {
        size_t size = text_character_bytes(text, strnlen(text, 4));
        const char *replacement = find_replacement(text, size);
        if (replacement != NULL)
            buffer_add_text(out, replacement);
        else
            buffer_add(out, text, size);
        text += size > 0 ? size : 1;
    }
}

void markup_add_between(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_text(out, before);
    markup_add_text(out, text);
    buffer_add_text(out, after);
}

size_t markup_count_characters(const char *text)
{
    size_t count = 0;
    for (; *text != '\0'; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}
