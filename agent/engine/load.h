/* Runs a load step, and those that run with it, on a descriptor through io_uring: a thread and a
 * ring for each of their threads, while the calling thread takes the samples. */
#pragma once

#include "agent/engine/sampler.h"
#include "agent/stamps/stamps.h"

struct load_target {
    int descriptor; /* O_DIRECT; the step's range has been checked against it */
    int numa_node;  /* or -1 */
    struct thermometer thermometer;
    const struct stamps *stamps; /* or NULL */
    /* For a step with a disturbance: does it, on a thread of its own. */
    bool (*disturb)(void *context, const struct step *step, struct control *control,
                    struct error *error);
    void *context;
};

/* As an engine's run_step. A failure also raises the control's order to stop. */
bool load_run(const struct load_target *target, const struct step *step, struct control *control,
              struct step_report *report, struct error *error);
