/* Sets the kernel's counters against the agent's own I/O, to prove that nobody else used the drive.
 * For the job's thread. */
#pragma once

#include "agent/drive/state.h"

/* False if the system's tables show the drive in use. */
bool account_check_usage(struct drive *drive, struct error *error);
/* Whether a step of this kind names the size of its requests. Those of a file system's own work
 * are the kernel's to shape, as on any machine. */
bool account_names_requests(enum step_kind kind);
/* Takes in what happened since the last job. False if after_job is not 0 and the drive has changed
 * since that one ended. */
bool account_attest(struct drive *drive, const struct drive_job *job, json_t *flags,
                    struct error *error);
/* From here on all that no step reports is foreign. */
void account_begin_job(struct drive *drive);
/* After the last step: adds the flags that belong to no step. */
void account_settle(struct drive *drive, json_t *flags);
void account_end_job(struct drive *drive, uint64_t ended_ns);
