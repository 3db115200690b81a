/* The data of integrity and endurance tests. A page's content follows from its address and the seed
 * of its pass, so nothing is stored to check it. It also tells, to one who knows no seed, which
 * address it was made for. All of it is incompressible, and none of it repeats. */
#pragma once

#include "agent/engine/fresh_data.h"
#include "proto/damage.h"

enum page_state {
    PAGE_SOUND,
    PAGE_STALE,     /* made for this address, with another seed */
    PAGE_MISPLACED, /* made for another address */
    PAGE_CORRUPT,
    PAGE_DROPPED, /* so corrupt that nothing of its data is left */
};

/* One thread owns it. Make one with page_maker_open. */
struct page_maker {
    struct fresh_data generator;
    _Alignas(64) char expected[DAMAGE_PAGE_BYTES];
};

struct page {
    uint64_t offset_bytes; /* a multiple of the page size */
    size_t size;           /* whole sectors: less than a page only at the end of a drive */
    uint64_t seed;
};

void page_maker_open(struct page_maker *maker);
void page_make(struct page_maker *maker, struct page page, char *data);
enum page_state page_check(struct page_maker *maker, struct page page, const char *data);
