/* What the spot checks of a step's reads would find on a simulated drive. */
#pragma once

#include "agent/sim/model.h"
#include "proto/step.h"

/* After the step, before which the drive had been idle this long. */
void sim_spot_check(const struct model *model, const struct step *step, double idle_s,
                    struct step_report *report);
