/* Reads a disk's model, serial and port from sysfs, and derives the ids that it is known by. */
#pragma once

#include "agent/drive/identity/disk.h"

enum { ATA_IDENTIFY_BYTES = 512 };

/* Needs the disk's folder, number and capacity. */
void identity_read(const char *root, struct disk *disk);
/* Fills by_serial and by_place from the rest. They are stored, so the recipe must never change. */
void identity_derive(struct disk *disk);
/* The kernel's copy of a SATA drive's IDENTIFY data. */
bool identity_read_ata(const struct disk *disk, uint8_t data[ATA_IDENTIFY_BYTES]);
/* What udev found out about a device: "E:ID_PATH". */
struct attribute identity_udev(const char *root, dev_t number, const char *key);
/* The file behind a loop device's sysfs folder; "" if there is none. */
struct path identity_backing_file(const char *folder);
