/* The phases of a clean drive under endless writes: its cache, direct writes and steady state. */
#pragma once

#include "daemon/method/series/cache.h"

struct saturation {
    struct cache cache;
    bool steady;             /* whether it got there */
    struct place direct_end; /* the curve's end if it did not */
    double direct_bytes_per_s;
    struct span tail; /* the later half of the last phase: the speed that it was left at */
};

struct saturation saturation_find(const struct curve *curve, double capacity_bytes);
/* The phases, their metrics in IOPS, their consistency, and the first sentence. */
void saturation_report(const struct saturation *saturation, const struct curve *curve,
                       json_t *outcome);
/* How far a probe of the saturated drive got at the clean drive's speed: 0 if it never was that
 * fast, and NaN for a drive that had not slowed. */
struct place saturation_find_recovery(const struct saturation *saturation,
                                      const struct curve *curve, const struct curve *probe);
