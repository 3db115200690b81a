/* One drive's score, and what it is worth at its price. */
#pragma once

#include "daemon/report/report.h"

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

/* How many of its runs have failed their acceptance. */
size_t run_count_failures(const struct compared_run *run);
/* Of a group, only if all have. */
bool run_has_failed(const struct compared_run *run);
