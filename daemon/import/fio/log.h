/* One bandwidth or IOPS log of fio's: rows of `ms, value, direction, block size`. */
#pragma once

#include "daemon/import/grid.h"
#include "daemon/import/series/history.h"

struct log_row {
    double at_s, value;
    uint64_t block_bytes; /* 0 in an average */
};

/* The writes of one job. */
struct job_log {
    struct log_row *rows;
    size_t count;
};

/* Starts as {0}. The declaring scope owns it. */
struct job_logs {
    struct job_log *items;
    size_t count;
};

#define AUTO_JOB_LOGS CLEANUP(job_logs_free)

/* Appends none for a log without writes, and several if its time starts again. */
bool job_logs_read(const struct grid *grid, struct job_logs *logs, struct error *error);
void job_logs_free(struct job_logs *logs);

/* Whether each row is one request, as without log_avg_msec. */
bool job_log_lists_requests(const struct job_log *log);
/* The time over which each row is an average. origin_s is when the job began. */
double job_log_window_s(const struct job_log *log, double origin_s);
/* scale makes bytes a second of an average's value. */
bool job_log_follow(const struct job_log *log, double origin_s, double scale,
                    struct history *history, struct error *error);
