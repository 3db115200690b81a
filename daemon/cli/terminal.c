#include "daemon/cli/terminal.h"

#include <locale.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

#include "proto/text.h"

void terminal_open(void)
{
    /* The daemon's text is UTF-8 whatever the user's locale is. */
    setlocale(LC_CTYPE, "C.UTF-8");
}

struct winsize terminal_size(int descriptor, struct winsize fallback)
{
    struct winsize size = {0};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= 2 && size.ws_row >= 3
               ? size
               : fallback;
}

/* The columns of the character, or -1 if it must not reach the terminal. */
static int measure(const char *text, size_t bytes)
{
    wchar_t character = 0;
    mbstate_t state = {0};
    if (bytes == 0 || mbrtowc(&character, text, bytes, &state) != bytes ||
        text_control_bytes(text) > 0)
        return -1;
    return wcwidth(character);
}

size_t terminal_add_safely(struct buffer *out, const char *text, size_t most_columns)
{
    size_t columns = 0;
    for (const char *end = text + strlen(text); text < end;) {
        size_t bytes = text_character_bytes(text, end - text);
        int width = measure(text, bytes);
        size_t needed = width >= 0 ? (size_t)width : strlen("\\x00");
        if (needed > most_columns - columns)
            break;
        if (width >= 0)
            buffer_add(out, text, bytes);
        else
            buffer_format(out, "\\x%02x", (unsigned char)*text);
        columns += needed;
        text += width >= 0 ? bytes : 1;
    }
    return columns;
}

void terminal_say(FILE *out, const char *format, ...)
{
    AUTO_FREE char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    va_end(arguments);
    AUTO_BUFFER struct buffer line = {0};
    terminal_add_safely(&line, text, SIZE_MAX);
    fprintf(out, "%s\n", buffer_text(&line));
}

void terminal_print_document(const char *text, size_t size)
{
    if (!isatty(STDOUT_FILENO)) {
        fwrite(text, 1, size, stdout);
        return;
    }
    for (const char *end = text + size; text < end;) {
        const char *newline = memchr(text, '\n', end - text);
        size_t length = (newline != NULL ? newline : end) - text;
        bool has_return = length > 0 && text[length - 1] == '\r';
        terminal_say(stdout, "%.*s", (int)(length - has_return), text);
        text += length + (newline != NULL);
    }
}

/* JSON lets some control characters stand as they are, and these are escaped as well. */
void terminal_print_json(const json_t *json)
{
    AUTO_FREE char *text =
        json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15) | JSON_ENCODE_ANY);
    for (const char *at = text; at != NULL && *at != '\0';) {
        size_t bytes = *at != '\n' ? text_control_bytes(at) : 0;
        wchar_t character = 0;
        if (bytes > 0 && mbrtowc(&character, at, bytes, &(mbstate_t){0}) == bytes) {
            printf("\\u%04X", (unsigned)character);
            at += bytes;
        } else {
            putchar(*at++);
        }
    }
    putchar('\n');
}
