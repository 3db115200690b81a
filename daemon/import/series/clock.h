/* Times of day and dates in a table's cells, as seconds that run on from row to row. */
#pragma once

#include "daemon/import/numbers.h"

/* Starts as {0}, and follows one column downwards. */
struct clock_column {
    double turns_s, last_s;
};

/* 14:02:01, 2:02:01.5 PM, 2026-01-31T14:02:01+01:00, 31.01.2026 14:02:01, 02:01. */
bool clock_fits(const char *text);
/* last_unit says whether 14:02 ends in seconds or in minutes, and may be NULL. */
bool clock_read(struct clock_column *column, const char *text, const struct known_unit *last_unit,
                double *seconds, struct error *error);
