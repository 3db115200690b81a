/* The admin commands that the agent sends to an NVMe drive, through its open namespace. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/drive/identity/disk.h"

enum drive_purge nvme_purge(int descriptor, const struct disk *disk, struct error *error);
/* False if it has no volatile write cache. */
bool nvme_read_write_cache(int descriptor, bool *enabled);
bool nvme_change_write_cache(int descriptor, bool enabled);
struct drive_throttling nvme_read_throttling(int descriptor);
