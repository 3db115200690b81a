/* Figures that an analysis keeps among its details, made into rows like those of metrics. */
#pragma once

#include "daemon/report/report.h"

/* details[key], or else that of the item of details[list] whose `tag` member is `word`. Where the
 * line has a metric of the same name, that comes first. */
struct detail {
    struct metric_spec metric;
    const char *key;
    const char *list, *tag, *word;
};

/* {phases, events, details}, or NULL. It is parsed when first asked for. */
const json_t *result_findings(struct arena *arena, struct compared_result *result);
/* Ranked. NULL if no run has the figure. */
const struct row *detail_row(struct report *report, const struct line *line,
                             const struct detail *detail);
