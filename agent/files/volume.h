/* A drive on loan to a file system, for the length of one step.
 *
 * The mount is attached to no folder of any namespace: only this process's descriptor reaches it,
 * and the kernel unmounts it when that closes, also in a crash. Between steps the file system's
 * magic numbers are inverted. So nothing else can find or mount it in a pause, and wherever a run
 * ends there is no file system left to remove. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/drive/kernel/counters.h"
#include "agent/engine/control.h"

struct filesystem_type;

/* Needs volume_close whether or not volume_open succeeds. */
struct volume {
    struct drive *drive;
    const struct filesystem_type *type;
    struct drive_loan loan; /* its disk is a block device */
    glob_t queues;          /* of that */
    bool lent, mounted;
    int loop, root; /* or -1 */
};

bool volume_open(struct volume *volume, struct drive *drive, const char *filesystem,
                 struct error *error);
/* Sets the fact `mkfs`. Returns soon once the control is stopping, which is no failure. */
bool volume_format(struct volume *volume, struct control *control, json_t *facts,
                   struct error *error);
/* With nothing of it cached. Sets the root and the fact `mount_options`. */
bool volume_mount(struct volume *volume, bool discards, json_t *facts, struct error *error);
/* These two from any thread. A drive that is gone counts zeros. */
struct counters volume_count(const struct volume *volume);
bool volume_sync(const struct volume *volume, struct error *error);
/* Once every file on it is closed. Adds a flag if another program used the drive meanwhile. */
bool volume_close(struct volume *volume, json_t *flags, struct error *error);
