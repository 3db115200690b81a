/* What the writer does for the store beside its tasks, for this folder alone. */
#pragma once

#include "daemon/lab/core/state.h"

/* In a transaction, for some milliseconds: what deleted and unfinished things have left, and unless
 * it may only free space, the coarser levels. */
bool upkeep_work(struct lab *lab, bool only_freeing, bool *more, struct error *error);
/* Measures the disk, and tells the log and the listener when it runs low or full. */
enum room upkeep_watch_disk(struct lab *lab);
