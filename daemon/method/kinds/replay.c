/* Block traces, each replayed onto a written region after its own preparation and pause. Several
 * get one more result, their geometric mean. */
#include <math.h>
#include <sys/param.h>

#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "proto/text.h"

/* Together these bound the agent's buffers. A queue may also be cut to fit them. */
#define LARGEST_REQUEST_BYTES MIB
#define MOST_BUFFER_BYTES (64 * MIB)
enum { MOST_DEPTH = 256 };

static const char *const timing_words[] = {"none", "recorded", NULL};

static const struct setting_spec replay_settings[] = {
    {"trace", SETTING_NAME, .required = true, .list = true},
    {"depth", SETTING_COUNT, "1", 1, MOST_DEPTH},
    {"timing", SETTING_WORD, "none", .words = timing_words},
    {"region", SETTING_EXTENT, "100%", MIB},
    {EVICT_SETTING("0B")},
    {INTERVAL_SETTING("1s")},
    {0},
};

#define MEAN_NAME "geometric mean"

static const struct metric_spec bandwidth = {"bytes_per_s",      "Bandwidth",
                                             METRIC_BYTES_PER_S, HIGHER_IS_BETTER,
                                             .main = true,       .score_part = SCORE_APPLICATIONS};
static const struct metric_spec elapsed_time = {"elapsed_s", "Time", METRIC_SECONDS,
                                                LOWER_IS_BETTER, .main = true};
static const struct metric_spec busy_time = {"busy_s", "Time with a request pending",
                                             METRIC_SECONDS, LOWER_IS_BETTER};

static bool needs_aligning(const struct plan *plan, const json_t *trace)
{
    return json_get_count(trace, "alignment_bytes") % plan->drive->sector_bytes != 0;
}

static struct step replay_step(const struct plan *plan, const json_t *trace)
{
    uint64_t sector_bytes = plan->drive->sector_bytes;
    struct step step = plan_load(plan, plan->settings);
    step.kind = STEP_REPLAY;
    step.replay = (struct step_replay){.depth = setting_number(plan->settings, "depth")};
    text_copy(step.trace, sizeof step.trace, json_get_text_or_empty(trace, "hash"));
    /* Moving by whole mebibytes keeps each request's place within the flash's pages. */
    step.replay.first_byte = json_get_count(trace, "first_byte") / MIB * MIB;
    uint64_t span_bytes = json_get_count(trace, "end_byte") - step.replay.first_byte;
    uint64_t room_bytes = MIN(step.length_bytes, plan->drive->capacity_bytes);
    step.length_bytes = roundup(span_bytes, sector_bytes);
    if (step.length_bytes > room_bytes)
        step.length_bytes = room_bytes / MIB * MIB;
    uint64_t largest_bytes = roundup(json_get_count(trace, "largest_bytes"), sector_bytes) +
                             (needs_aligning(plan, trace) ? sector_bytes : 0);
    uint64_t limit_bytes = LARGEST_REQUEST_BYTES;
    while (limit_bytes * step.replay.depth > MOST_BUFFER_BYTES)
        limit_bytes /= 2;
    step.replay.block_bytes = MIN(largest_bytes, limit_bytes);
    step.replay.keeps_timing = text_equal(json_get_text(plan->settings, "timing"), "recorded");
    step.replay.keeps_discards = plan->drive->can_discard;
    return step;
}

static void flag_changes(struct plan *plan, const json_t *trace, const struct step *step)
{

    uint64_t span_bytes = json_get_count(trace, "end_byte") - step->replay.first_byte;
    if (needs_aligning(plan, trace))
        plan_flag(plan, "trace-aligned",
                  "The trace's requests were widened to the drive's sectors of %s.",
                  plan_size_text(plan->drive->sector_bytes).text);
    if (span_bytes > step->length_bytes)
        plan_flag(plan, "trace-fitted", "The trace spans %s, and was wrapped onto %s.",
                  plan_size_text(span_bytes).text, plan_size_text(step->length_bytes).text);
    if (json_get_count(trace, "largest_bytes") > step->replay.block_bytes)
        plan_flag(plan, "trace-split", "The trace's requests above %s were split.",
                  plan_size_text(step->replay.block_bytes).text);
    if (json_get_count(trace, "discards") > 0 && !step->replay.keeps_discards)
        plan_flag(plan, "trace-without-discards",
                  "The trace's discards were left out, as the drive cannot discard.");
}

static void plan_trace(struct plan *plan, const json_t *settings, size_t result)
{
    const char *name = json_get_text(settings, "trace");
    const json_t *trace = json_object_get(plan->inputs->traces, name);
    plan_result(plan, settings, NULL, name, json_pack("{s:s}", "trace", name));
    if (trace == NULL) {
        plan_skip(plan, "The library has no trace called %s.", name);
        return;
    }
    struct step replay = replay_step(plan, trace);
    plan_define(plan, "trace_hash", json_text(replay.trace));
    if (replay.length_bytes == 0) {
        plan_skip(plan, "The region is smaller than 1 MiB.");
        return;
    }
    flag_changes(plan, trace, &replay);
    plan_prepare(plan);
    /* The preparation names the trace, so that fetching it cannot lengthen the pause. */
    struct step write = plan_sequential_write(plan, 0, replay.length_bytes);
    text_copy(write.trace, sizeof write.trace, replay.trace);
    plan_step(plan, "prepare", write);
    plan_evict(plan, replay.length_bytes);
    plan_pause(plan);
    plan_measure(plan, "replay", result, replay);
    plan_expect(plan, json_get_count(trace, "requests"), json_get_count(trace, "read_bytes"),
                json_get_count(trace, "write_bytes"),
                replay.replay.keeps_timing ? json_get_count(trace, "duration_ns") : 0);
}

static void plan_mean(struct plan *plan, const json_t *settings)
{
    size_t count = plan->trial->result_count;
    json_t *hashes = json_array();
    plan_result(plan, settings, NULL, MEAN_NAME, json_pack("{s:s}", "trace", MEAN_NAME));
    for (size_t i = 0; i < count; i++) {
        const struct planned_result *part = &plan->trial->results[i];
        json_array_append(hashes, json_object_get(part->definition, "trace_hash"));
        if (part->skipped != NULL)
            plan_skip(plan, "The trace %s is skipped.", json_get_text(part->definition, "trace"));
        if (part->flags.count > 0)
            plan_flag(plan, "trace-changed",
                      "Some of its traces were changed to suit the drive: see their flags.");
    }
    plan_define(plan, "trace_hash", hashes);
}

static void plan_replay(struct plan *plan, const json_t *settings)
{
    size_t count = settings_count_points(settings);
    plan_trial(plan, settings);
    for (size_t i = 0; i < count; i++) {
        json_auto_t *point = settings_point(replay_settings, settings, i);
        plan_trace(plan, point, i);
    }
    if (count > 1)
        plan_mean(plan, settings);
}

static double busy_bytes_per_s(const struct step_record *step)
{
    if (step == NULL || step->report.busy_ns == 0)
        return NAN;
    const struct step_report *report = &step->report;
    return (double)(report->read_bytes + report->write_bytes) * NS_PER_S / (double)report->busy_ns;
}

static bool is_mean(const struct trial_record *record, size_t result)
{
    return record->result_count > 1 && result + 1 == record->result_count;
}

static void analyse_mean(const struct trial_record *record, size_t count, struct outcome *outcome)
{
    double logarithms = 0;
    for (size_t i = 0; i < count; i++) {
        const struct step_record *step = record_measured(record, i);
        logarithms += log(busy_bytes_per_s(step));
        if (step == NULL)
            continue;
        struct remarks flags = remarks_from_json(outcome->arena, step->report.flags);
        remarks_merge(outcome->arena, &outcome->flags, &flags);
    }
    double mean = exp(logarithms / (double)count);
    if (isnan(mean)) {
        outcome_fail(outcome, "Not every trace was replayed.");
        return;
    }
    outcome_metric(outcome, &bandwidth, mean);
    for (size_t i = 0; i < outcome->value_count; i++)
        if (isnan(outcome->values[i].value))
            outcome->values[i].reason = "The mean of the traces has only a bandwidth";
    outcome_say(outcome, "%s, as the geometric mean of %zu traces.", say_metric(&bandwidth).text,
                count);
}

static void analyse_replay(const struct trial_record *record, size_t result,
                           struct outcome *outcome)
{
    if (is_mean(record, result)) {
        analyse_mean(record, result, outcome);
        return;
    }
    const struct step_record *step = record_measured(record, result);
    const struct step_report *report = &step->report;
    if (report->busy_ns == 0) {
        outcome_fail(outcome, "The replay was reported to take no time.");
        return;
    }
    double elapsed_s = (double)report->elapsed_ns / NS_PER_S;
    outcome_metric(outcome, &bandwidth, busy_bytes_per_s(step));
    outcome_metric(outcome, &elapsed_time, elapsed_s);
    outcome_metric(outcome, &busy_time, (double)report->busy_ns / NS_PER_S);
    outcome_metric(outcome, &metric_read_bytes, (double)report->read_bytes);
    outcome_metric(outcome, &metric_write_bytes, (double)report->write_bytes);
    outcome_latencies(outcome, report->latency);
    outcome_say(outcome, "%s reads and writes of %s in all took %s: %s while one was pending.",
                units_format_number((double)(report->read_ios + report->write_ios)).text,
                say_size((double)(report->read_bytes + report->write_bytes)).text,
                say_metric(&elapsed_time).text, say_metric(&bandwidth).text);
}

static bool is_mean_point(const struct point *point)
{
    return text_equal(json_get_text(point->members, "trace"), MEAN_NAME);
}

/* The mean follows the corrections of its traces, which come just before it. */
static void derive_replay(struct result *result, const struct run_results *results)
{
    size_t count = json_array_size(json_object_get(result->definition->members, "trace"));
    if (!is_mean_point(result->point) || count > (size_t)(result - results->items))
        return;
    double logarithms = 0;
    for (const struct result *part = result - count; part < result; part++)
        logarithms += log(outcome_value(&part->outcome, &bandwidth));
    result_derive(result, &bandwidth, exp(logarithms / (double)count));
}

const struct kind replay_kind = {
    .title = "Trace replay",
    .version = 2,
    .settings = replay_settings,
    .metrics = METRICS(&bandwidth, &elapsed_time, &busy_time, LATENCY_METRICS, &metric_read_bytes,
                       &metric_write_bytes),
    .plan = plan_replay,
    .analyse = analyse_replay,
    .is_derived = is_mean,
    .derive = derive_replay,
    .layout = {.points = POINTS_LISTED,
               .choose_lead = load_lead_speed,
               .second_lead = &metric_latency_p99,
               .stands_for_list = is_mean_point,
               .samples_note =
                   "The lines follow the clock. The bandwidth is reads and writes together, "
                   "over only the time with a request pending."},
};
