/* A place is {NAME} for a metric, or {UNIT=NUMBER} for a value of its own. A ~ before either asks
 * for the rough form. */
#include "daemon/method/results/finding.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"

struct place_value {
    double value;
    enum metric_unit unit;
};

struct figure say_metric(const struct metric_spec *metric)
{
    struct figure place;
    snprintf(place.text, sizeof place.text, "{%s}", metric->name);
    return place;
}

struct figure say_roughly(const struct metric_spec *metric)
{
    struct figure place;
    snprintf(place.text, sizeof place.text, "{~%s}", metric->name);
    return place;
}

static struct figure say_value(const char *rough, enum metric_unit unit, double value)
{
    struct figure place;
    snprintf(place.text, sizeof place.text, "{%s%s=%.9g}", rough, metric_base_unit(unit), value);
    return place;
}

struct figure say_amount(enum metric_unit unit, double value)
{
    return say_value("", unit, value);
}

struct figure say_size(double bytes)
{
    return say_value("", METRIC_BYTES, bytes);
}

struct figure say_speed(double bytes_per_s)
{
    return say_value("", METRIC_BYTES_PER_S, bytes_per_s);
}

struct figure say_seconds(double seconds)
{
    return say_value("", METRIC_SECONDS, seconds);
}

struct figure say_iops(double iops)
{
    return say_value("~", METRIC_IOPS, iops);
}

static struct figure with_unit(double value, const char *unit)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.36s%s", units_format_number(value).text, unit);
    return figure;
}

static struct figure format_ratio(double ratio)
{
    struct figure figure;
    if (ratio >= 10)
        return units_format_number(ratio);
    snprintf(figure.text, sizeof figure.text, "%.2f", ratio);
    return figure;
}

struct figure finding_format(double value, enum metric_unit unit, enum unit_system units)
{
    switch (unit) {
    case METRIC_IOPS:
        return with_unit(value, " IOPS");
    case METRIC_BYTES_PER_S:
        return units_format_speed(value, units);
    case METRIC_BYTES:
        return units_format_size(value, units);
    case METRIC_NS:
        return units_format_duration(value);
    case METRIC_SECONDS:
        return units_format_duration(value * NS_PER_S);
    case METRIC_PERCENT:
        return with_unit(fabs(value) < 1 ? value : round(value * 10) / 10, "%");
    case METRIC_CELSIUS:
        return with_unit(round(value), " °C");
    case METRIC_RATIO:
        return format_ratio(value);
    case METRIC_COUNT:
        break;
    }
    return units_format_number(value);
}

static double roughen(struct place_value place)
{
    if (place.unit == METRIC_SECONDS || place.unit == METRIC_PERCENT)
        return round(place.value);
    if (place.value < 1000)
        return place.value;
    double step = pow(10, floor(log10(place.value)) - 2);
    return round(place.value / step) * step;
}

static bool read_own_value(const char *unit_name, const char *number, struct place_value *place)
{
    for (enum metric_unit unit = 0; unit <= METRIC_COUNT; unit++) {
        if (!text_equal(metric_base_unit(unit), unit_name))
            continue;
        *place = (struct place_value){strtod(number, NULL), unit};
        return true;
    }
    return false;
}

/* It cuts the name up. */
static bool read_place(char *name, const struct outcome *outcome, struct place_value *place)
{
    char *equals = strchr(name, '=');
    if (equals != NULL) {
        *equals = '\0';
        return read_own_value(name, equals + 1, place);
    }
    const struct metric_value *found = outcome != NULL ? outcome_find(outcome, name) : NULL;
    if (found != NULL)
        *place = (struct place_value){found->value, found->metric->unit};
    return found != NULL;
}

/* Returns how many bytes of the template it took: 0 if no place starts there. */
static size_t render_place(struct buffer *out, const char *at, const struct outcome *outcome,
                           enum unit_system units)
{
    struct figure inside = {{0}};
    size_t length = strcspn(at + 1, "{}");
    if (at[1 + length] != '}' || length >= sizeof inside.text)
        return 0;
    memcpy(inside.text, at + 1, length);
    bool rough = inside.text[0] == '~';
    struct place_value place;
    if (!read_place(inside.text + rough, outcome, &place))
        return 0;
    buffer_add_text(out,
                    finding_format(rough ? roughen(place) : place.value, place.unit, units).text);
    return length + 2;
}

const char *finding_render(struct arena *arena, const char *template, const struct outcome *outcome,
                           enum unit_system units)
{
    AUTO_BUFFER struct buffer text = {0};
    for (const char *at = template; *at != '\0';) {
        size_t taken = *at == '{' ? render_place(&text, at, outcome, units) : 0;
        if (taken == 0) {
            taken = 1 + strcspn(at + 1, "{");
            buffer_add(&text, at, taken);
        }
        at += taken;
    }
    return arena_format(arena, "%s", buffer_text(&text));
}

bool finding_shows(const char *template, const struct metric_spec *metric)
{
    return strstr(template, say_metric(metric).text) != NULL ||
           strstr(template, say_roughly(metric).text) != NULL;
}

bool finding_is_template(const char *text)
{
    return strchr(text, '{') != NULL;
}

void outcome_flag(struct outcome *outcome, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *template = arena_vformat(outcome->arena, format, arguments);
    va_end(arguments);
    remarks_add(outcome->arena, &outcome->flags, code,
                finding_render(outcome->arena, template, outcome, UNITS_BINARY));
}

void outcome_fail(struct outcome *outcome, const char *format, ...)
{
    if (outcome->failure != NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *template = arena_vformat(outcome->arena, format, arguments);
    va_end(arguments);
    outcome->failure = finding_render(outcome->arena, template, outcome, UNITS_BINARY);
}
