/* The line between a running job and the rest of the agent: the order to stop, where its samples
 * go, and the signs by which a hung or overheating drive is noticed. The job owns it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "proto/error.h"
#include "proto/sample.h"

struct control_limits {
    uint64_t hang_timeout_ns;
    uint64_t temperature_c; /* of the drive's main sensor; 0 for none */
    bool follows_drive;     /* the drive's critical temperature takes its place, if it names one */
};

/* One reading may be a sensor's glitch, or a peak that the drive is about to throttle away. */
enum { CONTROL_READINGS_AT_LIMIT = 3 };

/* Make one with control_open. */
struct control {
    /* May block while the daemon is behind, for a drive whose clock is virtual. */
    void (*take_sample)(void *context, const struct sample *sample);
    void *context;
    struct control_limits limits; /* none until they are set */
    const char *state;            /* the agent's folder, with its traces and file sets */

    atomic_uint stopping;
    _Atomic uint64_t overdue_at_ns;
    atomic_uint hot_readings;      /* in a row */
    atomic_int overheated_centi_c; /* the reading that stopped the job, or 0 */
};

void control_open(struct control *control, void (*take_sample)(void *, const struct sample *),
                  void *context);

/* From the job's thread alone. */
void control_take_sample(struct control *control, const struct sample *sample);
/* While no reading is being taken. It may be NaN. */
void control_note_critical_temperature(struct control *control, double celsius);

/* The rest from any thread. */
void control_stop(struct control *control);
/* Sleeps until the boot clock reads this. False as soon as the job is told to stop. */
bool control_sleep_until(struct control *control, uint64_t boot_ns);
/* Once for each reading. Several in a row at the temperature limit stop the job. */
void control_note_temperature(struct control *control, int centi_c);

/* The drive counts as hung unless one of these is called again within the time, or within the hang
 * timeout. A time of 0 ends the watch. */
void control_expect_progress(struct control *control, uint64_t within_ns);
void control_note_progress(struct control *control);
bool control_overdue(const struct control *control);

static inline bool control_stopping(const struct control *control)
{
    return atomic_load(&control->stopping) != 0;
}
