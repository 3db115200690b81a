/* How much each part counts in the overall score. */
#pragma once

#include "daemon/method/metric.h"
#include "proto/error.h"

struct weights {
    double of_part[SCORE_PARTS];
};

/* "reads:2,files:0". A part that is not named has 1, and so have all if the text is NULL. */
bool weights_parse(const char *text, struct weights *weights, struct error *error);
/* "Sustained writes" */
const char *score_part_title(enum score_part part);
