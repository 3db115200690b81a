#include "proto/histogram.h"

#include <math.h>
#include <string.h>

#include "proto/memory.h"
#include "proto/varint.h"

static uint64_t bucket_middle_ns(unsigned bucket)
{
    unsigned octave = bucket >> HISTOGRAM_DETAIL_BITS;
    unsigned shift = octave > 0 ? octave - 1 : 0;
    uint64_t lowest = (uint64_t)(bucket - (shift << HISTOGRAM_DETAIL_BITS)) << shift;
    return lowest + (UINT64_C(1) << shift) / 2;
}

struct histogram *histogram_at(struct histogram **place)
{
    if (*place == NULL)
        *place = memory_new(1, sizeof **place);
    return *place;
}

void histogram_merge(struct histogram *into, const struct histogram *other)
{
    for (unsigned i = 0; i < HISTOGRAM_BUCKETS; i++)
        into->buckets[i] += other->buckets[i];
    into->count += other->count;
    into->sum_ns += other->sum_ns;
    if (other->max_ns > into->max_ns)
        into->max_ns = other->max_ns;
}

void histogram_merge_at(struct histogram **place, const struct histogram *other)
{
    if (other != NULL && other->count > 0)
        histogram_merge(histogram_at(place), other);
}

double histogram_mean_ns(const struct histogram *histogram)
{
    double count = (double)histogram->count, sum_ns = 0;
    if (count * (double)histogram->max_ns < (double)UINT64_MAX)
        return (double)histogram->sum_ns / count;
    for (unsigned i = 0; i < HISTOGRAM_BUCKETS; i++)
        sum_ns += (double)histogram->buckets[i] * (double)bucket_middle_ns(i);
    return sum_ns / count;
}

uint64_t histogram_percentile(const struct histogram *histogram, double percent)
{
    /* The allowance keeps 99.9% of 1,000 at 999 despite rounding in the product. */
    double rank = fmax(1, ceil((double)histogram->count * percent / 100 - 1e-6));
    uint64_t seen = 0;
    for (unsigned i = 0; rank < (double)histogram->count && i < HISTOGRAM_BUCKETS - 1; i++) {
        seen += histogram->buckets[i];
        if ((double)seen >= rank)
            return bucket_middle_ns(i) < histogram->max_ns ? bucket_middle_ns(i)
                                                           : histogram->max_ns;
    }
    return histogram->max_ns;
}

void histogram_pack(const struct histogram *histogram, struct buffer *out)
{
    varint_write(out, histogram->sum_ns);
    varint_write(out, histogram->max_ns);
    unsigned next = 0;
    for (unsigned i = 0; i < HISTOGRAM_BUCKETS; i++) {
        if (histogram->buckets[i] == 0)
            continue;
        varint_write(out, i - next);
        varint_write(out, histogram->buckets[i]);
        next = i + 1;
    }
}

bool histogram_unpack(const void *data, size_t size, struct histogram *histogram,
                      struct error *error)
{
    struct varint_reader reader = {.at = data, .left = size};
    memset(histogram, 0, sizeof *histogram);
    histogram->sum_ns = varint_read(&reader);
    histogram->max_ns = varint_read(&reader);
    for (uint64_t next = 0; reader.left > 0 && !reader.broken; next++) {
        uint64_t skipped = varint_read(&reader);
        if (skipped >= HISTOGRAM_BUCKETS - next)
            return error_set(error, ERROR_INVALID, "a histogram has a bucket out of range");
        next += skipped;
        histogram->buckets[next] = varint_read(&reader);
        histogram->count += histogram->buckets[next];
    }
    if (!reader.broken)
        return true;
    return error_set(error, ERROR_INVALID, "a histogram is cut short");
}
