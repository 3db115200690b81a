/* The idle step: nothing touches the drive's blocks, for a time or until it has cooled down. */
#pragma once

#include "agent/engine/sampler.h"

/* Tells when a temperature has stopped falling. It starts as {0}. */
struct cooling {
    bool has_reading;
    int lowest_centi_c;
    uint64_t fell_at_ns;
};

/* Takes the reading in the sample, if it has one, at this time from the start of the step. */
bool cooling_has_settled(struct cooling *cooling, const struct sample *reading, uint64_t t_ns);

void idle_run(const struct step *step, struct thermometer thermometer, struct control *control,
              struct step_report *report);
