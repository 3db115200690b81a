/* The kernel's settings of a disk that the agent changes while it holds it. Each is in the ledger
 * before it is changed and until it is put back, so that a crash leaves none behind. */
#pragma once

#include "agent/drive/state.h"

/* These two are for the job's thread. A setting that cannot be changed stays as it is. */

/* Has the kernel count the disk's I/O, and pass discards to a USB bridge that takes them. */
void tuning_prepare(struct drive *drive);
/* With `exact`, requests reach the disk unmerged and as whole as its hardware allows. Without, the
 * kernel shapes them as it did before. The disk is the drive's, or the loop device over it. */
void tuning_shape_requests(struct drive *drive, const struct disk *disk, bool exact);

/* The caller of these holds the set's lock. */
void tuning_restore(struct drive *drive);
/* What an earlier agent left, on whichever disks. */
void tuning_restore_all(struct drive_set *set);
