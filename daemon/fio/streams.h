/* A fio job as the streams of a workload: mostly one. */
#pragma once

#include "daemon/fio/extents.h"
#include "daemon/fio/job_file.h"
#include "daemon/fio/yaml.h"
#include "proto/json.h"

/* What the jobs of one workload share. It borrows all but the places. */
struct stream_context {
    struct suite_yaml *yaml;
    json_t *names;        /* of the streams so far, as keys */
    json_t *notes;        /* sentences, as keys */
    bool has_region;      /* the method gives one, for jobs without a size */
    const char *duration; /* the method's, for jobs without a runtime; or NULL */
    struct file_places places;
};

bool fio_streams_add(const struct fio_job *job, struct stream_context *context,
                     struct error *error);

/* A name that a suite allows, like the one given and not yet among those used, to which it is
 * added. The caller frees it. */
NEVER_NULL char *fio_unique_name(const char *name, json_t *used);
