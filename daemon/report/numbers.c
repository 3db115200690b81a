#include "daemon/report/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char *const unit_system_names[] = {"binary", "decimal", NULL};

/* All exact as doubles. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
                                       1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};
enum { MOST_DECIMALS = COUNT_OF(powers_of_ten) - 1 };

/* Writes units / 10^decimals. */
static char *put_decimal(char *out, uint64_t units, int decimals, bool grouped)
{
    char digits[NUMBER_MAX_BYTES];
    char *first = digits + sizeof digits;
    for (int place = -decimals; units > 0 || place <= 0; place++, units /= 10) {
        if (place == 0 && decimals > 0)
            *--first = '.';
        else if (grouped && place > 0 && place % 3 == 0)
            *--first = ',';
        *--first = (char)('0' + units % 10);
    }
    return mempcpy(out, first, (size_t)(digits + sizeof digits - first));
}

char *number_put(char *out, double value, int digits)
{
    double size = fabs(value);
    if (size != 0 && (size < 1e-3 || size >= 1e18))
        return out + snprintf(out, NUMBER_MAX_BYTES, "%.*g", digits, value);
    if (value < 0)
        *out++ = '-';
    if (size == (double)(uint64_t)size)
        return put_decimal(out, (uint64_t)size, 0, false);
    int decimals = digits + (size < 0.1) + (size < 0.01);
    for (int whole = 0; decimals > 0 && size >= powers_of_ten[whole]; whole++)
        decimals--;
    uint64_t units = (uint64_t)llrint(size * powers_of_ten[decimals]);
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    return put_decimal(out, units, decimals, false);
}

void number_add(struct buffer *out, double value, int digits)
{
    char *start = buffer_reserve(out, NUMBER_MAX_BYTES);
    buffer_commit(out, (size_t)(number_put(start, value, digits) - start));
}

struct figure number_format_fixed(double value, int decimals)
{
    struct figure figure = {{0}};
    double units = round(fabs(value) * powers_of_ten[decimals]);
    char *out = figure.text;
    if (!(units < powers_of_ten[MOST_DECIMALS])) {
        snprintf(out, sizeof figure.text, "%.3g", value);
        return figure;
    }
    if (value < 0 && units > 0)
        *out++ = '-';
    put_decimal(out, (uint64_t)units, decimals, true);
    return figure;
}

struct figure number_format_share(double percent)
{
    struct figure figure = {"under 1%"};
    if (percent == 0 || percent >= 0.5)
        snprintf(figure.text, sizeof figure.text, "%.30s%%", number_format_fixed(percent, 0).text);
    return figure;
}

struct figure number_format_change(double percent)
{
    struct figure figure = {{0}};
    double change = round(percent - 100);
    const char *sign = change > 0 ? "+" : change < 0 ? "−" : "±";
    if (!isnan(change))
        snprintf(figure.text, sizeof figure.text, "%s%.30s%%", sign,
                 number_format_fixed(fabs(change), 0).text);
    return figure;
}

void spread_add(struct spread *spread, double value)
{
    double size = fabs(value);
    if (size > spread->most)
        spread->most = size;
    if (size > 0 && (spread->least == 0 || size < spread->least))
        spread->least = size;
}

/* Three digits for the smallest value, unless the largest would then have more than five; but the
 * smallest never rounds to nothing if three decimals can show it. */
static int choose_decimals(double least, double most)
{
    int decimals = 0;
    while (least > 0 && decimals < 3 && least * powers_of_ten[decimals] < 100 &&
           (most * powers_of_ten[decimals] < 10000 || least * powers_of_ten[decimals] < 1))
        decimals++;
    return decimals;
}

static struct scale choose_size(bool binary, double most)
{
    if (most > 0 && most < (double)GIB)
        return binary ? (struct scale){"MiB", MIB} : (struct scale){"MB", 1e6};
    if (most >= 100.0 * TIB)
        return binary ? (struct scale){"TiB", TIB} : (struct scale){"TB", 1e12};
    return binary ? (struct scale){"GiB", GIB} : (struct scale){"GB", 1e9};
}

struct scale scale_choose(enum metric_unit unit, enum unit_system system, struct spread spread)
{
    bool binary = system == UNITS_BINARY;
    struct scale scale = {metric_base_unit(unit), 1};
    if (unit == METRIC_BYTES_PER_S)
        scale = binary ? (struct scale){"MiB/s", MIB} : (struct scale){"MB/s", 1e6};
    else if (unit == METRIC_BYTES)
        scale = choose_size(binary, spread.most);
    else if (unit == METRIC_NS)
        scale = (struct scale){"µs", 1e3};
    scale.decimals = choose_decimals(spread.least / scale.divisor, spread.most / scale.divisor);
    bool coarse = unit == METRIC_CELSIUS || unit == METRIC_PERCENT || unit == METRIC_SECONDS;
    if (coarse && scale.decimals > 1 && spread.least >= 0.5)
        scale.decimals = 1;
    if (unit == METRIC_PERCENT && scale.decimals > 2)
        scale.decimals = 2;
    return scale;
}
