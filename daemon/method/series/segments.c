#include "daemon/method/series/segments.h"

#include "daemon/method/thresholds.h"

#include <math.h>
#include <string.h>

/* Running totals, one more than there are samples. */
struct signal {
    double *sums, *variances, *roundings;
    size_t count;
    double threshold;
};

struct cut {
    struct span span;
    size_t at;
    double score; /* the square of the change, in standard deviations */
};

static double mean_of(const double *totals, struct span span)
{
    return (totals[span.to] - totals[span.from]) / (double)(span.to - span.from);
}

/* From differences, which a change of level touches only once, with the largest left out. */
static double estimate_variance(const double *values, size_t count, size_t lag)
{
    if (count <= lag)
        return 0;
    double squares[2 * NOISE_WINDOW], sum = 0;
    count -= lag;
    for (size_t i = 0; i < count; i++)
        squares[i] = (values[i + lag] - values[i]) * (values[i + lag] - values[i]);
    values_sort(squares, count);
    size_t kept = (size_t)fmax(1, floor(KEPT_SHARE * (double)count));
    for (size_t i = 0; i < kept; i++)
        sum += squares[i];
    double limit =
        NOISE_OUTLIER_DEVIATIONS * NOISE_OUTLIER_DEVIATIONS * sum / (double)kept / KEPT_VARIANCE;
    while (kept < count && squares[kept] <= limit)
        sum += squares[kept++];
    return sum / (double)kept / 2;
}

static double window_variance(const double *values, size_t count)
{
    double variance = estimate_variance(values, count, 1);
    /* Neighbours often share a disturbance, and then differ by less than the noise. */
    return count < LEAST_FOR_SECOND_LAG ? variance
                                        : fmax(variance, estimate_variance(values, count, 2));
}

static void fill_signal(const struct curve *curve, struct signal *signal)
{
    size_t count = curve->count, windows = count > NOISE_WINDOW ? count / NOISE_WINDOW : 1;
    AUTO_FREE double *logs = memory_new(count, sizeof *logs);
    double highest = 1;
    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, curve_sample_speed(curve, i));
    /* What one more request adds to a sample's speed. */
    double grain = fmax(0, curve->request_bytes * (double)count / curve_end(curve).seconds);
    double offset = SPEED_OFFSET * highest + grain;
    for (size_t i = 0; i < count; i++) {
        double speed = curve_sample_speed(curve, i) + offset;
        logs[i] = log(speed / highest);
        signal->sums[i + 1] = signal->sums[i] + logs[i];
        signal->roundings[i + 1] = signal->roundings[i] + grain * grain / (6 * speed * speed);
    }
    for (size_t window = 0; window < windows; window++) {
        struct span span = {count * window / windows, count * (window + 1) / windows};
        double seen = window_variance(logs + span.from, span.to - span.from);
        double variance =
            fmax(seen - ROUNDING_AS_SEEN * mean_of(signal->roundings, span), LEAST_OF_SEEN * seen);
        for (size_t i = span.from; i < span.to; i++)
            signal->variances[i + 1] =
                signal->variances[i] + fmax(variance, LEAST_NOISE * LEAST_NOISE);
    }
}

/* Samples hold whole requests. What that takes from one it gives to the next, so unlike noise it
 * does not add up. */
static double variance_of_mean(const struct signal *signal, struct span span)
{
    double length = (double)(span.to - span.from);
    return (mean_of(signal->variances, span) + mean_of(signal->roundings, span) / length) / length;
}

/* The place in the span where two means fit it best. */
static struct cut best_cut(const struct signal *signal, struct span span)
{
    const double *sums = signal->sums + span.from;
    size_t length = span.to - span.from;
    double mean = (sums[length] - sums[0]) / (double)length, best = 0;
    struct cut cut = {span, span.from + 1, 0};
    for (size_t left = 1; left < length; left++) {
        double excess = sums[left] - sums[0] - mean * (double)left;
        double weight = (double)left * (double)(length - left);
        if (excess * excess > best * weight) {
            best = excess * excess / weight;
            cut.at = span.from + left;
        }
    }
    struct span before = {span.from, cut.at}, after = {cut.at, span.to};
    double change = mean_of(signal->sums, before) - mean_of(signal->sums, after);
    cut.score =
        change * change / (variance_of_mean(signal, before) + variance_of_mean(signal, after));
    return cut;
}

/* The strongest first. */
static int compare_cuts(const void *left, const void *right)
{
    const struct cut *a = left, *b = right;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    return (a->at > b->at) - (a->at < b->at);
}

/* Tries half-overlapping spans of each size, so that every change is alone in one of them. */
static void mark_cuts(const struct signal *signal, char *marks)
{
    AUTO_FREE struct cut *cuts = NULL;
    size_t count = 0;
    for (size_t width = 2; width / 2 < signal->count; width *= 2) {
        for (size_t from = 0; from + width / 2 < signal->count; from += width / 2) {
            size_t to = from + width < signal->count ? from + width : signal->count;
            struct cut cut = best_cut(signal, (struct span){from, to});
            if (cut.score > signal->threshold)
                *ARRAY_APPEND(cuts, count) = cut;
        }
    }
    if (count > 0)
        qsort(cuts, count, sizeof *cuts, compare_cuts);
    for (const struct cut *cut = cuts; count > 0; cut++, count--)
        if (memchr(marks + cut->span.from + 1, 1, cut->span.to - cut->span.from - 1) == NULL)
            marks[cut->at] = 1;
}

/* Moves each cut to its best place between its neighbours, and drops it if it fails there. */
static void add_segment(const struct signal *signal, struct segments *segments, size_t to)
{
    if (segments->count == 0) {
        segments->spans[segments->count++] = (struct span){0, to};
        return;
    }
    struct span *last = &segments->spans[segments->count - 1];
    struct cut cut = best_cut(signal, (struct span){last->from, to});
    last->to = cut.score > signal->threshold ? cut.at : to;
    if (last->to < to)
        segments->spans[segments->count++] = (struct span){cut.at, to};
}

struct segments segments_find(const struct curve *curve)
{
    size_t count = curve->count;
    struct segments segments = {memory_new(count + 1, sizeof *segments.spans)};
    if (count == 0)
        return segments;
    AUTO_FREE double *sums = memory_new(count + 1, sizeof *sums);
    AUTO_FREE double *variances = memory_new(count + 1, sizeof *variances);
    AUTO_FREE double *roundings = memory_new(count + 1, sizeof *roundings);
    AUTO_FREE char *marks = memory_new(count + 1, 1);
    double deviations = sqrt(2 * log((double)count)) + MARGIN_DEVIATIONS;
    struct signal signal = {sums, variances, roundings, count, deviations * deviations};
    fill_signal(curve, &signal);
    mark_cuts(&signal, marks);
    for (size_t to = 1; to <= count; to++)
        if (marks[to] || to == count)
            add_segment(&signal, &segments, to);
    segments.noise = sqrt(variances[count] / (double)count);
    return segments;
}

void segments_free(struct segments *segments)
{
    free(memory_take(&segments->spans));
}
