/* How long requests take on a simulated drive, by their size, pattern, mix and depth. Pure. */
#pragma once

#include "agent/sim/flash.h"
#include "proto/step.h"

/* Requests that are all alike. */
struct traffic {
    struct span span; /* the whole region that they fall in, not one request's place */
    enum step_pattern pattern;
    double read_share;
    uint64_t block_bytes;
    uint64_t depth; /* of all threads together */
};

struct cost {
    double alone_s;     /* of a request with nothing else pending */
    double saturated_s; /* between completions when the queue is deep */
};

struct cost timing_read(const struct profile *profile, const struct traffic *traffic,
                        struct holding holding);
struct cost timing_write(const struct flash *flash, const struct traffic *traffic,
                         const struct write_path *path, bool buffered);
/* Of one cost for this share of the requests, and another for the rest. */
struct cost timing_blend(struct cost one, double share, struct cost other);
/* By how much reads and writes get in each other's way; 1 without a mix. */
double timing_interference(const struct profile *profile, double read_share);
/* Of a request while the drive has work_s of requests pending, its own among them. */
double timing_latency_s(struct cost cost, double work_s);
/* The time between completions of the mix at its depth. */
double timing_interval_s(const struct profile *profile, const struct traffic *traffic,
                         struct cost read, struct cost write);
