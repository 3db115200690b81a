#include "daemon/import/dates.h"

#include "proto/memory.h"

/* Where the year is last, points mean that the day is first. */
static const char *const formats[] = {"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%Y%m%d",   "%d.%m.%Y",
                                      "%d/%m/%Y", "%m/%d/%Y",  "%d-%m-%Y", "%m-%d-%Y", "%d %b %Y",
                                      "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"};

/* strptime's %Y takes any year from 0. */
static bool has_century(const struct tm *day)
{
    return day->tm_year + 1900 >= 1000;
}

const char *date_scan(const char *text, struct date *date)
{
    const char *end = NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm day = {0};
        const char *own_end = strptime(text, formats[i], &day);
        if (own_end == NULL || (date->has_century && !has_century(&day)))
            continue;
        date->is_ambiguous = date->has_century && day.tm_mon != date->day.tm_mon;
        date->has_century = has_century(&day);
        date->day = day;
        end = own_end;
    }
    return end;
}
