/* The PCIe, SATA or USB link of a drive, against what the drive could do. */
#pragma once

#include "agent/drive/identity/disk.h"

struct link {
    char now[64];  /* "PCIe 8 GT/s x4"; "" if it is not known */
    char best[64]; /* likewise */
    bool is_slow;
};

struct link link_read(const struct disk *disk);
/* Adds a flag if the link holds the drive back. */
void link_flag(const struct disk *disk, json_t *flags);
