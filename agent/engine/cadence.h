/* When the requests of one thread of a load with a rate fall due: on a fixed schedule, whatever the
 * drive does. Times count from the start of the step. */
#pragma once

#include "proto/histogram.h"
#include "proto/step_load.h"

struct cadence {
    double first_ns;    /* threads take turns */
    double ns_per_unit; /* 0 without a rate */
    bool counts_bytes;
    uint64_t units; /* requests or bytes so far */
};

struct cadence cadence_for_thread(const struct step_load *load, uint64_t thread);

/* Of the next request; always 0 without a rate. */
static inline uint64_t cadence_due_ns(const struct cadence *cadence)
{
    return (uint64_t)(cadence->first_ns + (double)cadence->units * cadence->ns_per_unit);
}

static inline void cadence_count(struct cadence *cadence, uint64_t request_bytes)
{
    cadence->units += cadence->counts_bytes ? request_bytes : 1;
}

/* Adds the requests that fell due in a load's last behind_ns and were never made, each with its
 * wait so far. Without them a stall at the end would not show. */
void cadence_add_unserved(struct histogram *response, double iops, uint64_t behind_ns);
