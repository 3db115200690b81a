/* Groups the lines of a comparison into what one table or chart shows: the points of a test that
 * differ in one setting, or a line on its own. The report owns them. */
#pragma once

#include "daemon/report/report.h"

struct sweep {
    const char *id;               /* unique in the report, and safe in a URL */
    const char *title, *subtitle; /* the second may be NULL */
    const struct kind *kind;
    const struct axis_spec *axis; /* NULL unless it has several points, which lie on one */
    struct line **lines;
    const char **labels; /* what tells each line from the others: "QD 4" */
    size_t count;
    const struct metric_spec
        *lead; /* the metric that stands for a point; NULL if points stand apart */

    bool ambiguous; /* another test has the same title */
    enum unit_system units;
};

/* Also gives each line its section. */
void sweeps_find(struct report *report);
/* NULL if the sweep has no lead, or the line lacks it. */
const struct row *sweep_lead_row(const struct sweep *sweep, size_t line);
/* Where a suite picks no points of a sweep, its two ends stand for it. */
bool sweep_is_headline(const struct sweep *sweep, size_t line);
