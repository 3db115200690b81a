#include "agent/engine/pool.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "proto/units.h"

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20, MOST_SPARE_BYTES = 4 << 20 };

static uint64_t round_up(uint64_t bytes, uint64_t unit_bytes)
{
    return (bytes + unit_bytes - 1) / unit_bytes * unit_bytes;
}

static uint64_t count_spares(const struct step_load *load)
{
    if (load->read_percent == 100)
        return 0;
    uint64_t most = round_up(MOST_SPARE_BYTES, load->block_bytes) / load->block_bytes;
    return load->depth < most ? load->depth : most;
}

uint64_t pool_size_bytes(const struct step_load *load)
{
    uint64_t bytes = (load->depth + count_spares(load)) * round_up(load->block_bytes, PAGE_BYTES);
    return load->block_bytes > PAGE_BYTES ? round_up(bytes, HUGE_PAGE_BYTES) : bytes;
}

bool pool_open(struct pool *pool, const struct step_load *load, struct error *error)
{
    *pool = (struct pool){.memory_bytes = pool_size_bytes(load),
                          .block_bytes = load->block_bytes,
                          .spares = count_spares(load)};
    void *memory =
        mmap(NULL, pool->memory_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return error_from_errno(error, errno, "cannot get %s for I/O buffers",
                                units_format_size((double)pool->memory_bytes, UNITS_BINARY).text);
    pool->memory = memory;
    /* Huge pages keep a large request in one piece, which the kernel then need not split. */
    madvise(memory, pool->memory_bytes, MADV_HUGEPAGE);
    madvise(memory, pool->memory_bytes, MADV_DONTFORK);

    size_t count = load->depth + pool->spares;
    pool->fresh.buffers = memory_new(count, sizeof(struct pool_buffer));
    pool->spent.buffers = memory_new(count, sizeof(struct pool_buffer));
    fresh_data_open(&pool->data);
    for (size_t i = count; i-- > 0;) {
        char *buffer = pool->memory + i * round_up(pool->block_bytes, PAGE_BYTES);
        fresh_data_fill(&pool->data, buffer, pool->block_bytes);
        pool->fresh.buffers[pool->fresh.count++] = (struct pool_buffer){buffer, 0};
    }
    return true;
}

void pool_close(struct pool *pool)
{
    if (pool->memory != NULL)
        munmap(pool->memory, pool->memory_bytes);
    free(pool->fresh.buffers);
    free(pool->spent.buffers);
    *pool = (struct pool){0};
}

static struct pool_buffer pop(struct pool_stack *stack)
{
    return stack->buffers[--stack->count];
}

static void refresh_one(struct pool *pool)
{
    struct pool_buffer buffer = pop(&pool->spent);
    fresh_data_fill(&pool->data, buffer.data, buffer.stale_bytes);
    pool->fresh.buffers[pool->fresh.count++] = (struct pool_buffer){buffer.data, 0};
}

struct pool_buffer pool_take(struct pool *pool, size_t length_bytes, bool fresh)
{
    bool takes_spent = fresh ? pool->fresh.count == 0 : pool->spent.count > 0;
    struct pool_buffer buffer = pop(takes_spent ? &pool->spent : &pool->fresh);
    if (fresh && takes_spent)
        fresh_data_fill(&pool->data, buffer.data, length_bytes);
    buffer.stale_bytes = MAX(buffer.stale_bytes, length_bytes);
    return buffer;
}

void pool_give_back(struct pool *pool, struct pool_buffer buffer)
{
    pool->spent.buffers[pool->spent.count++] = buffer;
}

bool pool_is_low(const struct pool *pool)
{
    return pool->fresh.count < pool->spares;
}

void pool_restock(struct pool *pool)
{
    if (pool_is_low(pool))
        refresh_one(pool);
}
