/* What a check of a drive's data found. It has one size however large the drive and however much is
 * wrong with it: a map that counts every byte, and a list of the first ranges. It holds no
 * pointers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/json.h"

enum { DAMAGE_PAGE_BYTES = 4096, DAMAGE_CELLS = 512, DAMAGE_MOST_RANGES = 1000 };

enum damage_kind {
    DAMAGE_CORRUPT,
    DAMAGE_STALE,     /* the page's own address, from an earlier pass */
    DAMAGE_MISPLACED, /* a whole page of another address */
    DAMAGE_UNREADABLE,
    DAMAGE_KINDS,
};

struct damage_range {
    uint64_t offset_bytes, length_bytes;
    enum damage_kind kind;
};

struct damage {
    uint64_t offset_bytes, length_bytes; /* what the map covers */
    uint64_t checked_bytes;
    uint64_t dropped_bytes; /* of the corrupt ones: pages with nothing left of their data */
    uint64_t cells[DAMAGE_CELLS][DAMAGE_KINDS];
    struct damage_range ranges[DAMAGE_MOST_RANGES]; /* in order, joined where they touch */
    size_t range_count;
    bool has_more_ranges;
};

extern const char *const damage_kind_names[];

/* Without damage, for a range that is not empty. The caller frees it. */
NEVER_NULL struct damage *damage_new(uint64_t offset_bytes, uint64_t length_bytes);
/* In any order. The range lies within the map, and overlaps none that was added before. */
void damage_add(struct damage *damage, struct damage_range range);
/* Adds what an earlier check of the same range found elsewhere. If either has more ranges than it
 * lists, the counts that result are the least that they can be. */
void damage_add_earlier(struct damage *damage, const struct damage *earlier);

uint64_t damage_bytes(const struct damage *damage, enum damage_kind kind);
uint64_t damage_total_bytes(const struct damage *damage);
/* The last cell in use may be shorter. */
uint64_t damage_cell_bytes(const struct damage *damage);

/* [{offset_bytes, length_bytes, kind}] */
json_t *damage_ranges_to_json(const struct damage *damage);
json_t *damage_to_json(const struct damage *damage);
/* The caller frees it. */
struct damage *damage_from_json(const json_t *json, struct error *error);
