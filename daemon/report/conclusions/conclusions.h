/* The section that opens a report. Each function does nothing unless that section is shown. */
#pragma once

#include "daemon/report/report.h"

/* The table of scores, the summary and each drive's assessment. */
void conclusions_add_text(struct report *report);
void conclusions_add_charts(struct report *report);
