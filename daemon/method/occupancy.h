/* Tests on a drive that is partly full. The setting `occupied` is a share of the drive, which is
 * written at its end; a test sees only the rest. */
#pragma once

#include "daemon/method/settings.h"

/* A table of this one setting, which is absent unless a suite gives it. */
extern const struct setting_spec occupancy_settings[];

/* 1 unless the settings have a list of shares. */
size_t occupancy_count_levels(const json_t *settings);
/* A copy of the settings with one share of that list. The caller owns it. */
json_t *occupancy_pick_level(const json_t *settings, size_t level);
/* 0 if the settings have none. */
uint64_t occupancy_percent(const json_t *settings);
/* What is left to a test: the whole capacity, or else whole mebibytes. */
uint64_t occupancy_free_bytes(const json_t *settings, uint64_t capacity_bytes);
