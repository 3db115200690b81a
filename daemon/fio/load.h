/* The requests that a fio job makes, by its options. Job files and fio's reports share this. */
#pragma once

#include "daemon/fio/values.h"

enum { FIO_MAX_SIZES = 64 };

struct fio_block_share {
    uint64_t bytes;
    double percent;
};

struct fio_blocks {
    uint64_t least_bytes, most_bytes;
    size_t count; /* 0 for a range of more sizes than are listed here */
    struct fio_block_share sizes[FIO_MAX_SIZES];
    const struct fio_option *source; /* NULL for fio's default */
};

/* It borrows from the options. */
struct fio_load {
    bool does[FIO_DIRECTIONS];
    bool skips;            /* as rw=read:4k does */
    uint64_t read_percent; /* of reads and writes */
    uint64_t random_percent[FIO_DIRECTIONS];
    struct fio_blocks blocks[FIO_DIRECTIONS];
    uint64_t depth; /* 1 with a synchronous engine */
    uint64_t jobs;
    bool is_direct;
};

bool fio_load_read(const struct fio_options *options, struct fio_load *load, struct error *error);
/* The first direction that it has. */
enum fio_direction fio_load_direction(const struct fio_load *load);
bool fio_load_is_mixed(const struct fio_load *load);
double fio_blocks_mean_bytes(const struct fio_blocks *blocks);

/* Whether the job's engine waits for each request, whatever its iodepth. */
bool fio_engine_is_synchronous(const struct fio_options *options);
/* Whether it does something else than read and write storage. */
bool fio_engine_is_driveless(const struct fio_options *options);
