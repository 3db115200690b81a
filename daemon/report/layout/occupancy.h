/* Sets a headline figure beside that of the same test on fuller drives. */
#pragma once

#include "daemon/report/layout/sweep.h"

/* A sweep for each such figure, whose lead it is. The report owns them. */
size_t occupancy_list_sweeps(struct report *report, struct sweep **sweeps);
