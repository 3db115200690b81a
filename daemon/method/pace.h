/* How fast a drive is expected to be, for the estimates of a plan. Begin with its interface, then
 * add what is known better. */
#pragma once

#include "daemon/method/run_plan.h"

enum pace_load {
    PACE_LARGE,  /* bytes a second in large requests */
    PACE_QUEUED, /* small requests a second, with a deep queue */
    PACE_SINGLE, /* the same, one at a time */
    PACE_LOAD_COUNT,
};

enum pace_direction { PACE_READS, PACE_WRITES, PACE_DIRECTION_COUNT };

struct pace_rate {
    double assumed;
    double amount, seconds; /* as measured; they outweigh what is assumed */
};

struct drive_pace {
    struct pace_rate rates[PACE_DIRECTION_COUNT][PACE_LOAD_COUNT];
    json_t *jobs; /* owned: what earlier ones took, by their steps; or NULL */
};

#define AUTO_PACE CLEANUP(pace_free)

/* Any name but nvme and usb gives a good SATA drive. */
struct drive_pace pace_of_interface(const char *interface);
/* What that takes the drive for: "NVMe". */
const char *pace_typical_name(const char *interface);
void pace_take_claims(struct drive_pace *pace, const json_t *sheet);
void pace_learn_step(struct drive_pace *pace, const struct step *step, uint64_t elapsed_ns,
                     uint64_t moved_bytes);
/* steps is the job's planned list, as json_canonical writes it. */
void pace_learn_job(struct drive_pace *pace, const char *steps, uint64_t elapsed_ns,
                    uint64_t write_bytes);
void pace_free(struct drive_pace *pace);

/* In these a NULL pace is that of a good SATA drive. */
double pace_rate(const struct drive_pace *pace, enum pace_direction direction, enum pace_load load);
double pace_bytes_per_s(const struct drive_pace *pace, const struct step_load *load);
/* For requests that are made one at a time. */
double pace_seconds_for(const struct drive_pace *pace, uint64_t requests, uint64_t read_bytes,
                        uint64_t write_bytes);
/* If the same job was done before, its estimates become what it took then. */
void pace_recall_job(const struct drive_pace *pace, struct planned_job *job);
