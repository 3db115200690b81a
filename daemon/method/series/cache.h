/* Finds a write cache in the curve of a drive that was empty when the writing began. */
#pragma once

#include "daemon/method/series/stages.h"

enum cache_shape { CACHE_NONE, CACHE_SINGLE, CACHE_TWO_STAGE, CACHE_SAWTOOTH, CACHE_UNDECIDED };

/* Reasons, for the metrics of a cache. */
#define NO_CACHE_SHOWS "No cache shows"
#define CACHE_IS_UNDECIDED "Whether there is a cache is undecided"

extern const struct verdict_spec verdict_cache;
extern const struct metric_spec metric_slc_bytes;

struct cache {
    enum cache_shape shape;
    const char *doubt;           /* why it is undecided: "there are too few samples" */
    struct place first_end, end; /* of the first stage and of them all; 0 without a cache */
    double bytes_per_s;          /* of the first stage; NaN without a cache */
    size_t falls;                /* of a sawtooth */
    double period_s;
};

/* How much may have been written at a drop for it to end the first stage, or the second. */
struct cache_limits {
    double first_bytes, second_bytes;
};

struct cache cache_find(const struct curve *curve, const struct segments *segments,
                        const struct stages *stages, struct cache_limits limits);
/* Of the samples before the drive throttled: if they are few, a cache may have gone on. */
void cache_doubt_if_cut_short(struct cache *cache, const struct curve *before, double free_bytes);
const struct verdict_word *cache_word(const struct cache *cache);
/* The metric slc_bytes, the cache's phases and its end, and a flag if it was over very soon. */
void cache_report(const struct cache *cache, const struct curve *curve, struct outcome *outcome);
