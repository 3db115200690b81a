/* Notices when drives that work at once fill a link that they share. The caller holds the set's
 * lock. */
#pragma once

#include "agent/drive/state.h"

void sharing_begin_step(struct drive *drive);
/* Call about once a second: it judges the speeds since the last call. */
void sharing_refresh(struct drive_set *set, uint64_t now_ns);
void sharing_end_step(struct drive *drive, json_t *flags);
