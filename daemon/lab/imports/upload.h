/* A file on its way into the lab. */
#pragma once

#include "daemon/import/import.h"

/* The caller sets the first five, and lends what they point to. */
struct upload {
    struct import_options options;
    int64_t drive;       /* which the file is of, or 0 */
    bool creates_drives; /* for the spec sheets that match none */
    const char *data;
    size_t size;

    struct import import;
    json_t *named_drive; /* as the store has it */
    char meaning[65];    /* a hash of what the file was read as */
};
