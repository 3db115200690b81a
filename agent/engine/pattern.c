#include "agent/engine/pattern.h"

#include "proto/scramble.h"
#include "proto/units.h"

enum { RANDOM_ALIGNMENT_BYTES = 4096, SHUFFLE_ROUNDS = 4 };

static uint64_t roll_below(struct pattern *pattern, uint64_t bound)
{
    return scramble_roll(&pattern->dice, bound);
}

/* A Feistel network permutes the next even power of two; applying it again to whatever falls
 * outside the range permutes the range itself, with no table. */
static uint64_t shuffle(uint64_t index, uint64_t count, uint64_t key)
{
    unsigned half_bits = (65 - (unsigned)__builtin_clzll(count)) / 2;
    uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    do {
        uint64_t left = index >> half_bits, right = index & mask;
        for (uint64_t round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t mixed = left ^ (scramble(key + round * SCRAMBLE_GOLDEN_STEP + right) & mask);
            left = right;
            right = mixed;
        }
        index = left << half_bits | right;
    } while (index >= count);
    return index;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t blocks_covering(uint64_t bytes, uint64_t block_bytes)
{
    return (bytes + block_bytes - 1) / block_bytes;
}

/* This thread's part of so many bytes, dealt out in blocks. */
static uint64_t share_bytes(const struct step *step, uint64_t bytes, uint64_t thread)
{
    uint64_t blocks = blocks_covering(bytes, step->load.block_bytes);
    return smaller(blocks * (thread + 1) / step->load.threads * step->load.block_bytes, bytes) -
           smaller(blocks * thread / step->load.threads * step->load.block_bytes, bytes);
}

static uint64_t limit_for_thread(const struct step *step, uint64_t thread)
{
    if (step->load.limit_bytes == 0)
        return UINT64_MAX;
    if (step->load.pattern == PATTERN_RANDOM || step->load.shares_range)
        return share_bytes(step, step->load.limit_bytes, thread);
    uint64_t slice_bytes = share_bytes(step, step->length_bytes, thread);
    return step->load.limit_bytes / step->length_bytes * slice_bytes +
           share_bytes(step, step->load.limit_bytes % step->length_bytes, thread);
}

bool pattern_check(const struct step *step, struct error *error)
{
    bool needs_block = step->load.pattern == PATTERN_RANDOM || load_has_mixed_sizes(&step->load) ||
                       step->load.has_own_positions;
    if (!needs_block || step->length_bytes >= step->load.block_bytes)
        return true;
    return error_set(error, ERROR_INVALID, "a range of %s holds no block of %s",
                     units_format_size((double)step->length_bytes, UNITS_BINARY).text,
                     units_format_size((double)step->load.block_bytes, UNITS_BINARY).text);
}

static uint64_t random_stride_bytes(const struct step_load *load)
{
    if (load->align_bytes > 0)
        return load->align_bytes;
    if (load_has_mixed_sizes(load))
        return RANDOM_ALIGNMENT_BYTES;
    return blocks_covering(load->block_bytes, RANDOM_ALIGNMENT_BYTES) * RANDOM_ALIGNMENT_BYTES;
}

static uint64_t place_at(const struct pattern *pattern, uint64_t millionths)
{
    return (uint64_t)((unsigned __int128)pattern->places * millionths / MIX_WHOLE);
}

static void lay_out_random(struct pattern *pattern)
{
    pattern->stride_bytes = random_stride_bytes(pattern->load);
    pattern->places = (pattern->length_bytes - pattern->block_bytes) / pattern->stride_bytes + 1;
    const struct mix *zones = &pattern->load->zones;
    pattern->zones[0] = (struct zone){0, pattern->places};
    uint64_t millionths = 0;
    for (size_t i = 0; i < zones->count; i++) {
        uint64_t first = smaller(place_at(pattern, millionths), pattern->places - 1);
        millionths += zones->parts[i].size;
        uint64_t end = place_at(pattern, millionths);
        pattern->zones[i] = (struct zone){first, end > first ? end - first : 1};
    }
}

static void lay_out_slice(struct pattern *pattern, uint64_t thread)
{
    const struct step_load *load = pattern->load;
    /* A load that is only timed keeps to whole blocks; one that must cover the range cannot. */
    bool keeps_to_blocks = pattern->is_varied || (load->limit_bytes == 0 && pattern->places > 0);
    uint64_t turns = keeps_to_blocks ? pattern->places
                                     : blocks_covering(pattern->length_bytes, load->block_bytes);
    pattern->first = load->shares_range ? 0 : turns * thread / load->threads;
    pattern->end = load->shares_range ? turns : turns * (thread + 1) / load->threads;
    /* With more threads than blocks, some share one. */
    if (pattern->end == pattern->first)
        pattern->end++;
    pattern->at = pattern->first;
    pattern->cursors_bytes[0] = pattern->first * load->block_bytes;
    pattern->cursors_bytes[1] = pattern->cursors_bytes[0];
}

struct pattern pattern_for_thread(const struct step *step, uint64_t thread)
{
    const struct step_load *load = &step->load;
    struct pattern pattern = {.load = load,
                              .is_varied = load_has_mixed_sizes(load) || load->has_own_positions,
                              .order = load->pattern,
                              .start_bytes = step->offset_bytes,
                              .length_bytes = step->length_bytes,
                              .block_bytes = load->block_bytes,
                              .read_percent = load->read_percent,
                              .stride_bytes = load->block_bytes,
                              .places = step->length_bytes / load->block_bytes,
                              .left_bytes = limit_for_thread(step, thread),
                              .dice = scramble(scramble(step->seed) + thread + 1),
                              .shuffle_key = scramble(step->seed)};
    if (load->pattern != PATTERN_RANDOM) {
        lay_out_slice(&pattern, thread);
        return pattern;
    }
    pattern.is_varied |= load->zones.count > 0 || load->sequential_percent > 0;
    lay_out_random(&pattern);
    return pattern;
}

static uint64_t next_place(struct pattern *pattern)
{
    if (pattern->order == PATTERN_RANDOM)
        return roll_below(pattern, pattern->places);
    if (pattern->at == pattern->end) {
        pattern->at = pattern->first;
        pattern->shuffle_key = scramble(pattern->shuffle_key + SCRAMBLE_GOLDEN_STEP);
    }
    uint64_t turn = pattern->at++;
    return pattern->order == PATTERN_SHUFFLED && turn < pattern->places
               ? shuffle(turn, pattern->places, pattern->shuffle_key)
               : turn;
}

static bool roll_write(struct pattern *pattern)
{
    if (pattern->read_percent == 0 || pattern->read_percent == 100)
        return pattern->read_percent == 0;
    return roll_below(pattern, 100) >= pattern->read_percent;
}

static void make_plain_request(struct pattern *pattern, struct request *request)
{
    request->offset_bytes = next_place(pattern) * pattern->stride_bytes;
    request->length_bytes =
        (uint32_t)smaller(pattern->block_bytes, pattern->length_bytes - request->offset_bytes);
    request->is_write = roll_write(pattern);
}

/* 0 for a mix without parts. */
static size_t roll_part(struct pattern *pattern, const struct mix *mix)
{
    size_t part = 0;
    if (mix->count < 2)
        return part;
    for (uint64_t left = roll_below(pattern, MIX_WHOLE); left >= mix->parts[part].requests;)
        left -= mix->parts[part++].requests;
    return part;
}

static uint64_t next_in_slice(const struct pattern *pattern, uint64_t cursor_bytes,
                              uint64_t length_bytes)
{
    bool fits = cursor_bytes + length_bytes <= pattern->end * pattern->block_bytes;
    return fits ? cursor_bytes : pattern->first * pattern->block_bytes;
}

static uint64_t next_in_zones(struct pattern *pattern, uint64_t cursor_bytes, uint64_t length_bytes)
{
    const struct step_load *load = pattern->load;
    bool may_follow =
        load->sequential_percent > 0 && cursor_bytes + length_bytes <= pattern->length_bytes;
    if (may_follow && roll_below(pattern, 100) < load->sequential_percent)
        return cursor_bytes;
    const struct zone *zone = &pattern->zones[roll_part(pattern, &load->zones)];
    return (zone->first + roll_below(pattern, zone->count)) * pattern->stride_bytes;
}

static void make_varied_request(struct pattern *pattern, struct request *request)
{
    const struct step_load *load = pattern->load;
    request->is_write = roll_write(pattern);
    const struct mix *sizes = request->is_write ? &load->write_sizes : &load->read_sizes;
    request->length_bytes = sizes->count > 0 ? sizes->parts[roll_part(pattern, sizes)].size
                                             : (uint32_t)load->block_bytes;
    uint64_t *cursor_bytes = &pattern->cursors_bytes[load->has_own_positions && request->is_write];
    request->offset_bytes = pattern->order == PATTERN_RANDOM
                                ? next_in_zones(pattern, *cursor_bytes, request->length_bytes)
                                : next_in_slice(pattern, *cursor_bytes, request->length_bytes);
    *cursor_bytes = request->offset_bytes + request->length_bytes;
}

bool pattern_next(struct pattern *pattern, struct request *request)
{
    if (pattern->left_bytes == 0)
        return false;
    if (pattern->is_varied)
        make_varied_request(pattern, request);
    else
        make_plain_request(pattern, request);
    request->offset_bytes += pattern->start_bytes;
    pattern->left_bytes -= smaller(pattern->left_bytes, request->length_bytes);
    return true;
}
