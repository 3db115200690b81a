/* From a workload's settings to the loads of its streams on one drive. */
#pragma once

#include "daemon/method/plan.h"

/* The test's settings at one point of its sweep: each stream has one rate, and its own region,
 * duration and sampling interval. The caller owns them. */
json_t *streams_at_point(const json_t *settings, size_t point);
/* For a stream of those. Sizes of a mix that are not whole sectors are rounded up. */
struct step stream_plan_load(const struct plan *plan, const json_t *stream);
/* Whether that rounding changed any of its sizes. */
bool stream_has_partial_sectors(const json_t *stream, uint64_t sector_bytes);
