/* What fio reported of its jobs, in whichever of its forms, and the results that this makes. */
#pragma once

#include "daemon/fio/load.h"
#include "daemon/import/import.h"

/* unified_rw_reporting gives one side for all directions. */
enum { FIO_MIXED = FIO_DIRECTIONS, FIO_SIDES };
enum { FIO_MAX_JOBS = 2000, FIO_MAX_OPTIONS = 500, FIO_PERCENTILES = 3 };

extern const char *const fio_side_names[FIO_SIDES + 1];
extern const double fio_percentiles[FIO_PERCENTILES];

/* All 0 if there were no such requests, and a latency is 0 if it was not measured. */
struct fio_side {
    double iops, bytes_per_s, bytes, runtime_ms;
    double latency_mean_ns, latency_max_ns, percentiles_ns[FIO_PERCENTILES];
};

/* One job, or with group_reporting the sum of a group under the options of its last. */
struct fio_entry {
    char *name, *host;
    int64_t group, process;
    double error;
    struct fio_side sides[FIO_SIDES];
    struct fio_options options; /* its own; none if the report leaves them out */
    uint64_t summed_jobs;       /* 0 if the report does not show it */
    bool sums_unlike_jobs;
    uint64_t usual_depth; /* the power of two at or below its commonest depth, up to 64; or 0 */
};

/* Starts as {0}. The declaring scope owns it. */
struct fio_report {
    struct fio_entry *entries;
    size_t count;
    struct fio_options globals; /* of all global sections, with nothing to mark their ends */
    bool is_text;               /* which shows only the main options */
};

#define AUTO_FIO_REPORT CLEANUP(fio_report_free)

/* The clones of a job (numjobs) become one result. */
bool fio_report_import(const struct fio_report *report, const struct import_options *options,
                       struct import *import, struct error *error);
void fio_report_free(struct fio_report *report);
void fio_entry_free(struct fio_entry *entry);
