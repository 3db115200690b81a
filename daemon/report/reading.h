/* A result as a comparison keeps it until its cells are made. */
#pragma once

#include "daemon/report/comparison.h"

struct read_value {
    double value; /* NaN if there is none */
    union {
        const char *reason;              /* as a cell's */
        const struct verdict_word *word; /* in a verdict's row */
    };
};

/* As much of one result as pooling needs: a large comparison has too many to keep them whole. */
struct reading {
    const struct member *member;
    const struct result *source; /* kept for the first of its sort, and with an operator's edits */
    int64_t id;
    size_t variant;
    bool done;
    bool counts; /* it is done, not excluded, and the drive returned the right data */
    struct remarks deviations, flags;
    struct read_value *values; /* by the rows' slots */
    size_t value_count;
};
