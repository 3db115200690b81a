#include "daemon/method/series/throttling.h"

#include <math.h>

#include "daemon/method/results/finding.h"
#include "daemon/method/series/stages.h"
#include "daemon/method/series/temperatures.h"
#include "daemon/method/thresholds.h"

const struct metric_spec metric_unthrottled = {
    "unthrottled_bytes_per_s", "Before throttling",        METRIC_BYTES_PER_S, NOT_RANKED,
    .occasional = true,        .absent = DOES_NOT_THROTTLE};
const struct metric_spec metric_throttled = {"throttled_bytes_per_s", "While throttled",
                                             METRIC_BYTES_PER_S,      NOT_RANKED,
                                             .occasional = true,      .absent = DOES_NOT_THROTTLE};
const struct metric_spec metric_throttle_after = {"throttle_after_s", "Throttles after",
                                                  METRIC_SECONDS,     NOT_RANKED,
                                                  .occasional = true, .absent = DOES_NOT_THROTTLE};

struct witness {
    const struct temperatures *temperatures;
    double peak_c;
    double limit_c; /* the drive's own; NaN if it names none */
    bool counted;   /* many drives never count, so that none was counted proves nothing */
    bool writes;
    double reach_s;
};

/* Throttling holds the temperature, but so may the end of a cache, which reads lack. And heat
 * slows a drive when it arrives, not long after. */
static enum heat_evidence weigh_temperature(const struct witness *witness, double seconds,
                                            double at_c)
{
    bool held = temperatures_mean_after(witness->temperatures, seconds) >= at_c - THROTTLE_HELD_C;
    bool long_hot =
        temperatures_highest_before(witness->temperatures, seconds - THROTTLE_ARRIVAL_S) >= at_c;
    if (witness->writes && (!held || long_hot))
        return HEAT_UNCLEAR;
    return HEAT_SURE;
}

static struct throttling weigh_fall(const struct witness *witness, struct place place)
{
    double at_c = temperatures_highest_near(witness->temperatures, place.seconds, witness->reach_s);
    bool hot = at_c >= THROTTLE_HOT_C;
    bool at_peak = at_c >= witness->peak_c - THROTTLE_NEAR_C;
    bool at_limit = at_c >= witness->limit_c - THROTTLE_NEAR_C;
    struct throttling fall = {HEAT_NONE, place, at_c};
    if (at_limit || (witness->counted && at_peak))
        fall.evidence = HEAT_SURE;
    else if (witness->counted && (hot || isnan(at_c)))
        fall.evidence = witness->writes ? HEAT_LIKELY : HEAT_SURE;
    else if (isnan(at_c))
        fall.evidence = HEAT_UNCLEAR;
    else if (hot && at_peak)
        fall.evidence = weigh_temperature(witness, place.seconds, at_c);
    return fall;
}

static void keep_likelier(struct throttling *best, struct throttling fall)
{
    bool earlier = fall.start.seconds < best->start.seconds;
    if (fall.evidence > best->evidence || (fall.evidence == best->evidence && earlier))
        *best = fall;
}

/* A drive may throttle on and off. But one that had as many dips while it was cool just has dips.
 */
static void weigh_dips(const struct witness *witness, const struct curve *curve,
                       const struct stages *stages, struct throttling *best)
{
    size_t cool_dips = 0;
    for (size_t i = 0; i < stages->dip_count; i++) {
        struct span dip = stages->dips[i].span;
        if (stages->dip_count < SAWTOOTH_FALLS && dip.to - dip.from < LASTING_SAMPLES)
            continue;
        struct throttling fall = weigh_fall(witness, curve->places[dip.from]);
        cool_dips += fall.evidence == HEAT_NONE;
        if (cool_dips < SAWTOOTH_FALLS || witness->counted)
            keep_likelier(best, fall);
    }
}

/* The first fall that heat explains best. */
static struct throttling find_fall(const struct witness *witness, const struct curve *curve)
{
    AUTO_SEGMENTS struct segments segments = segments_find(curve);
    AUTO_STAGES struct stages stages = stages_find(curve, &segments, THROTTLE_DROP);
    struct throttling best = {HEAT_NONE, {INFINITY}, NAN};
    for (size_t i = 0; i + 1 < stages.count; i++)
        keep_likelier(&best, weigh_fall(witness, stages.items[i].end));
    weigh_dips(witness, curve, &stages, &best);
    return best;
}

static double find_level_before(const struct throttling *throttling, const struct curve *curve)
{
    struct curve before = throttling_cut_curve(throttling, curve);
    if (before.count == 0)
        return speed_between(curve->places[0], throttling->start);
    AUTO_SEGMENTS struct segments segments = segments_find(&before);
    AUTO_STAGES struct stages stages = stages_find(&before, &segments, LASTING_DROP);
    return stage_level(&stages.items[stages.count - 1]);
}

/* The mean of the slow samples that lie near their median: neither the spells at full speed nor the
 * samples that hold some of both are a level that the drive holds. */
static void find_level_held(struct throttling *throttling, const struct curve *curve,
                            double until_bytes)
{
    struct span span = curve_span(curve, throttling->start, curve_at_bytes(curve, until_bytes));
    if (span.to - span.from < LEAST_SAMPLES)
        span = curve_span(curve, throttling->start, curve_end(curve));
    AUTO_FREE double *slow = memory_new(span.to - span.from + 1, sizeof *slow);
    size_t count = 0;
    for (size_t i = span.from; i < span.to; i++)
        if (curve_sample_speed(curve, i) < throttling->before_bytes_per_s * (1 - THROTTLE_DROP))
            slow[count++] = curve_sample_speed(curve, i);
    if (count == 0) {
        throttling->held_bytes_per_s = speed_between(throttling->start, curve_end(curve));
        return;
    }
    values_sort(slow, count);
    double median = slow[count / 2], sum = 0, near = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(slow[i] - median) <= THROTTLE_DROP * median) {
            sum += slow[i];
            near++;
        }
    }
    throttling->held_bytes_per_s = sum / near;
    throttling->on_and_off = (double)count < THROTTLE_UNBROKEN * (double)(span.to - span.from);
}

struct throttling throttling_find(const struct step_record *step, const struct curve *curve,
                                  double until_bytes)
{
    AUTO_TEMPERATURES struct temperatures temperatures = temperatures_of(step);
    const struct step_load *load = step_load(&step->step);
    const struct witness witness = {
        .temperatures = &temperatures,
        .peak_c = temperatures_peak(&temperatures),
        .limit_c = json_get_number(step->report.facts, "throttle_c"),
        .counted = json_get_count(step->report.facts, "throttle_count") > 0,
        .writes = load == NULL || load->read_percent < 100,
        .reach_s = fmax(READING_REACH_S, curve_end(curve).seconds / (double)curve->count),
    };
    bool warm = witness.peak_c >= fmin(THROTTLE_HOT_C, witness.limit_c - THROTTLE_NEAR_C);
    struct throttling found = {HEAT_NONE, curve_end(curve), NAN};
    /* Only a load asks the same of the drive all along, so that a fall means something. */
    if (load != NULL && (warm || witness.counted))
        found = find_fall(&witness, curve);
    if (!throttling_has_set_in(&found)) {
        if (witness.counted)
            found.evidence = HEAT_COUNTED;
        return found;
    }
    found.before_bytes_per_s = find_level_before(&found, curve);
    find_level_held(&found, curve, until_bytes);
    if (found.held_bytes_per_s < found.before_bytes_per_s)
        return found;
    found.evidence = witness.counted ? HEAT_COUNTED : HEAT_UNCLEAR;
    return found;
}

bool throttling_has_set_in(const struct throttling *throttling)
{
    return throttling->evidence >= HEAT_LIKELY;
}

struct curve throttling_cut_curve(const struct throttling *throttling, const struct curve *curve)
{
    struct curve before = *curve;
    if (throttling_has_set_in(throttling))
        before.count = curve_span(curve, curve->places[0], throttling->start).to;
    return before;
}

bool throttling_is_over(const struct throttling *throttling, const struct step_record *step,
                        double from_s)
{
    AUTO_TEMPERATURES struct temperatures temperatures = temperatures_of(step);
    return temperatures_mean_after(&temperatures, from_s) < throttling->celsius - THROTTLE_HELD_C;
}

static void set_if_declared(struct outcome *outcome, const struct metric_spec *metric, double value)
{
    if (outcome_find(outcome, metric->name) != NULL)
        outcome_metric(outcome, metric, value);
}

void throttling_mark(const struct throttling *throttling, const struct curve *curve,
                     struct outcome *outcome)
{
    set_if_declared(outcome, &metric_unthrottled, throttling->before_bytes_per_s);
    set_if_declared(outcome, &metric_throttled, throttling->held_bytes_per_s);
    set_if_declared(outcome, &metric_throttle_after, throttling->start.seconds);
    curve_add_event(curve, outcome, "throttle-start", "Throttling", throttling->start);
}

/* As a metric where it is one, so that it follows a correction. */
static struct figure say_level(const struct outcome *outcome, const struct metric_spec *metric,
                               double bytes_per_s)
{
    return isnan(outcome_value(outcome, metric)) ? say_speed(bytes_per_s) : say_metric(metric);
}

void throttling_say(const struct throttling *throttling, struct outcome *outcome)
{
    bool declared = !isnan(outcome_value(outcome, &metric_throttle_after));
    struct figure after = declared ? say_roughly(&metric_throttle_after)
                                   : say_seconds(round(throttling->start.seconds));
    outcome_say(outcome, "after %s, ", after.text);
    if (!isnan(throttling->celsius))
        outcome_say(outcome, "at %.0f °C, ", throttling->celsius);
    outcome_say(outcome, "%sfrom %s to %s", throttling->on_and_off ? "on and off " : "",
                say_level(outcome, &metric_unthrottled, throttling->before_bytes_per_s).text,
                say_level(outcome, &metric_throttled, throttling->held_bytes_per_s).text);
}

void throttling_report(const struct throttling *throttling, const struct curve *curve,
                       struct outcome *outcome)
{
    if (throttling->evidence < HEAT_COUNTED ||
        remarks_find(&outcome->flags, FLAG_THROTTLED) != NULL)
        return;
    if (!throttling_has_set_in(throttling)) {
        outcome_flag(
            outcome, FLAG_THROTTLED,
            "The drive counted throttling during the measurement, so heat may have slowed it.");
        for (const struct metric_spec *const *metric = METRICS(THROTTLING_METRICS); *metric != NULL;
             metric++)
            if (outcome_find(outcome, (*metric)->name) != NULL)
                outcome_explain(outcome, *metric, NO_FALL_SHOWS);
        return;
    }
    throttling_mark(throttling, curve, outcome);
    outcome_flag(outcome, FLAG_THROTTLED,
                 "Heat slowed the drive after %s, so the figures depend on its cooling.",
                 say_seconds(round(throttling->start.seconds)).text);
    outcome_say(outcome, " It throttles ");
    throttling_say(throttling, outcome);
    outcome_say(outcome, ".");
}

void throttling_examine(const struct step_record *step, struct outcome *outcome)
{
    if (step == NULL || step->step.kind == STEP_IDLE)
        return;
    AUTO_CURVE struct curve curve = curve_of(step);
    struct throttling throttling = throttling_find(step, &curve, INFINITY);
    throttling_report(&throttling, &curve, outcome);
}
