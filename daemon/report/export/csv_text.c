#include "daemon/report/export/csv_text.h"

#include <math.h>
#include <string.h>

#include "daemon/report/numbers.h"

/* A leading apostrophe keeps a spreadsheet from running the text as a formula. Semicolons and tabs
 * are quoted too, because some locales split cells on them. */
void csv_put_text(struct buffer *out, const char *text)
{
    if (text == NULL)
        text = "";
    char first = text[strspn(text, " \n")];
    bool formula = first != '\0' && strchr("=+-@\t\r", first) != NULL;
    bool quoted = formula || strpbrk(text, ",;\"\t\r\n") != NULL;
    buffer_add_text(out, formula ? "\"'" : quoted ? "\"" : "");
    for (const char *quote; (quote = strchr(text, '"')) != NULL; text = quote + 1) {
        buffer_add(out, text, (size_t)(quote + 1 - text));
        buffer_add_char(out, '"');
    }
    buffer_add_text(out, text);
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
