#include "daemon/method/series/cache.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "daemon/method/thresholds.h"

static const struct verdict_word shape_words[] = {
    [CACHE_NONE] = {"none", "none shows"},
    [CACHE_SINGLE] = {"single", "one stage"},
    [CACHE_TWO_STAGE] = {"two-stage", "two stages"},
    [CACHE_SAWTOOTH] = {"sawtooth", "sawtooth",
                        .weakness = "In a long write its speed collapses again and again."},
    {0},
};

const struct verdict_spec verdict_cache = {"cache", "Cache", shape_words};
const struct metric_spec metric_slc_bytes = {"slc_bytes",
                                             "Cache size",
                                             METRIC_BYTES,
                                             HIGHER_IS_BETTER,
                                             .main = true,
                                             .absent = CACHE_IS_UNDECIDED,
                                             .zero = NO_CACHE_SHOWS,
                                             .phrase = "cache"};

const struct verdict_word *cache_word(const struct cache *cache)
{
    return cache->shape == CACHE_UNDECIDED ? &verdict_undecided : &shape_words[cache->shape];
}

static double peak_speed(const struct curve *curve, const struct segments *segments)
{
    double peak = 0;
    for (const struct span *span = segments->spans; span < segments->spans + segments->count;
         span++)
        if (span->to - span->from >= LASTING_SAMPLES)
            peak = fmax(peak, curve_speed(curve, *span));
    return peak;
}

/* Fills in the first sample of each deep fall that recovers, and counts them. */
static size_t find_falls(const struct curve *curve, const struct segments *segments, size_t *starts)
{
    double peak = peak_speed(curve, segments);
    size_t count = 0;
    bool risen = false, fallen = false;
    for (size_t i = 0; i < segments->count; i++) {
        double speed = curve_speed(curve, segments->spans[i]);
        if (speed >= SAWTOOTH_HIGH * peak) {
            count += fallen;
            risen = true;
            fallen = false;
        } else if (speed < SAWTOOTH_LOW * peak && risen && !fallen) {
            starts[count] = segments->spans[i].from;
            fallen = true;
        }
    }
    return count;
}

/* The usual time from one fall to the next, or NaN if they are not regular. */
static double find_period(const struct curve *curve, const size_t *starts, size_t falls)
{
    size_t count = falls - 1, regular = 0;
    AUTO_FREE double *gaps = memory_new(count, sizeof *gaps);
    for (size_t i = 0; i < count; i++)
        gaps[i] = curve_seconds(curve, (struct span){starts[i], starts[i + 1]});
    values_sort(gaps, count);
    double period_s = gaps[(count - 1) / 2];
    double sample_s = curve_end(curve).seconds / (double)curve->count;
    for (size_t i = 0; i < count; i++)
        regular += fabs(gaps[i] - period_s) <= SAWTOOTH_JITTER * period_s + sample_s;
    return (double)regular >= SAWTOOTH_REGULAR * (double)count ? period_s : NAN;
}

static void find_sawtooth(const struct curve *curve, const struct segments *segments,
                          struct cache_limits limits, struct cache *cache)
{
    AUTO_FREE size_t *starts = memory_new(segments->count + 1, sizeof *starts);
    size_t falls = find_falls(curve, segments, starts);
    if (falls < SAWTOOTH_FALLS || curve->places[starts[0]].bytes > limits.first_bytes)
        return;
    double period_s = find_period(curve, starts, falls);
    if (isnan(period_s))
        return;
    /* The cache ends at the first tooth, unless a lasting drop came before it. */
    size_t first = starts[0];
    if (cache->shape == CACHE_NONE || cache->first_end.seconds > curve->places[first + 1].seconds) {
        cache->bytes_per_s = curve_speed(curve, (struct span){0, first > 1 ? first - 1 : first});
        cache->first_end = curve_edge(curve, (struct span){first - 1, first + 1},
                                      cache->bytes_per_s, curve_sample_speed(curve, first));
    }
    cache->end = cache->first_end;
    cache->shape = CACHE_SAWTOOTH;
    cache->falls = falls;
    cache->period_s = period_s;
}

/* Why seeing no cache does not show that there is none, or NULL. */
static const char *find_doubt(const struct curve *curve, const struct segments *segments,
                              struct cache_limits limits)
{
    if (segments->noise * sqrt(4 / (double)curve->count) > LASTING_DROP)
        return "the samples are too uneven for their number";
    AUTO_STAGES struct stages faint = stages_find(curve, segments, DOUBTFUL_DROP);
    if (faint.count < 2 || faint.items[0].end.bytes > limits.first_bytes)
        return NULL;
    struct span upper = faint.items[0].span, lower = faint.items[1].span;
    double drop = 1 - stage_level(&faint.items[1]) / stage_level(&faint.items[0]);
    double error = segments->noise *
                   sqrt(1 / (double)(upper.to - upper.from) + 1 / (double)(lower.to - lower.from));
    return upper.to >= LASTING_SAMPLES && drop + error >= LASTING_DROP
               ? "the speed drops by too little to tell a cache from noise"
               : NULL;
}

struct cache cache_find(const struct curve *curve, const struct segments *segments,
                        const struct stages *stages, struct cache_limits limits)
{
    struct cache cache = {.shape = CACHE_UNDECIDED, .bytes_per_s = NAN};
    if (curve->count < LEAST_SAMPLES || curve_end(curve).bytes == 0) {
        cache.doubt = "there are too few samples with data";
        return cache;
    }
    size_t drops = 0;
    while (drops + 1 < stages->count && stages->items[drops].end.bytes <=
                                            (drops == 0 ? limits.first_bytes : limits.second_bytes))
        drops++;
    cache.shape = CACHE_NONE;
    if (drops > 0) {
        bool second = drops > 1 && drops <= MOST_STAGE_DROPS;
        cache.shape = second ? CACHE_TWO_STAGE : CACHE_SINGLE;
        cache.first_end = stages->items[0].end;
        cache.end = stages->items[second].end;
        cache.bytes_per_s = stage_level(&stages->items[0]);
    }
    find_sawtooth(curve, segments, limits, &cache);
    if (cache.shape == CACHE_NONE)
        cache.doubt = find_doubt(curve, segments, limits);
    if (cache.doubt != NULL)
        cache.shape = CACHE_UNDECIDED;
    return cache;
}

void cache_doubt_if_cut_short(struct cache *cache, const struct curve *before, double free_bytes)
{
    if (cache->shape != CACHE_NONE || curve_end(before).bytes >= CACHE_SURELY_OVER * free_bytes)
        return;
    cache->shape = CACHE_UNDECIDED;
    cache->doubt = "it throttles before any cache has ended";
}

void cache_report(const struct cache *cache, const struct curve *curve, struct outcome *outcome)
{
    if (cache->shape != CACHE_UNDECIDED)
        outcome_metric(outcome, &metric_slc_bytes, round(cache->end.bytes));
    if (isnan(cache->bytes_per_s))
        return;
    curve_add_phase(curve, outcome, "cache", "Cache", curve->places[0], cache->first_end);
    curve_add_phase(curve, outcome, "second-stage", "Second stage", cache->first_end, cache->end);
    curve_add_event(curve, outcome, "cache-end", "Cache full", cache->end);
    if (curve_span(curve, curve->places[0], cache->first_end).to < LASTING_SAMPLES)
        outcome_flag(outcome, "brief-cache",
                     "The cache lasted under three samples, so its size and speed are rough.");
}
