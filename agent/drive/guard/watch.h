/* Keeps an eye on drives between jobs: notices other programs' writes, and has a drive examined on
 * a thread of its own, so that one that hangs holds up no other. The caller holds the set's lock.
 */
#pragma once

#include "agent/drive/state.h"

void watch_note_arrival(struct drive *drive);
void watch_note_gone(struct drive *drive);
/* Closes the descriptor that is kept between jobs, if there is one. */
void watch_let_go(struct drive *drive);
/* Takes in the counters of a drive that is not in a job. Any write in them is another program's. */
void watch_note_counters(struct drive *drive, const struct counters *now);
void watch_refresh(struct drive *drive);
/* False if it is still being examined at the deadline, on the boot clock. */
bool watch_wait(struct drive *drive, uint64_t deadline_ns);
/* Whether a job could start, as far as is known. If not, the error says why. */
bool watch_verdict(struct drive *drive, struct error *error);
/* Whether only an operator's word is missing. */
bool watch_is_admittable(struct drive *drive);
