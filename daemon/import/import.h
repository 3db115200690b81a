/* Reads other programs' result files. It is pure, and a file is taken whole or not at all. */
#pragma once

#include "proto/json.h"
#include "proto/sample.h"

enum {
    IMPORT_MAX_BYTES = 16 << 20,
    IMPORT_MAX_SAMPLES = 500000,
    IMPORT_MAX_DRIVES = 1000,
    IMPORT_MAX_NAME_BYTES = 200,
};

/* What the user said about the file. Each may be NULL or 0. */
struct import_options {
    const char *file_name;
    const char *model;
    const char *decimal; /* "point" or "comma" */
    const char *encoding;

    /* Of a series. */
    const char *kind; /* linear-write or degradation */
    uint64_t capacity_bytes;
    const char *time_column, *speed_column; /* a heading, or a number from 1 */
    const char *time_unit;                  /* a time, a size or % */
    const char *unit;                       /* of the speeds */
    uint64_t block_bytes;
    uint64_t jobs; /* how many fio ran at once */
};

/* Starts as {0}. The declaring scope owns it. A refusal leaves the format and the table, as far as
 * they were found. */
struct import {
    const char *format;
    /* [{model, lower_model, line, serial, spec, trials}]. A trial has test, kind and one of
     * `results`, which has an `outcome` as the store takes it unless it is skipped or a series. */
    json_t *drives;
    struct series series; /* of the only result, which the method has yet to analyse */
    json_t *notes;        /* sentences on what was left out */
    json_t *table;        /* the top of a series' table, as the API's ImportTable; or NULL */
};

#define AUTO_IMPORT CLEANUP(import_free)

/* Tells the format from the content. */
bool import_read(const char *data, size_t size, const struct import_options *options,
                 struct import *import, struct error *error);
void import_free(struct import *import);

#define IMPORT_VOLUME_FLAG "beyond-capacity"

/* Holds what a series wrote against the drive's size: adds a flag, or refuses what cannot be. */
bool import_check_volume(const char *kind, double written_bytes, uint64_t capacity_bytes,
                         json_t *flags, struct error *error);
