/* How streams share a simulated drive: each request waits behind the work of all that are pending.
 * One stream alone gets what timing_interval_s gives it. Pure. */
#pragma once

#include "agent/sim/timing.h"

/* One stream's claim on the drive for a slice of time. */
struct claim {
    const struct step *step;
    double backlog;       /* at a rate: requests that have fallen due and not been made */
    double most_requests; /* that are left of its volume */

    /* From the model. */
    struct cost read, write;
    double flush_s;
    double speed; /* its luck in this slice; about 1 */

    /* What it is given. */
    double iops;
    double read_latency_s, write_latency_s, flush_latency_s;
};

/* With the drive at this share of its speed. */
void sharing_divide(const struct profile *profile, struct claim *claims, size_t count,
                    double speed);
/* Until the stream has caught up with its rate or reached its volume. It may be infinite. */
double sharing_lasts_s(const struct claim *claim);
/* Whether it has fallen behind its rate by more than rounding. */
bool sharing_is_behind(const struct claim *claim);
