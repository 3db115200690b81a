/* How much I/O a disk has seen, from anyone. */
#pragma once

#include "agent/drive/identity/disk.h"

struct counters {
    uint64_t read_bytes, write_bytes, discard_bytes;
    uint64_t modified_ns; /* all that a regular file can tell */
};

/* False if the disk is gone. */
bool counters_read(const struct disk *disk, struct counters *counters);
/* False if the kernel was told not to count this disk's I/O. */
bool counters_are_kept(const struct disk *disk);
/* Whether anything was written or discarded in between. */
bool counters_show_change(const struct counters *before, const struct counters *after);
