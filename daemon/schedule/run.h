/* One run's way through its trials, for this folder alone. A function that may end the run frees
 * it. */
#pragma once

#include "daemon/schedule/schedule.h"

/* One call of schedule_step. */
struct turn {
    struct scheduler *scheduler;
    uint64_t now_ns;
    struct effects *effects;
};

void turn_tell_bench(const struct turn *turn, enum effect_type type,
                     const struct scheduled_bench *bench);

struct scheduled_run *run_add(struct scheduler *scheduler, const struct stored_run *stored,
                              uint64_t now_ns);
void run_free(void *run);
void run_tell(const struct turn *turn, enum effect_type type, const struct scheduled_run *run,
              const char *reason);
void run_save(const struct turn *turn, const struct scheduled_run *run);
void run_set_priority(struct scheduled_run *run, int64_t priority);
void run_set_held(const struct turn *turn, struct scheduled_run *run, bool held);
void run_order_stop(const struct turn *turn, struct scheduled_run *run, enum stop_order stop);
/* Holds it, for a reason that an operator has to see to. */
void run_halt(const struct turn *turn, struct scheduled_run *run, const char *reason);

/* This may end it. */
void run_cancel(const struct turn *turn, struct scheduled_run *run);
/* And these need it to have no job out. */
void run_remove(const struct turn *turn, struct scheduled_run *run);
void run_retry(const struct turn *turn, struct scheduled_run *run, const char *reason);
void run_finish_trial(const struct turn *turn, struct scheduled_run *run);
void run_end_in_death(const struct turn *turn, struct scheduled_run *run, const char *reason);
/* Fails it for the reason of its last attempt. */
void run_give_up(const struct turn *turn, struct scheduled_run *run, const char *reason);
/* After trouble of the bench's own, which spends none of the test's attempts. */
void run_retry_freely(const struct turn *turn, struct scheduled_run *run, const char *reason);
void run_fail(const struct turn *turn, struct scheduled_run *run, const char *reason);
