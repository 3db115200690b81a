/* An agent's features. An agent ignores keys that it does not know, so one that was sent a rate it
 * had never heard of would report success: a step goes only to an agent with all that it needs. */
#pragma once

#include "proto/json.h"

enum feature {
#define FEATURE(constant, name, ability) FEATURE_##constant,
#include "proto/features.def"
#undef FEATURE
    FEATURE_COUNT
};

/* A set of features is a uint64_t with a bit for each. */
static inline uint64_t features_of(enum feature feature)
{
    return UINT64_C(1) << feature;
}

static inline bool features_has(uint64_t features, enum feature feature)
{
    return (features & features_of(feature)) != 0;
}

struct step;

/* The features that an agent needs to understand all of this step. */
uint64_t step_needs(const struct step *step);
/* The names of this build's features. */
json_t *features_list(void);
/* Names of a later release are passed over. */
uint64_t features_read(const json_t *names);
/* False if the bench lacks some, with an error that says what to upgrade. */
bool features_require(uint64_t needed, uint64_t offered, const char *bench, struct error *error);
