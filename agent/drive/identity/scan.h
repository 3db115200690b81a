/* Finds disks and files, and reads who they are. Nothing here opens one. */
#pragma once

#include "agent/drive/identity/disk.h"

/* Every whole disk that holds a medium. */
struct disk_list disk_scan(const char *root);
/* Text that changes when disks come or go. Far cheaper than a scan. */
void disk_census(const char *root, struct buffer *out);

/* The device, partition or regular file that is at this path now. */
bool disk_at_path(const char *root, const char *path, struct disk *disk, struct error *error);
bool disk_of_descriptor(const char *root, int descriptor, struct disk *disk, struct error *error);
