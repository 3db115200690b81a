#include "daemon/import/series/clock.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "daemon/import/dates.h"

static const double DAY_S = 24 * 3600;
static const char digits[] = "0123456789";

struct moment {
    double parts[3];
    size_t part_count;
    bool has_fraction, has_date;
    double date_s; /* of its midnight, in UTC */
    enum { ANY_HOUR, MORNING, AFTERNOON } half;
};

/* A date with its year last may have its day or its month first, which the rows need not all show.
 * The time of day does without it. */
static const char *read_date(const char *text, struct moment *moment)
{
    struct date date = {0};
    const char *end = date_scan(text, &date);
    if (end == NULL || *end == '\0' || strchr(" T,", *end) == NULL)
        return text;
    moment->has_date = strspn(text, digits) == 4;
    if (moment->has_date)
        moment->date_s = (double)timegm(&date.day);
    return end + strspn(end, " T,");
}

/* "Sat Jan 31 14:02:01 UTC 2026", as `date` prints it. */
static bool read_shell_time(const char *text, struct moment *moment)
{
    struct tm time = {0};
    if (strptime(text, "%a %b %d %T", &time) == NULL)
        return false;
    *moment = (struct moment){{time.tm_hour, time.tm_min, time.tm_sec}, .part_count = 3};
    if (strstr(text, " AM ") != NULL)
        moment->half = MORNING;
    if (strstr(text, " PM ") != NULL)
        moment->half = AFTERNOON;
    return true;
}

static const char *read_parts(const char *at, struct moment *moment)
{
    for (;; at++) {
        size_t length = strspn(at, digits);
        if (length == 0 || length > 4)
            return NULL;
        moment->parts[moment->part_count++] = (double)strtol(at, NULL, 10);
        at += length;
        if (*at != ':' || moment->part_count == 3)
            break;
    }
    moment->has_fraction = *at != '\0' && strchr(".,:", *at) != NULL;
    if (!moment->has_fraction)
        return at;
    double weight = 1;
    for (at++; isdigit((unsigned char)*at); at++) {
        weight /= 10;
        moment->parts[moment->part_count - 1] += weight * (*at - '0');
    }
    return at;
}

static bool read_ending(const char *at, struct moment *moment)
{
    at += strspn(at, " ");
    if (strcasecmp(at, "AM") == 0 || strcasecmp(at, "PM") == 0) {
        moment->half = tolower((unsigned char)*at) == 'a' ? MORNING : AFTERNOON;
        return true;
    }
    if (*at == '\0' || strcmp(at, "UTC") == 0)
        return true;
    struct tm zone = {0};
    const char *end = strptime(at, "%z", &zone);
    moment->date_s -= (double)zone.tm_gmtoff;
    return end != NULL && *end == '\0';
}

static bool parse(const char *text, struct moment *moment)
{
    if (strchr(text, ':') == NULL)
        return false;
    if (read_shell_time(text, moment))
        return true;
    const char *ending = read_parts(read_date(text, moment), moment);
    if (ending == NULL || moment->part_count < 2)
        return false;
    return read_ending(ending, moment);
}

bool clock_fits(const char *text)
{
    struct moment moment = {0};
    return parse(text, &moment);
}

static double seconds_of_day(const struct moment *moment, bool begins_with_hours)
{
    if (!begins_with_hours)
        return 60 * moment->parts[0] + moment->parts[1];
    double hours = moment->parts[0];
    if (moment->half != ANY_HOUR)
        hours = (hours == 12 ? 0 : hours) + (moment->half == AFTERNOON ? 12 : 0);
    return 3600 * hours + 60 * moment->parts[1] + moment->parts[2];
}

bool clock_read(struct clock_column *column, const char *text, const struct known_unit *last_unit,
                double *seconds, struct error *error)
{
    struct moment moment = {0};
    if (!parse(text, &moment))
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not a time such as 14:02:01", text);
    bool begins_with_hours = moment.part_count == 3 || moment.has_date || moment.half != ANY_HOUR;
    if (!begins_with_hours && !moment.has_fraction && last_unit == NULL)
        return error_set(error, ERROR_INVALID,
                         "\"%.60s\" may end in seconds or in minutes: give the time unit, s or min",
                         text);
    if (!begins_with_hours && !moment.has_fraction)
        begins_with_hours = last_unit->scale == 60;
    double own_s = moment.date_s + seconds_of_day(&moment, begins_with_hours);
    double turn_s = begins_with_hours ? DAY_S : 3600;
    if (!moment.has_date && own_s < column->last_s - turn_s / 2)
        column->turns_s += turn_s;
    column->last_s = own_s;
    *seconds = own_s + column->turns_s;
    return true;
}
