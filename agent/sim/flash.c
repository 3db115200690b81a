#include "agent/sim/flash.h"

#include <math.h>

/* Less than this is used up, whatever rounding has left. */
static const double crumb_bytes = 1;

void flash_open(struct flash *flash, const struct profile *profile)
{
    *flash = (struct flash){.profile = profile, .clean_bytes = profile->capacity_bytes};
    contents_open(&flash->contents, (uint64_t)profile->capacity_bytes);
}

/* The dynamic part is borrowed from the space that folded data leaves free. */
double flash_cache_bytes(const struct flash *flash)
{
    const struct profile *profile = flash->profile;
    double folded_bytes = fmax(0, flash->contents.held_bytes - flash->cache_used_bytes);
    double free_share = fmax(0, 1 - folded_bytes / profile->capacity_bytes);
    return profile->cache.static_bytes + profile->cache.dynamic_bytes * free_share;
}

static double readable_cache_bytes(const struct flash *flash)
{
    return flash->profile->cache.keeps_copies ? flash_cache_bytes(flash) : flash->cache_used_bytes;
}

struct holding flash_inspect(struct flash *flash, struct span span)
{
    return contents_inspect(&flash->contents, span, readable_cache_bytes(flash));
}

static double cache_yield(const struct flash *flash, bool random)
{
    return random ? flash->profile->cache.random_yield : 1;
}

static struct write_path plan_cached(const struct flash *flash, double room_bytes, bool random)
{
    const struct profile *profile = flash->profile;
    double full_size = profile->cache.static_bytes + profile->cache.dynamic_bytes;
    double second_bytes = profile->second_stage.bytes * flash_cache_bytes(flash) / full_size;
    bool first_stage = room_bytes - second_bytes >= crumb_bytes;
    return (struct write_path){
        .mode = first_stage ? &profile->cache.mode : &profile->second_stage.mode,
        .cached = true,
        .speed = 1,
        .most_bytes = (room_bytes - (first_stage ? second_bytes : 0)) * cache_yield(flash, random),
        .most_s = INFINITY};
}

struct write_path flash_plan_write(const struct flash *flash, bool random)
{
    const struct profile *profile = flash->profile;
    double room_bytes = flash_cache_bytes(flash) - flash->cache_used_bytes;
    if (room_bytes >= crumb_bytes)
        return plan_cached(flash, room_bytes, random);

    struct write_path path = {
        .mode = &profile->write.mode,
        .collecting = flash->clean_bytes<crumb_bytes, .speed = 1, .most_s = flash->fold_left_s> 0
                          ? flash->fold_left_s
                          : INFINITY};
    path.most_bytes = path.collecting ? INFINITY : flash->clean_bytes;
    if (flash->dip_left_s > 0) {
        path.speed = profile->dips.speed;
        path.most_s = fmin(path.most_s, flash->dip_left_s);
    } else if (profile->dips.every_bytes > 0) {
        path.most_bytes = fmin(path.most_bytes, profile->dips.every_bytes - flash->undipped_bytes);
    }
    return path;
}

static void pass_dips(struct flash *flash, double bytes, double seconds)
{
    const struct profile *profile = flash->profile;
    if (flash->dip_left_s > 0) {
        flash->dip_left_s -= seconds;
    } else if (profile->dips.every_bytes > 0) {
        flash->undipped_bytes += bytes;
        if (profile->dips.every_bytes - flash->undipped_bytes < crumb_bytes) {
            flash->undipped_bytes = 0;
            flash->dip_left_s = profile->dips.length_s;
        }
    }
}

/* A full cache is emptied a batch at a time, and each batch is then filled at speed: a sawtooth. */
static void fold_under_load(struct flash *flash, double seconds, bool random)
{
    const struct profile *profile = flash->profile;
    enum refolding when = profile->folding.under_load;
    double batch_bytes = fmin(profile->folding.batch_bytes, flash->cache_used_bytes);
    if (flash->fold_left_s > 0) {
        flash->fold_left_s -= seconds;
        if (flash->fold_left_s <= 0)
            flash->cache_used_bytes -= batch_bytes;
    } else if (when == REFOLD_ALWAYS || (when == REFOLD_RANDOM && random)) {
        flash->fold_left_s = batch_bytes / profile->folding.bytes_per_s;
    }
}

/* A small range that is written again and again voids its own older copies in the cache, which are
 * then erased without being folded. */
static bool is_rewritten_in_cache(struct flash *flash, struct span span)
{
    return (double)span.length_bytes <= flash_cache_bytes(flash) / 2 &&
           flash_inspect(flash, span).cached > 0.99;
}

void flash_write(struct flash *flash, struct span span, double bytes, double seconds, bool random,
                 bool may_repeat)
{
    bool cached = flash_plan_write(flash, random).cached;
    bool rewritten = is_rewritten_in_cache(flash, span);
    contents_write(&flash->contents, span, bytes, may_repeat, readable_cache_bytes(flash));
    flash->clean_bytes = fmax(0, flash->clean_bytes - bytes);
    flash->fragmentation +=
        ((random ? 1 : 0) - flash->fragmentation) * -expm1(-bytes / flash->profile->capacity_bytes);
    if (cached) {
        flash->cache_used_bytes += rewritten ? 0 : bytes / cache_yield(flash, random);
        return;
    }
    flash->cache_used_bytes = fmin(flash->cache_used_bytes, flash_cache_bytes(flash));
    pass_dips(flash, bytes, seconds);
    fold_under_load(flash, seconds, random);
}

void flash_tidy(struct flash *flash, double seconds)
{
    const struct profile *profile = flash->profile;
    double budget_bytes = seconds * profile->folding.bytes_per_s;
    double folded_bytes =
        profile->folding.when_idle ? fmin(budget_bytes, flash->cache_used_bytes) : 0;
    flash->cache_used_bytes -= folded_bytes;
    flash->fold_left_s = flash->dip_left_s = 0;
    if (profile->collection.reserve_bytes == 0)
        return;
    double room_bytes = fmax(0, flash_cache_bytes(flash) - flash->cache_used_bytes);
    double wanted_bytes = profile->collection.reserve_bytes + room_bytes - flash->clean_bytes;
    flash->clean_bytes += fmax(0, fmin(wanted_bytes, budget_bytes - folded_bytes));
}

double flash_discard(struct flash *flash, struct span span)
{
    double dropped_bytes = contents_discard(&flash->contents, span);
    if (dropped_bytes == 0)
        return 0;
    /* Stale pages lie among the dropped ones, and are freed with them. */
    double kept = flash->contents.held_bytes / (flash->contents.held_bytes + dropped_bytes);
    double capacity_bytes = flash->profile->capacity_bytes;
    flash->clean_bytes = capacity_bytes - (capacity_bytes - flash->clean_bytes) * kept;
    flash->cache_used_bytes *= kept;
    flash->fragmentation *= kept;
    flash->undipped_bytes *= kept;
    flash->fold_left_s = flash->dip_left_s = 0;
    return dropped_bytes;
}

void flash_close(struct flash *flash)
{
    contents_close(&flash->contents);
}
