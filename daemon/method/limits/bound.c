#include "daemon/method/limits/bound.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "proto/clock.h"
#include "proto/health.h"
#include "proto/text.h"

static const char *const base_words[] = {
    [BOUND_OF_CLAIM] = "claimed", [BOUND_OF_BASELINE] = "baseline"};

static const char *const examples[] = {
    [METRIC_IOPS] = "50000 or 50000iops",
    [METRIC_BYTES_PER_S] = "400MiB/s",
    [METRIC_BYTES] = "5GiB",
    [METRIC_NS] = "2ms",
    [METRIC_SECONDS] = "1.5s",
    [METRIC_PERCENT] = "10%",
    [METRIC_CELSIUS] = "70 or 70C",
    [METRIC_RATIO] = "1.5 or 1.5x",
    [METRIC_COUNT] = "0",
};

/* Returns what follows the number, without the space between, or NULL if there is no number. */
static const char *split_number(const char *text, double *number)
{
    static const char no_break_space[] = "\xc2\xa0";
    char *rest;
    *number = strtod(text, &rest);
    size_t length = (size_t)(rest - text);
    if (length == 0 || strspn(text, "0123456789.eE+-") < length)
        return NULL;
    if (!isfinite(*number) || *number < 0)
        return NULL;
    rest += strspn(rest, " \t");
    return text_starts_with(rest, no_break_space) ? rest + strlen(no_break_space) : rest;
}

static bool is_base_unit(const char *name, enum metric_unit unit)
{
    if (name[0] == '\0' || strcasecmp(name, metric_base_unit(unit)) == 0)
        return true;
    if (unit == METRIC_CELSIUS)
        return strcasecmp(name, "C") == 0;
    return unit == METRIC_RATIO && strcasecmp(name, "x") == 0;
}

static bool parse_scaled(const char *text, enum metric_unit unit, double *amount)
{
    struct error unused;
    uint64_t whole = 0;
    bool parsed = false;
    if (unit == METRIC_NS || unit == METRIC_SECONDS) {
        parsed = units_parse_duration(text, &whole, &unused);
    } else if (unit == METRIC_BYTES) {
        parsed = units_parse_size(text, &whole, &unused);
    } else if (unit == METRIC_BYTES_PER_S && text_equal(strchr(text, '/'), "/s")) {
        AUTO_FREE char *size = text_format("%.*s", (int)strcspn(text, "/"), text);
        parsed = units_parse_size(size, &whole, &unused);
    }
    *amount = unit == METRIC_SECONDS ? (double)whole / NS_PER_S : (double)whole;
    return parsed;
}

static enum bound_base find_share_base(const char *ending)
{
    for (enum bound_base base = BOUND_OF_CLAIM; base <= BOUND_OF_BASELINE; base++) {
        AUTO_FREE char *words = text_format("%% of %s", base_words[base]);
        if (strcasecmp(ending, words) == 0)
            return base;
    }
    return BOUND_NONE;
}

bool bound_parse(const char *text, enum metric_unit unit, struct bound *bound, struct error *error)
{
    *bound = (struct bound){BOUND_ABSOLUTE};
    const char *ending = split_number(text, &bound->amount);
    if (ending != NULL && is_base_unit(ending, unit))
        return true;
    if (ending != NULL && find_share_base(ending) != BOUND_NONE) {
        bound->base = find_share_base(ending);
        return true;
    }
    if (parse_scaled(text, unit, &bound->amount))
        return true;
    return error_set(error, ERROR_INVALID,
                     "\"%.60s\" does not suit this figure: write a value such as %s, or a share "
                     "such as 90%% of claimed or 95%% of baseline",
                     text, examples[unit]);
}

struct figure bound_format_share(struct bound bound)
{
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.10g%% of %s", bound.amount,
             base_words[bound.base]);
    return figure;
}

enum metric_unit bound_unit_of_health(const char *name)
{
    static const enum metric_unit units[] = {[HEALTH_COUNT] = METRIC_COUNT,
                                             [HEALTH_BYTES] = METRIC_BYTES,
                                             [HEALTH_PERCENT] = METRIC_PERCENT,
                                             [HEALTH_CELSIUS] = METRIC_CELSIUS};
    const struct health_spec *spec = health_find(name);
    return spec != NULL ? units[spec->unit] : METRIC_COUNT;
}
