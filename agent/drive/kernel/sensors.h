/* A drive's temperatures, through hwmon. */
#pragma once

#include "agent/drive/identity/disk.h"

/* Its hwmon folder; "" if it has none. This sends the drive nothing. */
struct path sensors_find(const struct disk *disk);
