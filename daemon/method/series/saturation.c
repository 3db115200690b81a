#include "daemon/method/series/saturation.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "daemon/method/thresholds.h"

#define NOT_STEADY "Did not reach steady state"

const struct metric_spec metric_slc_iops = {"slc_iops", "In the cache", METRIC_IOPS,
                                            HIGHER_IS_BETTER, .absent = NO_CACHE_SHOWS};
const struct metric_spec metric_direct_iops = {"direct_iops", "Direct write", METRIC_IOPS,
                                               HIGHER_IS_BETTER, .main = true};
const struct metric_spec metric_steady_iops = {"steady_iops",
                                               "Steady state",
                                               METRIC_IOPS,
                                               HIGHER_IS_BETTER,
                                               .main = true,
                                               .absent = NOT_STEADY,
                                               .score_part = SCORE_SUSTAINED_WRITES,
                                               .phrase = "in steady random writes"};

#define CONSISTENCY(phase, key, title, unit, direction, reason)                                    \
    {                                                                                              \
        phase "_" key, title, unit, direction, .aside = true, .absent = (reason), .detail = true,  \
                                               .place = {                                          \
                                                   "consistency",                                  \
                                                   "phase",                                        \
                                                   phase,                                          \
                                                   key                                             \
                                               }                                                   \
    }
#define CONSISTENCY_OF(phase, title, reason)                                                       \
    CONSISTENCY(phase, "variation_percent", title ": variation", METRIC_PERCENT, LOWER_IS_BETTER,  \
                reason),                                                                           \
        CONSISTENCY(phase, "p1_iops", title ": 1st percentile", METRIC_IOPS, HIGHER_IS_BETTER,     \
                    reason),                                                                       \
        CONSISTENCY(phase, "zero_s", title ": at zero", METRIC_SECONDS, NOT_RANKED, reason)

const struct metric_spec consistency_metrics[] = {
    CONSISTENCY_OF("cache", "Cache", "No cache lasted two samples"),
    CONSISTENCY_OF("direct", "Direct write", "This phase did not last two samples"),
    CONSISTENCY_OF("steady", "Steady state", NOT_STEADY),
};

static struct saturation find_phases(const struct curve *curve, double capacity_bytes)
{
    AUTO_SEGMENTS struct segments segments = segments_find(curve);
    AUTO_STAGES struct stages stages = stages_find(curve, &segments, LASTING_DROP);
    double cliff_bytes = STEADY_CLIFF_OF_DRIVE * capacity_bytes;
    struct place end = curve_end(curve);
    struct saturation found = {
        cache_find(curve, &segments, &stages, (struct cache_limits){cliff_bytes, cliff_bytes}),
        .direct_end = end};
    for (size_t i = 0; i + 1 < stages.count && !found.steady; i++) {
        found.steady = stages.items[i].end.bytes > cliff_bytes;
        if (found.steady)
            found.direct_end = stages.items[i].end;
    }
    if (!found.steady && end.bytes >= STEADY_SURELY_OF_DRIVE * capacity_bytes) {
        found.steady = true;
        found.direct_end = curve_at_bytes(curve, capacity_bytes);
    }
    /* A drive that got there only in its last samples, or within one, shows nothing of it. */
    struct span steady = curve_span(curve, found.direct_end, end);
    if (steady.to - steady.from < 2 || found.direct_end.seconds <= found.cache.end.seconds) {
        found.steady = false;
        found.direct_end = end;
    }
    found.steady_start = found.direct_end;
    found.direct_bytes_per_s = speed_between(found.cache.end, found.direct_end);
    /* Steady state is often entered with an undershoot or a slide, which the later half is past. */
    found.tail = curve_span(curve, found.steady ? found.direct_end : found.cache.end, end);
    found.tail.from += (found.tail.to - found.tail.from) / 2;
    return found;
}

/* How many of the first samples are, taken together, farthest above this speed. */
static size_t count_fast_samples(const struct curve *probe, double divide)
{
    size_t best = 0;
    double best_lead = 0;
    for (size_t i = 1; i <= probe->count; i++) {
        double lead = probe->places[i].bytes - divide * probe->places[i].seconds;
        if (lead > best_lead) {
            best_lead = lead;
            best = i;
        }
    }
    return best;
}

/* Throttling on and off has falls of its own, so the last cliff is where it leaves that level. */
static struct place find_steady_start(const struct saturation *whole, const struct curve *curve,
                                      double held_bytes_per_s)
{
    double steady_bytes_per_s = curve_speed(curve, whole->tail);
    size_t count = count_fast_samples(curve, (held_bytes_per_s + steady_bytes_per_s) / 2);
    bool lower = steady_bytes_per_s < held_bytes_per_s * (1 - LASTING_DROP);
    if (!lower || count > whole->tail.from ||
        curve->places[count].seconds < whole->steady_start.seconds)
        return whole->steady_start;
    return curve->places[count];
}

/* The cache and the direct writes are found before the drive throttles. Steady state writes less,
 * so the drive may cool and show that after all. */
struct saturation saturation_find(const struct step_record *step, const struct curve *curve,
                                  double free_bytes)
{
    struct throttling throttling = throttling_find(step, curve, STEADY_CLIFF_OF_DRIVE * free_bytes);
    struct curve cool = throttling_cut_curve(&throttling, curve);
    struct saturation found = find_phases(&cool, free_bytes);
    found.throttling = throttling;
    if (!throttling_has_set_in(&throttling) || found.steady)
        return found;
    cache_doubt_if_cut_short(&found.cache, &cool, free_bytes);
    struct saturation whole = find_phases(curve, free_bytes);
    if (whole.steady &&
        throttling_is_over(&throttling, step, curve->places[whole.tail.from].seconds)) {
        found.steady = true;
        found.steady_start = find_steady_start(&whole, curve, throttling.held_bytes_per_s);
        found.tail = whole.tail;
    }
    return found;
}

bool saturation_is_hidden(const struct saturation *saturation)
{
    return throttling_has_set_in(&saturation->throttling) && !saturation->steady;
}

/* The root mean square of the samples' distances from the moving mean, over the mean speed. */
static double variation(const struct curve *curve, struct span span)
{
    size_t count = span.to - span.from;
    size_t reach =
        (size_t)fmax(1, CONSISTENCY_WINDOW_S / 2 * (double)count / curve_seconds(curve, span));
    double squares = 0;
    for (size_t i = span.from; i < span.to; i++) {
        struct span window = {i - span.from > reach ? i - reach : span.from,
                              span.to - i > reach ? i + reach + 1 : span.to};
        double distance = curve_sample_speed(curve, i) - curve_speed(curve, window);
        squares += distance * distance;
    }
    return sqrt(squares / (double)count) / curve_speed(curve, span);
}

static void add_consistency(const struct curve *curve, const char *phase, struct place from,
                            struct place to, json_t *list)
{
    struct span span = curve_span(curve, from, to);
    size_t count = span.to - span.from;
    if (count < 2)
        return;
    AUTO_FREE double *speeds = memory_new(count, sizeof *speeds);
    double zero_s = 0;
    for (size_t i = 0; i < count; i++) {
        struct span sample = {span.from + i, span.from + i + 1};
        speeds[i] = curve_speed(curve, sample);
        zero_s += speeds[i] == 0 ? curve_seconds(curve, sample) : 0;
    }
    values_sort(speeds, count);
    json_t *entry = json_pack("{s:s}", "phase", phase);
    json_set_number(entry, "iops", speed_between(from, to) / curve->request_bytes);
    json_set_number(entry, "variation_percent", 100 * variation(curve, span));
    json_set_number(entry, "p1_iops", values_quantile(speeds, count, 0.01) / curve->request_bytes);
    json_set_number(entry, "zero_s", zero_s);
    json_array_append_new(list, entry);
}

static void say_heat(const struct saturation *found, const struct curve *curve,
                     struct outcome *outcome)
{
    outcome_say(outcome, ".");
    throttling_report(&found->throttling, curve, outcome);
    if (found->steady)
        outcome_say(outcome, " Later it cools, and settles at %s.",
                    say_roughly(&metric_steady_iops).text);
    else
        outcome_say(outcome, " That hides its steady state.");
}

static void say_phases(const struct saturation *found, const struct curve *curve,
                       struct outcome *outcome)
{
    double request = curve->request_bytes;
    const struct cache *cache = &found->cache;
    outcome_say(outcome, "Writes ");
    if (cache->shape == CACHE_TWO_STAGE)
        outcome_say(outcome, "%s in two stages, %s at %s and the rest at %s, then ",
                    say_metric(&metric_slc_bytes).text, say_size(cache->first_end.bytes).text,
                    say_roughly(&metric_slc_iops).text,
                    say_iops(speed_between(cache->first_end, cache->end) / request).text);
    else if (!isnan(cache->bytes_per_s))
        outcome_say(outcome, "%s at %s, then ", say_metric(&metric_slc_bytes).text,
                    say_roughly(&metric_slc_iops).text);
    outcome_say(outcome, "at %s", say_roughly(&metric_direct_iops).text);
    bool cooled = found->steady_start.seconds > found->direct_end.seconds;
    if (saturation_is_hidden(found) || cooled)
        say_heat(found, curve, outcome);
    else if (found->steady)
        outcome_say(outcome, " up to %s, and settles at %s.",
                    say_size(found->direct_end.bytes).text, say_roughly(&metric_steady_iops).text);
    else
        outcome_say(outcome, ", and does not reach steady state in %s and %s.",
                    say_seconds(curve_end(curve).seconds).text,
                    say_size(curve_end(curve).bytes).text);
    if (found->cache.shape == CACHE_SAWTOOTH)
        outcome_say(outcome, " Its speed is a sawtooth that falls every %s.",
                    say_seconds(found->cache.period_s).text);
    if (found->cache.shape == CACHE_UNDECIDED)
        outcome_say(outcome, " Whether there is a cache is undecided, as %s.", found->cache.doubt);
}

void saturation_report(const struct saturation *saturation, const struct curve *curve,
                       struct outcome *outcome)
{
    const struct cache *cache = &saturation->cache;
    struct place end = curve_end(curve), direct_end = saturation->direct_end;
    struct place steady_start = saturation->steady_start,
                 steady_end = curve->places[saturation->tail.to];
    cache_report(cache, curve, outcome);
    curve_add_phase(curve, outcome, "direct", "Direct write", cache->end, direct_end);
    outcome_metric(outcome, &metric_slc_iops, cache->bytes_per_s / curve->request_bytes);
    outcome_metric(outcome, &metric_direct_iops,
                   saturation->direct_bytes_per_s / curve->request_bytes);
    if (saturation->steady) {
        curve_add_phase(curve, outcome, "steady", "Steady state", steady_start, steady_end);
        curve_add_event(curve, outcome, "steady-start", "Clean pages used up", steady_start);
        outcome_metric(outcome, &metric_steady_iops,
                       curve_speed(curve, saturation->tail) / curve->request_bytes);
    } else if (saturation_is_hidden(saturation)) {
        outcome_explain(outcome, &metric_steady_iops, "Throttled before it reached steady state");
    } else {
        outcome_flag(outcome, "not-steady",
                     "The drive wrote too little in the time to reach steady state.");
    }
    json_t *consistency = json_array();
    add_consistency(curve, "cache", curve->places[0], cache->first_end, consistency);
    add_consistency(curve, "direct", cache->end, direct_end, consistency);
    add_consistency(curve, "steady", steady_start, steady_end, consistency);
    outcome_detail(outcome, "consistency", consistency);
    outcome_detail(outcome, "steady_reached", json_boolean(saturation->steady));
    outcome_detail(outcome, "written_bytes", json_integer(llround(end.bytes)));
    outcome_detail(outcome, "cache", json_string(cache_word(cache)->name));
    if (cache->shape == CACHE_UNDECIDED)
        outcome_explain(outcome, &metric_slc_iops, CACHE_IS_UNDECIDED);
    say_phases(saturation, curve, outcome);
    throttling_report(&saturation->throttling, curve, outcome);
}

struct place saturation_find_recovery(const struct saturation *saturation,
                                      const struct curve *curve, const struct curve *probe)
{
    /* Both levels are known, so the likeliest change is where the lead over their middle peaks. */
    double slow = curve_speed(curve, saturation->tail), fast = saturation->direct_bytes_per_s;
    if (!saturation->steady || !(fast * (1 - LASTING_DROP) >= slow))
        fast = saturation->cache.bytes_per_s;
    if (!(fast * (1 - LASTING_DROP) >= slow))
        return (struct place){NAN, NAN};
    size_t count = count_fast_samples(probe, (fast + slow) / 2);
    if (count == 0 || curve_speed(probe, (struct span){0, count}) - slow <=
                          DISTINCT_DEVIATIONS * curve_wander(curve, saturation->tail, count))
        return (struct place){0};
    if (count == probe->count)
        return curve_end(probe);
    size_t last = count - 1;
    struct span before = {last > EDGE_LEVEL_SAMPLES ? last - EDGE_LEVEL_SAMPLES : 0, last};
    double high = last > 0 ? curve_speed(probe, before) : fmax(fast, curve_sample_speed(probe, 0));
    return curve_edge(probe, (struct span){last, count + 1}, high, slow);
}
