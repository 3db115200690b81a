/* Which blocks a step of pages goes through, and in which order. A write goes up through its range.
 * A check takes the range's stripes out of order, and each from its start, so that the damage it
 * finds joins into few ranges as it goes. */
#pragma once

#include "proto/step.h"

struct route_block {
    uint64_t offset_bytes, length_bytes;
    uint64_t lap; /* of a write that goes round its range, from 0 */
};

/* Starts with only `step` set. */
struct route {
    const struct step *step;
    uint64_t stripes_begun;
    uint64_t turn, end_turn; /* among the blocks that the step takes */
};

bool route_next(struct route *route, struct route_block *block);
/* The lap in which the step's write last passed this offset. */
uint64_t route_last_lap(const struct step *step, uint64_t offset_bytes);
