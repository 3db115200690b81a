/* A heavy sequential load from a settled temperature, and whether heat slows the drive. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/series/temperatures.h"
#include "daemon/method/series/throttling.h"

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
static const struct metric_spec throttle_after = {"throttle_after_s", "Throttles after",
                                                  METRIC_SECONDS,     NOT_RANKED,
                                                  .main = true,       .absent = DOES_NOT_THROTTLE};
static const struct metric_spec throttle_heat = {"throttle_c",   "Throttles at",
                                                 METRIC_CELSIUS, NOT_RANKED,
                                                 .detail = true, .absent = DOES_NOT_THROTTLE};

enum { THROTTLES, KEEPS_SPEED };
static const struct verdict_word throttling_words[] = {
    [THROTTLES] = {"yes", "yes", .weakness = "It throttles under a lasting load."},
    [KEEPS_SPEED] = {"no", "no"},
    {0}};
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

/* Reading the sensor warms an idle drive, so the first reading counts, unless it was still cooling.
 */
static double find_idle_temperature(const struct step_record *settle)
{
    AUTO_TEMPERATURES struct temperatures readings = temperatures_of(settle);
    if (readings.count == 0)
        return NAN;
    return fmin(readings.items[0].celsius, readings.items[readings.count - 1].celsius);
}

static const struct verdict_word *leave_undecided(struct outcome *outcome, const char *reason)
{
    for (const struct metric_spec *const *metric = METRICS(THROTTLING_METRICS, &throttle_heat);
         *metric != NULL; metric++)
        outcome_explain(outcome, *metric, reason);
    return &verdict_undecided;
}

static const struct verdict_word *judge(const struct throttling *throttling,
                                        const struct curve *curve, struct outcome *outcome)
{
    if (throttling->evidence == HEAT_NONE) {
        outcome_say(outcome, " and does not throttle in %s.",
                    say_seconds(round(curve_end(curve).seconds)).text);
        return &throttling_words[KEEPS_SPEED];
    }
    if (throttling->evidence == HEAT_UNCLEAR) {
        outcome_say(outcome, " and slows after %s, which may or may not be from heat.",
                    say_seconds(round(throttling->start.seconds)).text);
        return leave_undecided(outcome, "Slows, which may or may not be from heat");
    }
    if (throttling->evidence == HEAT_COUNTED) {
        outcome_say(outcome, " and counts throttling, but no fall in its speed shows it.");
        return leave_undecided(outcome, NO_FALL_SHOWS);
    }
    throttling_mark(throttling, curve, outcome);
    outcome_metric(outcome, &throttle_heat, throttling->celsius);
    curve_add_phase(curve, outcome, "throttled", "Throttled", throttling->start, curve_end(curve));
    outcome_say(outcome, " and throttles ");
    throttling_say(throttling, outcome);
    outcome_say(outcome, ".");
    return &throttling_words[THROTTLES];
}

static void analyse_thermal(const struct trial_record *record, size_t result,
                            struct outcome *outcome)
{
    const struct step_record *load = record_find(record, "measure");
    AUTO_TEMPERATURES struct temperatures readings = temperatures_of(load);
    double idle_c = find_idle_temperature(record_find(record, "settle"));
    double peak_c = temperatures_peak(&readings);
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
    struct throttling throttling = throttling_find(load, &curve, INFINITY);
    outcome_verdict(outcome, &throttling_verdict, judge(&throttling, &curve, outcome));
}

static const struct view_spec thermal_views[] = {
    {SEVERAL_DRIVES, BY_TIME, QUANTITY_TEMPERATURE, .ending = "temperature",
     .detail = "all drives"},
    {EACH_DRIVE, BY_TIME, QUANTITY_SPEED, QUANTITY_TEMPERATURE},
    {0},
};

const struct kind thermal_kind = {
    .title = "Temperature",
    .version = 2,
    .settings = thermal_settings,
    .metrics = METRICS(&idle_heat, &peak_heat, &throttle_after, &throttle_heat, &metric_unthrottled,
                       &metric_throttled),
    .verdicts = VERDICTS(&throttling_verdict),
    .plan = plan_thermal,
    .analyse = analyse_thermal,
    .loads_in_sequence = true,
    .judges_throttling = true,
    .layout = {.headlines = METRICS(&peak_heat), .views = thermal_views},
};
