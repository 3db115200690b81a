/* The ids of tables and charts: unique in a report, and safe in a URL. The report owns them. */
#pragma once

#include "daemon/report/layout/sweep.h"

/* The sweep's, with the line's label if it has several, and with the ending unless that is NULL. */
NEVER_NULL const char *ids_name_line(struct report *report, const struct sweep *sweep, size_t line,
                                     const char *ending);
/* Gives the sweeps and their lines their ids. */
void ids_name_sweeps(struct report *report);
/* That of its ranked bars. */
NEVER_NULL const char *ids_name_row(struct arena *arena, const struct line *line,
                                    const struct row *row);
/* That of a sweep's curves in another metric than its lead. */
NEVER_NULL const char *ids_name_curves(struct arena *arena, const struct sweep *sweep,
                                       const struct row *row);
