/* The charts of a steady-state test's rounds, from the figures that its analysis tracked. */
#pragma once

#include "daemon/report/layout/sweep.h"

void rounds_add_charts(struct report *report, const struct sweep *sweep, struct section *section);
