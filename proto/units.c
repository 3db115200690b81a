#include "proto/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "proto/clock.h"
#include "proto/text.h"

/* Far above any drive or test, and low enough that sums of them cannot overflow. */
#define LARGEST_QUANTITY 1e18L

struct unit {
    const char *name;
    uint64_t scale;
};

static const struct unit binary_sizes[] = {{"B", 1},     {"KiB", KIB}, {"MiB", MIB},
                                           {"GiB", GIB}, {"TiB", TIB}, {"PiB", 1024 * TIB},
                                           {NULL, 0}};
static const struct unit decimal_sizes[] = {
    {"B", 1},           {"kB", 1000},          {"MB", 1000000},
    {"GB", 1000000000}, {"TB", 1000000000000}, {"PB", 1000000000000000},
    {NULL, 0}};
static const struct unit times[] = {{"ns", 1},
                                    {"us", 1000},
                                    {"µs", 1000},
                                    {"ms", NS_PER_MS},
                                    {"s", NS_PER_S},
                                    {"m", NS_PER_MINUTE},
                                    {"min", NS_PER_MINUTE},
                                    {"h", NS_PER_HOUR},
                                    {"d", 24 * NS_PER_HOUR},
                                    {NULL, 0}};

/* Plain decimals only: no sign, exponent or comma. Returns the unit that follows, or NULL. */
static const char *split_quantity(const char *text, long double *value)
{
    static const char digits[] = "0123456789";
    static const char no_break_space[] = "\xc2\xa0";
    size_t length = strspn(text, digits);
    if (length == 0)
        return NULL;
    if (text[length] == '.' && isdigit((unsigned char)text[length + 1]))
        length += 1 + strspn(text + length + 1, digits);
    *value = strtold(text, NULL);
    const char *unit = text + length + strspn(text + length, " \t");
    return text_starts_with(unit, no_break_space) ? unit + strlen(no_break_space) : unit;
}

static bool parse_quantity(const char *text, const struct unit *units, uint64_t *quantity)
{
    long double value = 0;
    const char *name = split_quantity(text, &value);
    for (; name != NULL && units->name != NULL; units++) {
        if (strcasecmp(name, units->name) == 0 && value * units->scale <= LARGEST_QUANTITY) {
            *quantity = (uint64_t)roundl(value * units->scale);
            return true;
        }
    }
    return false;
}

bool units_parse_size(const char *text, uint64_t *bytes, struct error *error)
{
    if (parse_quantity(text, binary_sizes, bytes) || parse_quantity(text, decimal_sizes, bytes))
        return true;
    return error_set(error, ERROR_INVALID,
                     "\"%.60s\" is not a size: write a number and a unit, such as 512B, 4KiB, "
                     "32GiB or 500GB",
                     text);
}

bool units_parse_extent(const char *text, struct extent *extent, struct error *error)
{
    *extent = (struct extent){0};
    long double percent = 0;
    if (!text_equal(split_quantity(text, &percent), "%")) {
        if (units_parse_size(text, &extent->bytes, error))
            return true;
        return error_set(error, ERROR_INVALID, "%s, or a share such as 40%%", error->message);
    }
    if (percent <= 0 || percent > 100)
        return error_set(error, ERROR_INVALID,
                         "\"%.60s\" is not a share of the drive: write more than 0%% and at most "
                         "100%%",
                         text);
    extent->percent = (double)percent;
    return true;
}

bool units_parse_duration(const char *text, uint64_t *ns, struct error *error)
{
    if (parse_quantity(text, times, ns))
        return true;
    return error_set(error, ERROR_INVALID,
                     "\"%.60s\" is not a time: write a number and a unit, such as 100ms, 40s, 15m, "
                     "2h or 7d",
                     text);
}

bool units_parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
                       struct error *error)
{
    long double value = 0;
    if (!text_equal(split_quantity(text, &value), "") || value != floorl(value) || value < least ||
        value > most)
        return error_set(error, ERROR_INVALID,
                         "\"%.60s\" is not a whole number from %" PRIu64 " to %" PRIu64, text,
                         least, most);
    *count = (uint64_t)value;
    return true;
}

bool units_parse_boolean(const char *text, bool *value, struct error *error)
{
    *value = strcasecmp(text, "true") == 0 || strcasecmp(text, "yes") == 0;
    if (*value || strcasecmp(text, "false") == 0 || strcasecmp(text, "no") == 0)
        return true;
    return error_set(error, ERROR_INVALID, "\"%.60s\" is neither true nor false", text);
}

uint64_t units_resolve_extent(struct extent extent, uint64_t capacity_bytes)
{
    if (extent.percent > 0)
        return (uint64_t)((long double)capacity_bytes * extent.percent / 100);
    return extent.bytes;
}

static int decimals_of(double size)
{
    if (size >= 0.9995)
        return size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
    return size >= 0.001 ? 3 : 6;
}

/* The dashboard's lib/figures.ts prints alike: tests/fixtures/figures.json holds both to it. */
struct figure units_format_number(double value)
{
    int decimals = decimals_of(fabs(value));
    double scale = pow(10, decimals);
    char plain[32];
    /* Left to itself, printf would round a half to even. */
    snprintf(plain, sizeof plain, "%.*f", decimals, round(fabs(value) * scale) / scale);
    size_t whole = strcspn(plain, ".");
    size_t length = strlen(plain);
    while (length > whole && (plain[length - 1] == '0' || plain[length - 1] == '.'))
        length--;

    struct figure figure = {{0}};
    char *out = figure.text;
    if (value < 0 && strspn(plain, "0.") < length)
        *out++ = '-';
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain[i];
    }
    return figure;
}

static struct figure with_unit(double value, const char *unit)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.38s %.8s", units_format_number(value).text, unit);
    return figure;
}

struct figure units_format_size(double bytes, enum unit_system system)
{
    const struct unit *unit = system == UNITS_BINARY ? binary_sizes : decimal_sizes;
    while (unit[1].name != NULL && fabs(bytes) >= (double)unit[1].scale)
        unit++;
    return with_unit(bytes / (double)unit->scale, unit->name);
}

struct figure units_format_speed(double bytes_per_s, enum unit_system system)
{
    return system == UNITS_BINARY ? with_unit(bytes_per_s / MIB, "MiB/s")
                                  : with_unit(bytes_per_s / 1e6, "MB/s");
}

static struct figure two_parts(double count, uint64_t per_large, const char *large,
                               const char *small)
{
    struct figure figure;
    uint64_t whole = (uint64_t)round(count);
    if (whole % per_large == 0)
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 " %s", whole / per_large, large);
    else
        snprintf(figure.text, sizeof figure.text, "%" PRIu64 " %s %" PRIu64 " %s",
                 whole / per_large, large, whole % per_large, small);
    return figure;
}

struct figure units_format_duration(double ns)
{
    if (ns >= 48 * NS_PER_HOUR)
        return two_parts(ns / NS_PER_HOUR, 24, "d", "h");
    if (ns >= NS_PER_HOUR)
        return two_parts(ns / NS_PER_MINUTE, 60, "h", "min");
    if (ns >= 2 * NS_PER_MINUTE)
        return two_parts(ns / NS_PER_S, 60, "min", "s");
    if (ns >= NS_PER_S || ns == 0)
        return with_unit(ns / NS_PER_S, "s");
    return ns >= NS_PER_MS ? with_unit(ns / NS_PER_MS, "ms") : with_unit(ns / 1000, "µs");
}

bool units_is_figure(double value)
{
    return units_nearest_figure(value) == value;
}

double units_nearest_figure(double value)
{
    return value < 1e-12 ? 0 : fmin(value, 1e18);
}
