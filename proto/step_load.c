#include "proto/step_load.h"

#include <sys/param.h>

#include "proto/memory.h"

enum { PERCENT = MIX_WHOLE / 100 };

static bool is_within(uint64_t value, uint64_t most)
{
    return value > 0 && value <= most;
}

static bool has_all_requests(const struct mix *mix)
{
    uint64_t requests = 0;
    for (size_t i = 0; i < mix->count; i++)
        requests += mix->parts[i].requests;
    return mix->count == 0 || requests == MIX_WHOLE;
}

static bool are_sizes_sound(const struct mix *sizes, uint64_t largest_bytes)
{
    for (size_t i = 0; i < sizes->count; i++)
        if (!is_within(sizes->parts[i].size, largest_bytes))
            return false;
    return has_all_requests(sizes);
}

static bool are_zones_sound(const struct mix *zones)
{
    uint64_t space = 0;
    for (size_t i = 0; i < zones->count; i++)
        space += zones->parts[i].size;
    return zones->count == 0 || (space == MIX_WHOLE && has_all_requests(zones));
}

bool load_has_mixed_sizes(const struct step_load *load)
{
    return load->read_sizes.count > 0 || load->write_sizes.count > 0;
}

bool load_check(const struct step_load *load, struct error *error)
{
    if (!is_within(load->block_bytes, STEP_MAX_BLOCK_BYTES) ||
        !is_within(load->depth, STEP_MAX_DEPTH) || !is_within(load->threads, STEP_MAX_THREADS) ||
        load->read_percent > 100 || load->sequential_percent > 100)
        return error_set(error, ERROR_INVALID,
                         "block, depth, threads or read share is out of range");
    if (!are_sizes_sound(&load->read_sizes, load->block_bytes) ||
        !are_sizes_sound(&load->write_sizes, load->block_bytes))
        return error_set(error, ERROR_INVALID, "its sizes make no whole, or exceed its block");
    if (!are_zones_sound(&load->zones))
        return error_set(error, ERROR_INVALID, "its zones make no whole");
    if (load->pattern == PATTERN_SHUFFLED && load_has_mixed_sizes(load))
        return error_set(error, ERROR_INVALID, "a shuffled load has one size");
    if (load->rate_ios_per_s > 0 && load->rate_bytes_per_s > 0)
        return error_set(error, ERROR_INVALID, "a load has one rate at most");
    return true;
}

bool load_is_plain(const struct step_load *load)
{
    return load_keeps_queue_full(load) && !load->with_next && !load->shares_range &&
           !load->has_own_positions && !load_has_mixed_sizes(load) && load->zones.count == 0 &&
           load->align_bytes == 0 && load->sequential_percent == 0;
}

bool load_has_rate(const struct step_load *load)
{
    return load->rate_ios_per_s > 0 || load->rate_bytes_per_s > 0;
}

bool load_keeps_queue_full(const struct step_load *load)
{
    return !load_has_rate(load) && load->flush_every == 0;
}

double load_mean_bytes_of(const struct step_load *load, bool writes)
{
    const struct mix *sizes = writes ? &load->write_sizes : &load->read_sizes;
    if (sizes->count == 0)
        return (double)load->block_bytes;
    double bytes = 0;
    for (size_t i = 0; i < sizes->count; i++)
        bytes += (double)sizes->parts[i].size * sizes->parts[i].requests / MIX_WHOLE;
    return bytes;
}

double load_mean_bytes(const struct step_load *load)
{
    double write_bytes = load_mean_bytes_of(load, true);
    double read_share = (double)load->read_percent / 100;
    return write_bytes + read_share * (load_mean_bytes_of(load, false) - write_bytes);
}

double load_offered_iops(const struct step_load *load)
{
    if (load->rate_bytes_per_s > 0)
        return (double)load->rate_bytes_per_s / load_mean_bytes(load);
    return (double)load->rate_ios_per_s;
}

uint64_t load_find_partial_sector(const struct step_load *load, uint64_t sector_bytes)
{
    const struct mix *both[] = {&load->read_sizes, &load->write_sizes};
    for (size_t direction = 0; direction < COUNT_OF(both); direction++)
        for (size_t i = 0; i < both[direction]->count; i++)
            if (both[direction]->parts[i].size % sector_bytes != 0)
                return both[direction]->parts[i].size;
    if (load->block_bytes % sector_bytes != 0)
        return load->block_bytes;
    return load->align_bytes % sector_bytes != 0 ? load->align_bytes : 0;
}

void load_make_jesd219(struct step_load *load, uint64_t sector_bytes)
{
    static const struct mix_part sizes[] = {
        {512, 4 * PERCENT},   {1024, PERCENT},      {1536, PERCENT},      {2048, PERCENT},
        {2560, PERCENT},      {3072, PERCENT},      {3584, PERCENT},      {4096, 67 * PERCENT},
        {8192, 10 * PERCENT}, {16384, 7 * PERCENT}, {32768, 3 * PERCENT}, {65536, 3 * PERCENT}};
    load->pattern = PATTERN_RANDOM;
    load->read_percent = 40;
    load->read_sizes.count = COUNT_OF(sizes);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        load->block_bytes = roundup(sizes[i].size, sector_bytes);
        load->read_sizes.parts[i] =
            (struct mix_part){(uint32_t)load->block_bytes, sizes[i].requests};
    }
    load->write_sizes = load->read_sizes;
    load->align_bytes = MAX(4096, sector_bytes);
    load->zones = (struct mix){
        3,
        {{5 * PERCENT, 50 * PERCENT}, {15 * PERCENT, 30 * PERCENT}, {80 * PERCENT, 20 * PERCENT}}};
}
