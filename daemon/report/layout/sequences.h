/* The charts of values that an analysis kept, such as a figure in each round. */
#pragma once

#include "daemon/report/layout/sweep.h"

void sequences_add_charts(struct report *report, const struct sweep *sweep,
                          struct section *section);
