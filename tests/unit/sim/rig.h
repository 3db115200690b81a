/* One simulated drive behind its engine, and the record of its last step. */
#pragma once

#include "agent/sim/sim.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

struct rig {
    struct sim_set *set;
    struct engine engine;
    uint64_t capacity_bytes;
    struct control control;
    size_t stop_after_samples; /* or 0 */
    struct series samples;
    struct step_report report;
};

#define AUTO_RIG CLEANUP(rig_close)

void rig_open(struct rig *rig, const char *profile);
/* Runs the step, and checks that its samples add up to its report. */
void rig_run(struct rig *rig, struct step step);
void rig_idle(struct rig *rig, uint64_t seconds);
void rig_discard_all(struct rig *rig);
/* One sequential pass, sampled every 100 ms. */
void rig_fill(struct rig *rig, uint64_t offset_bytes, uint64_t length_bytes);
void rig_close(struct rig *rig);

/* 4 KiB requests, sampled each second. */
struct step random_load(uint64_t length_bytes, uint64_t read_percent, uint64_t depth,
                        uint64_t seconds);

/* Of the last step. */
double rig_iops(const struct rig *rig);
/* Between two volumes written. */
double rig_speed_between(const struct rig *rig, double from_bytes, double to_bytes);
/* The volume written before the first sample below this speed. */
double rig_volume_above(const struct rig *rig, double bytes_per_s);
double rig_seconds_below(const struct rig *rig, double bytes_per_s);
