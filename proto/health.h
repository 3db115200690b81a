/* The health values that mean the same on every drive. An agent gives those that a drive has, and
 * beside them the raw ATA attributes, as ata_ID_NAME. */
#pragma once

#include "proto/json.h"
#include "proto/units.h"

enum health_unit { HEALTH_COUNT, HEALTH_BYTES, HEALTH_PERCENT, HEALTH_CELSIUS };

/* Which way a value moves when the drive gets worse. */
enum health_trend { HEALTH_NEUTRAL, HEALTH_WORSE_RISING, HEALTH_WORSE_FALLING };

struct health_spec {
    const char *name; /* NULL ends the table */
    const char *title;
    enum health_unit unit;
    enum health_trend trend;
};

extern const struct health_spec health_specs[];
/* As the API writes them: "", "B", "%", "°C". */
extern const char *const health_unit_symbols[];

/* NULL for any other name. */
const struct health_spec *health_find(const char *name);
/* Whether a change by this much is for the worse. */
bool health_is_worse(const struct health_spec *spec, double change);
struct figure health_format(double value, enum health_unit unit, enum unit_system units);
/* {name, title, unit, worse}; worse is "higher", "lower" or null. */
json_t *health_describe(const struct health_spec *spec);
/* Those of the values that differ, each as health_describe with {before, after, worsened}; first
 * those that did. Temperatures are left out, as they come and go. */
json_t *health_list_changes(const json_t *before, const json_t *after);
