/* What the kinds that write pages and check them build their trials with. */
#pragma once

#include "daemon/method/plan.h"

/* The longest that such a test may rest or last. */
#define LONGEST_TEST_NS (UINT64_C(3650) * 24 * NS_PER_HOUR)

/* A write of the range, from which page_plan_check makes its check. */
struct step page_plan_write(const struct plan *plan, uint64_t offset_bytes, uint64_t length_bytes,
                            uint64_t pass);
struct step page_plan_check(struct step write);
/* Adds a step of pages to the job's estimates, which is then still to be planned. */
void page_plan_expect(struct plan *plan, const struct step *step);
