/* Which parts of a simulated drive hold data, and how lately they were written. The drive is cut at
 * the ends of every range that was used, and each piece is taken to be uniform. Its model owns it.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
    uint64_t offset_bytes, length_bytes;
};

struct piece {
    struct span span;
    double filled;       /* the share of it that holds data */
    double fresh;        /* the share that was in the cache after its last write */
    double written_at;   /* written_bytes then */
    double spread_bytes; /* the data in the range over which that write was spread */
};

struct contents {
    struct piece *pieces; /* in order, end to end */
    size_t count;
    double written_bytes; /* ever: the clock by which data ages */
    double held_bytes;
};

/* Shares of a span. */
struct holding {
    double filled, cached;
};

void contents_open(struct contents *contents, uint64_t capacity_bytes);
/* The cache is taken to hold the newest window_bytes. */
struct holding contents_inspect(struct contents *contents, struct span span, double window_bytes);
/* With may_repeat, blocks are picked with replacement; otherwise empty ones come first. */
void contents_write(struct contents *contents, struct span span, double bytes, bool may_repeat,
                    double window_bytes);
/* Gives the bytes of data that were dropped. */
double contents_discard(struct contents *contents, struct span span);
void contents_close(struct contents *contents);
