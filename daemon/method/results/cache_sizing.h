/* Whether a cache is static or dynamic, which takes two results at different levels of occupancy.
 */
#pragma once

#include "daemon/method/results/result.h"

/* The `relate` of a kind that has metric_slc_bytes. It also sets the detail `cache_sizing`. */
void cache_sizing_relate(struct result *result, const struct run_results *results);
