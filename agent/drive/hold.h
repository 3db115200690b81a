/* What the agent keeps up for a drive from the first job of a run to its end, pauses included: the
 * kernel's settings, a bench that stays awake, and an eye on the kernel's log. */
#pragma once

#include "agent/drive/state.h"

/* For the job's thread, at the start of every job. */
void hold_begin(struct drive *drive);
/* The caller holds the set's lock. It does nothing if the drive is not held. */
void hold_end(struct drive *drive);
/* The caller holds the set's lock. It does nothing until a while after hold_end. */
void hold_let_bench_sleep(struct drive *drive, uint64_t now_ns);
