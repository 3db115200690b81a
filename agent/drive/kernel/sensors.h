/* A drive's temperatures. */
#pragma once

#include "agent/drive/identity/disk.h"

/* These send the drive nothing. */

/* Its hwmon folder; "" if it has none. */
struct path sensors_find(const struct disk *disk);
/* The temperature that the drive calls critical; NaN if it names none. */
double sensors_read_critical_c(const struct disk *disk);

/* The main sensor, for one command. */
bool sensors_read_main(const struct disk *disk, int16_t *centi_c);
