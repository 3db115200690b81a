/* Writes the drive, reads every byte back, and says what is wrong with it and where. */
#include <math.h>
#include <sys/param.h>

#include "daemon/method/kind.h"
#include "daemon/method/page_plan.h"
#include "daemon/method/thresholds.h"
#include "proto/damage.h"

enum { MOST_PASSES = 20 };

static const struct setting_spec integrity_settings[] = {
    {SIZE_SETTING("region", "100%")},
    {"passes", SETTING_COUNT, "2", 1, MOST_PASSES},
    {"hold", SETTING_DURATION, "0s", 0, LONGEST_TEST_NS},
    {0},
};

static const struct metric_spec checked = {"checked_bytes", "Checked", METRIC_BYTES, NOT_RANKED,
                                           .main = true};
static const struct metric_spec damaged = {"damaged_bytes", "Damaged", METRIC_BYTES, NOT_RANKED,
                                           .main = true};
static const struct metric_spec wrong[DAMAGE_KINDS] = {
    [DAMAGE_CORRUPT] = {"corrupt_bytes", "Corrupt", METRIC_BYTES, NOT_RANKED},
    [DAMAGE_STALE] = {"stale_bytes", "Stale", METRIC_BYTES, NOT_RANKED},
    [DAMAGE_MISPLACED] = {"misplaced_bytes", "Misplaced", METRIC_BYTES, NOT_RANKED},
    [DAMAGE_UNREADABLE] = {"unreadable_bytes", "Unreadable", METRIC_BYTES, NOT_RANKED},
};
static const struct metric_spec real_capacity = {"real_capacity_bytes", "Real capacity",
                                                 METRIC_BYTES, NOT_RANKED,
                                                 .absent = "only a part of the drive was checked"};
static const struct metric_spec write_speed = {"write_bytes_per_s", "Writing", METRIC_BYTES_PER_S,
                                               HIGHER_IS_BETTER};
static const struct metric_spec read_speed = {"read_bytes_per_s", "Last reading",
                                              METRIC_BYTES_PER_S, HIGHER_IS_BETTER};
static const struct metric_spec held = {"held_s",   "Held for",         METRIC_SECONDS,
                                        NOT_RANKED, .occasional = true, .absent = "no hold"};

enum { INTACT, DAMAGED, COUNTERFEIT };
static const struct verdict_word integrity_words[] = {
    [INTACT] = {"intact", "intact"},
    [DAMAGED] = {"damaged", "damaged", .fails = true},
    [COUNTERFEIT] = {"counterfeit", "counterfeit", .fails = true},
    {0},
};
static const struct verdict_spec integrity = {"integrity", "Data", integrity_words};

static void plan_pages(struct plan *plan, const char *name, struct step step)
{
    page_plan_expect(plan, &step);
    plan_measure(plan, name, 0, step);
}

/* Each pass is a job, so that a restart costs one pass at most. */
static void plan_integrity(struct plan *plan, const json_t *settings)
{
    uint64_t region_bytes = plan_bytes(plan, settings, "region");
    uint64_t passes = setting_number(settings, "passes");
    uint64_t hold_ns = setting_number(settings, "hold");
    plan_trial(plan, settings);
    plan_result(plan, settings, NULL, NULL, NULL);
    plan_require_room(plan, "The region", region_bytes);
    if (region_bytes == 0)
        plan_skip(plan, "The region is smaller than a page.");
    if (plan_is_skipped(plan))
        return;
    plan_prepare(plan);
    plan_pause(plan);
    for (uint64_t pass = 1; pass <= passes; pass++) {
        struct step write = page_plan_write(plan, 0, region_bytes, pass);
        write.pages.survives_errors = true;
        struct step check = page_plan_check(write);
        check.pages.kept = pass == passes && hold_ns > 0;
        if (pass > 1)
            plan_job(plan, 0, true);
        plan_pages(plan, "write", write);
        if (check.pages.kept) {
            plan_job(plan, hold_ns, true);
            plan->job->course.needs_data = true;
        }
        plan_pages(plan, check.pages.kept ? "check-after-hold" : "check", check);
    }
    for (size_t job = 0; job < plan->trial->job_count; job++)
        plan->trial->jobs[job].course.lasting = true;
}

/* What the whole checks of a trial found. It owns its damage. */
struct findings {
    struct damage *first, *all; /* NULL without a check */
    uint64_t checks;
    uint64_t failed_writes;
    const struct step_record *last_check;
};

static void findings_free(struct findings *findings)
{
    free(findings->first);
    free(findings->all);
}

/* The failed writes count only here: a pass that is not read back may have lost its cable. */
static void add_check(struct findings *findings, const struct step_record *check,
                      uint64_t failed_writes)
{
    const json_t *json = json_object_get(check->report.facts, "damage");
    struct error ignored;
    AUTO_FREE struct damage *damage = json != NULL ? damage_from_json(json, &ignored) : NULL;
    if (damage == NULL || damage->checked_bytes < check->step.length_bytes)
        return;
    if (findings->checks++ == 0)
        findings->first = damage_from_json(json, &ignored);
    else
        damage_add_earlier(damage, findings->all);
    free(findings->all);
    findings->all = TAKE(damage);
    findings->last_check = check;
    findings->failed_writes += failed_writes;
}

static void gather(const struct trial_record *record, struct findings *findings)
{
    uint64_t failed_writes = 0;
    for (const struct step_record *step = record->steps; step < record->steps + record->step_count;
         step++) {
        if (step->step.kind == STEP_CHECK_PAGES)
            add_check(findings, step, failed_writes);
        if (step->step.kind == STEP_WRITE_PAGES)
            failed_writes = json_get_count(step->report.facts, "failed_requests");
    }
}

/* In the cells from one end of the map on, up to and with the first that is partly sound. */
static uint64_t bytes_at_edge(const struct damage *damage, enum damage_kind kind, bool at_end)
{
    uint64_t cell_bytes = damage_cell_bytes(damage);
    uint64_t cells = howmany(damage->length_bytes, cell_bytes);
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < cells; i++) {
        uint64_t cell = at_end ? cells - 1 - i : i;
        uint64_t room_bytes = MIN(cell_bytes, damage->length_bytes - cell * cell_bytes);
        bytes += damage->cells[cell][kind];
        if ((double)damage->cells[cell][kind] < COUNTERFEIT_SOLID_SHARE * (double)room_bytes)
            break;
    }
    return bytes;
}

/* What a counterfeit has no room for, or 0. Wrapped addresses show as misplaced pages at either
 * end, or all over; dropped ones as an end in which nothing is left of the data. */
static uint64_t find_missing_bytes(const struct damage *damage)
{
    uint64_t misplaced_bytes = damage_bytes(damage, DAMAGE_MISPLACED);
    uint64_t wrapped_bytes = MAX(bytes_at_edge(damage, DAMAGE_MISPLACED, false),
                                 bytes_at_edge(damage, DAMAGE_MISPLACED, true));
    if ((double)misplaced_bytes >= COUNTERFEIT_SCATTERED_SHARE * (double)damage->length_bytes)
        wrapped_bytes = misplaced_bytes;
    uint64_t dropped_bytes =
        MIN(damage->dropped_bytes, bytes_at_edge(damage, DAMAGE_CORRUPT, true));
    uint64_t missing_bytes = wrapped_bytes + dropped_bytes;
    bool is_much = (double)missing_bytes >= COUNTERFEIT_LEAST_SHARE * (double)damage->length_bytes;
    return is_much && missing_bytes < damage->length_bytes ? missing_bytes : 0;
}

static json_t *describe_map(const struct damage *damage)
{
    json_auto_t *whole = damage_to_json(damage);
    json_t *map = json_pack("{s:O}", "cells", json_object_get(whole, "cells"));
    json_set_count(map, "length_bytes", damage->length_bytes);
    json_set_count(map, "cell_bytes", damage_cell_bytes(damage));
    return map;
}

static double mean_write_speed(const struct trial_record *record)
{
    double bytes = 0, ns = 0;
    for (size_t i = 0; i < record->step_count; i++) {
        if (record->steps[i].step.kind != STEP_WRITE_PAGES)
            continue;
        bytes += (double)record->steps[i].report.write_bytes;
        ns += (double)record->steps[i].report.elapsed_ns;
    }
    return bytes / ns * NS_PER_S;
}

static void report_figures(const struct trial_record *record, const struct findings *findings,
                           struct outcome *outcome)
{
    const struct damage *damage = findings->all;
    outcome_metric(outcome, &checked, (double)damage->checked_bytes);
    outcome_metric(outcome, &damaged, (double)damage_total_bytes(damage));
    for (int kind = 0; kind < DAMAGE_KINDS; kind++)
        outcome_metric(outcome, &wrong[kind], (double)damage_bytes(damage, kind));
    outcome_metric(outcome, &write_speed, mean_write_speed(record));
    outcome_metric(outcome, &read_speed, step_record_bytes_per_s(findings->last_check));
    if (findings->last_check->step.pages.kept)
        outcome_metric(outcome, &held,
                       (double)record->jobs[record->job_count - 1].pause_ns / NS_PER_S);
    outcome_detail(outcome, "damage", damage_ranges_to_json(damage));
    outcome_detail(outcome, "damage_is_cut", json_boolean(damage->has_more_ranges));
    outcome_detail(outcome, "map", describe_map(damage));
    outcome_detail(outcome, "failed_writes", json_integer((json_int_t)findings->failed_writes));
}

static void say_damage(const struct findings *findings, struct outcome *outcome)
{
    const struct damage *damage = findings->all;
    const char *before = "Damaged: ";
    for (int kind = 0; kind < DAMAGE_KINDS; kind++) {
        if (damage_bytes(damage, kind) == 0)
            continue;
        outcome_say(outcome, "%s%s %s", before, say_metric(&wrong[kind]).text,
                    damage_kind_names[kind]);
        before = ", ";
    }
    outcome_say(outcome, " of %s, ", say_metric(&checked).text);
    if (damage->range_count > 1)
        outcome_say(outcome, "in %s%s places from", damage->has_more_ranges ? "over " : "",
                    units_format_number((double)damage->range_count).text);
    else
        outcome_say(outcome, "in one place, at");
    outcome_say(outcome, " the offset %s.", say_size((double)damage->ranges[0].offset_bytes).text);
    if (findings->last_check->step.pages.kept && findings->checks > 1 &&
        damage_total_bytes(findings->first) == 0)
        outcome_say(outcome, " Its first reading was sound, and the last followed a hold of %s.",
                    units_format_duration(outcome_value(outcome, &held) * NS_PER_S).text);
}

static void say_intact(const struct findings *findings, struct outcome *outcome)
{
    outcome_say(outcome, "All %s read back as written, ", say_metric(&checked).text);
    if (findings->checks == 1)
        outcome_say(outcome, "in one pass");
    else
        outcome_say(outcome, "in each of %d passes", (int)findings->checks);
    if (findings->last_check->step.pages.kept)
        outcome_say(outcome, ", with a hold of %s before the last reading",
                    units_format_duration(outcome_value(outcome, &held) * NS_PER_S).text);
    outcome_say(outcome, ".");
}

static const struct verdict_word *judge(const struct trial_record *record,
                                        const struct findings *findings, struct outcome *outcome)
{
    const struct damage *damage = findings->all;
    double length_bytes = (double)damage->length_bytes;
    uint64_t missing_bytes = find_missing_bytes(findings->first);
    if (missing_bytes > 0) {
        outcome_metric(outcome, &real_capacity, length_bytes - (double)missing_bytes);
        outcome_say(outcome, "A counterfeit: it claims %s, and keeps only %s.",
                    say_size((double)record->capacity_bytes).text, say_metric(&real_capacity).text);
        return &integrity_words[COUNTERFEIT];
    }
    if ((double)damage_total_bytes(damage) >= COUNTERFEIT_LEAST_SHARE * length_bytes)
        outcome_explain(outcome, &real_capacity, "too much is damaged to tell");
    else if (damage->length_bytes == record->capacity_bytes)
        outcome_metric(outcome, &real_capacity, length_bytes);

    bool is_damaged = damage->range_count > 0;
    if (is_damaged)
        say_damage(findings, outcome);
    else
        say_intact(findings, outcome);
    if (findings->failed_writes > 0)
        outcome_say(outcome, " It failed %s writes or flushes.",
                    units_format_number((double)findings->failed_writes).text);
    if (is_damaged || findings->failed_writes > 0)
        return &integrity_words[DAMAGED];
    if (findings->checks >= setting_number(record->settings, "passes"))
        return &integrity_words[INTACT];
    outcome_say(outcome, " The test has not reached its end.");
    return &verdict_undecided;
}

static void analyse_integrity(const struct trial_record *record, size_t result,
                              struct outcome *outcome)
{
    CLEANUP(findings_free) struct findings findings = {0};
    gather(record, &findings);
    if (findings.checks == 0) {
        outcome_say(outcome, "The data has not been read back.");
        outcome_verdict(outcome, &integrity, &verdict_undecided);
        return;
    }
    report_figures(record, &findings, outcome);
    outcome_verdict(outcome, &integrity, judge(record, &findings, outcome));
}

/* Each cell is a level stretch, so that one page shows on the largest drive. */
static struct sequence trace_map(const struct result *result, int kind, struct arena *arena)
{
    const json_t *map = json_object_get(result->outcome.details, "map");
    const json_t *cells = json_object_get(json_object_get(map, "cells"), damage_kind_names[kind]);
    double cell_bytes = json_get_number(map, "cell_bytes");
    double length_bytes = json_get_number(map, "length_bytes");
    size_t most = 2 * json_array_size(cells);
    struct sequence sequence = {&wrong[kind], arena_new(arena, most, sizeof(double)),
                                arena_new(arena, most, sizeof(double))};
    for (size_t cell = 0; 2 * cell < most && (double)cell * cell_bytes < length_bytes; cell++) {
        for (size_t edge = cell; edge <= cell + 1; edge++) {
            sequence.x[sequence.count] = fmin(length_bytes, (double)edge * cell_bytes);
            sequence.y[sequence.count++] = json_number_value(json_array_get(cells, cell));
        }
    }
    return sequence;
}

static const struct sequence_spec integrity_maps[] = {
    {"corrupt", "where data is corrupt", "Place on the drive", METRIC_BYTES, trace_map,
     DAMAGE_CORRUPT},
    {"stale", "where data is stale", "Place on the drive", METRIC_BYTES, trace_map, DAMAGE_STALE},
    {"misplaced", "where data is misplaced", "Place on the drive", METRIC_BYTES, trace_map,
     DAMAGE_MISPLACED},
    {"unreadable", "where data is unreadable", "Place on the drive", METRIC_BYTES, trace_map,
     DAMAGE_UNREADABLE},
    {0},
};

const struct kind integrity_kind = {
    .title = "Integrity",
    .version = 1,
    .settings = integrity_settings,
    .metrics = METRICS(&checked, &damaged, &wrong[DAMAGE_CORRUPT], &wrong[DAMAGE_STALE],
                       &wrong[DAMAGE_MISPLACED], &wrong[DAMAGE_UNREADABLE], &real_capacity,
                       &write_speed, &read_speed, &held),
    .verdicts = VERDICTS(&integrity),
    .plan = plan_integrity,
    .analyse = analyse_integrity,
    .needs_whole_drive = true,
    .layout = {.sequences = integrity_maps},
};
