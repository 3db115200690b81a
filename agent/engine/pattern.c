#include "agent/engine/pattern.h"

#include "proto/units.h"

enum { RANDOM_ALIGNMENT_BYTES = 4096, SHUFFLE_ROUNDS = 4 };

static const uint64_t golden_step = UINT64_C(0x9e3779b97f4a7c15);

/* SplitMix64's finaliser. */
static uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static uint64_t roll_below(struct pattern *pattern, uint64_t bound)
{
    pattern->dice += golden_step;
    return (uint64_t)((unsigned __int128)scramble(pattern->dice) * bound >> 64);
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
            uint64_t mixed = left ^ (scramble(key + round * golden_step + right) & mask);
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
    if (step->load.pattern == PATTERN_RANDOM)
        return share_bytes(step, step->load.limit_bytes, thread);
    uint64_t slice_bytes = share_bytes(step, step->length_bytes, thread);
    return step->load.limit_bytes / step->length_bytes * slice_bytes +
           share_bytes(step, step->load.limit_bytes % step->length_bytes, thread);
}

bool pattern_check(const struct step *step, struct error *error)
{
    return step->load.pattern != PATTERN_RANDOM || step->length_bytes >= step->load.block_bytes ||
           error_set(error, ERROR_INVALID, "a range of %s holds no block of %s",
                     units_format_size((double)step->length_bytes, UNITS_BINARY).text,
                     units_format_size((double)step->load.block_bytes, UNITS_BINARY).text);
}

struct pattern pattern_for_thread(const struct step *step, uint64_t thread)
{
    struct pattern pattern = {.order = step->load.pattern,
                              .start_bytes = step->offset_bytes,
                              .length_bytes = step->length_bytes,
                              .block_bytes = step->load.block_bytes,
                              .read_percent = step->load.read_percent,
                              .stride_bytes = step->load.block_bytes,
                              .places = step->length_bytes / step->load.block_bytes,
                              .left_bytes = limit_for_thread(step, thread),
                              .dice = scramble(scramble(step->seed) + thread + 1),
                              .shuffle_key = scramble(step->seed)};
    if (step->load.pattern == PATTERN_RANDOM) {
        pattern.stride_bytes = blocks_covering(step->load.block_bytes, RANDOM_ALIGNMENT_BYTES) *
                               RANDOM_ALIGNMENT_BYTES;
        pattern.places = (step->length_bytes - step->load.block_bytes) / pattern.stride_bytes + 1;
        return pattern;
    }
    /* A load that is only timed keeps to whole blocks; one that must cover the range cannot. */
    uint64_t turns = step->load.limit_bytes == 0 && pattern.places > 0
                         ? pattern.places
                         : blocks_covering(step->length_bytes, step->load.block_bytes);
    pattern.at = pattern.first = turns * thread / step->load.threads;
    pattern.end = turns * (thread + 1) / step->load.threads;
    /* With more threads than blocks, some share one. */
    if (pattern.end == pattern.first)
        pattern.end++;
    return pattern;
}

static uint64_t next_place(struct pattern *pattern)
{
    if (pattern->order == PATTERN_RANDOM)
        return roll_below(pattern, pattern->places);
    if (pattern->at == pattern->end) {
        pattern->at = pattern->first;
        pattern->shuffle_key = scramble(pattern->shuffle_key + golden_step);
    }
    uint64_t turn = pattern->at++;
    return pattern->order == PATTERN_SHUFFLED && turn < pattern->places
               ? shuffle(turn, pattern->places, pattern->shuffle_key)
               : turn;
}

bool pattern_next(struct pattern *pattern, struct request *request)
{
    if (pattern->left_bytes == 0)
        return false;
    uint64_t within_bytes = next_place(pattern) * pattern->stride_bytes;
    uint64_t length_bytes = smaller(pattern->block_bytes, pattern->length_bytes - within_bytes);
    pattern->left_bytes -= smaller(pattern->left_bytes, length_bytes);
    request->offset_bytes = pattern->start_bytes + within_bytes;
    request->length_bytes = (uint32_t)length_bytes;
    request->is_write =
        pattern->read_percent == 0 ||
        (pattern->read_percent < 100 && roll_below(pattern, 100) >= pattern->read_percent);
    return true;
}
