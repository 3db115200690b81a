/* Reads other programs' result files. It is pure, and a file is taken whole or not at all. */
#pragma once

#include "proto/json.h"
#include "proto/sample.h"

enum { IMPORT_MAX_BYTES = 16 << 20, IMPORT_MAX_SAMPLES = 500000, IMPORT_MAX_DRIVES = 1000 };

/* What the user said about the file. Each may be NULL or 0. */
struct import_options {
    const char *file_name;
    const char *model;
    const char *kind; /* of a series: linear-write or degradation */
    uint64_t capacity_bytes;
    const char *unit; /* of a series' speeds */
    uint64_t block_bytes;
    const char *decimal; /* "point" or "comma" */
    const char *encoding;
};

/* Starts as {0}. The declaring scope owns it. */
struct import {
    const char *format;
    /* [{model, lower_model, line, serial, spec, trials}]. A trial is as in plan_run, without jobs,
     * and each of its results has an `outcome` as from method_analyse unless it is skipped or a
     * series. */
    json_t *drives;
    struct series series; /* of the only result, which the method has yet to analyse */
};

#define AUTO_IMPORT CLEANUP(import_free)

/* Tells the format from the content. */
bool import_read(const char *data, size_t size, const struct import_options *options,
                 struct import *import, struct error *error);
void import_free(struct import *import);
