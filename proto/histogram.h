/* Latencies in a mergeable histogram. Each power of two has 64 buckets, so a percentile is off by
 * under 0.8% up to 18 minutes; the count, sum and maximum are exact. It starts as {0}. */
#pragma once

#include <stdint.h>

#include "proto/buffer.h"
#include "proto/error.h"

enum {
    HISTOGRAM_DETAIL_BITS = 6,
    HISTOGRAM_RANGE_BITS = 40,
    HISTOGRAM_BUCKETS = (HISTOGRAM_RANGE_BITS - HISTOGRAM_DETAIL_BITS + 1) << HISTOGRAM_DETAIL_BITS,
};

struct histogram {
    uint64_t count;
    uint64_t sum_ns;
    uint64_t max_ns;
    uint64_t buckets[HISTOGRAM_BUCKETS];
};

static inline unsigned histogram_bucket(uint64_t ns)
{
    if (ns >> HISTOGRAM_RANGE_BITS != 0)
        return HISTOGRAM_BUCKETS - 1;
    unsigned shift =
        63 - HISTOGRAM_DETAIL_BITS - (unsigned)__builtin_clzll(ns | 1U << HISTOGRAM_DETAIL_BITS);
    return (shift << HISTOGRAM_DETAIL_BITS) + (unsigned)(ns >> shift);
}

/* Counts this many requests that each took this long. */
static inline void histogram_add(struct histogram *histogram, uint64_t ns, uint64_t count)
{
    histogram->buckets[histogram_bucket(ns)] += count;
    histogram->count += count;
    histogram->sum_ns += ns * count;
    if (count > 0 && ns > histogram->max_ns)
        histogram->max_ns = ns;
}

/* The histogram that this pointer owns, made empty first if it is NULL. */
struct histogram *histogram_at(struct histogram **place);
void histogram_merge(struct histogram *into, const struct histogram *other);
/* Leaves the pointer as it is if the other is NULL or empty. */
void histogram_merge_at(struct histogram **place, const struct histogram *other);
/* NaN if it is empty. Where the sum may have overflowed, it is taken from the buckets. */
double histogram_mean_ns(const struct histogram *histogram);
/* The latency that this share of the requests did not exceed; 0 if there are none. */
uint64_t histogram_percentile(const struct histogram *histogram, double percent);
/* The packed form is sent and stored: it must never change. */
void histogram_pack(const struct histogram *histogram, struct buffer *out);
bool histogram_unpack(const void *data, size_t size, struct histogram *histogram,
                      struct error *error);
