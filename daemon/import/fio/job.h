/* A reported job with its clones: what it did, and which load that was. */
#pragma once

#include "daemon/import/fio/report.h"

struct reported_job {
    const struct fio_report *report;
    const struct fio_entry *first;
    size_t clone_count;
};

enum load_certainty {
    LOAD_STATED,
    LOAD_INFERRED,     /* the only one of several global sections that fits the figures */
    LOAD_UNKNOWN,      /* the figures are sound, but not whose they are */
    LOAD_CONTRADICTED, /* the figures cannot be of the load that the options name */
};

/* The declaring scope owns it. */
struct job_load {
    enum load_certainty certainty;
    struct error doubt; /* unless it is stated */
    struct fio_options options;
    struct fio_load load;
};

#define AUTO_JOB_LOAD CLEANUP(job_load_free)

void job_load_find(const struct reported_job *job, struct job_load *found);
void job_load_free(struct job_load *found);

/* Over all its clones. The latencies' percentiles stay only where nothing had to be added. */
struct fio_side job_sum_side(const struct reported_job *job, int side);
void fio_side_add(struct fio_side *sum, const struct fio_side *more);
/* A job that writes reads only to verify, and does so afterwards. */
bool job_reads_to_verify(const struct job_load *found);
