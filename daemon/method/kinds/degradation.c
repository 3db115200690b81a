/* Random writes until the drive is saturated, and what idling and TRIM then bring back. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/results/cache_sizing.h"
#include "daemon/method/series/saturation.h"
#include "daemon/method/thresholds.h"

static const struct setting_spec degradation_settings[] = {
    {BLOCK_SETTING("4KiB")},          {DEPTH_SETTING("32")},
    {SIZE_SETTING("region", "100%")}, {TIME_SETTING("duration", "2h")},
    {TIME_SETTING("idle", "15m")},    {TIME_SETTING("probe", "60s")},
    {INTERVAL_SETTING("1s")},         {0},
};

static const struct metric_spec clean_iops = {"clean_iops",
                                              "Clean",
                                              METRIC_IOPS,
                                              HIGHER_IS_BETTER,
                                              .aside = true,
                                              .detail = true,
                                              .place = {"states", "name", "clean", "iops"}};
static const struct metric_spec after_idle_iops = {"after_idle_iops", "After idling", METRIC_IOPS,
                                                   HIGHER_IS_BETTER,
                                                   .absent = "Was not probed after idling"};
static const struct metric_spec recovered_bytes = {
    "idle_recovered_bytes", "Taken at speed after idling",
    METRIC_BYTES,           HIGHER_IS_BETTER,
    .main = true,           .absent = "What idling brings back cannot be told"};
static const struct metric_spec after_trim_iops = {"after_trim_iops", "After TRIM", METRIC_IOPS,
                                                   HIGHER_IS_BETTER,
                                                   .absent = "Was not probed after a TRIM"};

enum { IDLE_NONE, IDLE_CACHE, IDLE_RESERVE };
static const struct verdict_word idle_words[] = {
    [IDLE_NONE] = {"none", "none"},
    [IDLE_CACHE] = {"slc-only", "only the cache"},
    [IDLE_RESERVE] = {"reserve", "a reserve beyond the cache"},
    {0},
};
static const struct verdict_spec idle_verdict = {"idle_gc", "Recovery by idling", idle_words};

enum { TRIM_FULL, TRIM_PARTIAL };
static const struct verdict_word trim_words[] = {
    [TRIM_FULL] = {"full", "full"},
    [TRIM_PARTIAL] = {"partial", "partial",
                      .weakness = "A TRIM does not bring its full speed back."},
    {0}};
static const struct verdict_spec trim_verdict = {"trim_recovery", "Recovery by TRIM", trim_words};

static void plan_degradation(struct plan *plan, const json_t *settings)
{
    struct step load = plan_load(plan, settings), probe = load;
    probe.duration_ns = setting_number(settings, "probe");
    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    plan_require_load(plan, &load);
    plan_prepare(plan);
    plan_pause(plan);
    plan_measure(plan, "saturate", 0, load);
    plan_idle(plan, "idle", setting_number(settings, "idle"));
    plan_measure(plan, "probe-after-idle", 0, probe);
    if (!plan->drive->can_discard)
        return;
    plan_discard(plan, "trim");
    plan_idle(plan, "idle-after-trim", setting_number(settings, "pause"));
    plan_measure(plan, "probe-after-trim", 0, probe);
}

static double iops_until(const struct curve *curve, double seconds)
{
    return speed_between(curve->places[0], curve_at_seconds(curve, seconds)) / curve->request_bytes;
}

/* Says what came back, and returns the verdict. */
static const struct verdict_word *judge_idle(const struct saturation *saturation,
                                             const struct curve *probe, struct place recovered,
                                             struct outcome *outcome)
{
    const struct cache *cache = &saturation->cache;
    if (isnan(recovered.bytes)) {
        outcome_explain(outcome, &recovered_bytes, "Had not slowed before it idled");
        outcome_say(outcome, " It had not slowed, so idling had nothing to bring back.");
        return &verdict_undecided;
    }
    if (recovered.bytes <= RECOVERED_OF_CACHE * cache->end.bytes) {
        outcome_say(outcome, " Idling brings nothing back.");
        return &idle_words[IDLE_NONE];
    }
    bool outlasted = recovered.bytes >= curve_end(probe).bytes;
    outcome_say(outcome, " After idling it takes %s%s at speed", outlasted ? "at least " : "",
                say_metric(&recovered_bytes).text);
    if (outlasted) {
        outcome_flag(outcome, "probe-too-short",
                     "The probe after idling ended while the drive was still at speed.");
        outcome_explain(outcome, &after_idle_iops, "The probe ended while it was still at speed");
        outcome_explain(outcome, &recovered_bytes,
                        "The probe ended first, so it takes at least this");
    }
    double slack_bytes = cache->end.bytes > 0 ? probe->places[1].bytes / 2 : 0;
    bool beyond = recovered.bytes > RESERVE_OF_CACHE * cache->end.bytes + slack_bytes;
    /* Only a drive that had run out of clean pages can show whether it made new ones. */
    if (!saturation->steady || cache->shape == CACHE_UNDECIDED || (outlasted && !beyond)) {
        outcome_say(outcome, ".");
        return &verdict_undecided;
    }
    if (beyond)
        outcome_say(outcome, ", a reserve %s.",
                    cache->end.bytes > 0 ? "beyond its cache"
                                         : "or a cache that its speed does not show");
    else
        outcome_say(outcome, ": idling frees %s its cache, and nothing beyond it.",
                    recovered.bytes * RESERVE_OF_CACHE < cache->end.bytes ? "a part of"
                                                                          : "about as much as");
    return &idle_words[beyond ? IDLE_RESERVE : IDLE_CACHE];
}

/* A sawtooth has fast spells without any idling, so one in the probe proves nothing. */
static bool may_be_a_tooth(const struct saturation *saturation, const struct curve *curve,
                           const struct curve *probe, struct place recovered)
{
    double speed = speed_between(probe->places[0], curve_end(probe));
    return saturation->cache.shape == CACHE_SAWTOOTH &&
           !(recovered.bytes > RESERVE_OF_CACHE * saturation->cache.end.bytes) &&
           speed * (1 - LASTING_DROP) >= curve_speed(curve, saturation->tail);
}

static void report_idle(const struct saturation *saturation, const struct curve *curve,
                        const struct curve *probe, struct outcome *outcome)
{
    struct place recovered = saturation_find_recovery(saturation, curve, probe);
    outcome_metric(outcome, &after_idle_iops, iops_until(probe, INFINITY));
    if (saturation_is_hidden(saturation)) {
        outcome_explain(outcome, &after_idle_iops, "Heat had slowed it, and idling cools it");
        return;
    }
    if (may_be_a_tooth(saturation, curve, probe, recovered)) {
        outcome_explain(outcome, &after_idle_iops,
                        "The probe may have met a tooth of its sawtooth");
        outcome_say(outcome, " What idling brings back cannot be told from the sawtooth.");
        return;
    }
    outcome_metric(outcome, &recovered_bytes, round(recovered.bytes));
    curve_add_phase(probe, outcome, "recovered", "At speed", probe->places[0], recovered);
    outcome_verdict(outcome, &idle_verdict, judge_idle(saturation, probe, recovered, outcome));
}

static void report_trim(const struct curve *curve, const struct curve *probe,
                        struct outcome *outcome)
{
    double seconds = fmin(curve_end(curve).seconds, curve_end(probe).seconds);
    double share = iops_until(probe, seconds) / iops_until(curve, seconds);
    outcome_metric(outcome, &after_trim_iops, iops_until(probe, INFINITY));
    if (!isfinite(share))
        return;
    bool full = share >= TRIM_RECOVERY_FULL;
    outcome_verdict(outcome, &trim_verdict, &trim_words[full ? TRIM_FULL : TRIM_PARTIAL]);
    outcome_detail(outcome, "trim_recovery_percent", json_number(100 * share));
    if (full)
        outcome_say(outcome, " TRIM restores it fully.");
    else
        outcome_say(outcome, " TRIM restores only %.0f%% of its speed.", floor(100 * share));
}

static void add_state(json_t *states, const char *name, const char *title, double iops)
{
    if (isfinite(iops))
        json_array_append_new(
            states, json_pack("{s:s, s:s, s:f}", "name", name, "title", title, "iops", iops));
}

static void analyse_degradation(const struct trial_record *record, size_t result,
                                struct outcome *outcome)
{
    AUTO_CURVE struct curve curve = curve_of(record_measured(record, result));
    AUTO_CURVE struct curve after_idle = curve_of(record_find(record, "probe-after-idle"));
    AUTO_CURVE struct curve after_trim = curve_of(record_find(record, "probe-after-trim"));
    if (curve_end(&curve).bytes == 0 || isnan(curve.request_bytes)) {
        outcome_fail(outcome, "The measurement has no samples with requests.");
        return;
    }
    struct saturation saturation =
        saturation_find(record_measured(record, result), &curve, record_free_bytes(record));
    saturation_report(&saturation, &curve, outcome);
    outcome_verdict(outcome, &idle_verdict, &verdict_undecided);
    outcome_verdict(outcome, &trim_verdict, &verdict_undecided);
    if (after_idle.count > 0)
        report_idle(&saturation, &curve, &after_idle, outcome);
    if (after_trim.count > 0)
        report_trim(&curve, &after_trim, outcome);

    throttling_examine(record_find(record, "probe-after-idle"), outcome);
    throttling_examine(record_find(record, "probe-after-trim"), outcome);

    json_t *states = json_array();
    add_state(states, "clean", "Clean", iops_until(&curve, curve_end(&after_idle).seconds));
    add_state(states, "saturated", "Saturated", outcome_value(outcome, &metric_steady_iops));
    add_state(states, "after-idle", "After idling", iops_until(&after_idle, INFINITY));
    add_state(states, "after-trim", "After TRIM", iops_until(&after_trim, INFINITY));
    outcome_detail(outcome, "states", states);
}

static struct counterpart offer_degradation(const struct result *result, const struct access *burst,
                                            enum counterpart_role role)
{
    uint64_t block_bytes = setting_number(result->definition->members, "block");
    uint64_t depth = setting_number(result->definition->members, "depth");
    bool same = burst->pattern == PATTERN_RANDOM && burst->read_percent == 0 &&
                burst->block_bytes == block_bytes && burst->depth * burst->threads == depth;
    if (role != COUNTERPART_SUSTAINED || !same)
        return (struct counterpart){0};
    double iops = outcome_value(&result->outcome, &metric_steady_iops);
    return (struct counterpart){result, &metric_steady_iops, iops * (double)block_bytes};
}

static const struct table_spec degradation_tables[] = {
    {"consistency", "consistency", METRICS(CONSISTENCY_METRICS)}, {0}};

static const struct bars_spec degradation_bars = {"recovery",
                                                  "the four states",
                                                  {{&clean_iops, "Clean"},
                                                   {&metric_steady_iops, "Saturated"},
                                                   {&after_idle_iops, "After idling"},
                                                   {&after_trim_iops, "After TRIM"}}};

static const struct view_spec degradation_views[] = {
    {SEVERAL_DRIVES, BY_VOLUME, QUANTITY_SMOOTH_IOPS, .ending = "mean", .detail = "30-second mean"},
    {ALL_DRIVES_ZOOMED, BY_VOLUME, QUANTITY_IOPS, .ending = "start", .detail = "the start",
     .zoom = &metric_slc_bytes},
    {EACH_DRIVE, BY_VOLUME, QUANTITY_IOPS, QUANTITY_SMOOTH_IOPS},
    {0},
};

const struct kind degradation_kind = {
    .title = "Degradation and recovery",
    .version = 3,
    .settings = degradation_settings,
    .metrics = METRICS(&metric_slc_bytes, &metric_slc_iops, &metric_direct_iops,
                       &metric_steady_iops, &after_idle_iops, &recovered_bytes, &after_trim_iops,
                       THROTTLING_METRICS, &clean_iops, CONSISTENCY_METRICS),
    .verdicts = VERDICTS(&idle_verdict, &trim_verdict),
    .plan = plan_degradation,
    .analyse = analyse_degradation,
    .judges_throttling = true,
    .relate = cache_sizing_relate,
    .offer = offer_degradation,
    .layout = {.headlines = METRICS(&metric_steady_iops),
               .tables = degradation_tables,
               .bars = &degradation_bars,
               .views = degradation_views,
               .in_iops = true},
};
