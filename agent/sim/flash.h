/* Where a simulated drive's writes go: its cache, its clean pages, and the housekeeping that frees
 * both. Its model owns it. */
#pragma once

#include "agent/sim/contents.h"
#include "agent/sim/profile.h"

struct flash {
    const struct profile *profile;
    struct contents contents;
    double cache_used_bytes;
    double clean_bytes;    /* can be written before garbage must be collected */
    double fragmentation;  /* the share of the data that was written in small random pieces */
    double fold_left_s;    /* until a batch that is being folded under load is free */
    double dip_left_s;     /* of the present pause for housekeeping */
    double undipped_bytes; /* written past the cache since the last one */
};

/* How the next writes will be taken. */
struct write_path {
    const struct write_mode *mode;
    bool cached;
    bool collecting;
    double speed;      /* the share of the mode's speed that housekeeping leaves */
    double most_bytes; /* the path changes after this much... */
    double most_s;     /* ...or this long */
};

void flash_open(struct flash *flash, const struct profile *profile);
double flash_cache_bytes(const struct flash *flash);
struct holding flash_inspect(struct flash *flash, struct span span);
struct write_path flash_plan_write(const struct flash *flash, bool random);
/* Within the limits of the plan. */
void flash_write(struct flash *flash, struct span span, double bytes, double seconds, bool random,
                 bool may_repeat);
/* Background work, for this long. */
void flash_tidy(struct flash *flash, double seconds);
/* Gives the bytes of data that were dropped. */
double flash_discard(struct flash *flash, struct span span);
void flash_close(struct flash *flash);
