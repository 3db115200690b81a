/* Every figure that says something of its own: a point's speed and its IOPS are one. */
#pragma once

#include "daemon/report/layout/headlines.h"
#include "daemon/report/pooling.h"
#include "daemon/report/table.h"

struct figures {
    struct headline *items;
    size_t count;
};

/* Only those that are ranked. Tail latencies scatter too much to call a drive odd by. */
struct figures figures_list(struct report *report, bool with_tail_latencies);
const struct line *figure_line(const struct headline *figure);
struct scale figure_scale(const struct report *report, const struct headline *figure);
/* "2,000 IOPS" */
NEVER_NULL const char *figure_word_value(const struct report *report, const struct headline *figure,
                                         double value);
/* NULL unless several drives of this group have the figure. */
const struct cell_spread *figure_find_lot(const struct headline *figure, size_t column);
/* The values behind the group's cell, in rising order. */
struct pooled_values figure_list_sorted(struct arena *arena, const struct headline *figure,
                                        size_t column);
