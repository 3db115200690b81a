#include "tests/bench/programs/stream.h"

#include <inttypes.h>
#include <sodium.h>

#include "proto/clock.h"
#include "proto/sample.h"

static void begin_record(struct stream *stream, const char *type, struct buffer *records)
{
    buffer_format(records, "{\"job\":%" PRIu64 ",\"seq\":%" PRIu64 ",\"type\":\"%s\"", stream->job,
                  ++stream->seq, type);
}

void stream_start_job(struct stream *stream, const json_t *order, struct buffer *records)
{
    *stream = (struct stream){.number = stream->number, .job = json_get_count(order, "job")};
    begin_record(stream, "job-start", records);
    buffer_add_text(records, "},");
    const json_t *steps = json_object_get(order, "steps");
    for (; stream->step < json_array_size(steps); stream->step++) {
        begin_record(stream, "step-start", records);
        buffer_format(records, ",\"step\":%" PRIu64 "},", stream->step);
        stream->measuring = json_get_flag(json_array_get(steps, stream->step), "measured");
        if (stream->measuring)
            return;
        begin_record(stream, "step-end", records);
        buffer_format(records, ",\"step\":%" PRIu64 ",\"report\":{}},", stream->step);
    }
    begin_record(stream, "job-end", records);
    buffer_format(records, ",\"outcome\":\"done\",\"ended_ns\":%" PRIu64 "},", clock_boot_ns());
}

/* About 100,000 writes of 4 KiB a second at depth 32, with noise in every field that has any. */
static struct sample next_sample(struct stream *stream)
{
    uint64_t noise = (++stream->samples + ((uint64_t)stream->number << 32)) * 0x9e3779b97f4a7c15U;
    noise = (noise ^ noise >> 29) * 0xbf58476d1ce4e5b9U;
    uint64_t ios = 95000 + (noise >> 8) % 10000;
    return (struct sample){.end_ns = stream->samples * NS_PER_S,
                           .interval_ns = NS_PER_S,
                           .write_ios = ios,
                           .write_bytes = ios * 4096,
                           .latency_sum_ns = 32 * NS_PER_S - (noise >> 16) % (50 * NS_PER_MS),
                           .latency_p99_ns = 700000 + (noise >> 24) % 200000,
                           .latency_max_ns = 2 * NS_PER_MS + (noise >> 32) % (3 * NS_PER_MS),
                           .sensor_count = 1,
                           .temperatures_centi_c = {(int16_t)(5000 + 100 * (noise >> 62))}};
}

void stream_add_record(struct stream *stream, struct buffer *records)
{
    struct sample sample = next_sample(stream);
    AUTO_BUFFER struct buffer packed = {0};
    samples_pack(&sample, 1, &packed);
    char text[256];
    sodium_bin2base64(text, sizeof text, (const unsigned char *)packed.data, packed.size,
                      sodium_base64_VARIANT_ORIGINAL);
    begin_record(stream, "samples", records);
    buffer_format(records, ",\"step\":%" PRIu64 ",\"samples\":\"%s\"},", stream->step, text);
}

/* Only the fields that vary: InfluxDB's cost is by the field, and zeros would be unfair to it. */
void stream_add_line(struct stream *stream, struct buffer *lines)
{
    struct sample sample = next_sample(stream);
    buffer_format(lines,
                  "samples,drive=%u write_ios=%" PRIu64 "i,write_bytes=%" PRIu64
                  "i,latency_sum_ns=%" PRIu64 "i,latency_p99_ns=%" PRIu64
                  "i,latency_max_ns=%" PRIu64 "i,temperature=%di %" PRIu64 "\n",
                  stream->number, sample.write_ios, sample.write_bytes, sample.latency_sum_ns,
                  sample.latency_p99_ns, sample.latency_max_ns, sample.temperatures_centi_c[0],
                  sample.end_ns);
}
