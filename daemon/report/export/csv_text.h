/* The cells of CSV as in RFC 4180. Each ends in a comma, which the end of its line takes back. */
#pragma once

#include "proto/buffer.h"

/* It makes spreadsheets read the file as UTF-8. */
#define CSV_BOM "\xEF\xBB\xBF"

/* NULL gives an empty cell, and so does NaN. */
void csv_put_text(struct buffer *out, const char *text);
void csv_put_number(struct buffer *out, double value, int digits);
void csv_end_line(struct buffer *out);
