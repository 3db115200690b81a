/* What a kind's analysis reads a record and writes its outcome with. The outcome owns all that is
 * added to it. */
#pragma once

#include "daemon/method/method.h"
#include "proto/units.h"

/* The first step of this name, or NULL. */
const struct step_record *record_find(const struct trial_record *record, const char *name);
/* The result's first measured step, or NULL. */
const struct step_record *record_measured(const struct trial_record *record, size_t result);
/* Total bytes over total time. NaN for NULL or no time. */
double step_record_bytes_per_s(const struct step_record *step);

/* NaN leaves the metric out. */
void outcome_metric(json_t *outcome, const char *name, double value);
void outcome_verdict(json_t *outcome, const char *name, const char *word);
/* Takes the value over. */
void outcome_detail(json_t *outcome, const char *name, json_t *value);
/* Adds to the end of the sentence. */
void outcome_say(json_t *outcome, const char *format, ...) PRINTF_LIKE(2);
void outcome_flag(json_t *outcome, const char *code, const char *message);
void outcome_fail(json_t *outcome, const char *format, ...) PRINTF_LIKE(2);

/* The metrics of `io`, of these steps taken together. */
void outcome_load_metrics(json_t *outcome, const struct step_record *const steps[], size_t count);
/* "9,100 IOPS, 35.5 MiB/s, at a mean latency of 109 µs.", from those metrics. */
void outcome_say_load(json_t *outcome);

/* Their rows, for a kind's table. */
#define LATENCY_METRICS                                                                            \
    {"latency_mean_ns", "Mean latency", METRIC_NS, LOWER_IS_BETTER},                               \
        {"latency_p50_ns", "Median latency", METRIC_NS, LOWER_IS_BETTER},                          \
        {"latency_p99_ns", "99th percentile latency", METRIC_NS, LOWER_IS_BETTER, true},           \
        {"latency_p999_ns", "99.9th percentile latency", METRIC_NS, LOWER_IS_BETTER},              \
    {                                                                                              \
        "latency_max_ns", "Longest latency", METRIC_NS, LOWER_IS_BETTER                            \
    }
#define LOAD_METRICS                                                                               \
    {"bytes_per_s", "Speed", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},                          \
        {"iops", "IOPS", METRIC_IOPS, HIGHER_IS_BETTER, true}, LATENCY_METRICS,                    \
        {"read_bytes", "Read", METRIC_BYTES, NOT_RANKED},                                          \
    {                                                                                              \
        "write_bytes", "Written", METRIC_BYTES, NOT_RANKED                                         \
    }

/* Figures for sentences and titles, in binary units. */
struct figure say_size(double bytes);
struct figure say_speed(double bytes_per_s);
struct figure say_seconds(double seconds);
/* To three digits, without a unit: 89,100. */
struct figure say_iops(double iops);
/* "Random read", "Sequential 80% read" */
struct figure say_access(const struct step *load);
/* "4 KiB, depth 4, 2 threads" */
struct figure say_queue(const struct step *load);
