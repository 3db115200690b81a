/* Each drive's strengths and weaknesses, from its figures, its verdicts and its maker's claims. */
#pragma once

#include "daemon/report/report.h"

/* Fills them in, for one assessment a run. */
void merits_find(struct report *report, struct assessment *assessments);
