/* The table of what changed in the drives' health during their runs. */
#pragma once

#include "daemon/report/report.h"

void health_add_table(struct report *report, struct section *section);
