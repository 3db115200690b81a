/* What the parts of the running daemon share. serve.c owns it. The pointers do not change while
 * requests are served; all but the lab and the folder belong to the server's thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "daemon/lab/core/lab.h"

struct traffic {
    uint64_t replies[6]; /* by the first digit of their status */
    uint64_t received_bytes;
    uint64_t connections;
    uint64_t working;             /* calls that are with the lab, waiting polls among them */
    uint64_t in_lane[LANE_COUNT]; /* of those, all but the light ones */
};

struct service {
    struct lab *lab;
    const char *data_folder;
    struct keyring *keyring;
    struct events *events;
    struct webhook *webhook; /* or NULL */
    bool uses_tls;
    char cookie_name[32];
    int64_t started_ms;
    struct traffic traffic;
};
