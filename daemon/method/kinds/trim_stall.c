/* Reads while other data is trimmed, and times how long the reads suffer. */
#include <math.h>

#include "daemon/method/file_plan.h"
#include "daemon/method/kind.h"
#include "daemon/method/series/curve.h"
#include "daemon/method/thresholds.h"
#include "proto/text.h"

enum { MOST_VICTIM_FILES = 64 };

static const char *const via_words[] = {"discard", "delete", NULL};

static const struct setting_spec trim_settings[] = {
    {SIZE_SETTING("size", "32GiB")},
    {"via", SETTING_WORD, "discard", .words = via_words},
    {"files", SETTING_COUNT, "1", 1, MOST_VICTIM_FILES},
    {FILESYSTEM_SETTING},
    {PATTERN_SETTING("random")},
    {BLOCK_SETTING("4KiB")},
    {DEPTH_SETTING("1")},
    {SIZE_SETTING("region", NULL)},
    {EVICT_SETTING("0B")},
    {TIME_SETTING("baseline", "10s")},
    {TIME_SETTING("duration", "60s")},
    {INTERVAL_SETTING("500ms")},
    {0},
};

#define TOO_UNEVEN "The reads were too uneven to tell"

static const struct metric_spec disturbed_time = {"disturbed_s",
                                                  "Disturbed for",
                                                  METRIC_SECONDS,
                                                  LOWER_IS_BETTER,
                                                  .main = true,
                                                  .absent = TOO_UNEVEN,
                                                  .phrase = "disturbance after a TRIM"};
static const struct metric_spec stalled_time = {"stalled_s",    "Stopped for",
                                                METRIC_SECONDS, LOWER_IS_BETTER,
                                                .main = true,   .absent = TOO_UNEVEN};
static const struct metric_spec worst_ratio = {
    "worst_latency_ratio", "Worst request, over the usual",           METRIC_RATIO, LOWER_IS_BETTER,
    .main = true,          .absent = "The worst request is not known"};
static const struct metric_spec worst_latency = {"latency_max_ns", "Worst request", METRIC_NS,
                                                 LOWER_IS_BETTER,
                                                 .absent = "The worst request is not known"};
static const struct metric_spec mean_ratio = {"latency_ratio",
                                              "Worst sample's mean latency, over the usual",
                                              METRIC_RATIO, LOWER_IS_BETTER, .absent = TOO_UNEVEN};

enum { EFFECT_NONE, EFFECT_SLOWDOWN, EFFECT_STOP };
static const struct verdict_word trim_words[] = {
    [EFFECT_NONE] = {"none", "none"},
    [EFFECT_SLOWDOWN] = {"slowdown", "a slowdown"},
    [EFFECT_STOP] = {"full-stop", "a full stop",
                     .weakness = "It stops answering reads after a TRIM."},
    {0},
};
static const struct verdict_spec trim_verdict = {"trim", "Effect of TRIM", trim_words};

/* Writes the victim as files of equal size, and gives the load that deletes them. */
static struct step prepare_files(struct plan *plan, struct step load)
{
    load.load.disturbance.kind = DISTURB_DELETE;
    load.load.disturbance.files = setting_number(plan->settings, "files");
    uint64_t file_bytes =
        load.load.disturbance.length_bytes / load.load.disturbance.files / (4 * KIB) * (4 * KIB);
    if (file_bytes == 0)
        plan_skip(plan, "The size to trim is less than a page for each file.");
    uint64_t kept_bytes = load.length_bytes + load.load.disturbance.length_bytes;
    uint64_t evict_bytes = plan_bytes(plan, plan->settings, "evict");
    file_plan_require(plan, kept_bytes + evict_bytes);
    file_plan_prepare(plan);
    for (uint64_t i = 0; i < load.load.disturbance.files; i++) {
        AUTO_FREE char *name = text_format("victim-%d", (int)i);
        uint64_t place_bytes = load.load.disturbance.offset_bytes + i * file_bytes;
        plan_step(plan, "write-victim", file_plan_write(plan, name, place_bytes, file_bytes));
    }
    plan_step(plan, "prepare", file_plan_write(plan, "read", 0, load.length_bytes));
    if (evict_bytes > 0)
        plan_step(plan, "evict", file_plan_write(plan, "evict", kept_bytes, evict_bytes));
    return file_plan_load(plan, load, "read", 0);
}

static void plan_trim_stall(struct plan *plan, const json_t *settings)
{
    struct step load = plan_load(plan, settings);
    load.load.disturbance.length_bytes = plan_bytes(plan, settings, "size");
    if (json_object_get(settings, "region") == NULL)
        load.length_bytes = load.load.disturbance.length_bytes;
    load.load.disturbance.offset_bytes = load.length_bytes;
    load.load.read_percent = 100;
    /* A sensor reading is a command that can itself hold up the queue. */
    load.read_sensors = false;
    load.load.disturbance.kind = DISTURB_DISCARD;
    load.load.disturbance.after_ns = setting_number(settings, "baseline");
    load.duration_ns += load.load.disturbance.after_ns;

    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    if (!plan->drive->can_discard)
        plan_skip(plan, "The drive cannot discard.");
    if (load.load.disturbance.length_bytes == 0)
        plan_skip(plan, "On this drive the size to trim is less than a page.");
    plan_require_room(plan, "The data to trim and to read",
                      load.length_bytes + load.load.disturbance.length_bytes);
    plan_require_load(plan, &load);
    if (text_equal(json_get_text(settings, "via"), "delete")) {
        load = prepare_files(plan, load);
    } else {
        json_object_del(plan->result->definition, "files");
        json_object_del(plan->result->definition, "filesystem");
        plan_prepare(plan);
        plan_write(plan, "write-victim", load.load.disturbance.offset_bytes,
                   load.load.disturbance.length_bytes);
        plan_write(plan, "prepare", 0, load.length_bytes);
        plan_evict(plan, load.length_bytes + load.load.disturbance.length_bytes);
    }
    plan_pause(plan);
    plan_measure(plan, "measure", 0, load);
}

struct trim {
    struct place start, end; /* of the commands: the drive may work on for much longer */
    struct span baseline;
    double baseline_bytes_per_s;
};

struct disturbance {
    struct span span; /* from its first slow sample to its last */
    size_t samples;
    double disturbed_s, stalled_s, lowest_share;
};

static double share_at(const struct curve *curve, const struct trim *trim, size_t sample)
{
    return curve_sample_speed(curve, sample) / trim->baseline_bytes_per_s;
}

static bool is_slow(const struct curve *curve, const struct trim *trim, size_t sample)
{
    return sample < curve->count && share_at(curve, trim, sample) < TRIM_SLOWDOWN;
}

/* A lone slow sample, long after the TRIM and any trouble from it, has some other cause. */
static bool is_chance(const struct curve *curve, const struct trim *trim, size_t sample,
                      double trouble_until_s)
{
    if (share_at(curve, trim, sample) < TRIM_STOP ||
        curve->places[sample].seconds <= trouble_until_s + TRIM_NEARBY_S)
        return false;
    double until_s = curve->places[sample + 1].seconds + TRIM_NEARBY_S;
    for (size_t i = sample + 1; i < curve->count && curve->places[i].seconds <= until_s; i++)
        if (is_slow(curve, trim, i))
            return false;
    return true;
}

static struct disturbance find_disturbance(const struct curve *curve, const struct trim *trim)
{
    struct disturbance found = {.lowest_share = 1};
    double trouble_until_s = trim->end.seconds;
    for (size_t i = trim->baseline.to; i < curve->count; i++) {
        if (!is_slow(curve, trim, i) || is_chance(curve, trim, i, trouble_until_s))
            continue;
        double share = share_at(curve, trim, i);
        double seconds = curve_seconds(curve, (struct span){i, i + 1});
        if (found.samples++ == 0)
            found.span.from = i;
        found.span.to = i + 1;
        found.disturbed_s += seconds;
        found.stalled_s += share < TRIM_STOP ? seconds : 0;
        found.lowest_share = fmin(found.lowest_share, share);
        trouble_until_s = fmax(trouble_until_s, curve->places[i + 1].seconds);
    }
    return found;
}

/* Whether the reads were about as uneven before the TRIM as after it. */
static bool baseline_explains(const struct curve *curve, const struct trim *trim,
                              const struct disturbance *found)
{
    double limit = found->stalled_s > 0 ? TRIM_STOP : TRIM_SLOWDOWN, before = 0;
    for (size_t i = 0; i < trim->baseline.to; i++)
        before += share_at(curve, trim, i) < limit;
    double expected =
        before / (double)trim->baseline.to * (double)(curve->count - trim->baseline.to);
    bool unusable = before >= TRIM_UNEVEN_BASELINE * (double)trim->baseline.to;
    return found->samples > 0 &&
           (unusable || (double)found->samples <= TRIM_ABOVE_BASELINE * expected);
}

/* Holds the worst request and the worst sample after the TRIM began against the mean before. */
static void report_latencies(const struct series *samples, double start_s, struct outcome *outcome)
{
    double sum_ns = 0, requests = 0, worst_mean_ns = NAN, worst_ns = NAN;
    for (const struct sample *at = samples->items; at < samples->items + samples->count; at++) {
        if ((double)at->end_ns / NS_PER_S <= start_s) {
            sum_ns += (double)at->latency_sum_ns;
            requests += (double)at->read_ios;
            continue;
        }
        worst_mean_ns = fmax(worst_mean_ns, sample_latency_mean_ns(at));
        if (at->latency_max_ns > 0)
            worst_ns = fmax(worst_ns, (double)at->latency_max_ns);
    }
    outcome_metric(outcome, &worst_latency, worst_ns);
    outcome_metric(outcome, &worst_ratio, worst_ns * requests / sum_ns);
    outcome_metric(outcome, &mean_ratio, worst_mean_ns * requests / sum_ns);
}

static const struct verdict_word *judge_trim(const struct disturbance *found, bool uneven,
                                             struct outcome *outcome)
{
    if (uneven) {
        outcome_say(outcome, "The reads were too uneven before the TRIM to tell its effect.");
        return &verdict_undecided;
    }
    if (found->samples == 0) {
        outcome_say(outcome, "TRIM does not disturb reads.");
        return &trim_words[EFFECT_NONE];
    }
    struct figure disturbed = say_metric(&disturbed_time);
    if (found->stalled_s == 0) {
        outcome_say(outcome, "TRIM slows reads for %s, at worst to %.0f%% of their speed.",
                    disturbed.text, 100 * found->lowest_share);
        return &trim_words[EFFECT_SLOWDOWN];
    }
    if (found->stalled_s < found->disturbed_s)
        outcome_say(outcome, "TRIM disturbs reads for %s, and stops them for %s of that.",
                    disturbed.text, say_metric(&stalled_time).text);
    else
        outcome_say(outcome, "TRIM stops reads for %s.", say_metric(&stalled_time).text);
    return &trim_words[EFFECT_STOP];
}

static bool find_trim(const struct step_record *step, const struct curve *curve, struct trim *trim)
{
    uint64_t start_ns = 0, end_ns = 0;
    if (!step_report_find_event(&step->report, "trim-start", &start_ns))
        return false;
    if (!step_report_find_event(&step->report, "trim-end", &end_ns))
        end_ns = start_ns;
    trim->start = curve_at_seconds(curve, (double)start_ns / NS_PER_S);
    trim->end = curve_at_seconds(curve, (double)end_ns / NS_PER_S);
    trim->baseline = curve_span(curve, curve->places[0], trim->start);
    trim->baseline_bytes_per_s = curve_speed(curve, trim->baseline);
    return trim->baseline_bytes_per_s > 0 && trim->baseline.to < curve->count;
}

/* Deleting proves nothing about the drive unless the file system passed it on. */
static bool check_deletion(const struct step_record *step, struct outcome *outcome)
{
    double discarded_bytes = json_get_number(step->report.facts, "discarded_bytes");
    if (isnan(discarded_bytes))
        return true;
    outcome_detail(outcome, "discarded_bytes", json_integer((json_int_t)discarded_bytes));
    if (discarded_bytes == 0)
        outcome_fail(outcome, "The file system discarded nothing after the files were deleted.");
    else if (discarded_bytes < TRIM_DISCARDED * (double)step->step.load.disturbance.length_bytes)
        outcome_flag(outcome, "partly-trimmed",
                     "The file system had not discarded all of the files when the test ended.");
    return discarded_bytes > 0;
}

static void analyse_trim_stall(const struct trial_record *record, size_t result,
                               struct outcome *outcome)
{
    const struct step_record *step = record_measured(record, result);
    AUTO_CURVE struct curve curve = curve_of(step);
    struct trim trim;
    if (!find_trim(step, &curve, &trim)) {
        outcome_fail(outcome, "The record lacks the TRIM, or a whole sample of reads before it.");
        return;
    }
    file_outcome_note_filesystem(record, outcome);
    if (!check_deletion(step, outcome))
        return;
    struct disturbance found = find_disturbance(&curve, &trim);
    bool uneven = baseline_explains(&curve, &trim, &found);
    outcome_verdict(outcome, &trim_verdict, judge_trim(&found, uneven, outcome));
    outcome_detail(outcome, "baseline_bytes_per_s", json_number(trim.baseline_bytes_per_s));
    outcome_detail(outcome, "command_s", json_number(trim.end.seconds - trim.start.seconds));
    curve_add_phase(&curve, outcome, "baseline", "Baseline", curve.places[0],
                    curve.places[trim.baseline.to]);
    curve_add_event(&curve, outcome, "trim-start", "TRIM", trim.start);
    if (uneven) {
        outcome_explain(outcome, &worst_latency, TOO_UNEVEN);
        outcome_explain(outcome, &worst_ratio, TOO_UNEVEN);
        return;
    }
    outcome_metric(outcome, &disturbed_time, round(found.disturbed_s * 1000) / 1000);
    outcome_metric(outcome, &stalled_time, round(found.stalled_s * 1000) / 1000);
    report_latencies(&step->samples, trim.start.seconds, outcome);
    if (found.samples > 0 && !isnan(outcome_value(outcome, &worst_ratio)))
        outcome_say(outcome, " The worst request takes %s, %s times the usual.",
                    say_metric(&worst_latency).text, say_roughly(&worst_ratio).text);
    curve_add_phase(&curve, outcome, "disturbed", "Disturbed", curve.places[found.span.from],
                    curve.places[found.span.to]);
    if (found.span.to == curve.count)
        outcome_flag(outcome, "still-disturbed",
                     "The reads had not recovered when the test ended, so the times are too low.");
}

static void derive_trim_stall(struct result *result, const struct run_results *results)
{
    result_derive_in_proportion(result, &worst_ratio, &worst_latency);
}

static const struct view_spec trim_views[] = {
    {SEVERAL_DRIVES, BY_TIME_SINCE_TRIM, QUANTITY_SPEED, .ending = "speed", .detail = "speed"},
    {SEVERAL_DRIVES, BY_TIME_SINCE_TRIM, QUANTITY_MAX_LATENCY, .ending = "latency",
     .detail = "worst latency"},
    {EACH_DRIVE, BY_TIME_SINCE_TRIM, QUANTITY_SPEED, QUANTITY_MAX_LATENCY},
    {0},
};

const struct kind trim_stall_kind = {
    .title = "TRIM stall",
    .version = 2,
    .settings = trim_settings,
    .metrics = METRICS(&disturbed_time, &stalled_time, &worst_ratio, &worst_latency, &mean_ratio),
    .verdicts = VERDICTS(&trim_verdict),
    .plan = plan_trim_stall,
    .analyse = analyse_trim_stall,
    .derive = derive_trim_stall,
    .layout = {.headlines = METRICS(&disturbed_time, &worst_ratio), .views = trim_views},
};
