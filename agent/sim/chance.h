/* Repeatable randomness for the model. A generator is one word, and any value seeds it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

uint64_t chance_hash(const char *text, size_t size);
/* Above 0 and below 1. */
double chance_uniform(uint64_t *state);
/* Above 0, with a mean of 1 and about this standard deviation. */
double chance_factor(uint64_t *state, double deviation);
