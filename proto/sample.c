#include "proto/sample.h"

#include <math.h>

#include "proto/clock.h"
#include "proto/varint.h"

static double per_second(const struct sample *sample, uint64_t amount)
{
    return sample->interval_ns > 0 ? (double)amount * NS_PER_S / (double)sample->interval_ns : 0;
}

double sample_bytes_per_s(const struct sample *sample)
{
    return per_second(sample, sample->read_bytes + sample->write_bytes);
}

double sample_iops(const struct sample *sample)
{
    return per_second(sample, sample->read_ios + sample->write_ios);
}

double sample_latency_mean_ns(const struct sample *sample)
{
    uint64_t ios = sample->read_ios + sample->write_ios;
    return ios > 0 && sample->latency_sum_ns > 0 ? (double)sample->latency_sum_ns / (double)ios
                                                 : NAN;
}

double sample_temperature_c(const struct sample *sample)
{
    return sample->sensor_count > 0 ? sample->temperatures_centi_c[0] / 100.0 : NAN;
}

/* Most fields are packed as their distance from what the sample before suggests. */
static uint64_t guess_bytes(const struct sample *before, uint64_t ios)
{
    uint64_t ios_before = before->read_ios + before->write_ios;
    return ios_before > 0 ? (before->read_bytes + before->write_bytes) / ios_before * ios : 0;
}

static uint64_t guess_temperature(const struct sample *before, unsigned sensor)
{
    return sensor < before->sensor_count ? (uint64_t)before->temperatures_centi_c[sensor] : 0;
}

static void pack_sample(const struct sample *sample, const struct sample *before,
                        struct buffer *out)
{
    varint_write_near(out, sample->interval_ns, before->interval_ns);
    varint_write_near(out, sample->end_ns, before->end_ns + sample->interval_ns);
    varint_write_near(out, sample->read_ios, before->read_ios);
    varint_write_near(out, sample->write_ios, before->write_ios);
    varint_write_near(out, sample->read_bytes, guess_bytes(before, sample->read_ios));
    varint_write_near(out, sample->write_bytes, guess_bytes(before, sample->write_ios));
    varint_write_near(out, sample->latency_sum_ns, before->latency_sum_ns);
    varint_write_near(out, sample->latency_p99_ns, before->latency_p99_ns);
    varint_write_near(out, sample->latency_max_ns, before->latency_max_ns);
    varint_write(out, sample->sensor_count);
    for (unsigned i = 0; i < sample->sensor_count; i++)
        varint_write_near(out, (uint64_t)sample->temperatures_centi_c[i],
                          guess_temperature(before, i));
}

static void unpack_sample(struct varint_reader *reader, const struct sample *before,
                          struct sample *sample)
{
    sample->interval_ns = varint_read_near(reader, before->interval_ns);
    sample->end_ns = varint_read_near(reader, before->end_ns + sample->interval_ns);
    sample->read_ios = varint_read_near(reader, before->read_ios);
    sample->write_ios = varint_read_near(reader, before->write_ios);
    sample->read_bytes = varint_read_near(reader, guess_bytes(before, sample->read_ios));
    sample->write_bytes = varint_read_near(reader, guess_bytes(before, sample->write_ios));
    sample->latency_sum_ns = varint_read_near(reader, before->latency_sum_ns);
    sample->latency_p99_ns = varint_read_near(reader, before->latency_p99_ns);
    sample->latency_max_ns = varint_read_near(reader, before->latency_max_ns);
    uint64_t sensors = varint_read(reader);
    reader->broken |= sensors > SAMPLE_MAX_SENSORS;
    sample->sensor_count = reader->broken ? 0 : (uint8_t)sensors;
    for (unsigned i = 0; i < sample->sensor_count; i++)
        sample->temperatures_centi_c[i] =
            (int16_t)varint_read_near(reader, guess_temperature(before, i));
}

void samples_pack(const struct sample *samples, size_t count, struct buffer *out)
{
    static const struct sample nothing = {0};
    for (size_t i = 0; i < count; i++)
        pack_sample(&samples[i], i > 0 ? &samples[i - 1] : &nothing, out);
}

bool samples_unpack(const void *data, size_t size, struct series *series, struct error *error)
{
    struct varint_reader reader = {.at = data, .left = size};
    struct sample before = {0};
    while (reader.left > 0) {
        struct sample sample = {0};
        unpack_sample(&reader, &before, &sample);
        if (reader.broken)
            return error_set(error, ERROR_INVALID, "packed samples are damaged");
        *ARRAY_APPEND(series->items, series->count) = sample;
        before = sample;
    }
    return true;
}

void series_free(struct series *series)
{
    free(series->items);
    free(series->extremes);
    *series = (struct series){0};
}
