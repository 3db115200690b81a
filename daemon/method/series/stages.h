/* Reads segments as a staircase: stages of falling speed, parted by lasting drops, and the dips
 * from which the speed came back. */
#pragma once

#include "daemon/method/series/segments.h"

struct stage {
    struct span span;     /* a transition between two stages belongs to neither */
    struct place plateau; /* the time and volume at its level, without dips and bursts */
    struct place end;     /* the drop, placed inside its sample; the curve's end for the last */
};

struct dip {
    struct span span;
    double floor_bytes_per_s;
};

/* Owns both lists. A curve with samples has at least one stage. */
struct stages {
    struct stage *items;
    size_t count;
    struct dip *dips;
    size_t dip_count;
};

#define AUTO_STAGES CLEANUP(stages_free)

/* least_drop is a share of the speed before it. */
struct stages stages_find(const struct curve *curve, const struct segments *segments,
                          double least_drop);
void stages_free(struct stages *stages);
/* In bytes a second. */
double stage_level(const struct stage *stage);
