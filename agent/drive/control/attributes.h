/* An ATA drive's SMART attributes, as health values. */
#pragma once

#include "proto/json.h"

/* From smartctl's report: each attribute's raw value as ata_ID_NAME, and under the names of
 * proto/health.h those whose meaning and unit smartctl knows for this model. */
void attributes_add_values(json_t *values, const json_t *report);
