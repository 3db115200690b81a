/* A control whose samples a test can look at. */
#pragma once

#include "agent/engine/control.h"
#include "proto/step.h"

void gather_open(struct control *control, struct series *series);
/* The samples touch end to end and add up to the report, and all but the last are one interval. */
void gather_assert_consistent(const struct series *series, const struct step *step,
                              const struct step_report *report);
