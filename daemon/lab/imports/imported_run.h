/* One drive's results from a file, stored as a finished run. */
#pragma once

#include "daemon/lab/core/lab.h"
#include "daemon/lab/imports/upload.h"

struct run_origin {
    int64_t import, drive;
    const char *submitter;
};

/* A write. row is one of the upload's drives. Returns the run's id, or 0. */
int64_t imported_run_store(struct lab_context *context, const struct upload *upload,
                           const json_t *row, struct run_origin origin, struct error *error);
