/* The PCIe, SATA and USB links between a drive and the processor, against what the drive could do.
 */
#pragma once

#include "agent/drive/identity/disk.h"

enum { LINK_MOST_HOPS = 16 };

struct link_hop {
    char place[32];     /* the device or port that tells of it: "0000:03:00.0" */
    char text[32];      /* "PCIe 8 GT/s x4" */
    double bytes_per_s; /* each way, less the line's encoding */
};

struct link {
    struct link_hop hops[LINK_MOST_HOPS]; /* from the drive on, as far as they are known */
    size_t hop_count;
    char now[32];        /* the drive's own; "" if it is not known */
    char best[32];       /* likewise */
    char narrowest[128]; /* in words, with its place if that is not at the drive */
    bool is_slow;
};

struct link link_read(const struct disk *disk);
/* Adds a flag if a link holds the drive back. */
void link_flag(const struct link *link, json_t *flags);

/* What PCIe's error reporting has counted on the drive, or on the adapter that it hangs on. */
struct link_errors {
    uint64_t correctable, nonfatal, fatal;
};

struct link_errors link_read_errors(const struct disk *disk);
/* A new object. */
json_t *link_errors_to_json(const struct link_errors *errors);
