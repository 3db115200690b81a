/* How much I/O a disk has seen, from anyone. All of the agent takes it from here. */
#pragma once

#include "agent/drive/kernel/queues.h"

/* Of the reads or the writes. */
struct traffic {
    uint64_t requests; /* as the drive got them; a flush counts as a write */
    uint64_t merges;   /* requests that went as a part of another */
    uint64_t bytes;
};

struct counters {
    struct traffic read, write;
    uint64_t discard_bytes;
    uint64_t modified_ns; /* all that a regular file can tell */
};

/* False if the disk is gone. */
bool counters_read(const struct disk *disk, struct counters *counters);
/* The same for one who asks often, from queues_find. */
bool counters_read_queues(const glob_t *queues, struct counters *counters);
/* What was added in between. */
struct counters counters_since(const struct counters *before, const struct counters *after);
/* Whether a write or a discard is at the drive, and so not counted yet. */
bool counters_await_writes(const glob_t *queues);
/* False if the kernel was told not to count this disk's I/O. */
bool counters_are_kept(const struct disk *disk);
/* Whether anything was written or discarded in between. */
bool counters_show_change(const struct counters *before, const struct counters *after);
