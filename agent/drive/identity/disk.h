/* What the kernel says that a block device or a file is. */
#pragma once

#include <sys/types.h>

#include "agent/drive/kernel/sysfs.h"
#include "proto/buffer.h"
#include "proto/traits.h"

enum disk_interface {
    DISK_NVME,
    DISK_SATA,
    DISK_SAS,
    DISK_USB,
    DISK_LOOP,
    DISK_FILE,
    DISK_VIRTUAL
};

extern const char *const disk_interface_names[];

/* A digest, safe in any text. */
struct disk_id {
    char text[33];
};

/* Holds no pointers and may be copied. */
struct disk {
    enum disk_interface interface;
    struct path node;       /* what to open */
    struct path folder;     /* in sysfs; "" for a file */
    struct path controller; /* the sysfs folder that holds its model and sensors */
    struct path port;       /* its by-path name, or the file that holds its data */
    dev_t number;           /* of a file: its file system's */
    uint64_t instance;      /* changes when another medium takes this name */
    struct attribute model, serial, firmware, wwid;
    uint64_t namespace_id;
    uint64_t capacity_bytes, sector_bytes;
    bool can_discard, read_only, is_partition;
    bool serial_is_bridges;   /* a USB enclosure's, whichever drive is in it */
    struct disk_id by_serial; /* "" without a sound serial */
    struct disk_id by_place;
};

/* Starts as {0}. */
struct disk_list {
    struct disk *items;
    size_t count;
};

#define AUTO_DISK_LIST CLEANUP(disk_list_free)

void disk_list_free(struct disk_list *list);

/* Whether both are the same medium, with no unplugging in between. */
bool disk_is_same(const struct disk *a, const struct disk *b);
bool disk_is_physical(const struct disk *disk);
/* "sda" */
const char *disk_name(const struct disk *disk);
/* Where sd keeps its settings of a SATA, SAS or USB disk. */
struct path disk_scsi_folder(const struct disk *disk);
/* A path under /dev, moved below the root. Others stay. */
struct path disk_rooted_path(const char *root, const char *path);
/* From "8:16" in a sysfs folder. */
dev_t disk_read_number(const char *folder);
