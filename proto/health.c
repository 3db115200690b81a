#include "proto/health.h"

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
