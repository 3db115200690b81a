/* One side of a limit, as people write it: 50000, 2ms, 400MiB/s or 90% of claimed. */
#pragma once

#include "daemon/method/metric.h"
#include "proto/units.h"

enum bound_base { BOUND_NONE, BOUND_ABSOLUTE, BOUND_OF_CLAIM, BOUND_OF_BASELINE };

struct bound {
    enum bound_base base;
    double amount; /* in base units, or else a percentage of its base */
};

bool bound_parse(const char *text, enum metric_unit unit, struct bound *bound, struct error *error);
/* "90% of claimed". The bound must be a share. */
struct figure bound_format_share(struct bound bound);
/* A count for a value that is not among the common ones, such as an ATA attribute. */
enum metric_unit bound_unit_of_health(const char *name);
