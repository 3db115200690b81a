/* A drive on loan to a file system, for the length of one step.
 *
 * The mount is attached to no folder of any namespace: only this process's descriptor reaches it,
 * and the kernel unmounts it when that closes, also in a crash. Between steps the file system's
 * magic number is inverted. So nothing else can find or mount it in a pause, and wherever a run
 * ends there is no file system left to remove. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/engine/control.h"

struct filesystem_type;

/* Needs volume_close whether or not volume_open succeeds. */
struct volume {
    struct drive *drive;
    const struct filesystem_type *type;
    struct drive_loan loan; /* its path is that of a block device */
    bool lent, mounted;
    int loop, counters, root; /* or -1 */
};

/* What the kernel has counted on the device. */
struct volume_counters {
    uint64_t ios[2], bytes[2]; /* reads, then writes */
    uint64_t discarded_bytes;
};

bool volume_open(struct volume *volume, struct drive *drive, const char *filesystem,
                 struct error *error);
/* Sets the fact `mkfs`. Returns soon once the control is stopping, which is no failure. */
bool volume_format(struct volume *volume, struct control *control, json_t *facts,
                   struct error *error);
/* With nothing of it cached. Sets the root and the fact `mount_options`. */
bool volume_mount(struct volume *volume, bool discards, json_t *facts, struct error *error);
/* From any thread. */
struct volume_counters volume_count(const struct volume *volume);
/* Once every file on it is closed. */
bool volume_close(struct volume *volume, struct error *error);
