/* Incompressible data that never repeats: eight xoshiro256+ generators side by side, seeded by the
 * kernel, in the widest vectors that the processor has. One thread owns a generator. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRESH_DATA_STRIDE_BYTES = 64 };

enum fresh_data_method { FRESH_DATA_PORTABLE, FRESH_DATA_AVX2, FRESH_DATA_AVX512 };

struct fresh_data {
    uint64_t state[2][16];
    enum fresh_data_method method; /* every method gives the same bytes */
};

/* After sodium_init. Picks the fastest method that this processor can run. */
void fresh_data_open(struct fresh_data *data);
/* The size is a multiple of FRESH_DATA_STRIDE_BYTES, as every sector's is. */
void fresh_data_fill(struct fresh_data *data, void *buffer, size_t size);
