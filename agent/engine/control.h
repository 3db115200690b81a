/* The line between a running job and the rest of the agent: the order to stop, where its samples
 * go, and the signs of life by which a hung drive is noticed. The job owns it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "proto/error.h"
#include "proto/sample.h"

/* Make one with control_open. */
struct control {
    /* May block while the daemon is behind, for a drive whose clock is virtual. */
    void (*take_sample)(void *context, const struct sample *sample);
    void *context;

    atomic_uint stopping;
    _Atomic uint64_t overdue_at_ns;
};

void control_open(struct control *control, void (*take_sample)(void *, const struct sample *),
                  void *context);

/* From the job's thread alone. */
void control_take_sample(struct control *control, const struct sample *sample);

/* The rest from any thread. */
void control_stop(struct control *control);
bool control_stopping(const struct control *control);
/* Sleeps until the boot clock reads this. False as soon as the job is told to stop. */
bool control_sleep_until(struct control *control, uint64_t boot_ns);

/* The drive counts as hung unless this is called again within the time. 0 ends the watch. */
void control_expect_progress(struct control *control, uint64_t within_ns);
bool control_overdue(const struct control *control);
