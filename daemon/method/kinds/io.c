/* A timed load on a prepared region, at each point of a sweep. */
#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "daemon/method/suite.h"
#include "proto/text.h"

static const struct setting_spec io_settings[] = {
    {SIZE_SETTING("region", NULL), .inherited = true, .list = true},
    {EVICT_SETTING("0B"), .list = true},
    {PATTERN_SETTING("random"), .list = true},
    {READ_PERCENT_SETTING("100"), .list = true},
    {BLOCK_SETTING("4KiB"), .list = true},
    {DEPTH_SETTING("1"), .list = true},
    {THREADS_SETTING("1"), .list = true},
    {TIME_SETTING("duration", NULL), .inherited = true, .list = true},
    {INTERVAL_SETTING(NULL), .inherited = true},
    {"share_preparation", SETTING_FLAG, "false"},
    {0},
};

enum { SEQUENTIAL, RANDOM, BLOCK_SIZES, MIXED };

static const struct section_spec io_sections[] = {
    [SEQUENTIAL] = {"sequential", "Sequential reads and writes"},
    [RANDOM] = {"random", "Random reads and writes"},
    [BLOCK_SIZES] = {"block-size", "Block sizes"},
    [MIXED] = {"mixed", "Mixed reads and writes"},
    {0},
};

static bool wants_sharing(const json_t *point)
{
    return json_get_flag(point, "share_preparation") &&
           setting_number(point, "read_percent") == 100;
}

static bool can_share(const json_t *first, const json_t *point)
{
    return wants_sharing(first) && wants_sharing(point) &&
           json_equal(json_object_get(first, "region"), json_object_get(point, "region")) &&
           json_equal(json_object_get(first, "evict"), json_object_get(point, "evict"));
}

static void add_result(struct plan *plan, const json_t *sweep, const json_t *point, bool shared)
{
    static const char *const other_axes[] = {"region", "evict", "duration"};
    struct step load = plan_load(plan, point);
    json_t *place = plan_load_point(&load);
    AUTO_BUFFER struct buffer detail = {0};
    if (plan->test->title != NULL && json_is_array(json_object_get(sweep, "pattern")))
        buffer_format(&detail, "%s, ", step_pattern_names[load.load.pattern]);
    if (plan->test->title != NULL && json_is_array(json_object_get(sweep, "read_percent")))
        buffer_format(&detail, "%d%% read, ", (int)load.load.read_percent);
    buffer_add_text(&detail, plan_queue_text(&load).text);
    for (size_t i = 0; i < COUNT_OF(other_axes); i++) {
        const char *key = other_axes[i];
        if (json_is_array(json_object_get(sweep, key))) {
            json_set_text(place, key, json_get_text(point, key));
            buffer_format(&detail, ", %s %s", key, json_get_text(point, key));
        }
    }
    if (json_object_get(place, "evict") == NULL && plan_bytes(plan, point, "evict") > 0)
        buffer_add_text(&detail, ", after eviction");
    plan_result(plan, point, plan_access_text(&load).text, buffer_text(&detail), place);
    plan_define(plan, "share_preparation", json_boolean(shared));
    if (shared)
        plan_flag(plan, "shared-preparation",
                  "This point shares its preparation and pause with other read-only points.");
    plan_require_load(plan, &load);
}

static void plan_points(struct plan *plan, const json_t *sweep, const json_t *points)
{
    const json_t *first = json_array_get(points, 0), *point;
    /* All points of a sweep are prepared alike, so that only the load differs between them. */
    bool written = setting_number(sweep, "read_percent") > 0;
    uint64_t region_bytes = plan_bytes(plan, first, "region");
    size_t index;
    plan_trial(plan, first);
    json_array_foreach (points, index, point) {
        add_result(plan, sweep, point, json_array_size(points) > 1);
        plan_define(plan, "region_written", json_boolean(written));
    }
    plan_prepare(plan);
    if (written)
        plan_write(plan, "prepare", 0, region_bytes);
    plan_evict(plan, region_bytes);
    plan_pause(plan);

    json_array_foreach (points, index, point) {
        struct step load = plan_load(plan, point);
        /* Whole blocks for every thread, so that no request is shorter than the point says. */
        load.length_bytes -= load.length_bytes % (load.load.block_bytes * load.load.threads);
        if (plan->trial->results[index].skipped == NULL)
            plan_measure(plan, "measure", index, load);
    }
}

static void plan_io(struct plan *plan, const json_t *sweep)
{
    json_auto_t *points = json_array();
    for (size_t i = 0; i < settings_count_points(sweep); i++) {
        json_t *point = settings_point(io_settings, sweep, i);
        if (i > 0 && !can_share(json_array_get(points, 0), point)) {
            plan_points(plan, sweep, points);
            json_array_clear(points);
        }
        json_array_append_new(points, point);
    }
    plan_points(plan, sweep, points);
}

static void analyse_io(const struct trial_record *record, size_t result, struct outcome *outcome)
{
    const struct step_record *step = record_measured(record, result);
    outcome_load_metrics(outcome, &step, 1);
    outcome_say_load(outcome);
}

static struct counterpart offer_io(const struct result *result, const struct access *burst,
                                   enum counterpart_role role)
{
    bool evicts = definition_evicts(result->definition);
    /* A timed write may never leave the cache, so only a read counts as sustained. */
    bool suits = role == COUNTERPART_EVICTED ? evicts : !evicts && burst->read_percent == 100;
    if (!suits || !access_equal(burst, &result->point->access))
        return (struct counterpart){0};
    return (struct counterpart){result, &metric_bytes_per_s,
                                outcome_value(&result->outcome, &metric_bytes_per_s)};
}

static const struct section_spec *choose_section(const struct point *point, const char *swept)
{
    if (text_equal(swept, "read_percent") || point->access.read_percent % 100 != 0)
        return &io_sections[MIXED];
    if (text_equal(swept, "block_bytes"))
        return &io_sections[BLOCK_SIZES];
    return &io_sections[point->access.pattern == PATTERN_SEQUENTIAL ? SEQUENTIAL : RANDOM];
}

static const struct table_spec io_tables[] = {
    {DIRECTION_MEANS_TABLE}, {DIRECTION_TAILS_TABLE}, {0}};

const struct kind io_kind = {
    .title = "Synthetic load",
    .version = 3,
    .settings = io_settings,
    .metrics = METRICS(LOAD_METRICS),
    .plan = plan_io,
    .analyse = analyse_io,
    .derive = load_metrics_derive,
    .offer = offer_io,
    .layout = {.sections = io_sections,
               .choose_section = choose_section,
               .points = POINTS_ON_AXIS,
               .axes = load_axes,
               .choose_lead = load_lead_by_size,
               .tables = io_tables,
               .second_lead = &metric_latency_p99,
               .choose_score_part = load_score_part,
               .timed_loads = true,
               .tests_claims = true},
};
