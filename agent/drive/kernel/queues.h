/* The kernel's queues in front of a disk, and what they let through. */
#pragma once

#include "agent/drive/identity/disk.h"

/* Their folders in sysfs. With NVMe multipath those are the hidden paths' (nvme0c1n2 for nvme0n2):
 * the disk that is opened only passes requests on, and older kernels count nothing there. */
glob_t queues_find(const struct disk *disk);

/* Each is 0 if it is not known. */
struct queue_limits {
    uint64_t request_bytes;          /* a longer request is split */
    uint64_t hardware_request_bytes; /* how far that can be raised */
    uint64_t segments;               /* so is one in more pieces of memory than this */
    uint64_t places;                 /* for requests, in each hardware queue */
    uint64_t hardware_queues;
    uint64_t device_places; /* what a SATA, SAS or USB drive takes at once */
    struct attribute scheduler;
    bool merges;
};

struct queue_limits queues_read_limits(const struct disk *disk);
/* How many of the requests that so many threads keep pending can be at the drive. */
uint64_t queues_reachable_depth(const struct queue_limits *limits, uint64_t requests,
                                uint64_t threads);
