/* Dates as people, spreadsheets and programs write them. */
#pragma once

#include <stdbool.h>
#include <time.h>

struct date {
    struct tm day;
    bool is_ambiguous; /* as 01/02/2026 is */
    bool has_century;
};

/* Returns what follows the date at the start of the text, or NULL if there is none. */
const char *date_scan(const char *text, struct date *date);
