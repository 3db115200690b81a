/* Sets the kernel's counters against the agent's own I/O, to prove that nobody else used the drive.
 * For the job's thread. */
#pragma once

#include "agent/drive/state.h"

/* Takes in what happened since the last job. False if after_job is not 0 and the drive has changed
 * since that one ended. */
bool account_attest(struct drive *drive, const struct drive_job *job, json_t *flags,
                    struct error *error);
/* From here on all that no step reports is foreign. */
void account_begin_job(struct drive *drive);
/* After the last step: adds the flags that belong to no step. */
void account_settle(struct drive *drive, json_t *flags);
void account_end_job(struct drive *drive, uint64_t ended_ns);
