/* One load thread's I/O buffers. There are more than the depth, so that data for the next writes is
 * made while the drive works on the last ones, and making it does not hold up the queue. */
#pragma once

#include "agent/engine/fresh_data.h"
#include "proto/step.h"

struct pool_buffer {
    char *data;
    size_t stale_bytes; /* at its start: written once already, or read into */
};

struct pool_stack {
    struct pool_buffer *buffers;
    size_t count;
};

struct pool {
    char *memory;
    size_t memory_bytes, block_bytes;
    size_t spares;                  /* how many fresh buffers to keep at hand */
    struct pool_stack fresh, spent; /* those not at the drive */
    struct fresh_data data;
};

/* What one thread of this load needs. */
uint64_t pool_size_bytes(const struct step_load *load);
/* Touches all of the memory, so call it on the thread that will use it. */
bool pool_open(struct pool *pool, const struct step_load *load, struct error *error);
void pool_close(struct pool *pool);

/* For a request of this length. If fresh, that much of it is data that has never been written. */
struct pool_buffer pool_take(struct pool *pool, size_t length_bytes, bool fresh);
void pool_give_back(struct pool *pool, struct pool_buffer buffer);
bool pool_is_low(const struct pool *pool);
/* Makes one more buffer fresh, if the pool is low. */
void pool_restock(struct pool *pool);
