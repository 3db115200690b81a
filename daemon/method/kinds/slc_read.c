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

static const struct metric_spec slc_read_metrics[] = {
    {"fresh_bytes_per_s", "Freshly written", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},
    {"after_idle_bytes_per_s", "After idling", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},
    {"evicted_bytes_per_s", "After eviction", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, true},
    {0},
};

static const char *const boost_words[] = {"none", "until-idle", "until-evicted", NULL};
static const struct verdict_spec slc_read_verdicts[] = {
    {"read_boost", "Read boost from the cache", boost_words}, {0}};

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
static const char *judge_boost(double idle_loss, double evicted_loss, double error, json_t *outcome)
{
    /* No cache makes data faster by evicting it. */
    bool disordered = idle_loss - fmax(0, evicted_loss) > READ_DISORDER;
    if (fabs(evicted_loss - READ_BOOST) < error || disordered || !isfinite(evicted_loss)) {
        outcome_say(outcome, "the reads are too uneven to tell whether the cache boosts them.");
        return "undecided";
    }
    if (evicted_loss < READ_BOOST) {
        outcome_say(outcome, "the cache does not boost reads.");
        return "none";
    }
    bool until_idle = idle_loss > evicted_loss / 2;
    outcome_say(outcome, "data loses %.0f%% of its speed once %s.", 100 * evicted_loss,
                until_idle ? "the drive has idled" : "it is pushed out of the cache");
    return until_idle ? "until-idle" : "until-evicted";
}

static void analyse_slc_read(const struct trial_record *record, size_t result, json_t *outcome)
{
    const struct step_record *first = record_find(record, "read-fresh");
    const struct step_record *last = record_find(record, "read-evicted");
    double fresh = step_record_bytes_per_s(first), evicted = step_record_bytes_per_s(last);
    double idled = step_record_bytes_per_s(record_find(record, "read-after-idle"));
    if (isnan(fresh + idled + evicted)) {
        outcome_fail(outcome, "One of the three reads is missing.");
        return;
    }
    outcome_metric(outcome, "fresh_bytes_per_s", fresh);
    outcome_metric(outcome, "after_idle_bytes_per_s", idled);
    outcome_metric(outcome, "evicted_bytes_per_s", evicted);
    outcome_detail(outcome, "idle_loss_percent", json_number(100 * (1 - idled / fresh)));
    outcome_detail(outcome, "evicted_loss_percent", json_number(100 * (1 - evicted / fresh)));
    outcome_say(outcome,
                "Reads %s fresh, %s after idling and %s after eviction: ", say_speed(fresh).text,
                say_speed(idled).text, say_speed(evicted).text);
    double error = hypot(speed_error(first), speed_error(last)) / fresh;
    outcome_verdict(outcome, "read_boost",
                    judge_boost(1 - idled / fresh, 1 - evicted / fresh, error, outcome));
}

const struct kind slc_read_kind = {
    .title = "Reads from the cache",
    .version = 1,
    .settings = slc_read_settings,
    .metrics = slc_read_metrics,
    .verdicts = slc_read_verdicts,
    .plan = plan_slc_read,
    .analyse = analyse_slc_read,
};
