/* The runs of a comparison: their labels, colours and marks, and what to note about their mix. */
#pragma once

#include "daemon/report/comparison.h"

void participants_add(struct comparison *comparison, const json_t *runs);
