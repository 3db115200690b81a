#include "agent/engine/fresh_data.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

/* Four generators' worth of one word. The compiler splits it where vectors are narrower. */
typedef uint64_t lanes __attribute__((vector_size(32)));

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct generators {
    lanes a, b, c, d;
};

ALWAYS_INLINE void advance(struct generators *state, char *out)
{
    lanes result = state->a + state->d;
    lanes shifted = state->b << 17;
    state->c ^= state->a;
    state->d ^= state->b;
    state->b ^= state->c;
    state->a ^= state->d;
    state->c ^= shifted;
    state->d = state->d << 45 | state->d >> 19;
    memcpy(out, &result, sizeof result);
}

/* Two sets, so that one computes while the other waits for its last result. */
ALWAYS_INLINE void fill(struct fresh_data *data, char *buffer, size_t size)
{
    struct generators first, second;
    memcpy(&first, data->state[0], sizeof first);
    memcpy(&second, data->state[1], sizeof second);
    for (size_t at = 0; at < size; at += FRESH_DATA_STRIDE_BYTES) {
        advance(&first, buffer + at);
        advance(&second, buffer + at + sizeof(lanes));
    }
    memcpy(data->state[0], &first, sizeof first);
    memcpy(data->state[1], &second, sizeof second);
}

#ifdef __x86_64__
#define FOR_PROCESSOR(features) __attribute__((target(features)))
#define PROCESSOR_HAS(feature) __builtin_cpu_supports(feature)
#else
#define FOR_PROCESSOR(features)
#define PROCESSOR_HAS(feature) false
#endif

FOR_PROCESSOR("avx2") static void fill_avx2(struct fresh_data *data, char *buffer, size_t size)
{
    fill(data, buffer, size);
}

/* Its rotation and three-way exclusive-or save a third of the instructions. */
FOR_PROCESSOR("avx512vl")
static void fill_avx512(struct fresh_data *data, char *buffer, size_t size)
{
    fill(data, buffer, size);
}

void fresh_data_open(struct fresh_data *data)
{
    randombytes_buf(data->state, sizeof data->state);
    data->method = FRESH_DATA_PORTABLE;
    if (PROCESSOR_HAS("avx2"))
        data->method = FRESH_DATA_AVX2;
    if (PROCESSOR_HAS("avx512vl"))
        data->method = FRESH_DATA_AVX512;
}

void fresh_data_fill(struct fresh_data *data, void *buffer, size_t size)
{
    assert(size % FRESH_DATA_STRIDE_BYTES == 0);
    if (data->method == FRESH_DATA_AVX512)
        fill_avx512(data, buffer, size);
    else if (data->method == FRESH_DATA_AVX2)
        fill_avx2(data, buffer, size);
    else
        fill(data, buffer, size);
}
