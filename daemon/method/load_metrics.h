/* The metrics that the kinds with timed loads share. */
#pragma once

#include "daemon/method/layout.h"
#include "daemon/method/record.h"

extern const struct metric_spec metric_bytes_per_s, metric_iops;
extern const struct metric_spec metric_latency_mean, metric_latency_p50, metric_latency_p99,
    metric_latency_p999, metric_latency_p9999, metric_latency_p99999, metric_latency_max;
extern const struct metric_spec metric_read_latency_mean, metric_write_latency_mean,
    metric_read_latency_p99, metric_write_latency_p99;
extern const struct metric_spec metric_read_bytes, metric_write_bytes;
/* Of a burst over its counterparts. */
extern const struct metric_spec metric_sustained_ratio, metric_evicted_ratio;
extern const struct metric_spec *const counterpart_ratios[COUNTERPART_ROLES];

/* For a kind's list. */
#define LATENCY_METRICS                                                                            \
    &metric_latency_mean, &metric_latency_p50, &metric_latency_p99, &metric_latency_p999,          \
        &metric_latency_p9999, &metric_latency_p99999, &metric_latency_max
#define DIRECTION_METRICS                                                                          \
    &metric_read_latency_mean, &metric_write_latency_mean, &metric_read_latency_p99,               \
        &metric_write_latency_p99
#define LOAD_METRICS                                                                               \
    &metric_bytes_per_s, &metric_iops, LATENCY_METRICS, DIRECTION_METRICS, &metric_read_bytes,     \
        &metric_write_bytes

/* Rows of a kind's table_specs. */
#define DIRECTION_MEANS_TABLE                                                                      \
    "directions", "mean latency of reads and of writes",                                           \
        METRICS(&metric_read_latency_mean, &metric_write_latency_mean), .of_mixes = true
#define DIRECTION_TAILS_TABLE                                                                      \
    "directions-p99", "99th percentile of reads and of writes",                                    \
        METRICS(&metric_read_latency_p99, &metric_write_latency_p99), .of_mixes = true

/* The settings along which timed loads form curves, for a kind's layout. */
extern const struct axis_spec load_axes[];

/* LOAD_METRICS, of these steps taken together. */
void outcome_load_metrics(struct outcome *outcome, const struct step_record *const steps[],
                          size_t count);
/* LATENCY_METRICS. Takes NULL. */
void outcome_latencies(struct outcome *outcome, const struct histogram *latency);
/* "9,100 IOPS, 35.5 MiB/s, at a mean latency of 109 µs.", from those metrics. */
void outcome_say_load(struct outcome *outcome);
/* A kind's `derive`: speed and IOPS follow each other's correction. */
void load_metrics_derive(struct result *result, const struct run_results *results);
/* A kind's `choose_lead`, where it is always the speed. */
const struct metric_spec *load_lead_speed(const struct result *result, const char *swept);
/* Likewise: IOPS for small random requests, else the speed. */
const struct metric_spec *load_lead_by_size(const struct result *result, const char *swept);

/* A kind's `choose_score_part`: by the share of reads. */
enum score_part load_score_part(const struct point *point);
