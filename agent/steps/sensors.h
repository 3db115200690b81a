/* Reads a drive's temperatures during a step, slowly and on a thread of its own: each reading is a
 * command to the drive, and may block. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/engine/sampler.h"

struct sensors;

/* NULL if the step wants no readings or the drive has no sensor. The other calls take NULL. */
struct sensors *sensors_start(struct drive *drive, const struct step *step,
                              struct control *control);
struct thermometer sensors_thermometer(struct sensors *sensors);
/* Adds the facts on throttling to a load's report, and frees the sensors. */
void sensors_stop(struct sensors *sensors, struct step_report *report);
