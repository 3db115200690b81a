/* The reasons for which a load's figures may be the bench's rather than the drive's. */
#pragma once

#include "agent/engine/cpu_times.h"
#include "agent/engine/sampler.h"
#include "agent/engine/worker.h"

/* Adds flags to the report of a load whose workers have ended. */
void doubts_flag_load(const struct step *step, const struct worker *workers, uint64_t start_ns,
                      const struct cpu_times *cpus, struct step_report *report);
/* overslept_ns is the most by which the sampler woke late. */
void doubts_flag_sampling(const struct sampler *sampler, uint64_t overslept_ns,
                          struct step_report *report);
