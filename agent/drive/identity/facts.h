/* What is stored with a run about its drive's place in the bench. Nothing here sends a drive a
 * command. Each object is new, and a fact that is not known is left out. */
#pragma once

#include "agent/drive/identity/disk.h"

/* {model, serial, firmware, interface} */
json_t *facts_identity(const struct disk *disk);
/* Port, driver, links, queue, IOMMU, write cache, power saving. */
json_t *facts_of_disk(const struct disk *disk);
struct drive_traits facts_traits(const char *root, const struct disk *disk);
int facts_numa_node(const struct disk *disk);
/* The power policy of a SATA link; "" for other drives. */
struct attribute facts_sata_power_policy(const struct disk *disk);
