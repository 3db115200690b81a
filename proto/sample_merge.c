#include "proto/sample_merge.h"

#include <math.h>
#include <string.h>

#include "proto/varint.h"

enum { PACKED_VERSION = 1, FIGURES = sizeof(struct extremes) / sizeof(float) };

static const struct low_high unknown = {NAN, NAN};

static struct low_high exactly(double value)
{
    return (struct low_high){(float)value, (float)value};
}

/* A step may end in a sliver of an interval, whose speed is chance. */
static struct extremes extremes_of(const struct sample *sample, uint64_t last_interval_ns)
{
    bool sliver = sample->interval_ns < last_interval_ns / 2;
    return (struct extremes){
        .bytes_per_s = sliver ? unknown : exactly(sample_bytes_per_s(sample)),
        .iops = sliver ? unknown : exactly(sample_iops(sample)),
        .latency_mean_ns = exactly(sample_latency_mean_ns(sample)),
        .temperature_c = exactly(sample_temperature_c(sample)),
    };
}

static void widen(struct low_high *bounds, struct low_high more)
{
    bounds->lowest = fminf(bounds->lowest, more.lowest);
    bounds->highest = fmaxf(bounds->highest, more.highest);
}

static void merge_extremes(struct extremes *into, const struct extremes *more)
{
    widen(&into->bytes_per_s, more->bytes_per_s);
    widen(&into->iops, more->iops);
    widen(&into->latency_mean_ns, more->latency_mean_ns);
    widen(&into->temperature_c, more->temperature_c);
}

static void merge_sample(struct sample *into, const struct sample *next)
{
    into->end_ns = next->end_ns;
    into->interval_ns += next->interval_ns;
    into->read_ios += next->read_ios;
    into->write_ios += next->write_ios;
    into->read_bytes += next->read_bytes;
    into->write_bytes += next->write_bytes;
    into->latency_sum_ns += next->latency_sum_ns;
    if (next->latency_p99_ns > into->latency_p99_ns)
        into->latency_p99_ns = next->latency_p99_ns;
    if (next->latency_max_ns > into->latency_max_ns)
        into->latency_max_ns = next->latency_max_ns;
    for (unsigned i = 0; i < next->sensor_count; i++)
        if (i >= into->sensor_count ||
            next->temperatures_centi_c[i] > into->temperatures_centi_c[i])
            into->temperatures_centi_c[i] = next->temperatures_centi_c[i];
    if (next->sensor_count > into->sensor_count)
        into->sensor_count = next->sensor_count;
}

void merger_add(struct merger *merger, const struct series *series, size_t index, uint64_t position)
{
    struct series *merged = merger->merged;
    const struct sample *sample = &series->items[index];
    struct extremes extremes;
    if (series->extremes != NULL) {
        extremes = series->extremes[index];
    } else {
        extremes = extremes_of(sample, merger->last_interval_ns);
        merger->last_interval_ns = sample->interval_ns;
    }
    uint64_t span = position / merger->width;
    if (merged->count > 0 && span == merger->open_span) {
        merge_sample(&merged->items[merged->count - 1], sample);
        merge_extremes(&merged->extremes[merged->count - 1], &extremes);
        return;
    }
    merger->open_span = span;
    merged->extremes = memory_grow(merged->extremes, merged->count, sizeof extremes);
    merged->extremes[merged->count] = extremes;
    *ARRAY_APPEND(merged->items, merged->count) = *sample;
}

/* The bits of floats that are near each other are near each other too. */
void merged_samples_pack(const struct series *merged, struct buffer *out)
{
    uint32_t before[FIGURES] = {0};
    varint_write(out, PACKED_VERSION);
    varint_write(out, merged->count);
    for (size_t i = 0; i < merged->count; i++) {
        uint32_t bits[FIGURES];
        memcpy(bits, &merged->extremes[i], sizeof bits);
        for (size_t figure = 0; figure < FIGURES; figure++)
            varint_write_near(out, bits[figure], before[figure]);
        memcpy(before, bits, sizeof before);
    }
    samples_pack(merged->items, merged->count, out);
}

bool merged_samples_unpack(const void *data, size_t size, struct series *merged,
                           struct error *error)
{
    struct varint_reader reader = {.at = data, .left = size};
    uint64_t version = varint_read(&reader);
    uint64_t count = varint_read(&reader);
    if (version != PACKED_VERSION || count > size)
        return error_set(error, ERROR_INVALID, "merged samples are in an unknown form");
    uint32_t bits[FIGURES] = {0};
    merged->extremes = memory_new(count, sizeof *merged->extremes);
    for (size_t i = 0; i < count; i++) {
        for (size_t figure = 0; figure < FIGURES; figure++)
            bits[figure] = (uint32_t)varint_read_near(&reader, bits[figure]);
        memcpy(&merged->extremes[i], bits, sizeof bits);
    }
    if (!samples_unpack(reader.at, reader.left, merged, error))
        return false;
    if (reader.broken || merged->count != count)
        return error_set(error, ERROR_INVALID, "merged samples are damaged");
    return true;
}
