/* Each drive's score: a weighted geometric mean of parts, each the geometric mean of its headline
 * figures as a share of the base's. The report owns them. */
#pragma once

#include "daemon/report/layout/headlines.h"

struct titles {
    const char **items;
    size_t count;
};

struct score_figure {
    double value; /* the base's is 100; NaN if there is none */
    unsigned place;
};

struct score {
    const struct compared_run *run;
    struct score_figure overall, parts[SCORE_PARTS];
    const char *reason;  /* why it has none */
    const char **doubts; /* the titles of its counted figures that are flagged */
    size_t doubt_count;

    const char *currency; /* NULL without a price */
    double price, price_per_tb, per_price;
    bool best_buy;
    const struct score *beaten_by; /* one that is clearly better and costs no more */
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
/* How many of its runs have failed their acceptance. */
size_t run_count_failures(const struct compared_run *run);
/* Of a group, only if all have. */
bool run_has_failed(const struct compared_run *run);
