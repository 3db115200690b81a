/* Where on the drive a fio job works, and how much it does. */
#pragma once

#include "daemon/fio/load.h"

/* Of one clone. An extent of 0 is not set. */
struct job_extents {
    struct extent offset, increment, size, volume;
    uint64_t runtime_ns;
    bool has_own_files; /* which on a drive follow one another, as if by an increment */
};

/* The files of the jobs that run at once. Starts as {0}, and the declaring scope owns it. */
struct file_places {
    struct file_place *items;
    size_t count;
    uint64_t end_bytes;
};

#define AUTO_FILE_PLACES CLEANUP(file_places_free)

bool job_extents_read(const struct fio_options *options, const struct fio_load *load,
                      struct job_extents *extents, struct error *error);
/* Moves a job whose file is another than those before it behind them. It borrows the options. */
void job_extents_place(struct job_extents *extents, const struct fio_options *options,
                       uint64_t clones, struct file_places *places);
void file_places_free(struct file_places *places);

bool extent_is_set(struct extent extent);
bool extent_equal(struct extent one, struct extent other);
/* It stays at the largest size rather than overflow. */
struct extent extent_times(struct extent extent, double factor);
