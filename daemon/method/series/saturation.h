/* The phases of a clean drive under endless writes: its cache, direct writes and steady state. */
#pragma once

#include "daemon/method/series/cache.h"
#include "daemon/method/series/throttling.h"

extern const struct metric_spec metric_slc_iops, metric_direct_iops, metric_steady_iops;
/* How even each phase was: three figures of each of the three. */
extern const struct metric_spec consistency_metrics[9];

#define CONSISTENCY_METRICS                                                                        \
    &consistency_metrics[0], &consistency_metrics[1], &consistency_metrics[2],                     \
        &consistency_metrics[3], &consistency_metrics[4], &consistency_metrics[5],                 \
        &consistency_metrics[6], &consistency_metrics[7], &consistency_metrics[8]

struct saturation {
    struct cache cache;
    struct throttling throttling;
    bool steady; /* whether it got there, and was then no longer throttled */
    struct place steady_start;
    struct place direct_end; /* where steady state or throttling begins, or the curve ends */
    double direct_bytes_per_s;
    struct span tail; /* the later half of the last phase: the speed that it was left at */
};

struct saturation saturation_find(const struct step_record *step, const struct curve *curve,
                                  double free_bytes);
/* Whether heat slowed it to the end, so that what its flash can do is not known. */
bool saturation_is_hidden(const struct saturation *saturation);
/* The phases, their metrics in IOPS, their consistency, and the first sentence. */
void saturation_report(const struct saturation *saturation, const struct curve *curve,
                       struct outcome *outcome);
/* How far a probe of the saturated drive got at the clean drive's speed: 0 if it never was that
 * fast, and NaN for a drive that had not slowed. */
struct place saturation_find_recovery(const struct saturation *saturation,
                                      const struct curve *curve, const struct curve *probe);
