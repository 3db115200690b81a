/* What there is to say of the results that a cell comes from; for pooling.c alone. */
#pragma once

#include "daemon/report/reading.h"

/* Sets the deviations, flags and note. `left_out` of its results do not count. The neighbour is
 * likely to have the same remarks. */
void pool_remarks(struct arena *arena, struct compared_result *own, size_t left_out,
                  const struct compared_result *neighbour);
