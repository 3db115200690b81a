/* The shape of a load's requests. It holds no pointers and may be copied. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/error.h"

enum { STEP_MAX_DEPTH = 1024, STEP_MAX_THREADS = 64, STEP_MAX_BLOCK_BYTES = 64 << 20 };
enum { STEP_MAX_STREAMS = 16, MIX_MAX_PARTS = 17, MIX_WHOLE = 1000000 };

enum step_pattern {
    PATTERN_SEQUENTIAL, /* each thread has its own slice of the range, and wraps around in it */
    PATTERN_RANDOM,     /* uniform with replacement, aligned to the block and at least 4 KiB */
    PATTERN_SHUFFLED,   /* each block once a pass, in random order */
};

enum disturbance_kind {
    DISTURB_NONE,
    DISTURB_DISCARD,
    DISTURB_DELETE, /* the files victim-0 and on; facts: {discarded_bytes} */
};

/* What another thread does to a range while a load runs. It gives the events "trim-start" and
 * "trim-end", and the load goes on past its duration until it is over. */
struct step_disturbance {
    enum disturbance_kind kind;
    uint64_t after_ns;
    uint64_t offset_bytes, length_bytes;
    uint64_t files;
};

struct mix_part {
    uint32_t size;     /* of a request in bytes, or of a zone in millionths of the range */
    uint32_t requests; /* in millionths */
};

/* How requests are spread over sizes, or over zones that follow one another. The parts, if there
 * are any, make a whole. */
struct mix {
    uint32_t count;
    struct mix_part parts[MIX_MAX_PARTS];
};

struct step_load {
    enum step_pattern pattern;
    uint64_t read_percent;
    uint64_t block_bytes; /* the largest; a sequential pass may end in a shorter request */
    uint64_t depth;       /* of each thread */
    uint64_t threads;
    uint64_t limit_bytes; /* of all threads together, or 0: the range's length is one pass */
    /* With a file system the load is on the start of this file. A simulated drive has no files, and
     * keeps it in the step's range. */
    char file[32];
    struct step_disturbance disturbance;

    /* The rest needs the feature `streams`, unless it is all zero. */
    bool with_next;         /* the next step is a load that runs at the same time */
    bool shares_range;      /* each thread goes through all of it, instead of a slice */
    bool has_own_positions; /* reads and writes each follow on from their own last request */
    struct mix read_sizes, write_sizes; /* none: block_bytes */
    struct mix zones;                   /* of random requests; none: evenly */
    uint64_t align_bytes;        /* of random requests; 0: the block in whole pages, or a page */
    uint64_t sequential_percent; /* of a random load's requests follow on from the last */
    uint64_t rate_ios_per_s, rate_bytes_per_s; /* of all threads together; one at most */
    uint64_t flush_every;                      /* writes of a thread */
};

bool load_check(const struct step_load *load, struct error *error);
/* Whether an agent without the feature `streams` would understand all of it. */
bool load_is_plain(const struct step_load *load);
bool load_has_mixed_sizes(const struct step_load *load);
bool load_has_rate(const struct step_load *load);
/* Without a rate or flushes it always has its depth of requests pending. */
bool load_keeps_queue_full(const struct step_load *load);

/* The mean size of its reads or of its writes, and of all its requests. */
double load_mean_bytes_of(const struct step_load *load, bool writes);
double load_mean_bytes(const struct step_load *load);
/* Requests a second at its rate; 0 without one. */
double load_offered_iops(const struct step_load *load);
/* The first of its sizes and alignments that is not whole sectors, or 0. */
uint64_t load_find_partial_sector(const struct step_load *load, uint64_t sector_bytes);

/* Gives it the pattern, sizes and zones in the style of JEDEC's enterprise endurance workload. */
void load_make_jesd219(struct step_load *load, uint64_t sector_bytes);
