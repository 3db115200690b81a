#include "daemon/method/load_metrics.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "proto/clock.h"

enum { LARGEST_IOPS_BLOCK_BYTES = 16 << 10 };

const struct metric_spec metric_bytes_per_s = {"bytes_per_s", "Speed", METRIC_BYTES_PER_S,
                                               HIGHER_IS_BETTER, .main = true};
const struct metric_spec metric_iops = {"iops", "IOPS", METRIC_IOPS, HIGHER_IS_BETTER,
                                        .main = true};
const struct metric_spec metric_latency_mean = {"latency_mean_ns", "Mean latency", METRIC_NS,
                                                LOWER_IS_BETTER};
const struct metric_spec metric_latency_p50 = {"latency_p50_ns", "Median latency", METRIC_NS,
                                               LOWER_IS_BETTER};
const struct metric_spec metric_latency_p99 = {"latency_p99_ns", "99th percentile latency",
                                               METRIC_NS, LOWER_IS_BETTER, .main = true};
const struct metric_spec metric_latency_p999 = {"latency_p999_ns", "99.9th percentile latency",
                                                METRIC_NS, LOWER_IS_BETTER};
const struct metric_spec metric_latency_p9999 = {"latency_p9999_ns", "99.99th percentile latency",
                                                 METRIC_NS, LOWER_IS_BETTER, .occasional = true};
const struct metric_spec metric_latency_p99999 = {
    "latency_p99999_ns", "99.999th percentile latency",
    METRIC_NS,           LOWER_IS_BETTER,
    .occasional = true,  .aside = true};
const struct metric_spec metric_latency_max = {"latency_max_ns", "Longest latency", METRIC_NS,
                                               LOWER_IS_BETTER};
const struct metric_spec metric_read_latency_mean = {"read_latency_mean_ns",
                                                     "Mean read latency",
                                                     METRIC_NS,
                                                     LOWER_IS_BETTER,
                                                     .occasional = true,
                                                     .aside = true,
                                                     .absent = "The load has no reads"};
const struct metric_spec metric_write_latency_mean = {"write_latency_mean_ns",
                                                      "Mean write latency",
                                                      METRIC_NS,
                                                      LOWER_IS_BETTER,
                                                      .occasional = true,
                                                      .aside = true,
                                                      .absent = "The load has no writes"};
const struct metric_spec metric_read_latency_p99 = {"read_latency_p99_ns",
                                                    "99th percentile read latency",
                                                    METRIC_NS,
                                                    LOWER_IS_BETTER,
                                                    .occasional = true,
                                                    .aside = true,
                                                    .absent = "The load has no reads"};
const struct metric_spec metric_write_latency_p99 = {"write_latency_p99_ns",
                                                     "99th percentile write latency",
                                                     METRIC_NS,
                                                     LOWER_IS_BETTER,
                                                     .occasional = true,
                                                     .aside = true,
                                                     .absent = "The load has no writes"};
const struct metric_spec metric_read_bytes = {"read_bytes", "Read", METRIC_BYTES, NOT_RANKED,
                                              .aside = true};
const struct metric_spec metric_write_bytes = {"write_bytes", "Written", METRIC_BYTES, NOT_RANKED,
                                               .aside = true};
const struct metric_spec metric_sustained_ratio = {
    "sustained_ratio",  "Over the sustained speed",
    METRIC_RATIO,       NOT_RANKED,
    .occasional = true, .absent = "The run has no sustained figure for this load"};
const struct metric_spec metric_evicted_ratio = {
    "evicted_ratio",    "Over the evicted speed",
    METRIC_RATIO,       NOT_RANKED,
    .occasional = true, .absent = "The run has no figure for this load after an eviction"};

const struct metric_spec *const counterpart_ratios[] = {
    [COUNTERPART_SUSTAINED] = &metric_sustained_ratio,
    [COUNTERPART_EVICTED] = &metric_evicted_ratio};

const struct axis_spec load_axes[] = {
    {"depth", "Queue depth"},
    {"block_bytes", "Block size"},
    {"read_percent", "Read share"},
    {"threads", "Threads"},
    {0},
};

void outcome_latencies(struct outcome *outcome, const struct histogram *latency)
{
    if (latency == NULL || latency->count == 0) {
        for (const struct metric_spec *const *metric = METRICS(LATENCY_METRICS); *metric != NULL;
             metric++)
            outcome_explain(outcome, *metric, "No request was completed");
        return;
    }
    outcome_metric(outcome, &metric_latency_mean, histogram_mean_ns(latency));
    outcome_metric(outcome, &metric_latency_p50, (double)histogram_percentile(latency, 50));
    outcome_metric(outcome, &metric_latency_p99, (double)histogram_percentile(latency, 99));
    outcome_metric(outcome, &metric_latency_p999, (double)histogram_percentile(latency, 99.9));
    outcome_metric(outcome, &metric_latency_p9999, (double)histogram_percentile(latency, 99.99));
    outcome_metric(outcome, &metric_latency_p99999, (double)histogram_percentile(latency, 99.999));
    outcome_metric(outcome, &metric_latency_max, (double)latency->max_ns);
}

static void add_direction(struct outcome *outcome, const struct step_record *const steps[],
                          size_t count, bool writes)
{
    const struct metric_spec *mean =
        writes ? &metric_write_latency_mean : &metric_read_latency_mean;
    const struct metric_spec *p99 = writes ? &metric_write_latency_p99 : &metric_read_latency_p99;
    AUTO_FREE struct histogram *latency = NULL;
    uint64_t ios = 0;
    for (size_t i = 0; i < count; i++) {
        const struct step_report *report = &steps[i]->report;
        ios += writes ? report->write_ios : report->read_ios;
        histogram_merge_at(&latency, step_report_latency_of(report, writes));
    }
    if (latency != NULL && latency->count == ios) {
        outcome_metric(outcome, mean, histogram_mean_ns(latency));
        outcome_metric(outcome, p99, (double)histogram_percentile(latency, 99));
    } else if (ios > 0) {
        outcome_explain(outcome, mean, "The agent did not time reads and writes apart");
        outcome_explain(outcome, p99, "The agent did not time reads and writes apart");
    }
}

void outcome_load_metrics(struct outcome *outcome, const struct step_record *const steps[],
                          size_t count)
{
    AUTO_FREE struct histogram *latency = memory_new(1, sizeof *latency);
    double seconds = 0, ios = 0, read_bytes = 0, write_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const struct step_report *report = &steps[i]->report;
        seconds += (double)report->elapsed_ns / NS_PER_S;
        ios += (double)(report->read_ios + report->write_ios);
        read_bytes += (double)report->read_bytes;
        write_bytes += (double)report->write_bytes;
        if (report->latency != NULL)
            histogram_merge(latency, report->latency);
    }
    if (seconds == 0) {
        outcome_fail(outcome, "The measurement was reported to take no time.");
        return;
    }
    outcome_metric(outcome, &metric_iops, ios / seconds);
    outcome_metric(outcome, &metric_bytes_per_s, (read_bytes + write_bytes) / seconds);
    outcome_metric(outcome, &metric_read_bytes, read_bytes);
    outcome_metric(outcome, &metric_write_bytes, write_bytes);
    outcome_latencies(outcome, latency);
    add_direction(outcome, steps, count, false);
    add_direction(outcome, steps, count, true);
}

void outcome_say_load(struct outcome *outcome)
{
    if (isnan(outcome_value(outcome, &metric_iops)))
        return;
    outcome_say(outcome, "%s, %s", say_metric(&metric_iops).text,
                say_metric(&metric_bytes_per_s).text);
    if (!isnan(outcome_value(outcome, &metric_latency_mean)))
        outcome_say(outcome, ", at a mean latency of %s", say_metric(&metric_latency_mean).text);
    outcome_say(outcome, ".");
}

void load_metrics_derive(struct result *result, const struct run_results *results)
{
    result_derive_in_proportion(result, &metric_bytes_per_s, &metric_iops);
    result_derive_in_proportion(result, &metric_iops, &metric_bytes_per_s);
}

const struct metric_spec *load_lead_speed(const struct result *result, const char *swept)
{
    return &metric_bytes_per_s;
}

const struct metric_spec *load_lead_by_size(const struct result *result, const char *swept)
{
    const struct access *access = &result->point->access;
    bool small =
        access->block_bytes <= LARGEST_IOPS_BLOCK_BYTES && !text_equal(swept, "block_bytes");
    return access->pattern == PATTERN_RANDOM && small ? &metric_iops : &metric_bytes_per_s;
}

enum score_part load_score_part(const struct point *point)
{
    if (point->access.read_percent == 100)
        return SCORE_READS;
    return point->access.read_percent == 0 ? SCORE_WRITES : SCORE_MIXED;
}
