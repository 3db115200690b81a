#include "daemon/report/export/csv_text.h"

#include <math.h>
#include <string.h>

#include "daemon/report/numbers.h"
#include "proto/text.h"

/* Control characters are written as spaces, but for those that a spreadsheet may act on. */
static char first_visible(const char *text)
{
    while (*text == ' ' || (text_control_bytes(text) > 0 && *text != '\t' && *text != '\r'))
        text += *text == ' ' ? 1 : text_control_bytes(text);
    return *text;
}

/* A leading apostrophe keeps a spreadsheet from running the text as a formula. Semicolons and tabs
 * are quoted too, because some locales split cells on them. */
void csv_put_text(struct buffer *out, const char *text)
{
    if (text == NULL)
        text = "";
    char first = first_visible(text);
    bool formula = first != '\0' && strchr("=+-@\t\r", first) != NULL;
    bool quoted = formula || strpbrk(text, ",;\"\t\r\n") != NULL;
    buffer_add_text(out, formula ? "\"'" : quoted ? "\"" : "");
    while (*text != '\0') {
        size_t control_bytes = strchr("\t\r\n", *text) == NULL ? text_control_bytes(text) : 0;
        if (*text == '"')
            buffer_add_char(out, '"');
        buffer_add(out, control_bytes > 0 ? " " : text, 1);
        text += control_bytes > 0 ? control_bytes : 1;
    }
    buffer_add_text(out, quoted ? "\"," : ",");
}

void csv_put_number(struct buffer *out, double value, int digits)
{
    if (isfinite(value))
        number_add(out, value, digits);
    buffer_add_char(out, ',');
}

void csv_end_line(struct buffer *out)
{
    buffer_truncate(out, out->size - 1);
    buffer_add_text(out, "\r\n");
}
