/* A step's work on one thread of its own, while the job's thread takes the samples. */
#pragma once

#include "agent/engine/sampler.h"

struct errand;

struct errand_order {
    /* It starts the clock once it is ready. The clock stops when it returns, if not before. */
    bool (*work)(struct errand *errand, void *context, struct error *error);
    /* For work that cannot count its own requests, or NULL. Called often on the job's thread, it
     * adds those since the last call, and tells whether there were any. */
    bool (*count)(void *context, struct tally *tally);
    void *context;
    struct thermometer thermometer;
};

/* As an engine's run_step. It fills in the report's times, counts and latencies. */
bool errand_run(const struct errand_order *order, const struct step *step, struct control *control,
                struct step_report *report, struct error *error);

/* For the work. It may use the sampler's timetable, and its one meter if it counts for itself. */
const struct sampler *errand_start_clock(struct errand *errand);
void errand_stop_clock(struct errand *errand);
