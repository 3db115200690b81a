/* How much of a full write cache each idle time gives back. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/results/cache_sizing.h"
#include "daemon/method/series/cache.h"
#include "daemon/method/series/throttling.h"
#include "daemon/method/thresholds.h"

static const struct setting_spec recovery_settings[] = {
    {"size", SETTING_EXTENT, "45%", MIB},
    {TIME_SETTING("idle", "10s 1m 5m 15m"), .list = true},
    {BLOCK_SETTING("1MiB")},
    {DEPTH_SETTING("4")},
    {INTERVAL_SETTING("100ms")},
    {0},
};

static const struct metric_spec recovered_bytes = {"recovered_bytes", "Cache regained",
                                                   METRIC_BYTES, HIGHER_IS_BETTER, .main = true};
static const struct metric_spec recovered_percent = {"recovered_percent",
                                                     "Share of the cache regained", METRIC_PERCENT,
                                                     HIGHER_IS_BETTER, .main = true};

static void plan_point(struct plan *plan, const json_t *settings)
{
    uint64_t idle_ns = setting_number(settings, "idle");
    struct step write = plan_load(plan, settings);
    write.load.pattern = PATTERN_SEQUENTIAL;
    write.length_bytes = plan_bytes(plan, settings, "size");
    write.load.limit_bytes = write.length_bytes;
    AUTO_FREE char *detail =
        text_format("idle for %s", units_format_duration((double)idle_ns).text);

    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, detail, json_pack("{s:I}", "idle_ns", (json_int_t)idle_ns));
    json_object_del(plan->result->definition, "idle_ns");
    plan_require_room(plan, "Writing the size twice", 2 * write.length_bytes);
    plan_require_load(plan, &write);
    plan_prepare(plan);
    plan_pause(plan);
    plan_measure(plan, "write", 0, write);
    plan_idle(plan, "idle", idle_ns);
    write.offset_bytes = write.length_bytes;
    plan_measure(plan, "write-again", 0, write);
}

static void plan_recovery(struct plan *plan, const json_t *sweep)
{
    for (size_t i = 0; i < settings_count_points(sweep); i++) {
        json_auto_t *point = settings_point(recovery_settings, sweep, i);
        plan_point(plan, point);
    }
}

/* One of the two writes, up to where heat slowed it. */
struct write {
    struct curve curve;
    struct throttling throttling;
    struct curve cool; /* borrows from the curve */
    struct cache cache;
};

static void write_free(struct write *write)
{
    curve_free(&write->curve);
}

static struct write read_write(const struct step_record *step)
{
    struct write write = {.curve = curve_of(step)};
    write.throttling = throttling_find(step, &write.curve, INFINITY);
    write.cool = throttling_cut_curve(&write.throttling, &write.curve);
    AUTO_SEGMENTS struct segments segments = segments_find(&write.cool);
    AUTO_STAGES struct stages stages = stages_find(&write.cool, &segments, LASTING_DROP);
    write.cache =
        cache_find(&write.cool, &segments, &stages, (struct cache_limits){INFINITY, INFINITY});
    if (throttling_has_set_in(&write.throttling))
        cache_doubt_if_cut_short(&write.cache, &write.cool, INFINITY);
    return write;
}

static void leave_unknown(struct outcome *outcome, const char *reason)
{
    outcome_explain(outcome, &recovered_bytes, reason);
    outcome_explain(outcome, &recovered_percent, reason);
}

static bool is_faster(double bytes_per_s, double than_bytes_per_s)
{
    return bytes_per_s * (1 - LASTING_DROP) > than_bytes_per_s;
}

/* The first write has shown both levels. A stage of the second is a cache only if it is faster than
 * the flash: the drive may fall below that while it makes room. */
static struct place find_regained(const struct write *first, const struct write *second)
{
    const struct cache *cache = &second->cache;
    double flash_bytes_per_s = speed_between(first->cache.end, curve_end(&first->cool));
    double cache_bytes_per_s = speed_between(first->cool.places[0], first->cache.end);
    if (cache->shape == CACHE_NONE) {
        double speed = speed_between(second->cool.places[0], curve_end(&second->cool));
        bool all_cached = speed > (flash_bytes_per_s + cache_bytes_per_s) / 2;
        return all_cached ? curve_end(&second->cool) : (struct place){0};
    }
    if (!is_faster(cache->bytes_per_s, flash_bytes_per_s))
        return (struct place){0};
    if (is_faster(speed_between(cache->first_end, cache->end), flash_bytes_per_s))
        return cache->end;
    return cache->first_end;
}

static void report_regained(const struct write *first, const struct write *second,
                            struct figure idle, double free_bytes, struct outcome *outcome)
{
    struct place end = find_regained(first, second);
    outcome_metric(outcome, &recovered_bytes, round(end.bytes));
    outcome_metric(outcome, &recovered_percent, 100 * end.bytes / first->cache.end.bytes);
    curve_add_phase(&second->curve, outcome, "recovered", "Cache regained", second->curve.places[0],
                    end);
    if (end.bytes == 0) {
        outcome_say(outcome, "Regains none of its cache of %s in %s of idling.",
                    say_metric(&metric_slc_bytes).text, idle.text);
        return;
    }
    bool outlasted = end.bytes >= curve_end(&second->curve).bytes;
    outcome_say(outcome, "Regains %s%s of its cache of %s in %s of idling, which is %s.",
                outlasted ? "at least " : "", say_roughly(&recovered_percent).text,
                say_metric(&metric_slc_bytes).text, idle.text, say_metric(&recovered_bytes).text);
    if (outlasted)
        leave_unknown(outcome, "The second write ended in the cache, so it regained at least this");
    double room_share = 1 - curve_end(&first->curve).bytes / free_bytes;
    double share = end.bytes / first->cache.end.bytes;
    if (share < SIZING_STATIC && share >= SIZING_STATIC * room_share &&
        share <= SIZING_DYNAMIC * room_share)
        outcome_say(outcome,
                    " If the cache is dynamic, it has room for no more beside the first write.");
}

static void analyse_recovery(const struct trial_record *record, size_t result,
                             struct outcome *outcome)
{
    const struct step_record *before = record_find(record, "write");
    const struct step_record *after = record_find(record, "write-again");
    if (before == NULL || after == NULL) {
        outcome_fail(outcome, "One of the two writes is missing.");
        return;
    }
    CLEANUP(write_free) struct write first = read_write(before);
    CLEANUP(write_free) struct write second = read_write(after);
    struct figure idle = say_seconds((double)setting_number(record->settings, "idle") / NS_PER_S);
    cache_report(&first.cache, &first.curve, outcome);
    if (first.cache.shape == CACHE_UNDECIDED) {
        outcome_say(outcome, "Whether there is a cache is undecided, as %s.", first.cache.doubt);
        leave_unknown(outcome, CACHE_IS_UNDECIDED);
    } else if (first.cache.shape == CACHE_NONE) {
        outcome_say(outcome,
                    "No cache ends in the %s written, so there is none to regain, or it is larger "
                    "than that.",
                    say_size(curve_end(&first.curve).bytes).text);
        leave_unknown(outcome, NO_CACHE_SHOWS);
    } else if (second.cache.shape == CACHE_UNDECIDED) {
        outcome_say(outcome,
                    "What it regains of its cache of %s in %s of idling is undecided, as %s.",
                    say_metric(&metric_slc_bytes).text, idle.text, second.cache.doubt);
        leave_unknown(outcome, "The second write does not tell");
    } else {
        report_regained(&first, &second, idle, record_free_bytes(record), outcome);
    }
    throttling_report(&first.throttling, &first.curve, outcome);
    throttling_report(&second.throttling, &second.curve, outcome);
}

static void derive_recovery(struct result *result, const struct run_results *results)
{
    const struct outcome *outcome = &result->outcome;
    double cache_bytes = outcome_value(outcome, &metric_slc_bytes);
    if (result_correction(result, recovered_percent.name) != NULL)
        result_derive(result, &recovered_bytes,
                      cache_bytes * outcome_value(outcome, &recovered_percent) / 100);
    else if (result->correction_count > 0)
        result_derive(result, &recovered_percent,
                      100 * outcome_value(outcome, &recovered_bytes) / cache_bytes);
}

static const struct metric_spec *choose_lead(const struct result *result, const char *swept)
{
    return &recovered_percent;
}

static const struct axis_spec recovery_axes[] = {{"idle_ns", "Idle time"}, {0}};

static const struct table_spec recovery_tables[] = {
    {"cache", "the cache before idling", METRICS(&metric_slc_bytes)}, {0}};

const struct kind cache_recovery_kind = {
    .title = "Cache recovery",
    .version = 1,
    .settings = recovery_settings,
    .metrics = METRICS(&metric_slc_bytes, &recovered_bytes, &recovered_percent),
    .plan = plan_recovery,
    .analyse = analyse_recovery,
    .judges_throttling = true,
    .derive = derive_recovery,
    .relate = cache_sizing_relate,
    .layout = {.points = POINTS_ON_AXIS,
               .axes = recovery_axes,
               .choose_lead = choose_lead,
               .second_lead = &recovered_bytes,
               .tables = recovery_tables,
               .tells = true},
};
