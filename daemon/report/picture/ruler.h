/* Places the values of a chart's axis on a drawing, and chooses round figures to label it with. */
#pragma once

#include "daemon/report/chart.h"

enum { RULER_MAX_TICKS = 24 };

struct ruler {
    double low, high;
    double from_px, to_px;
    bool log;
    double ticks[RULER_MAX_TICKS];
    size_t tick_count;
    int decimals;
};

/* From zero where that is meaningful, and ending on a tick. The caller sets its pixels. */
struct ruler ruler_for_values(const struct chart *chart, bool y2);
/* Just spans the x of a CHART_SERIES. */
struct ruler ruler_for_x(const struct chart *chart);
/* Values beyond the ends are placed at them. */
double ruler_place(const struct ruler *ruler, double value);
struct figure ruler_label(const struct ruler *ruler, size_t tick);
