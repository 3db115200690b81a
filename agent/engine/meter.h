/* Carries one load thread's counts to the sampler, interval by interval, without a lock. The load
 * thread never waits, and the sampler can close an interval while that thread is stuck in the
 * kernel. It starts as {0}. */
#pragma once

#include <stdatomic.h>

#include "proto/histogram.h"

enum { METER_TALLIES = 8 };

struct tally {
    uint64_t interval;         /* its number, from 0 */
    uint64_t ios[2], bytes[2]; /* reads, then writes */
    struct histogram latency[2];
};

struct meter {
    atomic_uint visits;              /* odd while the load thread is counting */
    _Atomic uint64_t opened, closed; /* tallies so far; those between them are in use */
    uint64_t open_until_ns;          /* when the newest tally's interval ends */
    bool overran; /* the sampler fell behind, and some requests count in too early an interval */
    struct tally tallies[METER_TALLIES];
};

/* When a step began on the boot clock, and how it is cut up. */
struct timetable {
    uint64_t start_ns, interval_ns;
};

/* For the load thread: reads the clock, and gives the tally that requests completed by now count in
 * until meter_leave. */
struct tally *meter_enter(struct meter *meter, const struct timetable *timetable, uint64_t *now_ns);
void meter_leave(struct meter *meter);

/* For the sampler: moves the counts of every interval up to this one into the sum. That interval is
 * over by the clock, or else the load thread has ended. */
void meter_collect(struct meter *meter, uint64_t interval, struct tally *sum);

void tally_merge(struct tally *into, const struct tally *other);

static inline void tally_add(struct tally *tally, bool is_write, uint64_t bytes,
                             uint64_t latency_ns)
{
    tally->ios[is_write]++;
    tally->bytes[is_write] += bytes;
    histogram_add(&tally->latency[is_write], latency_ns, 1);
}
