/* Shows from the kernel's counters and limits that a drive got the requests that a step names. */
#pragma once

#include "agent/drive/kernel/counters.h"
#include "proto/step_report.h"

/* Sets the report's counts against what the kernel counted on the disk meanwhile. Gives it the fact
 * `device_requests`, and a flag for what differs. */
void proof_judge_requests(const struct disk *disk, const struct counters *counted,
                          struct step_report *report);
/* Adds a flag if the queues have no room for this many requests from so many threads. */
void proof_judge_depth(const struct disk *disk, uint64_t wanted, uint64_t threads,
                       struct step_report *report);
