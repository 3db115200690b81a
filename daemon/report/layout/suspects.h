/* What some drives of a lot have in common that the rest do not. */
#pragma once

#include "daemon/report/pooling.h"

/* Drives of a lot that lie side by side in its order by one figure. */
struct lot_part {
    const struct pooled_values *lot;
    size_t from, to;
};

/* Continues a list with "firmware 1.2 against 1.4" for each trait in which the two differ. */
void suspects_add_differences(struct buffer *text, struct lot_part one, struct lot_part other);
/* A sentence if the slow drives share a bench, and the lot has others; else NULL. */
const char *suspects_blame_bench(struct arena *arena, struct lot_part slow);
