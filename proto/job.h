/* What the agent, the scheduler and the method must agree on about a job. */
#pragma once

#include "proto/clock.h"

/* A pause that runs over by more than this is flagged. */
#define PAUSE_OVERRUN_LIMIT_NS (5 * NS_PER_MINUTE)

enum job_outcome { JOB_DONE, JOB_SPOILED, JOB_INTERRUPTED, JOB_CANCELLED, JOB_FAILED };
