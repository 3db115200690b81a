/* A simulated drive's whole state, advanced a slice of time at a call. It sees only traffic, idle
 * time and discards, never a test. The caller owns the struct, and the profile outlives it. */
#pragma once

#include "agent/sim/flash.h"
#include "agent/sim/sharing.h"

struct model {
    const struct profile *profile;
    struct flash flash;
    uint64_t chance;
    bool buffered; /* the volatile write cache is on */
    double quiet_s;
    double stop_left_s, slowdown_left_s; /* what discards still cost */
    double temperature_c;
    bool throttled;

    uint64_t throttle_count;
    double powered_s;
    double read_bytes, written_bytes, flash_written_bytes;
    uint64_t pages_end_bytes; /* how far the last write of pages reached */
};

/* A stretch of time in which the drive's speed did not change. */
struct slice {
    double seconds;
    double requests;       /* not whole; 0 in a stall */
    bool collecting;       /* latencies have a longer tail */
    double write_slowness; /* the latency of a write over that of a read */
};

void model_open(struct model *model, const struct profile *profile, uint64_t seed);
/* Ends at either limit, or sooner if the drive's state changes. Noise and heat hold for a slice. */
struct slice model_serve(struct model *model, const struct traffic *traffic, double most_s,
                         double most_requests);
/* Likewise for streams at once. What each is given is in its claim, not in the slice. */
struct slice model_serve_streams(struct model *model, struct claim *claims, size_t count,
                                 double most_s);
void model_idle(struct model *model, double seconds);
/* Takes no time itself: gives the seconds until the command completes. */
double model_discard(struct model *model, struct span span);
/* Likewise. */
double model_purge(struct model *model);
bool model_has_cooled(const struct model *model);
void model_close(struct model *model);
