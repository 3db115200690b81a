/* The steps that work on a file system, on a real drive. Each mounts it and unmounts it again,
 * outside its own time. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/engine/sampler.h"

/* As an engine's run_step, for a step with a file system. */
bool files_run_step(struct drive *drive, struct thermometer thermometer, const struct step *step,
                    struct control *control, struct step_report *report, struct error *error);
