/* The scores in sentences. The report owns them. */
#pragma once

#include "daemon/report/conclusions/scores.h"

/* Which drive is best, and which is worth its price. NULL unless several have a score. */
const char *paragraphs_sum_up(struct report *report);
/* Empty if there is nothing to say. */
NEVER_NULL const char *paragraphs_describe(struct report *report, const struct score *score);
/* How the score is worked out, in one line. */
NEVER_NULL const char *paragraphs_state_formula(struct report *report);
/* NULL if no figure is left out. */
const char *paragraphs_name_left_out(struct report *report);
/* NULL if none of its counted figures is flagged. */
const char *paragraphs_name_doubts(struct report *report, const struct score *score);
