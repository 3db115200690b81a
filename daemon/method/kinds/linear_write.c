/* One sequential pass over the discarded drive, which shows its write cache. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/results/cache_sizing.h"
#include "daemon/method/series/cache.h"
#include "daemon/method/series/throttling.h"
#include "daemon/method/thresholds.h"

enum { MOST_MARKED_DIPS = 12 };

#define CAPACITY_UNKNOWN "The drive's capacity is not known"

static const struct setting_spec linear_settings[] = {
    {BLOCK_SETTING("1MiB")},          {DEPTH_SETTING("4")},        {SIZE_SETTING("region", "100%")},
    {TIME_SETTING("duration", NULL)}, {INTERVAL_SETTING("100ms")}, {0},
};

static const struct metric_spec slc_percent = {
    "slc_percent",    "Cache as a share of the drive", METRIC_PERCENT,
    HIGHER_IS_BETTER, .absent = CACHE_IS_UNDECIDED,    .zero = NO_CACHE_SHOWS};
static const struct metric_spec slc_percent_of_free = {
    "slc_percent_of_free", "Cache as a share of the free space", METRIC_PERCENT,
    HIGHER_IS_BETTER,      .absent = CACHE_IS_UNDECIDED,         .zero = NO_CACHE_SHOWS};
static const struct metric_spec slc_speed = {"slc_bytes_per_s",  "Speed in the cache",
                                             METRIC_BYTES_PER_S, HIGHER_IS_BETTER,
                                             .main = true,       .absent = NO_CACHE_SHOWS};
static const struct metric_spec sustained_speed = {
    "sustained_bytes_per_s",    "Sustained speed", METRIC_BYTES_PER_S,
    HIGHER_IS_BETTER,           .main = true,      .score_part = SCORE_SUSTAINED_WRITES,
    .phrase = "after its cache"};
static const struct metric_spec low_speed = {
    "low_bytes_per_s",  "After the cache, from",
    METRIC_BYTES_PER_S, HIGHER_IS_BETTER,
    .detail = true,     .absent = "Wrote for under a second after the cache"};
static const struct metric_spec high_speed = {
    "high_bytes_per_s", "After the cache, up to",
    METRIC_BYTES_PER_S, HIGHER_IS_BETTER,
    .detail = true,     .absent = "Wrote for under a second after the cache"};
static const struct metric_spec dip_floor = {"floor_bytes_per_s", "Floor of dips",
                                             METRIC_BYTES_PER_S,  NOT_RANKED,
                                             .detail = true,      .absent = "Has no dips"};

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
static void report_range(const struct curve *curve, struct place from, struct outcome *outcome)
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
    outcome_metric(outcome, &low_speed, values_quantile(speeds, count, 0.05));
    outcome_metric(outcome, &high_speed, values_quantile(speeds, count, 0.95));
}

/* Those count that end after this place. */
static void report_dips(const struct curve *curve, const struct stages *stages, struct place from,
                        struct outcome *outcome)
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
    outcome_metric(outcome, &dip_floor, lowest);
}

static void say_cache(const struct cache *cache, const struct metric_spec *later,
                      struct outcome *outcome)
{
    outcome_say(outcome, "Writes %s", say_metric(&metric_slc_bytes).text);
    if (outcome_value(outcome, &slc_percent_of_free) > outcome_value(outcome, &slc_percent))
        outcome_say(outcome, ", %s of the free space,", say_metric(&slc_percent_of_free).text);
    else if (!isnan(outcome_value(outcome, &slc_percent)))
        outcome_say(outcome, ", %s of the drive,", say_metric(&slc_percent).text);
    if (cache->shape == CACHE_TWO_STAGE)
        outcome_say(outcome, " in two stages, %s at %s and the rest at %s",
                    say_size(cache->first_end.bytes).text, say_metric(&slc_speed).text,
                    say_speed(speed_between(cache->first_end, cache->end)).text);
    else
        outcome_say(outcome, " at %s", say_metric(&slc_speed).text);
    outcome_say(outcome, ", then %s", say_metric(later).text);
    if (cache->shape == CACHE_SAWTOOTH)
        outcome_say(outcome, " on average in a sawtooth that falls every %s",
                    say_seconds(cache->period_s).text);
}

/* `later` is the speed that follows the cache. */
static void say_shape(const struct cache *cache, const struct curve *curve,
                      const struct metric_spec *later, struct outcome *outcome)
{
    struct figure written = say_size(curve_end(curve).bytes);
    if (cache->shape == CACHE_UNDECIDED)
        outcome_say(outcome, "Whether there is a cache is undecided, as %s. Writes %s at %s",
                    cache->doubt, written.text, say_metric(later).text);
    else if (cache->shape == CACHE_NONE)
        outcome_say(outcome, "Shows no cache in the %s written, at %s", written.text,
                    say_metric(later).text);
    else
        say_cache(cache, later, outcome);
}

static void say_ending(const struct cache *cache, const struct stages *stages,
                       struct outcome *outcome)
{
    const struct stage *last = &stages->items[stages->count - 1];
    if (stages->count > 1 && last[-1].end.bytes > cache->end.bytes)
        outcome_say(outcome, " on average, ending at %s", say_speed(stage_level(last)).text);
    if (outcome_value(outcome, &dip_floor) < NOTABLE_DIP * outcome_value(outcome, &sustained_speed))
        outcome_say(outcome, ", with dips to %s", say_metric(&dip_floor).text);
}

static void report_cache(const struct cache *cache, const struct curve *curve,
                         const struct trial_record *record, struct outcome *outcome)
{
    cache_report(cache, curve, outcome);
    outcome_verdict(outcome, &verdict_cache, cache_word(cache));
    outcome_metric(outcome, &slc_speed, cache->bytes_per_s);
    if (cache->shape == CACHE_UNDECIDED) {
        outcome_explain(outcome, &slc_speed, CACHE_IS_UNDECIDED);
    } else if (record->capacity_bytes == 0) {
        outcome_explain(outcome, &slc_percent, CAPACITY_UNKNOWN);
        outcome_explain(outcome, &slc_percent_of_free, CAPACITY_UNKNOWN);
    } else {
        outcome_metric(outcome, &slc_percent,
                       100 * cache->end.bytes / (double)record->capacity_bytes);
        outcome_metric(outcome, &slc_percent_of_free,
                       100 * cache->end.bytes / record_free_bytes(record));
    }
    if (cache->shape == CACHE_SAWTOOTH)
        outcome_detail(outcome, "period_s", json_number(cache->period_s));
}

static void report_sustained(const struct cache *cache, const struct curve *curve,
                             struct outcome *outcome)
{
    struct place end = curve_end(curve);
    outcome_metric(outcome, &sustained_speed, speed_between(cache->end, end));
    curve_add_phase(curve, outcome, "sustained", "Sustained", cache->end, end);
    outcome_detail(outcome, "written_bytes", json_integer(llround(end.bytes)));
    outcome_detail(outcome, "mean_bytes_per_s", json_number(speed_between(curve->places[0], end)));
    report_range(curve, cache->end, outcome);
}

static void analyse_linear(const struct trial_record *record, size_t result,
                           struct outcome *outcome)
{
    const struct step_record *step = record_measured(record, result);
    AUTO_CURVE struct curve curve = curve_of(step);
    if (curve.count == 0) {
        outcome_fail(outcome, "The measurement has no samples.");
        return;
    }
    double free_bytes = record_free_bytes(record);
    struct throttling throttling = throttling_find(step, &curve, INFINITY);
    bool throttled = throttling_has_set_in(&throttling);
    struct curve cool = throttling_cut_curve(&throttling, &curve);
    AUTO_SEGMENTS struct segments segments = segments_find(&cool);
    AUTO_STAGES struct stages stages = stages_find(&cool, &segments, LASTING_DROP);
    struct cache cache =
        cache_find(&cool, &segments, &stages,
                   (struct cache_limits){free_bytes, SECOND_STAGE_OF_DRIVE * free_bytes});
    if (throttled)
        cache_doubt_if_cut_short(&cache, &cool, free_bytes);

    report_cache(&cache, &cool, record, outcome);
    report_sustained(&cache, &curve, outcome);
    report_dips(&cool, &stages, cache.end, outcome);
    say_shape(&cache, &cool, throttled ? &metric_unthrottled : &sustained_speed, outcome);
    if (!throttled && cache.shape != CACHE_SAWTOOTH)
        say_ending(&cache, &stages, outcome);
    outcome_say(outcome, ".");
    throttling_report(&throttling, &curve, outcome);
    if (throttled)
        outcome_say(outcome, " With that it sustains %s.", say_metric(&sustained_speed).text);
}

static void derive_linear(struct result *result, const struct run_results *results)
{
    double percent =
        100 * outcome_value(&result->outcome, &metric_slc_bytes) / (double)results->capacity_bytes;
    if (result_correction(result, metric_slc_bytes.name) != NULL)
        result_derive(result, &slc_percent, percent);
    else if (result_correction(result, slc_percent.name) == NULL)
        return;
    percent = outcome_value(&result->outcome, &slc_percent);
    result_derive(result, &metric_slc_bytes,
                  round(percent / 100 * (double)results->capacity_bytes));
    result_derive(result, &slc_percent_of_free, percent / point_free_share(result->point));
}

static struct counterpart offer_linear(const struct result *result, const struct access *burst,
                                       enum counterpart_role role)
{
    if (role != COUNTERPART_SUSTAINED || burst->pattern != PATTERN_SEQUENTIAL ||
        burst->read_percent > 0)
        return (struct counterpart){0};
    return (struct counterpart){result, &sustained_speed,
                                outcome_value(&result->outcome, &sustained_speed)};
}

static const struct bars_spec linear_bars = {
    "levels",
    "in and after the cache",
    {{&slc_speed, "In the cache"}, {&sustained_speed, "After the cache"}}};

static const struct view_spec linear_views[] = {
    {SEVERAL_DRIVES, BY_VOLUME, QUANTITY_SPEED, .ending = "speed", .detail = "all drives"},
    {EACH_DRIVE, BY_VOLUME, QUANTITY_SPEED},
    {0},
};

const struct kind linear_write_kind = {
    .title = "Linear write",
    .version = 2,
    .settings = linear_settings,
    .metrics = METRICS(&metric_slc_bytes, &slc_percent, &slc_percent_of_free, &slc_speed,
                       &sustained_speed, THROTTLING_METRICS, &low_speed, &high_speed, &dip_floor),
    .verdicts = VERDICTS(&verdict_cache),
    .plan = plan_linear,
    .analyse = analyse_linear,
    .loads_in_sequence = true,
    .judges_throttling = true,
    .derive = derive_linear,
    .relate = cache_sizing_relate,
    .offer = offer_linear,
    .layout = {.headlines = METRICS(&metric_slc_bytes, &sustained_speed),
               .bars = &linear_bars,
               .views = linear_views},
};
