/* The chart of one result's latencies by percentile, from its steps' histograms. */
#pragma once

#include "daemon/method/record.h"
#include "daemon/report/layout/sweep.h"

/* For the sweep of a report that has this one result. Adds nothing without a histogram. */
void percentiles_add_chart(struct report *report, const struct sweep *sweep,
                           const struct step_record *steps, size_t count, struct section *section);
