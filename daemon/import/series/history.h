/* How much had been written by when, which every form of series comes down to, and the result and
 * samples that this makes. */
#pragma once

#include "daemon/import/import.h"
#include "daemon/import/numbers.h"

#define LONGEST_SERIES_S 4e6
#define FASTEST_BYTES_PER_S 1e12

struct history_mark {
    double at_s, bytes;
};

/* Starts as {0}, at 0 s and 0 bytes. The declaring scope owns it. */
struct history {
    struct history_mark *marks;
    size_t count;
};

#define AUTO_HISTORY CLEANUP(history_free)

struct history_mark history_end(const struct history *history);
/* The time from its end until then was written at this speed. */
void history_extend(struct history *history, double until_s, double bytes_per_s);
/* The sum of several, at even steps. */
void history_add_up(const struct history *parts, size_t count, double step_s, struct history *sum);
void history_free(struct history *history);

/* It sorts them. */
double series_median(double *values, size_t count);

/* The one result of a series, which the import owns. */
json_t *series_begin(const struct import_options *options, struct import *import,
                     struct error *error);
/* The unit that the user gave for the speeds, or NULL. */
bool series_told_unit(const struct import_options *options, const struct known_unit **unit,
                      struct error *error);
/* The size of the requests, or 0 if it is not needed and not known. logged may be 0. */
uint64_t series_choose_block(const struct import_options *options, const struct known_unit *unit,
                             uint64_t logged_bytes, json_t *result);
/* Leaves out the idle time around the writes, and makes the import's samples. */
bool series_finish(const struct history *history, uint64_t block_bytes,
                   const struct import_options *options, json_t *result, struct import *import,
                   struct error *error);
