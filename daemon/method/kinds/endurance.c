/* Writes the drive over and over, until a volume, a time or its death. */
#include <math.h>
#include <sys/param.h>

#include "daemon/method/kind.h"
#include "daemon/method/page_plan.h"
#include "daemon/method/thresholds.h"
#include "proto/damage.h"
#include "proto/text.h"

enum { STATIC_PASS, CYCLE_PASS };
/* One block of so many is checked after a cycle. A mixed load first has to write them. */
enum { SEQUENTIAL_SPACING = 16, MIXED_SPACING = 64 };
enum { JESD219_DEPTH = 32, SIMULATED_SAMPLES = 8 };

static const char *const load_words[] = {"sequential", "jesd219", NULL};

static const struct setting_spec endurance_settings[] = {
    {"load", SETTING_WORD, "sequential", .words = load_words},
    {"volume", SETTING_EXTENT, NULL, MIB},
    {"duration", SETTING_DURATION, NULL, 100 * NS_PER_MS, LONGEST_TEST_NS},
    {"static", SETTING_EXTENT, "10%"},
    {"absence", SETTING_DURATION, "10m", NS_PER_S, LONGEST_TEST_NS},
    {0},
};

static const char no_wear_figure[] = "the drive has no wear figure";

static const struct metric_spec written = {"written_bytes", "Written", METRIC_BYTES, NOT_RANKED,
                                           .main = true};
static const struct metric_spec rated = {"rated_percent",
                                         "Of the rated endurance",
                                         METRIC_PERCENT,
                                         NOT_RANKED,
                                         .absent = "its rated endurance is not stated",
                                         .share_of_rating = &written};
static const struct metric_spec cycles = {"cycles", "Cycles", METRIC_COUNT, NOT_RANKED};
static const struct metric_spec speed = {"bytes_per_s", "Write speed", METRIC_BYTES_PER_S,
                                         HIGHER_IS_BETTER, .absent = "no cycle has ended"};
static const struct metric_spec first_error = {
    "first_error_bytes", "First error after", METRIC_BYTES, HIGHER_IS_BETTER, .absent = "no error"};
static const struct metric_spec wear = {"wear_percent", "Wear",       METRIC_PERCENT,
                                        NOT_RANKED,     .main = true, .absent = no_wear_figure};
static const struct metric_spec life = {"projected_life_bytes", "Projected life",
                                        METRIC_BYTES,           HIGHER_IS_BETTER,
                                        .main = true,           .absent = no_wear_figure};
static const struct metric_spec amplification = {
    "write_amplification", "Write amplification", METRIC_RATIO, LOWER_IS_BETTER,
    .absent = "the drive does not count its writes to flash"};

enum { SURVIVED, DAMAGED, DIED };
static const struct verdict_word endurance_words[] = {
    [SURVIVED] = {"survived", "survived"},
    [DAMAGED] = {"damaged", "damaged", .fails = true},
    [DIED] = {"died", "died", .fails = true},
    {0},
};
static const struct verdict_spec endurance = {"endurance", "Fate", endurance_words};

static uint64_t whole_pages(uint64_t bytes)
{
    return bytes - bytes % DAMAGE_PAGE_BYTES;
}

/* A simulated year would spend its time on samples that no cycle keeps. */
static struct step with_few_samples(const struct plan *plan, struct step step)
{
    if (plan->drive->target == TARGET_SIMULATED)
        step.sample_interval_ns =
            MAX(2 * NS_PER_MINUTE, step.length_bytes / GIB / SIMULATED_SAMPLES * 2 * NS_PER_S);
    return step;
}

static void plan_pages(struct plan *plan, const char *name, struct step step)
{
    page_plan_expect(plan, &step);
    plan_step(plan, name, with_few_samples(plan, step));
}

static uint64_t spacing_within(const struct step *step, uint64_t spacing)
{
    return MIN(spacing, howmany(step->length_bytes, step->pages.block_bytes));
}

static void plan_sequential_cycle(struct plan *plan, struct step write, uint64_t cycle_bytes)
{
    write.pages.volume_bytes = cycle_bytes;
    page_plan_expect(plan, &write);
    plan_measure(plan, "cycle", 0, with_few_samples(plan, write));
    write.pages.spacing = spacing_within(&write, SEQUENTIAL_SPACING);
    plan_pages(plan, "check-sample", page_plan_check(write));
}

static void plan_jesd219_cycle(struct plan *plan, struct step sample, uint64_t cycle_bytes)
{
    struct step load = plan_load(plan, NULL);
    load.offset_bytes = sample.offset_bytes;
    load.length_bytes = sample.length_bytes;
    load.sample_interval_ns = sample.sample_interval_ns;
    load_make_jesd219(&load.load, plan->drive->sector_bytes);
    load.load.depth = JESD219_DEPTH;
    load.load.limit_bytes = whole_pages(cycle_bytes / (100 - load.load.read_percent) * 100);
    plan_measure(plan, "cycle", 0, with_few_samples(plan, load));
    sample.pages.spacing = spacing_within(&sample, MIXED_SPACING);
    plan_pages(plan, "write-sample", sample);
    plan_pages(plan, "check-sample", page_plan_check(sample));
}

static uint64_t volume_of(const json_t *settings, uint64_t capacity_bytes)
{
    return units_resolve_extent(setting_extent(settings, "volume"), capacity_bytes);
}

static void plan_endurance(struct plan *plan, const json_t *settings)
{
    uint64_t cycle_bytes = whole_pages(plan->drive->capacity_bytes);
    uint64_t static_bytes = whole_pages(plan_bytes(plan, settings, "static"));
    bool is_mixed = text_equal(json_get_text(settings, "load"), "jesd219");
    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    if (static_bytes + MIB > cycle_bytes) {
        plan_skip(plan, "The static data leaves no room on the drive for the cycles.");
        return;
    }
    struct step kept = page_plan_write(plan, 0, static_bytes, STATIC_PASS);
    struct step rest = page_plan_write(plan, static_bytes, cycle_bytes - static_bytes, CYCLE_PASS);
    struct job_course course = {.lasting = true, .absence_ns = setting_number(settings, "absence")};
    plan_prepare(plan);
    plan->job->course = course;
    if (static_bytes > 0)
        plan_pages(plan, "write-static", kept);
    if (is_mixed)
        plan_write(plan, "write", rest.offset_bytes, rest.length_bytes);

    plan_pause(plan);
    course.cycles = true;
    course.needs_data = static_bytes > 0;
    course.cycle_bytes = cycle_bytes;
    course.volume_bytes = volume_of(settings, plan->drive->capacity_bytes);
    course.duration_ns = setting_number(settings, "duration");
    plan->job->course = course;
    if (is_mixed)
        plan_jesd219_cycle(plan, rest, cycle_bytes);
    else
        plan_sequential_cycle(plan, rest, cycle_bytes);
    kept.pages.kept = true;
    if (static_bytes > 0)
        plan_pages(plan, "check-static", page_plan_check(kept));
}

static const struct cycle *last_of(const struct cycle_list *list)
{
    return &list->items[list->count - 1];
}

/* The first entry that knows this value, and has another than `unlike`. Else the last. */
static const struct cycle *find_reading(const struct cycle_list *list, enum cycle_health which,
                                        double unlike)
{
    for (size_t i = 0; i < list->count; i++)
        if (!isnan(list->items[i].health[which]) && list->items[i].health[which] != unlike)
            return &list->items[i];
    return last_of(list);
}

/* The figure moves in whole points, so it is exact only at the volumes where it moved. */
static void project_life(const struct cycle_list *list, struct outcome *outcome)
{
    const struct cycle *start = find_reading(list, CYCLE_WEAR_PERCENT, NAN), *last = last_of(list);
    double start_percent = start->health[CYCLE_WEAR_PERCENT];
    double last_percent = last->health[CYCLE_WEAR_PERCENT];
    if (start_percent >= 100)
        outcome_explain(outcome, &life, "the drive began at 100% wear or more");
    else if (last_percent - start_percent < WEAR_LEAST_POINTS)
        outcome_explain(outcome, &life, "its wear figure has moved by less than 2 points");
    if (!(start_percent < 100 && last_percent - start_percent >= WEAR_LEAST_POINTS))
        return;
    const struct cycle *from = find_reading(list, CYCLE_WEAR_PERCENT, start_percent);
    /* Many drives stop counting at 100 or 255, so what lies beyond is left out. */
    const struct cycle *to = from;
    while (to < last && to->health[CYCLE_WEAR_PERCENT] < 100)
        to++;
    if (to->health[CYCLE_WEAR_PERCENT] <= from->health[CYCLE_WEAR_PERCENT])
        from = start;
    double bytes_a_point = ((double)to->wear_since_bytes - (double)from->wear_since_bytes) /
                           (to->health[CYCLE_WEAR_PERCENT] - from->health[CYCLE_WEAR_PERCENT]);
    double left_points = 100 - to->health[CYCLE_WEAR_PERCENT];
    outcome_metric(outcome, &life,
                   round((double)to->wear_since_bytes + left_points * bytes_a_point));
}

/* The drive's own count of the host's writes also has those of cycles that were lost. */
static double find_amplification(const struct cycle_list *list)
{
    const struct cycle *from = find_reading(list, CYCLE_FLASH_BYTES, NAN), *to = last_of(list);
    double host_bytes = to->health[CYCLE_HOST_BYTES] - from->health[CYCLE_HOST_BYTES];
    if (!(host_bytes > 0))
        host_bytes = (double)(to->written_bytes - from->written_bytes);
    double flash_bytes = to->health[CYCLE_FLASH_BYTES] - from->health[CYCLE_FLASH_BYTES];
    return flash_bytes > 0 ? flash_bytes / host_bytes : NAN;
}

enum curve { CURVE_SPEED, CURVE_WEAR, CURVE_SPARE, CURVE_MEDIA_ERRORS, CURVE_ERRORS, CURVES };

static const struct metric_spec spare = {"spare_percent", "Spare blocks", METRIC_PERCENT,
                                         HIGHER_IS_BETTER};
static const struct metric_spec media_errors = {
    "media_errors", "Media errors, as the drive counts them", METRIC_COUNT, LOWER_IS_BETTER};
static const struct metric_spec errors = {"errors", "Cycles with errors so far", METRIC_COUNT,
                                          LOWER_IS_BETTER};
static const struct metric_spec *const curve_metrics[CURVES] = {&speed, &wear, &spare,
                                                                &media_errors, &errors};

/* {written_bytes: [...], NAME: [...]} for each of the curves. */
static json_t *describe_curves(const struct cycle_list *list)
{
    json_t *volumes = json_array();
    json_t *curves = json_pack("{s:o}", written.name, volumes);
    json_t *columns[CURVES];
    for (int curve = 0; curve < CURVES; curve++) {
        columns[curve] = json_array();
        json_object_set_new(curves, curve_metrics[curve]->name, columns[curve]);
    }
    struct cycle start = cycle_start();
    for (size_t i = 0; i < list->count; i++) {
        const struct cycle *cycle = &list->items[i];
        const double values[CURVES] = {
            [CURVE_SPEED] = round(cycle_bytes_per_s(cycle, i > 0 ? cycle - 1 : &start)),
            [CURVE_WEAR] = cycle->health[CYCLE_WEAR_PERCENT],
            [CURVE_SPARE] = cycle->health[CYCLE_SPARE_PERCENT],
            [CURVE_MEDIA_ERRORS] = cycle->health[CYCLE_MEDIA_ERRORS],
            [CURVE_ERRORS] = (double)cycle->errors};
        json_array_append_new(volumes, json_integer((json_int_t)cycle->written_bytes));
        for (int curve = 0; curve < CURVES; curve++)
            json_array_append_new(columns[curve], json_number(values[curve]));
    }
    return curves;
}

/* From the entries since the last cycle that went well. */
static json_t *describe_death(const struct cycle_list *list)
{
    const struct cycle *death = last_of(list), *first = death;
    while (first > list->items && first[-1].trouble != NULL)
        first--;
    json_t *messages = json_array();
    const char *cause = NULL;
    for (const struct cycle *cycle = first; cycle < death; cycle++) {
        json_array_extend(messages, json_object_get(cycle->trouble, "kernel_messages"));
        if (cycle->end != CYCLE_CUT_SHORT)
            cause = json_get_text(cycle->trouble, "cause");
    }
    return json_pack("{s:s?, s:s?, s:o, s:o, s:o}", "how", json_get_text(death->trouble, "cause"),
                     "last_error", cause, "time", json_time(death->ended_ms), "kernel_messages",
                     messages, "health", cycle_health_to_json(death));
}

static void report_figures(const struct cycle_list *list, struct outcome *outcome)
{
    const struct cycle *last = last_of(list);
    struct cycle start = cycle_start();
    outcome_metric(outcome, &written, (double)last->written_bytes);
    outcome_metric(outcome, &cycles, (double)last->cycles);
    outcome_metric(outcome, &speed, cycle_bytes_per_s(last, &start));
    if (last->errors > 0)
        outcome_metric(outcome, &first_error, (double)last->first_error_bytes);
    else if (last->end == CYCLE_DEATH)
        outcome_metric(outcome, &first_error, (double)last->written_bytes);
    outcome_metric(outcome, &wear, last->health[CYCLE_WEAR_PERCENT]);
    project_life(list, outcome);
    outcome_metric(outcome, &amplification, find_amplification(list));
    outcome_detail(outcome, "worked_s", json_real((double)last->worked_ns / NS_PER_S));
    outcome_detail(outcome, "curves", describe_curves(list));
}

static bool has_reached_end(const struct trial_record *record)
{
    const struct cycle *last = last_of(&record->cycles);
    uint64_t volume_bytes = volume_of(record->settings, record->capacity_bytes);
    uint64_t duration_ns = setting_number(record->settings, "duration");
    if (last->end != CYCLE_DONE)
        return false;
    if (volume_bytes > 0 && last->written_bytes >= volume_bytes)
        return true;
    return duration_ns > 0 && last->worked_ns >= duration_ns;
}

static const struct verdict_word *judge(const struct trial_record *record, struct outcome *outcome)
{
    const struct cycle *last = last_of(&record->cycles);
    bool has_died = last->end == CYCLE_DEATH;
    bool has_ended = has_reached_end(record);
    const char *lead = has_ended ? "Took" : "Has taken";
    outcome_say(outcome, "%s %s in %s cycle%s", has_died ? "Died after" : lead,
                say_metric(&written).text, say_metric(&cycles).text, last->cycles == 1 ? "" : "s");
    if (has_died) {
        json_t *death = describe_death(&record->cycles);
        outcome_say(outcome, ": %s.", json_get_text_or_empty(death, "how"));
        outcome_detail(outcome, "death", death);
    } else {
        outcome_say(outcome, last->errors > 0 ? "." : ", without an error.");
    }
    if (last->errors > 0 && last->first_error_bytes < last->written_bytes)
        outcome_say(outcome, " Its first error came after %s.", say_metric(&first_error).text);
    if (has_died)
        return &endurance_words[DIED];
    if (last->errors > 0)
        return &endurance_words[DAMAGED];
    return has_ended ? &endurance_words[SURVIVED] : &verdict_undecided;
}

static void analyse_endurance(const struct trial_record *record, size_t result,
                              struct outcome *outcome)
{
    if (record->cycles.count == 0) {
        outcome_fail(outcome, "Nothing was written.");
        return;
    }
    report_figures(&record->cycles, outcome);
    outcome_verdict(outcome, &endurance, judge(record, outcome));
    if (isnan(outcome_value(outcome, &wear)))
        return;
    outcome_say(outcome, " Its wear figure stands at %s", say_roughly(&wear).text);
    if (!isnan(outcome_value(outcome, &life)))
        outcome_say(outcome, ", and %s 100%% at %s",
                    outcome_value(outcome, &wear) < 100 ? "would reach" : "reached",
                    say_metric(&life).text);
    outcome_say(outcome, ".");
}

static struct sequence trace_curve(const struct result *result, int curve, struct arena *arena)
{
    const json_t *curves = json_object_get(result->outcome.details, "curves");
    const json_t *volumes = json_object_get(curves, written.name);
    const json_t *values = json_object_get(curves, curve_metrics[curve]->name);
    size_t most = json_array_size(values);
    struct sequence sequence = {curve_metrics[curve], arena_new(arena, most, sizeof(double)),
                                arena_new(arena, most, sizeof(double))};
    for (size_t i = 0; i < most; i++) {
        if (!json_is_number(json_array_get(values, i)))
            continue;
        sequence.x[sequence.count] = json_number_value(json_array_get(volumes, i));
        sequence.y[sequence.count++] = json_number_value(json_array_get(values, i));
    }
    return sequence;
}

#define BY_VOLUME_WRITTEN(curve) "Written", METRIC_BYTES, trace_curve, curve, .marks_rating = true

static const struct sequence_spec endurance_curves[] = {
    {"speed", "speed", BY_VOLUME_WRITTEN(CURVE_SPEED)},
    {"wear", "wear", BY_VOLUME_WRITTEN(CURVE_WEAR)},
    {"spare", "spare blocks", BY_VOLUME_WRITTEN(CURVE_SPARE)},
    {"media-errors", "media errors", BY_VOLUME_WRITTEN(CURVE_MEDIA_ERRORS)},
    {"errors", "errors", BY_VOLUME_WRITTEN(CURVE_ERRORS)},
    {0},
};

const struct kind endurance_kind = {
    .title = "Endurance",
    .version = 1,
    .settings = endurance_settings,
    .metrics =
        METRICS(&written, &rated, &cycles, &speed, &first_error, &wear, &life, &amplification),
    .verdicts = VERDICTS(&endurance),
    .plan = plan_endurance,
    .analyse = analyse_endurance,
    .needs_whole_drive = true,
    .layout = {.sequences = endurance_curves},
};
