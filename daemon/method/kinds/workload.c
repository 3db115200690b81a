/* The user's own load: streams that run at once, each with a result of its own. */
#include <math.h>
#include <sys/param.h>

#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "daemon/method/series/rounds.h"
#include "daemon/method/streams/stream_settings.h"
#include "daemon/method/streams/stream_steps.h"
#include "daemon/method/suite.h"
#include "daemon/method/thresholds.h"

static const char *const precondition_words[] = {"none", "steady", NULL};

static const struct setting_spec workload_settings[] = {
    {"streams", .parse = streams_parse, .required = true},
    {TIME_SETTING("duration", NULL)},
    {SIZE_SETTING("region", NULL), .inherited = true},
    {INTERVAL_SETTING("1s")},
    {"warm_up", SETTING_DURATION, "0s", 0, LONGEST_STEP_NS},
    {EVICT_SETTING("0B")},
    {"precondition", SETTING_WORD, "none", .words = precondition_words},
    {"share_preparation", SETTING_FLAG, "false"},
    {0},
};

static const struct metric_spec response_mean = {
    "response_mean_ns", "Mean response time",
    METRIC_NS,          LOWER_IS_BETTER,
    .occasional = true, .absent = "The stream has no rate, so no request falls due"};
static const struct metric_spec response_p99 = {
    "response_p99_ns",  "99th percentile response time",
    METRIC_NS,          LOWER_IS_BETTER,
    .occasional = true, .absent = "The stream has no rate, so no request falls due"};
static const struct metric_spec response_p999 = {
    "response_p999_ns", "99.9th percentile response time",
    METRIC_NS,          LOWER_IS_BETTER,
    .occasional = true, .absent = "The stream has no rate, so no request falls due"};
static const struct metric_spec served_percent = {
    "served_percent", "Share of the rate served", METRIC_PERCENT,
    NOT_RANKED,       .occasional = true,         .absent = "The stream has no rate"};
static const struct metric_spec flush_mean = {
    "flush_latency_mean_ns", "Mean flush latency", METRIC_NS,
    LOWER_IS_BETTER,         .occasional = true,   .absent = "The stream made no flush"};
static const struct metric_spec flush_p99 = {
    "flush_latency_p99_ns", "99th percentile flush latency",     METRIC_NS, LOWER_IS_BETTER,
    .occasional = true,     .absent = "The stream made no flush"};

/* The streams of one point, and the first of their results in the trial. */
struct crowd {
    struct step loads[STEP_MAX_STREAMS];
    size_t count, first_result;
    bool skipped;
};

static struct figure rate_text(struct rate rate)
{
    struct figure figure;
    if (rate.ios_per_s > 0)
        snprintf(figure.text, sizeof figure.text, "%s IOPS",
                 units_format_number((double)rate.ios_per_s).text);
    else
        snprintf(figure.text, sizeof figure.text, "%s/s", plan_size_text(rate.bytes_per_s).text);
    return figure;
}

/* In a sweep, every stream's place on the axis is the rate of the first that is swept. */
static json_t *describe_point(const struct step *load, const json_t *stream, struct rate offered)
{
    json_t *point = json_pack("{s:O}", "stream", json_object_get(stream, "name"));
    json_object_update_new(point, plan_load_point(load));
    if (load_has_mixed_sizes(&load->load))
        json_object_del(point, "block_bytes");
    if (offered.ios_per_s > 0)
        json_set_count(point, "offered_iops", offered.ios_per_s);
    if (offered.bytes_per_s > 0)
        json_set_count(point, "offered_bytes_per_s", offered.bytes_per_s);
    return point;
}

static void add_result(struct plan *plan, const json_t *settings, size_t index,
                       const struct step *load, size_t point)
{
    const json_t *stream = json_array_get(json_object_get(settings, "streams"), index);
    const json_t *written = json_object_get(plan->test->settings, "streams");
    const json_t *rates = json_object_get(streams_find_swept(written), "rate");
    struct rate offered = stream_read_rate(json_array_get(rates, point));
    struct rate own = stream_read_rate(json_object_get(stream, "rate"));
    AUTO_BUFFER struct buffer detail = {0};
    buffer_add_text(&detail, json_get_text_or_empty(stream, "name"));
    if (load_has_rate(&load->load))
        buffer_format(&detail, " at %s", rate_text(own).text);
    if (rates != NULL && !json_is_array(json_object_get(json_array_get(written, index), "rate")))
        buffer_format(&detail, ", beside %s", rate_text(offered).text);
    plan_result(plan, settings, NULL, buffer_text(&detail), describe_point(load, stream, offered));
    if (load_has_rate(&load->load))
        plan_define(plan, "rate", json_incref(json_object_get(stream, "rate")));
    if (load->load.flush_every > 0)
        plan_define(plan, "flush_every", json_integer((json_int_t)load->load.flush_every));
    if (stream_has_partial_sectors(stream, plan->drive->sector_bytes))
        json_set_count(plan->settings, "rounded_to_bytes", plan->drive->sector_bytes);
    plan_require_load(plan, load);
}

/* A stream measured without its neighbours would be another test. */
static void skip_together(struct plan *plan, struct crowd *crowd)
{
    struct planned_result *results = &plan->trial->results[crowd->first_result];
    for (size_t i = 0; i < crowd->count; i++)
        crowd->skipped |= results[i].skipped != NULL;
    for (size_t i = 0; crowd->skipped && i < crowd->count; i++) {
        plan->result = &results[i];
        plan_skip(plan, "Another stream of the workload does not suit the drive.");
    }
}

static struct crowd add_crowd(struct plan *plan, const json_t *settings, size_t point)
{
    const json_t *streams = json_object_get(settings, "streams");
    struct crowd crowd = {.count = json_array_size(streams),
                          .first_result = plan->trial->result_count};
    for (size_t i = 0; i < crowd.count; i++) {
        crowd.loads[i] = stream_plan_load(plan, json_array_get(streams, i));
        crowd.loads[i].load.with_next = i + 1 < crowd.count;
        add_result(plan, settings, i, &crowd.loads[i], point);
    }
    skip_together(plan, &crowd);
    return crowd;
}

static uint64_t end_of(const struct step *load)
{
    return load->offset_bytes + load->length_bytes;
}

/* Writes what any stream reads, in order, and each byte once. */
static void write_read_regions(struct plan *plan, const struct crowd *crowd)
{
    for (uint64_t done_bytes = 0;;) {
        const struct step *next = NULL;
        for (const struct step *load = crowd->loads; load < crowd->loads + crowd->count; load++) {
            bool is_left = load->load.read_percent > 0 && end_of(load) > done_bytes;
            if (is_left && (next == NULL || load->offset_bytes < next->offset_bytes))
                next = load;
        }
        if (next == NULL)
            return;
        uint64_t start_bytes = MAX(done_bytes, next->offset_bytes);
        done_bytes = end_of(next);
        plan_write(plan, "prepare", start_bytes, done_bytes - start_bytes);
    }
}

/* The largest eviction that the test or a stream asks for, behind all their regions. */
static void evict_regions(struct plan *plan, const struct crowd *crowd)
{
    const json_t *streams = json_object_get(plan->settings, "streams");
    uint64_t kept_bytes = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        const json_t *stream = json_array_get(streams, i);
        if (plan_bytes(plan, stream, "evict") > plan_bytes(plan, plan->settings, "evict"))
            json_object_set(plan->settings, "evict", json_object_get(stream, "evict"));
        kept_bytes = MAX(kept_bytes, end_of(&crowd->loads[i]));
    }
    plan_evict(plan, kept_bytes);
}

/* One capacity in order, then two at random, whose last rounds show whether that was enough. */
static void reach_steady_state(struct plan *plan)
{
    uint64_t capacity_bytes = plan->drive->capacity_bytes;
    plan_write(plan, "prepare", 0, capacity_bytes);
    struct step scatter = plan_load(plan, NULL);
    scatter.load.block_bytes = MAX(scatter.load.block_bytes, plan->drive->sector_bytes);
    scatter.load.depth = 32;
    scatter.load.threads = 4;
    uint64_t round_bytes =
        roundup(capacity_bytes / WORKLOAD_ROUNDS_A_CAPACITY, scatter.load.block_bytes);
    scatter.load.limit_bytes = 2 * capacity_bytes - STEADY_WINDOW_ROUNDS * round_bytes;
    plan_step(plan, "precondition", scatter);
    scatter.load.limit_bytes = round_bytes;
    for (size_t i = 0; i < STEADY_WINDOW_ROUNDS; i++)
        plan_step(plan, "precondition-round", scatter);
}

static void measure_crowd(struct plan *plan, const struct crowd *crowd)
{
    uint64_t warm_up_ns = setting_number(plan->settings, "warm_up");
    for (size_t i = 0; warm_up_ns > 0 && i < crowd->count; i++) {
        struct step load = crowd->loads[i];
        load.duration_ns = warm_up_ns;
        load.load.limit_bytes = 0;
        plan_step(plan, "warm-up", load);
    }
    for (size_t i = 0; i < crowd->count; i++)
        plan_measure(plan, "measure", crowd->first_result + i, crowd->loads[i]);
}

static bool wants_steady_state(const json_t *settings)
{
    return text_equal(json_get_text(settings, "precondition"), "steady");
}

static void prepare(struct plan *plan, const struct crowd *crowd)
{
    plan_prepare(plan);
    if (wants_steady_state(plan->settings)) {
        /* A pause would end the steady state, so it comes first. */
        plan_pause(plan);
        reach_steady_state(plan);
        return;
    }
    write_read_regions(plan, crowd);
    evict_regions(plan, crowd);
    plan_pause(plan);
}

static void flag_sharing(struct plan *plan)
{
    for (size_t i = 0; i < plan->trial->result_count; i++) {
        plan->result = &plan->trial->results[i];
        plan_flag(plan, "shared-preparation",
                  "This point shares its preparation and pause with other read-only points.");
    }
}

static void plan_workload(struct plan *plan, const json_t *sweep)
{
    size_t points = streams_count_points(json_object_get(sweep, "streams"));
    bool shares = json_get_flag(sweep, "share_preparation");
    for (size_t point = 0; point < points; point++) {
        json_auto_t *settings = streams_at_point(sweep, point);
        if (point == 0 || !(shares || wants_steady_state(sweep)))
            plan_trial(plan, settings);
        struct crowd crowd = add_crowd(plan, settings, point);
        if (crowd.skipped)
            continue;
        if (plan->job == NULL)
            prepare(plan, &crowd);
        measure_crowd(plan, &crowd);
    }
    if (shares && points > 1)
        flag_sharing(plan);
}

static bool check_workload(const json_t *settings, struct error *error)
{
    const json_t *streams = json_object_get(settings, "streams");
    bool writes = false, evicts = !text_equal(json_get_text(settings, "evict"), "0B");
    for (size_t i = 0; i < json_array_size(streams); i++) {
        writes |= setting_number(json_array_get(streams, i), "read_percent") < 100;
        evicts |= json_object_get(json_array_get(streams, i), "evict") != NULL;
    }
    if (writes && json_get_flag(settings, "share_preparation"))
        return error_set(error, ERROR_INVALID,
                         "share_preparation: only streams that just read can share one");
    if (evicts && wants_steady_state(settings))
        return error_set(error, ERROR_INVALID,
                         "evict: a drive in a steady state has nothing to evict");
    return true;
}

static void analyse_flushes(const struct histogram *flushes, struct outcome *outcome)
{
    if (flushes == NULL)
        return;
    outcome_metric(outcome, &flush_mean, histogram_mean_ns(flushes));
    outcome_metric(outcome, &flush_p99, (double)histogram_percentile(flushes, 99));
    outcome_say(outcome, " A flush takes %s.", say_metric(&flush_mean).text);
}

/* Its histogram also has the requests that fell due and were never made. */
static void analyse_response(const struct step_record *step, struct outcome *outcome)
{
    const struct histogram *response = step->report.response;
    const struct step_load *load = &step->step.load;
    if (response == NULL)
        return;
    outcome_metric(outcome, &response_mean, histogram_mean_ns(response));
    outcome_metric(outcome, &response_p99, (double)histogram_percentile(response, 99));
    outcome_metric(outcome, &response_p999, (double)histogram_percentile(response, 99.9));
    bool in_bytes = load->rate_bytes_per_s > 0;
    double offered = (double)(load->rate_bytes_per_s + load->rate_ios_per_s);
    double served = outcome_value(outcome, in_bytes ? &metric_bytes_per_s : &metric_iops);
    outcome_metric(outcome, &served_percent, fmin(100, 100 * served / offered));
    outcome_say(outcome, " 99%% of the requests were served within %s of falling due.",
                say_metric(&response_p99).text);

    double missing = (1 - served / offered) * (double)response->count;
    if (served >= RATE_HELD_SHARE * offered || missing <= (double)load->threads)
        return;
    struct figure rate = in_bytes ? say_speed(offered) : say_iops(offered);
    outcome_say(outcome, " The drive could not hold the rate of %s.", rate.text);
    outcome_flag(outcome, "rate-not-held",
                 "The drive did not keep up with the rate, so requests queued up, and their "
                 "response times grow with the length of the test.");
}

static void check_steadiness(const struct trial_record *record, struct outcome *outcome)
{
    double speeds[STEADY_WINDOW_ROUNDS];
    size_t count = 0;
    for (size_t i = 0; i < record->step_count && count < COUNT_OF(speeds); i++)
        if (text_equal(record->steps[i].step.name, "precondition-round"))
            speeds[count++] = step_record_bytes_per_s(&record->steps[i]);
    if (count == COUNT_OF(speeds) && !rounds_are_steady(speeds))
        outcome_flag(outcome, "not-steady",
                     "After two capacities of random writes the drive's speed had not settled.");
}

static void analyse_workload(const struct trial_record *record, size_t result,
                             struct outcome *outcome)
{
    const struct step_record *step = record_measured(record, result);
    outcome_load_metrics(outcome, &step, 1);
    if (outcome->failure != NULL)
        return;
    outcome_say_load(outcome);
    analyse_response(step, outcome);
    analyse_flushes(step->report.flush_latency, outcome);
    uint64_t sector_bytes = json_get_count(record->settings, "rounded_to_bytes");
    if (sector_bytes > 0 && load_has_mixed_sizes(&step->step.load))
        outcome_say(outcome, " Sizes were rounded up to the drive's sectors of %s.",
                    say_size((double)sector_bytes).text);
    check_steadiness(record, outcome);
}

static const struct metric_spec *choose_lead(const struct result *result, const char *swept)
{
    const json_t *definition = result->definition->members;
    if (json_object_get(definition, "rate") != NULL)
        return &response_p99;
    if (swept != NULL)
        return &metric_latency_p99;
    if (json_object_get(definition, "flush_every") != NULL)
        return &flush_mean;
    return load_lead_by_size(result, swept);
}

static const struct section_spec sections[] = {{"workloads", "Workloads"}, {0}};

static const struct axis_spec axes[] = {
    {"offered_iops", "Offered load"},
    {"offered_bytes_per_s", "Offered load"},
    {0},
};

static const struct table_spec tables[] = {
    {"mean", "mean latency", METRICS(&metric_latency_mean), .of_sweeps = true},
    {DIRECTION_MEANS_TABLE},
    {DIRECTION_TAILS_TABLE},
    {0},
};

const struct kind workload_kind = {
    .title = "Workload",
    .version = 1,
    .settings = workload_settings,
    .metrics = METRICS(LOAD_METRICS, &response_mean, &response_p99, &response_p999, &served_percent,
                       &flush_mean, &flush_p99),
    .plan = plan_workload,
    .analyse = analyse_workload,
    .check = check_workload,
    .derive = load_metrics_derive,
    .layout = {.sections = sections,
               .points = POINTS_ON_AXIS,
               .axes = axes,
               .choose_lead = choose_lead,
               .second_lead = &metric_iops,
               .tables = tables,
               .timed_loads = true,
               .tells = true},
};
