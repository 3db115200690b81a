/* What voids a test although nobody touched the drive: the bench slept, or the drive's controller
 * was reset. For the job's thread, but for incidents_close. */
#pragma once

#include "agent/drive/state.h"

/* False, with a flag if it was a reset, if either has happened since the last job began. */
bool incidents_attest(struct drive *drive, json_t *flags, struct error *error);
/* Forgets what came before, and watches from here on. */
void incidents_begin_job(struct drive *drive);
/* Gives the report the kernel's messages and the PCIe errors since the last step, if there were
 * any of note. */
void incidents_end_step(struct drive *drive, struct step_report *report);
void incidents_end_job(struct drive *drive, json_t *flags);
/* The caller holds the set's lock. */
void incidents_close(struct drive *drive);
