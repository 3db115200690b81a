/* Cuts a step into samples by the clock, whether or not anything completes, and adds them up for
 * its report. It belongs to the job's thread. */
#pragma once

#include "agent/engine/control.h"
#include "agent/engine/meter.h"
#include "proto/step.h"

/* The drive's latest temperatures. It must not wait for the drive. */
struct thermometer {
    void (*read)(void *context, struct sample *sample); /* or NULL */
    void *context;
};

struct sampler {
    struct control *control;
    struct thermometer thermometer;
    struct timetable timetable;
    bool gives_samples;
    uint8_t stream;       /* for its samples; 0 unless it is set */
    struct meter *meters; /* one for each load thread */
    size_t meter_count;
    uint64_t interval; /* the next one to close */
    struct tally current, total;
};

struct sampler *sampler_new(const struct step *step, size_t meter_count, struct control *control,
                            struct thermometer thermometer);
/* The step begins now. */
void sampler_start(struct sampler *sampler);
/* Gives every sample that is due by this time, at which the step was still going on. Returns when
 * to call again, which is within a second. */
uint64_t sampler_advance(struct sampler *sampler, uint64_t now_ns);
/* After the load threads have ended: gives the last samples, fills in the report's time, counts and
 * latencies, and frees the sampler. */
void sampler_finish(struct sampler *sampler, uint64_t end_ns, struct step_report *report);
