/* A drive's volatile write cache. Its first setting is in the ledger for as long as it is changed.
 */
#pragma once

#include "agent/drive/state.h"

/* Puts the setting back if a job changed it. The caller does not hold the set's lock. */
void cache_restore(struct drive *drive, const struct disk *disk, int descriptor);
