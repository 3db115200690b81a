/* What a drive is and can do, as far as planning a run depends on it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "proto/json.h"

/* Results are comparable only within one of these. */
enum target_kind {
    TARGET_REAL,
    TARGET_STAND_IN, /* a file, a loop device or another virtual disk */
    TARGET_SIMULATED,
    TARGET_IMPORTED,
};

struct drive_traits {
    enum target_kind target;
    uint64_t capacity_bytes; /* in whole sectors */
    uint64_t sector_bytes;   /* the smallest request that it takes */
    bool can_discard;
    bool has_sensor;
    char filesystems[64]; /* those that the agent can make and mount on it: "ext4 xfs"; may be "" */
};

extern const char *const target_kind_names[];

json_t *traits_to_json(const struct drive_traits *traits);
bool traits_from_json(const json_t *json, struct drive_traits *traits, struct error *error);
