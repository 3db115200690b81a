/* One sequential pass over the discarded drive, which shows its write cache. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/series/cache.h"
#include "daemon/method/thresholds.h"

enum { MOST_MARKED_DIPS = 12 };

static const struct setting_spec linear_settings[] = {
    {BLOCK_SETTING("1MiB")},          {DEPTH_SETTING("4")},        {SIZE_SETTING("region", "100%")},
    {TIME_SETTING("duration", NULL)}, {INTERVAL_SETTING("100ms")}, {0},
};

static const struct metric_spec linear_metrics[] = {
    {"slc_bytes", "Cache size", METRIC_BYTES, HIGHER_IS_BETTER, true},
    {"slc_percent", "Cache as a share of the drive", METRIC_PERCENT, HIGHER_IS_BETTER},
    {"slc_bytes_per_s", "Speed in the cache", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},
    {"sustained_bytes_per_s", "Sustained speed", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},
    {0},
};

static const struct verdict_spec linear_verdicts[] = {{"cache", "Cache", cache_shape_words}, {0}};

static void plan_linear(struct plan *plan, const json_t *settings)
{
    struct step load = plan_load(plan, settings);
    load.load.pattern = PATTERN_SEQUENTIAL;
    load.load.limit_bytes = load.length_bytes;
    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    plan_require_load(plan, &load);
    plan_prepare(plan);
    plan_pause(plan);
    plan_measure(plan, "measure", 0, load);
}

/* Of one-second means, so that the range does not depend on the rate of sampling. */
static void report_range(const struct curve *curve, struct place from, json_t *outcome)
{
    struct span span = curve_span(curve, from, curve_end(curve));
    AUTO_FREE double *speeds = memory_new(span.to - span.from + 1, sizeof *speeds);
    size_t count = 0;
    for (struct span second = {span.from, span.from + 1}; second.to <= span.to; second.to++) {
        if (curve_seconds(curve, second) > 0.95) {
            speeds[count++] = curve_speed(curve, second);
            second.from = second.to;
        }
    }
    if (count == 0)
        return;
    values_sort(speeds, count);
    outcome_detail(outcome, "low_bytes_per_s", json_number(values_quantile(speeds, count, 0.05)));
    outcome_detail(outcome, "high_bytes_per_s", json_number(values_quantile(speeds, count, 0.95)));
}

/* Returns the floor of the dips that end after this place, or NaN. */
static double report_dips(const struct curve *curve, const struct stages *stages, struct place from,
                          json_t *outcome)
{
    double lowest = NAN;
    json_int_t count = 0;
    for (size_t i = 0; i < stages->dip_count; i++) {
        const struct dip *dip = &stages->dips[i];
        if (stages->dip_count <= MOST_MARKED_DIPS)
            curve_add_event(curve, outcome, "dip", "Dip", curve->places[dip->span.from]);
        if (curve->places[dip->span.to].seconds > from.seconds) {
            lowest = fmin(lowest, dip->floor_bytes_per_s);
            count++;
        }
    }
    outcome_detail(outcome, "dips", json_integer(count));
    if (count > 0)
        outcome_detail(outcome, "floor_bytes_per_s", json_number(lowest));
    return lowest;
}

static void say_cache(const struct cache *cache, double percent, double sustained, json_t *outcome)
{
    outcome_say(outcome, "Writes %s", say_size(cache->end.bytes).text);
    if (isfinite(percent))
        outcome_say(outcome, ", %s%% of the drive,",
                    units_format_number(percent < 1 ? percent : round(percent * 10) / 10).text);
    if (cache->shape == CACHE_TWO_STAGE)
        outcome_say(outcome, " in two stages, %s at %s and the rest at %s",
                    say_size(cache->first_end.bytes).text, say_speed(cache->bytes_per_s).text,
                    say_speed(speed_between(cache->first_end, cache->end)).text);
    else
        outcome_say(outcome, " at %s", say_speed(cache->bytes_per_s).text);
    outcome_say(outcome, ", then %s", say_speed(sustained).text);
    if (cache->shape == CACHE_SAWTOOTH)
        outcome_say(outcome, " on average in a sawtooth that falls every %s",
                    say_seconds(cache->period_s).text);
}

static void say_shape(const struct cache *cache, const struct curve *curve, double percent,
                      json_t *outcome)
{
    struct place end = curve_end(curve);
    double sustained = speed_between(cache->end, end);
    if (cache->shape == CACHE_UNDECIDED)
        outcome_say(outcome, "Whether there is a cache is undecided, as %s. Writes %s at %s",
                    cache->doubt, say_size(end.bytes).text, say_speed(sustained).text);
    else if (cache->shape == CACHE_NONE)
        outcome_say(outcome, "Shows no cache in the %s written, at %s", say_size(end.bytes).text,
                    say_speed(sustained).text);
    else
        say_cache(cache, percent, sustained, outcome);
}

static void analyse_linear(const struct trial_record *record, size_t result, json_t *outcome)
{
    AUTO_CURVE struct curve curve = curve_of(record_measured(record, result));
    if (curve.count == 0) {
        outcome_fail(outcome, "The measurement has no samples.");
        return;
    }
    struct place end = curve_end(&curve);
    double capacity = record->capacity_bytes > 0 ? (double)record->capacity_bytes : INFINITY;
    AUTO_SEGMENTS struct segments segments = segments_find(&curve);
    AUTO_STAGES struct stages stages = stages_find(&curve, &segments, LASTING_DROP);
    struct cache cache =
        cache_find(&curve, &segments, &stages,
                   (struct cache_limits){capacity, SECOND_STAGE_OF_DRIVE * capacity});
    bool decided = cache.shape != CACHE_UNDECIDED;
    double percent = decided && isfinite(capacity) ? 100 * cache.end.bytes / capacity : NAN;

    cache_report(&cache, &curve, outcome);
    outcome_verdict(outcome, "cache", decided ? cache_shape_words[cache.shape] : "undecided");
    outcome_metric(outcome, "slc_percent", percent);
    outcome_metric(outcome, "slc_bytes_per_s", cache.bytes_per_s);
    outcome_metric(outcome, "sustained_bytes_per_s", speed_between(cache.end, end));
    curve_add_phase(&curve, outcome, "sustained", "Sustained", cache.end, end);
    outcome_detail(outcome, "written_bytes", json_integer(llround(end.bytes)));
    outcome_detail(outcome, "mean_bytes_per_s", json_number(speed_between(curve.places[0], end)));
    if (cache.shape == CACHE_SAWTOOTH)
        outcome_detail(outcome, "period_s", json_number(cache.period_s));
    report_range(&curve, cache.end, outcome);
    double lowest = report_dips(&curve, &stages, cache.end, outcome);

    say_shape(&cache, &curve, percent, outcome);
    const struct stage *last = &stages.items[stages.count - 1];
    if (cache.shape != CACHE_SAWTOOTH && stages.count > 1 && last[-1].end.bytes > cache.end.bytes)
        outcome_say(outcome, " on average, ending at %s", say_speed(stage_level(last)).text);
    if (cache.shape != CACHE_SAWTOOTH && lowest < NOTABLE_DIP * speed_between(cache.end, end))
        outcome_say(outcome, ", with dips to %s", say_speed(lowest).text);
    outcome_say(outcome, ".");
}

const struct kind linear_write_kind = {
    .title = "Linear write",
    .version = 1,
    .settings = linear_settings,
    .metrics = linear_metrics,
    .verdicts = linear_verdicts,
    .plan = plan_linear,
    .analyse = analyse_linear,
};
