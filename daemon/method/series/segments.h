/* Cuts a curve where its speed changes by more than its own noise explains, by seeded binary
 * segmentation of the logarithm of the speed. It knows nothing of drives. */
#pragma once

#include "daemon/method/series/curve.h"

/* Owns its spans, which cover the curve end to end. */
struct segments {
    struct span *spans;
    size_t count;
    double noise; /* a sample's typical deviation, as a share of its speed */
};

#define AUTO_SEGMENTS CLEANUP(segments_free)

struct segments segments_find(const struct curve *curve);
void segments_free(struct segments *segments);
