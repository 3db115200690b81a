#include "daemon/method/outcome.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "proto/clock.h"
#include "proto/text.h"

const struct step_record *record_find(const struct trial_record *record, const char *name)
{
    for (size_t i = 0; i < record->step_count; i++)
        if (text_equal(record->steps[i].step.name, name))
            return &record->steps[i];
    return NULL;
}

const struct step_record *record_measured(const struct trial_record *record, size_t result)
{
    for (size_t i = 0; i < record->step_count; i++)
        if (record->steps[i].step.measured && record->steps[i].step.result == result)
            return &record->steps[i];
    return NULL;
}

double step_record_bytes_per_s(const struct step_record *step)
{
    if (step == NULL || step->report.elapsed_ns == 0)
        return NAN;
    return (double)(step->report.read_bytes + step->report.write_bytes) * NS_PER_S /
           (double)step->report.elapsed_ns;
}

void outcome_metric(json_t *outcome, const char *name, double value)
{
    json_t *metrics = json_object_get(outcome, "metrics");
    if (fabs(value) < 0x1p62 && value == floor(value))
        json_set_integer(metrics, name, (int64_t)value);
    else if (isfinite(value))
        json_set_number(metrics, name, value);
}

void outcome_verdict(json_t *outcome, const char *name, const char *word)
{
    json_set_text(json_object_get(outcome, "verdicts"), name, word);
}

void outcome_detail(json_t *outcome, const char *name, json_t *value)
{
    json_object_set_new(json_object_get(outcome, "details"), name, value);
}

void outcome_say(json_t *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_auto_t *more = json_vsprintf(format, arguments);
    va_end(arguments);
    json_object_set_new(
        outcome, "sentence",
        json_sprintf("%s%s", json_get_text_or_empty(outcome, "sentence"), json_string_value(more)));
}

void outcome_flag(json_t *outcome, const char *code, const char *message)
{
    json_add_remark(json_object_get(outcome, "flags"), code, "%s", message);
}

void outcome_fail(json_t *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(outcome, "failed", json_vsprintf(format, arguments));
    va_end(arguments);
}

static void add_latencies(json_t *outcome, const struct histogram *latency)
{
    if (latency->count == 0)
        return;
    outcome_metric(outcome, "latency_mean_ns", (double)latency->sum_ns / (double)latency->count);
    outcome_metric(outcome, "latency_p50_ns", (double)histogram_percentile(latency, 50));
    outcome_metric(outcome, "latency_p99_ns", (double)histogram_percentile(latency, 99));
    outcome_metric(outcome, "latency_p999_ns", (double)histogram_percentile(latency, 99.9));
    outcome_metric(outcome, "latency_max_ns", (double)latency->max_ns);
}

void outcome_load_metrics(json_t *outcome, const struct step_record *const steps[], size_t count)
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
    outcome_metric(outcome, "iops", ios / seconds);
    outcome_metric(outcome, "bytes_per_s", (read_bytes + write_bytes) / seconds);
    outcome_metric(outcome, "read_bytes", read_bytes);
    outcome_metric(outcome, "write_bytes", write_bytes);
    add_latencies(outcome, latency);
}

void outcome_say_load(json_t *outcome)
{
    const json_t *metrics = json_object_get(outcome, "metrics");
    double iops = json_get_number(metrics, "iops");
    double latency_ns = json_get_number(metrics, "latency_mean_ns");
    if (isnan(iops))
        return;
    outcome_say(outcome, "%s IOPS, %s", units_format_number(iops).text,
                say_speed(json_get_number(metrics, "bytes_per_s")).text);
    if (!isnan(latency_ns))
        outcome_say(outcome, ", at a mean latency of %s", units_format_duration(latency_ns).text);
    outcome_say(outcome, ".");
}

struct figure say_size(double bytes)
{
    return units_format_size(bytes, UNITS_BINARY);
}

struct figure say_speed(double bytes_per_s)
{
    return units_format_speed(bytes_per_s, UNITS_BINARY);
}

struct figure say_seconds(double seconds)
{
    return units_format_duration(seconds * NS_PER_S);
}

struct figure say_access(const struct step *load)
{
    struct figure figure;
    const char *order = load->load.pattern == PATTERN_SEQUENTIAL ? "Sequential" : "Random";
    if (load->load.read_percent % 100 == 0)
        snprintf(figure.text, sizeof figure.text, "%s %s", order,
                 load->load.read_percent == 0 ? "write" : "read");
    else
        snprintf(figure.text, sizeof figure.text, "%s %d%% read", order,
                 (int)load->load.read_percent);
    return figure;
}

struct figure say_queue(const struct step *load)
{
    struct figure figure;
    int length = snprintf(figure.text, sizeof figure.text, "%.12s, depth %d",
                          say_size((double)load->load.block_bytes).text, (int)load->load.depth);
    if (load->load.threads > 1)
        snprintf(figure.text + length, sizeof figure.text - length, ", %d threads",
                 (int)load->load.threads);
    return figure;
}

struct figure say_iops(double iops)
{
    double unit = iops >= 1000 ? pow(10, floor(log10(iops)) - 2) : 0;
    return units_format_number(unit > 0 ? round(iops / unit) * unit : iops);
}
