/* Runs the steps that write pages and check them, on a descriptor. Its memory does not depend on
 * the size of the drive. */
#pragma once

#include "agent/engine/sampler.h"

struct pages_target {
    int descriptor; /* O_DIRECT; the step's range has been checked against it */
    struct thermometer thermometer;
    /* Asked after failed requests, so that a drive that is unplugged is not called damaged. If
     * patient, it gives the kernel a moment to notice. */
    bool (*is_gone)(void *context, bool patient);
    void *context;
};

/* As an engine's run_step. */
bool pages_run(const struct pages_target *target, const struct step *step, struct control *control,
               struct step_report *report, struct error *error);
