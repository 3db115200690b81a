/* What voids a test although nobody touched the drive: the bench slept, or the drive's controller
 * was reset. The first four are for the job's thread. */
#pragma once

#include "agent/drive/state.h"

/* False if the bench has slept since the last job began, or there was a reset and it is minded.
 * A reset adds a flag either way. */
bool incidents_attest(struct drive *drive, bool minds_reset, json_t *flags, struct error *error);
/* Forgets what came before, and watches from here on. */
void incidents_begin_job(struct drive *drive);
/* Gives the report the kernel's messages and the PCIe errors since the last step, if there were
 * any of note. */
void incidents_end_step(struct drive *drive, struct step_report *report);
void incidents_end_job(struct drive *drive, json_t *flags);

/* The caller of these holds the set's lock. */

/* Whether the bench has slept since the last job of a run that goes on, and in words. */
bool incidents_slept_in_pause(const struct drive *drive, struct error *error);
void incidents_close(struct drive *drive);
