/* The admin commands that the agent sends to an NVMe drive, through its open namespace. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/drive/identity/disk.h"

enum drive_purge nvme_purge(int descriptor, const struct disk *disk, struct error *error);
/* Whether the drive says that it has no volatile write cache. */
bool nvme_lacks_write_cache(int descriptor);
bool nvme_read_write_cache(int descriptor, bool *enabled);
bool nvme_change_write_cache(int descriptor, bool enabled);
/* From one log page. */
bool nvme_read_heat(int descriptor, struct drive_heat *heat);
/* NaN if it names none. */
double nvme_read_warning_c(int descriptor);
