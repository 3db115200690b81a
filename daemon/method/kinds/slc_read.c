/* Reads the same data fresh, after idling and after eviction, to see if the cache flatters it. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/series/curve.h"
#include "daemon/method/thresholds.h"

enum { WRITE_DEPTH = 4 };

static const struct setting_spec slc_read_settings[] = {
    {SIZE_SETTING("size", "512MiB")}, {SIZE_SETTING("evict", "40%")},
    {TIME_SETTING("idle", "15m")},    {TIME_SETTING("duration", "10s")},
    {INTERVAL_SETTING("1s")},         {0},
};

static const struct metric_spec fresh_speed = {"fresh_bytes_per_s", "Freshly written",
                                               METRIC_BYTES_PER_S, HIGHER_IS_BETTER, .main = true};
static const struct metric_spec idled_speed = {"after_idle_bytes_per_s", "After idling",
                                               METRIC_BYTES_PER_S, HIGHER_IS_BETTER, .main = true};
static const struct metric_spec evicted_speed = {"evicted_bytes_per_s",
                                                 "After eviction",
                                                 METRIC_BYTES_PER_S,
                                                 HIGHER_IS_BETTER,
                                                 .main = true,
                                                 .score_part = SCORE_READS,
                                                 .phrase =
                                                     "at reading data that has left its cache"};
static const struct metric_spec lost_by_idling = {"idle_loss_percent", "Lost by idling",
                                                  METRIC_PERCENT, NOT_RANKED, .detail = true};
static const struct metric_spec lost_by_eviction = {"evicted_loss_percent", "Lost by eviction",
                                                    METRIC_PERCENT, NOT_RANKED, .detail = true};

enum { BOOST_NONE, BOOST_UNTIL_IDLE, BOOST_UNTIL_EVICTED };
static const struct verdict_word boost_words[] = {
    [BOOST_NONE] = {"none", "none"},
    [BOOST_UNTIL_IDLE] = {"until-idle", "until the drive idles"},
    [BOOST_UNTIL_EVICTED] = {"until-evicted", "until the data is evicted"},
    {0},
};
static const struct verdict_spec boost_verdict = {"read_boost", "Read boost from the cache",
                                                  boost_words};

static void plan_slc_read(struct plan *plan, const json_t *settings)
{
    struct step read = plan_load(plan, settings);
    read.length_bytes = plan_bytes(plan, settings, "size");
    struct step write = read;
    read.load.read_percent = 100;
    write.load.pattern = PATTERN_SHUFFLED;
    write.load.depth = WRITE_DEPTH;
    write.duration_ns = 0;
    write.load.limit_bytes = write.length_bytes;
    uint64_t idle_ns = setting_number(settings, "idle");

    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    plan_require_load(plan, &read);
    plan_prepare(plan);
    plan_pause(plan);
    plan_step(plan, "write", write);
    plan_measure(plan, "read-fresh", 0, read);
    plan_idle(plan, "idle", idle_ns);
    plan_measure(plan, "read-after-idle", 0, read);
    plan_evict(plan, read.length_bytes);
    plan_idle(plan, "idle-after-evict", idle_ns);
    plan_measure(plan, "read-evicted", 0, read);
}

/* The standard error of the step's mean speed; 0 where there are too few samples to tell. */
static double speed_error(const struct step_record *step)
{
    AUTO_CURVE struct curve curve = curve_of(step);
    if (curve.count < LEAST_SAMPLES)
        return 0;
    return curve_wander(&curve, (struct span){0, curve.count}, curve.count);
}

/* The losses and their error are shares of the fresh speed. */
static const struct verdict_word *judge_boost(double idle_loss, double evicted_loss, double error,
                                              struct outcome *outcome)
{
    /* No cache makes data faster by evicting it. */
    bool disordered = idle_loss - fmax(0, evicted_loss) > READ_DISORDER;
    if (fabs(evicted_loss - READ_BOOST) < error || disordered || !isfinite(evicted_loss)) {
        outcome_say(outcome, "the reads are too uneven to tell whether the cache boosts them.");
        return &verdict_undecided;
    }
    if (evicted_loss < READ_BOOST) {
        outcome_say(outcome, "the cache does not boost reads.");
        return &boost_words[BOOST_NONE];
    }
    bool until_idle = idle_loss > READ_IDLE_SHARE * evicted_loss;
    outcome_say(outcome, "data loses %s of its speed once %s.", say_roughly(&lost_by_eviction).text,
                until_idle ? "the drive has idled" : "it is pushed out of the cache");
    return &boost_words[until_idle ? BOOST_UNTIL_IDLE : BOOST_UNTIL_EVICTED];
}

static double loss_percent(const struct outcome *outcome, const struct metric_spec *speed)
{
    return 100 * (1 - outcome_value(outcome, speed) / outcome_value(outcome, &fresh_speed));
}

static void analyse_slc_read(const struct trial_record *record, size_t result,
                             struct outcome *outcome)
{
    const struct step_record *first = record_find(record, "read-fresh");
    const struct step_record *last = record_find(record, "read-evicted");
    double fresh = step_record_bytes_per_s(first), evicted = step_record_bytes_per_s(last);
    double idled = step_record_bytes_per_s(record_find(record, "read-after-idle"));
    if (isnan(fresh + idled + evicted)) {
        outcome_fail(outcome, "One of the three reads is missing.");
        return;
    }
    outcome_metric(outcome, &fresh_speed, fresh);
    outcome_metric(outcome, &idled_speed, idled);
    outcome_metric(outcome, &evicted_speed, evicted);
    outcome_metric(outcome, &lost_by_idling, loss_percent(outcome, &idled_speed));
    outcome_metric(outcome, &lost_by_eviction, loss_percent(outcome, &evicted_speed));
    outcome_say(outcome, "Reads %s fresh, %s after idling and %s after eviction: ",
                say_metric(&fresh_speed).text, say_metric(&idled_speed).text,
                say_metric(&evicted_speed).text);
    double error = hypot(speed_error(first), speed_error(last)) / fresh;
    outcome_verdict(outcome, &boost_verdict,
                    judge_boost(1 - idled / fresh, 1 - evicted / fresh, error, outcome));
}

static void derive_slc_read(struct result *result, const struct run_results *results)
{
    result_derive(result, &lost_by_idling, loss_percent(&result->outcome, &idled_speed));
    result_derive(result, &lost_by_eviction, loss_percent(&result->outcome, &evicted_speed));
}

static struct counterpart offer_slc_read(const struct result *result, const struct access *burst,
                                         enum counterpart_role role)
{
    static const struct access own = {PATTERN_RANDOM, 100, 4 * KIB, 1, 1};
    if (role != COUNTERPART_EVICTED || !access_equal(burst, &own))
        return (struct counterpart){0};
    return (struct counterpart){result, &evicted_speed,
                                outcome_value(&result->outcome, &evicted_speed)};
}

static const struct bars_spec slc_read_bars = {
    "states",
    "fresh, after idling and evicted",
    {{&fresh_speed, "Fresh"}, {&idled_speed, "After idling"}, {&evicted_speed, "Evicted"}}};

const struct kind slc_read_kind = {
    .title = "Reads from the cache",
    .version = 2,
    .settings = slc_read_settings,
    .metrics =
        METRICS(&fresh_speed, &idled_speed, &evicted_speed, &lost_by_idling, &lost_by_eviction),
    .verdicts = VERDICTS(&boost_verdict),
    .plan = plan_slc_read,
    .analyse = analyse_slc_read,
    .derive = derive_slc_read,
    .offer = offer_slc_read,
    .layout = {.headlines = METRICS(&evicted_speed), .bars = &slc_read_bars},
};
