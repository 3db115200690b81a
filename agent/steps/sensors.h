/* Reads a drive's temperatures during a step, as seldom as the step allows and on a thread of its
 * own: each reading is a command to the drive, and may block. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/engine/sampler.h"

struct sensors;

/* Takes the first reading at once, so that it falls before the step's time. NULL if the drive has
 * no sensor, or the step neither wants readings nor writes. The other calls take NULL. */
struct sensors *sensors_start(struct drive *drive, const struct step *step,
                              struct control *control);
struct thermometer sensors_thermometer(struct sensors *sensors);
/* Adds the facts on throttling to a load's report, and frees the sensors. */
void sensors_stop(struct sensors *sensors, struct step_report *report);
