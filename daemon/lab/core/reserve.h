/* Room on the data folder's disk. Deleting from the store takes space before it gives any, so a
 * file holds some back, and lends it to the few writes that must work on a full disk. One thread at
 * a time changes it; any may look. */
#pragma once

#include <stdint.h>

#include "proto/file.h"

struct reserve {
    const char *folder;
    int file; /* -1 if it could not be made yet */
    uint64_t wanted_bytes;
    _Atomic uint64_t held_bytes;
    uint64_t warning_bytes;
};

enum room {
    ROOM_AMPLE,
    ROOM_LOW,    /* time to warn */
    ROOM_SCARCE, /* a large write may fail */
    ROOM_NONE,   /* only the reserve is left */
};

/* With warning_bytes 0 it warns by the size of the disk. */
void reserve_open(struct reserve *reserve, const char *folder, uint64_t warning_bytes);
void reserve_close(struct reserve *reserve);

/* A disk that does not tell its size has ample room. */
enum room reserve_measure(const struct reserve *reserve, struct disk_space *disk);
/* Gives half to the disk, so that a program which takes all there is does not end the reserve. */
void reserve_lend(struct reserve *reserve);
/* As far as there is room. */
void reserve_refill(struct reserve *reserve);
