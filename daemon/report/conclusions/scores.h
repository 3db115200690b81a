/* Each drive's score: a weighted geometric mean of parts, each the geometric mean of its headline
 * figures as a share of the base's. The report owns them. */
#pragma once

#include "daemon/report/conclusions/score.h"
#include "daemon/report/layout/headlines.h"

struct titles {
    const char **items;
    size_t count;
};

struct scores {
    struct score *items; /* one for each run */
    size_t scored_count;
    const struct score *base; /* NULL if nothing is scored */
    struct titles counted[SCORE_PARTS];
    struct titles left_out; /* the figures that not every scored drive has */
};

NEVER_NULL const struct scores *scores_find(struct report *report);
/* Best first, and those without a score last. */
const struct score **scores_in_order(struct report *report);
