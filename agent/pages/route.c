#include "agent/pages/route.h"

#include <sys/param.h>

/* The stride is odd, so it reaches every stripe, and near the golden section, so it scatters. */
enum { STRIPES = 256, STRIPE_STRIDE = 159 };

static uint64_t spacing_of(const struct step *step)
{
    return MAX(step->pages.spacing, 1);
}

static uint64_t first_block(const struct step *step)
{
    return step->seed % spacing_of(step);
}

static uint64_t turns_in_lap(const struct step *step)
{
    uint64_t blocks = howmany(step->length_bytes, step->pages.block_bytes);
    return blocks > first_block(step) ? howmany(blocks - first_block(step), spacing_of(step)) : 0;
}

static uint64_t volume_bytes(const struct step *step)
{
    return MAX(step->pages.volume_bytes, step->length_bytes);
}

static struct route_block block_of_turn(const struct step *step, uint64_t turn, uint64_t lap)
{
    uint64_t within = (first_block(step) + turn * spacing_of(step)) * step->pages.block_bytes;
    uint64_t lap_bytes = MIN(step->length_bytes, volume_bytes(step) - lap * step->length_bytes);
    uint64_t left_bytes = lap_bytes > within ? lap_bytes - within : 0;
    return (struct route_block){step->offset_bytes + within,
                                MIN(step->pages.block_bytes, left_bytes), lap};
}

static bool next_to_write(struct route *route, struct route_block *block)
{
    const struct step *step = route->step;
    uint64_t turns = turns_in_lap(step);
    if (turns == 0 || route->turn / turns >= howmany(volume_bytes(step), step->length_bytes))
        return false;
    *block = block_of_turn(step, route->turn % turns, route->turn / turns);
    route->turn++;
    return block->length_bytes > 0;
}

static bool next_to_check(struct route *route, struct route_block *block)
{
    while (route->turn == route->end_turn) {
        if (route->stripes_begun == STRIPES)
            return false;
        uint64_t stripe = route->stripes_begun++ * STRIPE_STRIDE % STRIPES;
        route->turn = turns_in_lap(route->step) * stripe / STRIPES;
        route->end_turn = turns_in_lap(route->step) * (stripe + 1) / STRIPES;
    }
    *block = block_of_turn(route->step, route->turn++, 0);
    return true;
}

bool route_next(struct route *route, struct route_block *block)
{
    if (route->step->kind == STEP_WRITE_PAGES)
        return next_to_write(route, block);
    return next_to_check(route, block);
}

uint64_t route_last_lap(const struct step *step, uint64_t offset_bytes)
{
    return (volume_bytes(step) - 1 - (offset_bytes - step->offset_bytes)) / step->length_bytes;
}
