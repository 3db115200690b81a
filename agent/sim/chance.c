#include "agent/sim/chance.h"

#include <math.h>

/* SplitMix64. */
static uint64_t next(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

uint64_t chance_hash(const char *text, size_t size)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) {
        uint64_t state = hash ^ (unsigned char)text[i];
        hash = next(&state);
    }
    return hash;
}

double chance_uniform(uint64_t *state)
{
    return ((double)(next(state) >> 12) + 0.5) / 0x1p52;
}

double chance_factor(uint64_t *state, double deviation)
{
    double radius = sqrt(-2 * log(chance_uniform(state)));
    double normal = radius * cos(2 * M_PI * chance_uniform(state));
    return exp(deviation * normal - deviation * deviation / 2);
}
