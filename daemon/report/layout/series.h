/* The charts that are drawn from samples. */
#pragma once

#include "daemon/report/layout/sweep.h"

/* Those of the sweep's kind: all drives together, then each on its own. */
bool series_add_charts(struct report *report, const struct sweep *sweep,
                       const struct sample_source *source, struct section *section,
                       struct error *error);
/* For a comparison of one result: those of its kind, then its speed, latency and temperature. */
bool series_add_result_charts(struct report *report, const struct sweep *sweep,
                              const struct sample_source *source, struct section *section,
                              struct error *error);
/* About how many series its charts have for each run. */
size_t series_count_plots(const struct sweep *sweep);
