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
/* The time between completions of the mix at its depth. */
double timing_interval_s(const struct profile *profile, const struct traffic *traffic,
                         struct cost read, struct cost write);
