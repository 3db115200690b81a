#include "proto/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

bool text_equal(const char *a, const char *b)
{
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

char *text_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        abort();
    return text;
}

void text_copy(char *destination, size_t capacity, const char *text)
{
    size_t size = strnlen(text, capacity - 1);
    memcpy(destination, text, size);
    destination[size] = '\0';
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t size = strlen(text);
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    return text;
}

size_t text_character_bytes(const char *text, size_t size)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

bool text_is_utf8(const char *text, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t length = text_character_bytes(text + at, size - at);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

char *text_repair_utf8(const char *text, size_t size)
{
    struct buffer repaired = {0};
    for (size_t at = 0; at < size;) {
        size_t length = text_character_bytes(text + at, size - at);
        if (length == 0)
            buffer_add_text(&repaired, "\xef\xbf\xbd");
        else
            buffer_add(&repaired, text + at, length);
        at += length > 0 ? length : 1;
    }
    return buffer_take(&repaired);
}

int text_line_at(const char *text, const char *place)
{
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

int text_find_word(const char *const words[], const char *word)
{
    for (int i = 0; words[i] != NULL; i++)
        if (text_equal(words[i], word))
            return i;
    return -1;
}

char *text_join_words(const char *const words[])
{
    struct buffer joined = {0};
    for (size_t i = 0; words[i] != NULL; i++) {
        if (i > 0)
            buffer_add_text(&joined, words[i + 1] != NULL ? ", " : " or ");
        buffer_add_text(&joined, words[i]);
    }
    return buffer_take(&joined);
}

bool text_check_name(const char *name, const char *what, struct error *error)
{
    size_t size = strlen(name);
    bool valid = size <= NAME_MAX_BYTES && isalnum((unsigned char)name[0]);
    for (size_t i = 0; valid && i < size; i++)
        valid = isalnum((unsigned char)name[i]) || strchr("-_.", name[i]) != NULL;
    if (valid)
        return true;
    return error_set(error, ERROR_INVALID,
                     "\"%.80s\" cannot be %s: use 1 to %d letters, digits, '-', '_' or "
                     "'.', starting with a letter or digit",
                     name, what, NAME_MAX_BYTES);
}

size_t text_control_bytes(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < ' ' || bytes[0] == 0x7f)
        return bytes[0] != '\0';
    if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] <= 0x9f)
        return 2;
    if (bytes[0] != 0xe2)
        return 0;
    bool overrides = bytes[1] == 0x80 && bytes[2] >= 0xaa && bytes[2] <= 0xae;
    bool isolates = bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9;
    return overrides || isolates ? 3 : 0;
}
