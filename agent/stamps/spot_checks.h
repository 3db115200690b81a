/* What came of checking one page of each read. It starts as {0}. */
#pragma once

#include "proto/step.h"

struct spot_checks {
    uint64_t checked, wrong;
    uint64_t stale;              /* of the wrong: an earlier write to the same page */
    uint64_t wrong_offset_bytes; /* the lowest */
};

void spot_checks_add(struct spot_checks *into, const struct spot_checks *more);
/* Gives the fact `checked_reads`, and the flag `wrong-data` if it is due. */
void spot_checks_report(const struct spot_checks *checks, const struct step *step,
                        struct step_report *report);
