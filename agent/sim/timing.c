#include "agent/sim/timing.h"

#include <math.h>

static const double page_bytes = 4096;
/* The share of a random read's latency that is left with read-ahead, or with nothing to fetch. */
static const double read_ahead_latency = 0.3;
static const double unwritten_latency = 0.2;
/* Writing part of a page means reading the rest of it first. */
static const double partial_page_cost = 1.6;
/* Larger pieces leave garbage that is cheaper to collect, byte for byte. */
static const double collection_exponent = 0.8;
/* The share of a full drive's cost of collection that an almost empty one still has. */
static const double least_collection = 0.6;

static double transfer_s(const struct traffic *traffic, double bytes_per_s)
{
    return fmax(0, (double)traffic->block_bytes - page_bytes) / bytes_per_s;
}

static double saturated_s(const struct traffic *traffic, double bytes_per_s, double iops)
{
    double command_s = 1 / iops;
    if (traffic->pattern != PATTERN_SEQUENTIAL)
        command_s += transfer_s(traffic, bytes_per_s);
    return fmax(command_s, (double)traffic->block_bytes / bytes_per_s);
}

struct cost timing_read(const struct profile *profile, const struct traffic *traffic,
                        struct holding holding)
{
    double flash_s = profile->read.latency_s;
    double cache_s = profile->cache.read_latency_s > 0 ? profile->cache.read_latency_s : flash_s;
    double latency_s = holding.cached * cache_s + (holding.filled - holding.cached) * flash_s +
                       (1 - holding.filled) * flash_s * unwritten_latency;
    double iops = profile->read.iops * sqrt(flash_s / latency_s);
    if (traffic->pattern == PATTERN_SEQUENTIAL)
        latency_s *= read_ahead_latency;
    return (struct cost){latency_s + transfer_s(traffic, profile->read.bytes_per_s),
                         saturated_s(traffic, profile->read.bytes_per_s, iops)};
}

static double collection_s(const struct flash *flash, const struct traffic *traffic)
{
    const struct profile *profile = flash->profile;
    if (profile->collection.iops == 0)
        return 0;
    double page_s = fmax(0, 1 / profile->collection.iops - 1 / profile->write.mode.iops);
    double fullness = flash->contents.held_bytes / profile->capacity_bytes;
    double pages = fmax(1, (double)traffic->block_bytes / page_bytes);
    return page_s * pow(pages, collection_exponent) *
           (least_collection + (1 - least_collection) * fullness) *
           (traffic->pattern == PATTERN_SEQUENTIAL ? flash->fragmentation : 1);
}

struct cost timing_write(const struct flash *flash, const struct traffic *traffic,
                         const struct write_path *path, bool buffered)
{
    const struct profile *profile = flash->profile;
    const struct write_mode *mode = path->mode;
    double latency_s = buffered ? profile->write.latency_s : profile->write.unbuffered_latency_s;
    struct cost cost = {latency_s + transfer_s(traffic, mode->bytes_per_s),
                        saturated_s(traffic, mode->bytes_per_s, mode->iops)};
    if (path->collecting)
        cost.saturated_s += collection_s(flash, traffic);
    if ((double)traffic->block_bytes < page_bytes && traffic->pattern != PATTERN_SEQUENTIAL) {
        cost.alone_s *= partial_page_cost;
        cost.saturated_s *= partial_page_cost;
    }
    return cost;
}

struct cost timing_blend(struct cost one, double share, struct cost other)
{
    return (struct cost){share * one.alone_s + (1 - share) * other.alone_s,
                         share * one.saturated_s + (1 - share) * other.saturated_s};
}

double timing_interference(const struct profile *profile, double read_share)
{
    return 1 + profile->mixed_penalty * 4 * read_share * (1 - read_share);
}

/* A rounded knee between the two limits: exact at depth 1, and as the depth grows. */
double timing_latency_s(struct cost cost, double work_s)
{
    double own = fmax(0, pow(cost.alone_s, 3) - pow(cost.saturated_s, 3));
    return cbrt(own + pow(fmax(work_s, cost.saturated_s), 3));
}

double timing_interval_s(const struct profile *profile, const struct traffic *traffic,
                         struct cost read, struct cost write)
{
    struct cost mix = timing_blend(read, traffic->read_share, write);
    double depth = (double)traffic->depth;
    return timing_interference(profile, traffic->read_share) *
           timing_latency_s(mix, depth * mix.saturated_s) / depth;
}
