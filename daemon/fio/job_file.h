/* A fio job file, as its jobs with all the options that hold for each. */
#pragma once

#include "daemon/fio/options.h"

struct fio_job {
    char *name;
    int line;
    struct fio_options options; /* of the global sections above it, then its own */
};

/* Starts as {0}. The declaring scope owns it. */
struct fio_job_file {
    struct fio_job *jobs;
    size_t count;
};

#define AUTO_FIO_JOB_FILE CLEANUP(fio_job_file_free)

/* Whether UTF-8 text is meant as one, rather than as YAML. */
bool fio_job_file_fits(const char *text);
bool fio_job_file_parse(const char *text, struct fio_job_file *file, struct error *error);
void fio_job_file_free(struct fio_job_file *file);
