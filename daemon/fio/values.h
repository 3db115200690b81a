/* The values of fio's options, in fio's units. An error names the option and its line. The readers
 * by name leave their result as it is if the option is absent. */
#pragma once

#include "daemon/fio/options.h"
#include "proto/units.h"

enum fio_direction { FIO_READ, FIO_WRITE, FIO_TRIM, FIO_DIRECTIONS };

/* 4k, 4KB and 0x1000 are 4096, and 4KiB is 4000, unless kb_base=1000 swaps them. */
bool fio_parse_number(const struct fio_options *options, const char *text, uint64_t *number,
                      struct error *error);

bool fio_read_number(const struct fio_options *options, const char *name, uint64_t *number,
                     struct error *error);
/* A size, or 40%. */
bool fio_read_extent(const struct fio_options *options, const char *name, struct extent *extent,
                     struct error *error);
/* Seconds, unless it has a unit. */
bool fio_read_time(const struct fio_options *options, const char *name, uint64_t *ns,
                   struct error *error);

/* An option in the form "reads,writes,trims": the last part also holds for the directions after it,
 * and an empty part changes nothing. Gives the option that sets this direction, or NULL, and its
 * part, which the caller frees. */
const struct fio_option *fio_find_part(const struct fio_options *options, const char *name,
                                       const char *separators, enum fio_direction direction,
                                       char **part);
bool fio_read_numbers(const struct fio_options *options, const char *name,
                      uint64_t numbers[static FIO_DIRECTIONS], struct error *error);
