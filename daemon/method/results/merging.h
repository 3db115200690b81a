/* Agents of the first release let the kernel join sequential requests, and did not count them. */
#pragma once

#include "daemon/method/results/result.h"

/* For the results of such an agent on a block device: flags those that it may have happened to. */
void merging_cast_doubt(struct arena *arena, struct run_results *results);
