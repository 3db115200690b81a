#include "proto/health.h"

#include <math.h>
#include <stdio.h>

#include "proto/text.h"

const struct health_spec health_specs[] = {
    {"percent_used", "Wear", HEALTH_PERCENT, HEALTH_WORSE_RISING},
    {"spare_percent", "Spare blocks", HEALTH_PERCENT, HEALTH_WORSE_FALLING},
    {"media_errors", "Media errors", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"reallocated_blocks", "Reallocated blocks", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"pending_sectors", "Pending sectors", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"grown_defects", "Grown defects", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"program_failures", "Program failures", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"erase_failures", "Erase failures", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"link_errors", "Link errors", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"error_log_entries", "Error log entries", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"critical_warning", "Critical warning bits", HEALTH_COUNT, HEALTH_WORSE_RISING},
    {"smart_passed", "SMART self-assessment passed", HEALTH_COUNT, HEALTH_WORSE_FALLING},
    {"written_bytes", "Written", HEALTH_BYTES},
    {"flash_written_bytes", "Written to flash", HEALTH_BYTES},
    {"read_bytes", "Read", HEALTH_BYTES},
    {"temperature_c", "Temperature", HEALTH_CELSIUS},
    {"throttle_count", "Times throttled", HEALTH_COUNT},
    {"warning_temperature_minutes", "Minutes above the warning temperature", HEALTH_COUNT},
    {"critical_temperature_minutes", "Minutes above the critical temperature", HEALTH_COUNT,
     HEALTH_WORSE_RISING},
    {"power_on_hours", "Power-on hours", HEALTH_COUNT},
    {"power_cycles", "Power cycles", HEALTH_COUNT},
    {"unsafe_shutdowns", "Unsafe shutdowns", HEALTH_COUNT},
    {NULL},
};

const char *const health_unit_symbols[] = {
    [HEALTH_COUNT] = "", [HEALTH_BYTES] = "B", [HEALTH_PERCENT] = "%", [HEALTH_CELSIUS] = "°C"};

const struct health_spec *health_find(const char *name)
{
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++)
        if (text_equal(spec->name, name))
            return spec;
    return NULL;
}

bool health_is_worse(const struct health_spec *spec, double change)
{
    if (spec->trend == HEALTH_NEUTRAL)
        return false;
    return spec->trend == HEALTH_WORSE_RISING ? change > 0 : change < 0;
}

struct figure health_format(double value, enum health_unit unit, enum unit_system units)
{
    if (unit == HEALTH_BYTES)
        return units_format_size(value, units);
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "%.40s%s%s", units_format_number(value).text,
             unit == HEALTH_CELSIUS ? " " : "", health_unit_symbols[unit]);
    return figure;
}

json_t *health_describe(const struct health_spec *spec)
{
    static const char *const worse[] = {[HEALTH_NEUTRAL] = NULL,
                                        [HEALTH_WORSE_RISING] = "higher",
                                        [HEALTH_WORSE_FALLING] = "lower"};
    return json_pack("{s:s, s:s, s:s, s:s?}", "name", spec->name, "title", spec->title, "unit",
                     health_unit_symbols[spec->unit], "worse", worse[spec->trend]);
}

json_t *health_list_changes(const json_t *before, const json_t *after)
{
    json_t *changes = json_array();
    json_auto_t *harmless = json_array();
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++) {
        double from = json_get_number(before, spec->name), to = json_get_number(after, spec->name);
        if (isnan(to - from) || to == from || spec->unit == HEALTH_CELSIUS)
            continue;
        bool worsened = health_is_worse(spec, to - from);
        json_t *change = health_describe(spec);
        json_set_number(change, "before", from);
        json_set_number(change, "after", to);
        json_set_flag(change, "worsened", worsened);
        json_array_append_new(worsened ? changes : harmless, change);
    }
    json_array_extend(changes, harmless);
    return changes;
}
