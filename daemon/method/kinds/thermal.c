/* A heavy sequential load from a settled temperature, and whether heat slows the drive. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/series/stages.h"
#include "daemon/method/thresholds.h"

#define SETTLING_INTERVAL_NS (5 * NS_PER_S)

static const struct setting_spec thermal_settings[] = {
    {READ_PERCENT_SETTING("0"), .list = true},
    {BLOCK_SETTING("128KiB")},
    {DEPTH_SETTING("32")},
    {SIZE_SETTING("region", "32GiB")},
    {EVICT_SETTING("0B")},
    {TIME_SETTING("settle", "15m")},
    {TIME_SETTING("duration", "5m")},
    {INTERVAL_SETTING("1s")},
    {0},
};

static const struct metric_spec idle_heat = {
    "idle_c",        "Idle temperature", METRIC_CELSIUS,
    LOWER_IS_BETTER, .main = true,       .absent = "The sensor gave no reading before the load"};
static const struct metric_spec peak_heat = {"peak_c", "Peak temperature", METRIC_CELSIUS,
                                             LOWER_IS_BETTER, .main = true};
static const struct metric_spec throttle_after = {
    "throttle_after_s", "Throttles after", METRIC_SECONDS,
    NOT_RANKED,         .main = true,      .absent = "Does not throttle"};
static const struct metric_spec throttle_heat = {"throttle_c",   "Throttles at",
                                                 METRIC_CELSIUS, NOT_RANKED,
                                                 .detail = true, .absent = "Does not throttle"};

enum { THROTTLES, KEEPS_SPEED };
static const struct verdict_word throttling_words[] = {
    [THROTTLES] = {"yes", "yes"}, [KEEPS_SPEED] = {"no", "no"}, {0}};
static const struct verdict_spec throttling_verdict = {"throttling", "Throttling",
                                                       throttling_words};

static void plan_point(struct plan *plan, const json_t *settings)
{
    struct step load = plan_load(plan, settings);
    load.load.pattern = PATTERN_SEQUENTIAL;
    struct figure access = plan_access_text(&load);
    access.text[0] = 's';
    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, access.text,
                json_pack("{s:i}", "read_percent", (int)load.load.read_percent));
    if (!plan->drive->has_sensor)
        plan_skip(plan, "The drive has no temperature sensor.");
    plan_require_load(plan, &load);
    plan_prepare(plan);
    if (load.load.read_percent > 0)
        plan_write(plan, "prepare", 0, load.length_bytes);
    plan_evict(plan, load.length_bytes);
    plan_pause(plan);
    plan_measure(plan, "settle", 0,
                 (struct step){.kind = STEP_IDLE,
                               .duration_ns = setting_number(settings, "settle"),
                               .idle.until_settled = true,
                               .sample_interval_ns = SETTLING_INTERVAL_NS,
                               .read_sensors = true});
    plan_measure(plan, "measure", 0, load);
}

static void plan_thermal(struct plan *plan, const json_t *sweep)
{
    for (size_t i = 0; i < settings_count_points(sweep); i++) {
        json_auto_t *point = settings_point(thermal_settings, sweep, i);
        plan_point(plan, point);
    }
}

/* Each is NaN if there was no reading in that time. */
struct readings {
    double highest_c, mean_c, last_c;
};

static struct readings read_between(const struct step_record *step, double from_s, double to_s)
{
    struct readings readings = {NAN, NAN, NAN};
    double sum = 0, count = 0;
    for (size_t i = 0; step != NULL && i < step->samples.count; i++) {
        const struct sample *sample = &step->samples.items[i];
        double celsius = sample_temperature_c(sample), at_s = (double)sample->end_ns / NS_PER_S;
        if (isnan(celsius) || at_s < from_s || at_s > to_s)
            continue;
        sum += celsius;
        count++;
        readings = (struct readings){fmax(readings.highest_c, celsius), sum / count, celsius};
    }
    return readings;
}

enum cause { CAUSE_OTHER, CAUSE_UNCLEAR, CAUSE_HEAT };

struct fall {
    enum cause cause;
    struct place place;
    double celsius;
};

static struct fall explain_fall(const struct step_record *load, double peak_c, struct place place)
{
    double at_c =
        read_between(load, place.seconds - READING_REACH_S, place.seconds + READING_REACH_S)
            .highest_c;
    double later_c = read_between(load, place.seconds, INFINITY).mean_c;
    double limit_c = json_get_number(load->report.facts, "throttle_c");
    double counted = json_get_number(load->report.facts, "throttle_count");
    bool hot = at_c >= THROTTLE_HOT_C, at_peak = at_c >= peak_c - THROTTLE_NEAR_C;
    struct fall fall = {CAUSE_OTHER, place, at_c};
    if (at_c >= limit_c - THROTTLE_NEAR_C || (counted > 0 && (hot || at_peak))) {
        fall.cause = CAUSE_HEAT;
    } else if (isnan(at_c)) {
        fall.cause = CAUSE_UNCLEAR;
    } else if (hot && at_peak) {
        /* Throttling holds the temperature, but so may the end of a cache, which reads lack. */
        bool held = later_c >= at_c - THROTTLE_HELD_C, denied = counted == 0;
        bool writes = load->step.load.read_percent < 100;
        fall.cause = !denied && (held || !writes) ? CAUSE_HEAT : CAUSE_UNCLEAR;
    }
    return fall;
}

static void keep_likelier(struct fall *best, struct fall fall)
{
    if (fall.cause > best->cause ||
        (fall.cause == best->cause && fall.place.seconds < best->place.seconds))
        *best = fall;
}

/* The first fall that heat explains best. Dips count, as a drive may throttle on and off. */
static struct fall find_throttling(const struct step_record *load, const struct curve *curve,
                                   double peak_c)
{
    AUTO_SEGMENTS struct segments segments = segments_find(curve);
    AUTO_STAGES struct stages stages = stages_find(curve, &segments, THROTTLE_DROP);
    struct fall best = {CAUSE_OTHER, {INFINITY}};
    for (size_t i = 0; i + 1 < stages.count; i++)
        keep_likelier(&best, explain_fall(load, peak_c, stages.items[i].end));
    for (size_t i = 0; i < stages.dip_count; i++) {
        struct span dip = stages.dips[i].span;
        bool recurs = stages.dip_count >= SAWTOOTH_FALLS;
        if (best.cause == CAUSE_HEAT && curve->places[dip.from].seconds > best.place.seconds)
            break;
        if (recurs || dip.to - dip.from >= LASTING_SAMPLES)
            keep_likelier(&best, explain_fall(load, peak_c, curve->places[dip.from]));
    }
    return best;
}

static const struct verdict_word *judge_fall(const struct curve *curve, struct fall fall,
                                             struct outcome *outcome)
{
    struct figure after = say_seconds(round(fall.place.seconds));
    if (fall.cause == CAUSE_OTHER) {
        outcome_say(outcome, " and does not throttle in %s.",
                    say_seconds(round(curve_end(curve).seconds)).text);
        return &throttling_words[KEEPS_SPEED];
    }
    if (fall.cause == CAUSE_UNCLEAR) {
        outcome_say(outcome, " and slows after %s, which may or may not be from heat.", after.text);
        return &verdict_undecided;
    }
    outcome_metric(outcome, &throttle_after, fall.place.seconds);
    outcome_metric(outcome, &throttle_heat, fall.celsius);
    curve_add_phase(curve, outcome, "throttled", "Throttled", fall.place, curve_end(curve));
    curve_add_event(curve, outcome, "throttle-start", "Throttling", fall.place);
    outcome_say(outcome, " and throttles after %s, at %.0f °C, to %s.", after.text, fall.celsius,
                say_speed(speed_between(fall.place, curve_end(curve))).text);
    return &throttling_words[THROTTLES];
}

static void analyse_thermal(const struct trial_record *record, size_t result,
                            struct outcome *outcome)
{
    const struct step_record *load = record_find(record, "measure");
    double idle_c = read_between(record_find(record, "settle"), 0, INFINITY).last_c;
    double peak_c = read_between(load, 0, INFINITY).highest_c;
    if (load == NULL || isnan(peak_c)) {
        outcome_fail(outcome, "The drive's sensor gave no reading during the load.");
        return;
    }
    AUTO_CURVE struct curve curve = curve_of(load);
    outcome_metric(outcome, &idle_heat, idle_c);
    outcome_metric(outcome, &peak_heat, peak_c);
    outcome_detail(outcome, "limit_c",
                   json_number(json_get_number(load->report.facts, "throttle_c")));
    outcome_detail(outcome, "mean_bytes_per_s", json_number(step_record_bytes_per_s(load)));
    if (isnan(idle_c))
        outcome_say(outcome, "Reaches %s", say_metric(&peak_heat).text);
    else
        outcome_say(outcome, "Idles at %s, reaches %s", say_metric(&idle_heat).text,
                    say_metric(&peak_heat).text);
    outcome_verdict(outcome, &throttling_verdict,
                    judge_fall(&curve, find_throttling(load, &curve, peak_c), outcome));
}

static const struct view_spec thermal_views[] = {
    {SEVERAL_DRIVES, BY_TIME, QUANTITY_TEMPERATURE, .ending = "temperature",
     .detail = "all drives"},
    {EACH_DRIVE, BY_TIME, QUANTITY_SPEED, QUANTITY_TEMPERATURE},
    {0},
};

const struct kind thermal_kind = {
    .title = "Temperature",
    .version = 1,
    .settings = thermal_settings,
    .metrics = METRICS(&idle_heat, &peak_heat, &throttle_after, &throttle_heat),
    .verdicts = VERDICTS(&throttling_verdict),
    .plan = plan_thermal,
    .analyse = analyse_thermal,
    .layout = {.headlines = METRICS(&peak_heat), .views = thermal_views},
};
