/* Picks the few figures that open a report. The report owns the lists. */
#pragma once

#include "daemon/report/layout/sweep.h"

struct headline {
    const struct sweep *sweep;
    size_t line;
    const struct row *row;
    const char *title;
};

/* Appends the figures that stand for one line. */
void headlines_add_line(struct report *report, const struct sweep *sweep, size_t place,
                        struct headline **headlines, size_t *count);
/* Those of the points that the suites name; if they name none, of the first tests. */
size_t headlines_list(struct report *report, struct headline **headlines);
