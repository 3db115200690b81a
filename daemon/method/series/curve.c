#include "daemon/method/series/curve.h"

#include <math.h>

#include "daemon/method/thresholds.h"
#include "proto/clock.h"

struct curve curve_of(const struct step_record *step)
{
    size_t count = step != NULL ? step->samples.count : 0;
    struct curve curve = {step != NULL ? step->step.name : "",
                          memory_new(count + 1, sizeof *curve.places)};
    uint64_t ns = 0;
    double bytes = 0, requests = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample *sample = &step->samples.items[i];
        ns += sample->interval_ns;
        bytes += (double)sample->read_bytes + (double)sample->write_bytes;
        requests += (double)sample->read_ios + (double)sample->write_ios;
        bool short_end =
            i > 0 && i + 1 == count && sample->interval_ns < sample[-1].interval_ns / 2;
        if (sample->interval_ns > 0 && !short_end)
            curve.count++;
        if (curve.count > 0)
            curve.places[curve.count] = (struct place){(double)ns / NS_PER_S, bytes};
    }
    const struct step_load *load = step != NULL ? step_load(&step->step) : NULL;
    if (requests > 0 && bytes > 0)
        curve.request_bytes = bytes / requests;
    else
        curve.request_bytes =
            load != NULL && load->block_bytes > 0 ? (double)load->block_bytes : NAN;
    return curve;
}

void curve_free(struct curve *curve)
{
    free(memory_take(&curve->places));
}

struct place curve_end(const struct curve *curve)
{
    return curve->places[curve->count];
}

double curve_seconds(const struct curve *curve, struct span span)
{
    return curve->places[span.to].seconds - curve->places[span.from].seconds;
}

double speed_between(struct place from, struct place to)
{
    return to.seconds > from.seconds ? (to.bytes - from.bytes) / (to.seconds - from.seconds) : NAN;
}

double curve_speed(const struct curve *curve, struct span span)
{
    return speed_between(curve->places[span.from], curve->places[span.to]);
}

double curve_sample_speed(const struct curve *curve, size_t sample)
{
    return curve_speed(curve, (struct span){sample, sample + 1});
}

static double coordinate(struct place place, bool by_volume)
{
    return by_volume ? place.bytes : place.seconds;
}

/* The first of the places that has come this far, or else the last. */
static size_t first_reaching(const struct curve *curve, double value, bool by_volume)
{
    size_t low = 0, high = curve->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (coordinate(curve->places[middle], by_volume) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct place interpolate(const struct curve *curve, double value, bool by_volume)
{
    size_t index = first_reaching(curve, value, by_volume);
    struct place to = curve->places[index];
    if (index == 0 || coordinate(to, by_volume) <= value)
        return to;
    struct place from = curve->places[index - 1];
    double share = (value - coordinate(from, by_volume)) /
                   (coordinate(to, by_volume) - coordinate(from, by_volume));
    return (struct place){from.seconds + share * (to.seconds - from.seconds),
                          from.bytes + share * (to.bytes - from.bytes)};
}

struct place curve_at_seconds(const struct curve *curve, double seconds)
{
    return interpolate(curve, seconds, false);
}

struct place curve_at_bytes(const struct curve *curve, double bytes)
{
    return interpolate(curve, bytes, true);
}

struct span curve_span(const struct curve *curve, struct place from, struct place to)
{
    struct span span = {first_reaching(curve, from.seconds, false),
                        first_reaching(curve, to.seconds, false)};
    if (span.to > 0 && curve->places[span.to].seconds > to.seconds)
        span.to--;
    if (span.to < span.from)
        span.to = span.from;
    return span;
}

struct place curve_edge(const struct curve *curve, struct span span, double high, double low)
{
    struct place from = curve->places[span.from], to = curve->places[span.to];
    double seconds = to.seconds - from.seconds, bytes = to.bytes - from.bytes;
    double high_s = high > low ? (bytes - low * seconds) / (high - low) : seconds / 2;
    high_s = fmax(0, fmin(seconds, high_s));
    return (struct place){from.seconds + high_s,
                          from.bytes + fmax(0, bytes - low * (seconds - high_s))};
}

double curve_wander(const struct curve *curve, struct span span, size_t samples)
{
    size_t length = span.to - span.from, width = length / LEAST_WANDER_WINDOWS;
    width = width > samples ? samples : width;
    width = width > 0 ? width : 1;
    size_t count = length / width;
    if (count < 2)
        return 0;
    AUTO_FREE double *means = memory_new(count, sizeof *means);
    for (size_t i = 0, from = span.from; i < count; i++, from += width)
        means[i] = curve_speed(curve, (struct span){from, from + width});
    values_sort(means, count);
    double median = values_quantile(means, count, 0.5), squares = 0;
    for (size_t i = count / 2; i < count; i++)
        squares += (means[i] - median) * (means[i] - median);
    return sqrt(2 * squares / (double)count * (double)width / (double)samples);
}

void curve_add_phase(const struct curve *curve, struct outcome *outcome, const char *name,
                     const char *title, struct place from, struct place to)
{
    double speed = speed_between(from, to);
    if (isnan(speed))
        return;
    *ARENA_APPEND(outcome->arena, outcome->phases, outcome->phase_count) = (struct step_phase){
        .name = name,
        .title = title,
        .step = arena_copy(outcome->arena, curve->step),
        .from_ms = llround(from.seconds * 1000),
        .to_ms = llround(to.seconds * 1000),
        .from_bytes = llround(from.bytes),
        .to_bytes = llround(to.bytes),
        .bytes_per_s = speed,
        .iops = speed / curve->request_bytes,
    };
}

void curve_add_event(const struct curve *curve, struct outcome *outcome, const char *name,
                     const char *title, struct place place)
{
    *ARENA_APPEND(outcome->arena, outcome->moments, outcome->moment_count) = (struct moment){
        .name = name,
        .title = title,
        .step = arena_copy(outcome->arena, curve->step),
        .t_ms = llround(place.seconds * 1000),
        .bytes = llround(place.bytes),
    };
}

double values_quantile(const double *sorted, size_t count, double share)
{
    double rank = share * (double)(count - 1);
    size_t below = (size_t)rank, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (rank - (double)below) * (sorted[above] - sorted[below]);
}
