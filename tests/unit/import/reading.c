#include "tests/unit/import/reading.h"

#include <math.h>

#include "proto/text.h"

static void describe_series(const struct series *series, struct buffer *out)
{
    double bytes = 0;
    for (size_t i = 0; i < series->count; i++)
        bytes += (double)series->items[i].write_bytes;
    buffer_format(out, "%zu samples, %.6g MB in %.6g s", series->count, bytes / 1e6,
                  (double)series->items[series->count - 1].end_ns / 1e9);
}

static void describe_result(const json_t *result, struct buffer *out)
{
    const json_t *outcome = json_object_get(result, "outcome");
    const json_t *metrics = json_object_get(outcome, "metrics");
    const char *skipped = json_get_text(result, "skipped");
    const char *reason = skipped != NULL ? skipped : json_get_text(outcome, "failed");
    buffer_format(out, "%s: ", json_get_text(result, "title"));
    if (reason != NULL) {
        buffer_add_text(out, reason);
        return;
    }
    buffer_format(out, "%.6g IOPS", json_get_number(metrics, "iops"));
    if (!isnan(json_get_number(metrics, "bytes_per_s")))
        buffer_format(out, ", %.6g MB/s", json_get_number(metrics, "bytes_per_s") / 1e6);
    if (!isnan(json_get_number(metrics, "latency_mean_ns")))
        buffer_format(out, ", mean %.6g us", json_get_number(metrics, "latency_mean_ns") / 1e3);
    if (!isnan(json_get_number(metrics, "latency_p99_ns")))
        buffer_format(out, ", p99 %.6g us", json_get_number(metrics, "latency_p99_ns") / 1e3);
}

static void describe(const struct import *import, struct buffer *out)
{
    const json_t *trials = json_object_get(json_array_get(import->drives, 0), "trials");
    for (size_t i = 0; i < json_array_size(trials); i++) {
        const json_t *result =
            json_array_get(json_object_get(json_array_get(trials, i), "results"), 0);
        const json_t *flags = json_object_get(result, "flags");
        buffer_add_text(out, i > 0 ? "; " : "");
        if (import->series.count > 0)
            describe_series(&import->series, out);
        else
            describe_result(result, out);
        for (size_t j = 0; j < json_array_size(flags); j++)
            buffer_format(out, " [%s]", json_get_text(json_array_get(flags, j), "code"));
    }
    for (size_t i = 0; i < json_array_size(import->notes); i++)
        buffer_format(out, " | %s", json_string_value(json_array_get(import->notes, i)));
}

void check_import(const char *data, size_t size, struct import_options options, const char *want,
                  bool whole, const char *file, int line)
{
    struct error error;
    AUTO_IMPORT struct import import = {0};
    AUTO_BUFFER struct buffer got = {0};
    if (import_read(data, size, &options, &import, &error))
        describe(&import, &got);
    else
        buffer_add_text(&got, error.message);
    if (whole)
        _assert_string_equal(buffer_text(&got), want, file, line);
    else
        unit_check_contains(buffer_text(&got), want, file, line);
}
