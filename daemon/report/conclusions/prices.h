/* What a score is worth at the drive's price. Prices in different currencies never meet. */
#pragma once

#include "daemon/report/conclusions/score.h"

/* Fills in the members that follow from the spec sheets. */
void prices_judge(struct score *scores, size_t count);
/* Whether both have a score and a price, in the same currency. */
bool prices_compare(const struct score *a, const struct score *b);
