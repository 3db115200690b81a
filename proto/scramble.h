/* Cheap numbers that look random, for offsets and masks. Not for secrets. */
#pragma once

#include <stdint.h>

#define SCRAMBLE_GOLDEN_STEP UINT64_C(0x9e3779b97f4a7c15)

/* SplitMix64's finaliser. */
static inline uint64_t scramble(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* Moves the dice on, and gives a number below the bound. */
static inline uint64_t scramble_roll(uint64_t *dice, uint64_t bound)
{
    *dice += SCRAMBLE_GOLDEN_STEP;
    return (uint64_t)((unsigned __int128)scramble(*dice) * bound >> 64);
}
