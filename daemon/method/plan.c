#include "daemon/method/plan.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "daemon/method/kind.h"
#include "daemon/method/occupancy.h"
#include "daemon/method/pace.h"
#include "daemon/method/suite.h"
#include "proto/text.h"

static const double NOMINAL_ERASE_S = 2, NOMINAL_SETTLING_S = 300;

#define PAGE_BYTES (4 * KIB)

struct figure plan_size_text(uint64_t bytes)
{
    return units_format_size((double)bytes, UNITS_BINARY);
}

struct figure plan_access_text(const struct step *load)
{
    struct figure figure;
    const char *order = load->load.pattern == PATTERN_SEQUENTIAL ? "Sequential" : "Random";
    if (load->load.read_percent % 100 == 0)
        snprintf(figure.text, sizeof figure.text, "%s %s", order,
                 load->load.read_percent == 0 ? "write" : "read");
    else
        snprintf(figure.text, sizeof figure.text, "%s %d%% read", order,
                 (int)load->load.read_percent);
    return figure;
}

struct figure plan_queue_text(const struct step *load)
{
    struct figure figure;
    int length = snprintf(figure.text, sizeof figure.text, "%.12s, depth %d",
                          plan_size_text(load->load.block_bytes).text, (int)load->load.depth);
    if (load->load.threads > 1)
        snprintf(figure.text + length, sizeof figure.text - length, ", %d threads",
                 (int)load->load.threads);
    return figure;
}

void plan_trial(struct plan *plan, const json_t *settings)
{
    struct run_plan *run = plan->run;
    plan->settings = arena_keep(&run->arena, json_deep_copy(settings));
    plan->trial = ARENA_APPEND(&run->arena, run->trials, run->trial_count);
    *plan->trial = (struct planned_trial){
        .test = arena_copy(&run->arena, plan->test->id),
        .kind = arena_copy(&run->arena, plan->test->kind),
        .settings = plan->settings,
    };
    plan->job = NULL;
    plan->result = NULL;
}

static void note_deviations(const struct plan *plan, const json_t *settings)
{
    struct arena *arena = &plan->run->arena;
    struct remarks *deviations = &plan->result->deviations;
    const struct lab_policy *policy = &plan->inputs->policy;
    uint64_t fills = setting_number(settings, "fills");
    uint64_t pause_ns = setting_number(settings, "pause");
    bool trims = json_get_flag(settings, "trim");
    if (fills < policy->fills)
        remarks_add(arena, deviations, "fills",
                    arena_format(arena, "The number of fills is %d; the lab's policy is %d.",
                                 (int)fills, (int)policy->fills));
    if (!trims && policy->trim)
        remarks_add(arena, deviations, "trim",
                    "The drive is not discarded before the test, as the lab's policy asks.");
    if (trims && !plan->drive->can_discard) {
        remarks_add(arena, policy->trim ? deviations : &plan->result->flags, "no-discard",
                    "The drive cannot discard, so it is not trimmed before the test.");
        json_set_flag(plan->result->definition, "trim", false);
    }
    if (pause_ns < policy->pause_ns)
        remarks_add(arena, deviations, "pause",
                    arena_format(arena, "The pause is %s; the lab's policy is %s.",
                                 units_format_duration((double)pause_ns).text,
                                 units_format_duration((double)policy->pause_ns).text));
}

static bool is_headline(json_t *headline, const json_t *settings)
{
    const char *key;
    json_t *values;
    json_object_foreach (headline, key, values)
        if (!setting_includes(values, json_object_get(settings, key)))
            return false;
    return !json_is_false(headline);
}

/* An empty drive adds nothing, so that its results compare with those of earlier releases. */
static void note_occupancy(struct plan *plan, uint64_t percent)
{
    if (percent == 0) {
        json_object_del(plan->result->definition, "occupied");
        return;
    }
    json_set_count(plan->result->point, "occupied_percent", percent);
    if (plan->drive->capacity_bytes == 0)
        plan_skip(plan, "The data that occupies the drive leaves less than 1 MiB.");
}

void plan_result(struct plan *plan, const json_t *settings, const char *title, const char *detail,
                 json_t *point)
{
    struct arena *arena = &plan->run->arena;
    struct planned_trial *trial = plan->trial;
    const struct test *test = plan->test;
    if (test->title != NULL)
        title = test->title;
    else if (title == NULL)
        title = kind_find(test->kind)->title;
    uint64_t occupied_percent = occupancy_percent(settings);
    if (occupied_percent > 0)
        title = arena_format(arena, "%s, %d%% full", title, (int)occupied_percent);
    if (point == NULL)
        point = json_object();
    json_t *definition = json_pack("{s:s}", "kind", test->kind);
    json_object_update_new(definition, json_deep_copy(settings));
    json_object_update_missing_new(definition, json_deep_copy(point));
    if (json_object_get(definition, "block") != NULL)
        json_object_del(definition, "block_bytes");
    plan->result = ARENA_APPEND(arena, trial->results, trial->result_count);
    *plan->result = (struct planned_result){
        .title = detail != NULL ? arena_format(arena, "%s, %s", title, detail)
                                : arena_copy(arena, title),
        .point = arena_keep(arena, point),
        .definition = arena_keep(arena, definition),
        .headline = is_headline(test->headline, settings),
    };
    trial->title = trial->result_count == 1 ? plan->result->title : arena_copy(arena, title);
    note_occupancy(plan, occupied_percent);
    note_deviations(plan, settings);
}

json_t *plan_load_point(const struct step *load)
{
    json_t *point = json_pack("{s:s}", "pattern", step_pattern_names[load->load.pattern]);
    json_set_count(point, "read_percent", load->load.read_percent);
    json_set_count(point, "block_bytes", load->load.block_bytes);
    json_set_count(point, "depth", load->load.depth);
    json_set_count(point, "threads", load->load.threads);
    return point;
}

void plan_define(struct plan *plan, const char *key, json_t *value)
{
    json_object_set_new(plan->result->definition, key, value);
}

void plan_flag(struct plan *plan, const char *code, const char *format, ...)
{
    struct arena *arena = &plan->run->arena;
    va_list arguments;
    va_start(arguments, format);
    remarks_add(arena, &plan->result->flags, code, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

void plan_skip(struct plan *plan, const char *format, ...)
{
    if (plan_is_skipped(plan))
        return;
    va_list arguments;
    va_start(arguments, format);
    plan->result->skipped = arena_vformat(&plan->run->arena, format, arguments);
    va_end(arguments);
}

bool plan_is_skipped(const struct plan *plan)
{
    return plan->result->skipped != NULL;
}

void plan_require_room(struct plan *plan, const char *what, uint64_t bytes)
{
    if (bytes > plan->drive->capacity_bytes)
        plan_skip(plan, "%s needs %s, and the drive %s %s.", what, plan_size_text(bytes).text,
                  plan_occupied_bytes(plan) > 0 ? "has room for" : "holds",
                  plan_size_text(plan->drive->capacity_bytes).text);
}

void plan_require_load(struct plan *plan, const struct step *load)
{
    uint64_t sector_bytes = plan->drive->sector_bytes;
    uint64_t partial_bytes = load_find_partial_sector(&load->load, sector_bytes);
    if (partial_bytes != 0)
        plan_skip(plan, "A block of %s is %s the drive's sector of %s.",
                  plan_size_text(partial_bytes).text,
                  partial_bytes < sector_bytes ? "smaller than" : "not a multiple of",
                  plan_size_text(sector_bytes).text);
    plan_require_room(plan, "The region", load->offset_bytes + load->length_bytes);
    if (load->length_bytes < load->load.block_bytes * load->load.threads)
        plan_skip(plan, "The region of %s is too small for a block of %s%s.",
                  plan_size_text(load->length_bytes).text,
                  plan_size_text(load->load.block_bytes).text,
                  load->load.threads > 1 ? " in each thread" : "");
}

uint64_t plan_bytes(const struct plan *plan, const json_t *settings, const char *key)
{
    const struct drive_traits *drive = plan->drive;
    uint64_t bytes = units_resolve_extent(setting_extent(settings, key), drive->capacity_bytes);
    uint64_t unit_bytes = drive->sector_bytes > PAGE_BYTES ? drive->sector_bytes : PAGE_BYTES;
    return bytes == drive->capacity_bytes ? bytes : bytes - bytes % unit_bytes;
}

static uint64_t number_or(const json_t *settings, const char *key, uint64_t fallback)
{
    return json_object_get(settings, key) != NULL ? setting_number(settings, key) : fallback;
}

struct step plan_load(const struct plan *plan, const json_t *settings)
{
    return (struct step){
        .kind = STEP_LOAD,
        .length_bytes = json_object_get(settings, "region") != NULL
                            ? plan_bytes(plan, settings, "region")
                            : plan->drive->capacity_bytes,
        .load.pattern = setting_pattern(settings),
        .load.read_percent = setting_number(settings, "read_percent"),
        .load.block_bytes = number_or(settings, "block", PAGE_BYTES),
        .load.depth = number_or(settings, "depth", 1),
        .load.threads = number_or(settings, "threads", 1),
        .duration_ns = setting_number(settings, "duration"),
        .sample_interval_ns = number_or(settings, "sample_interval", NS_PER_S),
        .read_sensors = plan->drive->has_sensor,
    };
}

void plan_job(struct plan *plan, uint64_t pause_ns, bool measures)
{
    plan->job = ARENA_APPEND(&plan->run->arena, plan->trial->jobs, plan->trial->job_count);
    *plan->job = (struct planned_job){.pause_ns = pause_ns, .measures = measures};
}

uint64_t plan_occupied_bytes(const struct plan *plan)
{
    return plan->inputs->drive.capacity_bytes - plan->drive->capacity_bytes;
}

void plan_prepare_empty(struct plan *plan)
{
    plan_job(plan, 0, false);
    if (json_get_flag(plan->settings, "trim") && plan->drive->can_discard)
        plan_step(plan, "discard",
                  (struct step){.kind = STEP_DISCARD,
                                .length_bytes = plan->inputs->drive.capacity_bytes});
}

void plan_prepare(struct plan *plan)
{
    plan_prepare_empty(plan);
    if (plan_occupied_bytes(plan) > 0)
        plan_write(plan, "occupy", plan->drive->capacity_bytes, plan_occupied_bytes(plan));
}

void plan_pause(struct plan *plan)
{
    /* A pause counts from the end of a job, so there is one even with nothing to prepare. */
    if (plan->job != NULL && plan->job->step_count == 0)
        plan_idle(plan, "prepare", NS_PER_MS);
    plan_job(plan, setting_number(plan->settings, "pause"), true);
}

static void add_expectation(struct planned_job *job, double seconds, double written)
{
    job->expected_ns += (uint64_t)llround(seconds * NS_PER_S);
    job->write_bytes += (uint64_t)llround(written);
}

static double expected_load_s(const struct drive_pace *pace, const struct step *load)
{
    double seconds = (double)load->duration_ns / NS_PER_S;
    double to_limit_s = (double)load->load.limit_bytes / pace_bytes_per_s(pace, &load->load);
    return to_limit_s > 0 && (seconds == 0 || to_limit_s < seconds) ? to_limit_s : seconds;
}

/* Of the steps before the job's last that run together with it, the longest. */
static double concurrent_s(const struct drive_pace *pace, const struct planned_job *job)
{
    double seconds = 0;
    for (size_t i = job->step_count - 1; i > 0 && step_runs_with_next(&job->steps[i - 1]); i--)
        seconds = fmax(seconds, expected_load_s(pace, &job->steps[i - 1]));
    return seconds;
}

/* For the job's last step. */
static void add_estimate(const struct drive_pace *pace, struct planned_job *job,
                         const struct step *step)
{
    double seconds = (double)step->duration_ns / NS_PER_S, written = 0;
    if (step->kind == STEP_LOAD) {
        double write_share = (double)(100 - step->load.read_percent) / 100;
        seconds = expected_load_s(pace, step);
        written = seconds * pace_bytes_per_s(pace, &step->load) * write_share;
        seconds = fmax(0, seconds - concurrent_s(pace, job));
    } else if (step->kind == STEP_DISCARD || step->kind == STEP_PURGE) {
        seconds = NOMINAL_ERASE_S;
    } else if (step->kind == STEP_IDLE && step->idle.until_settled) {
        seconds = fmin(seconds, NOMINAL_SETTLING_S);
    } else if (step->kind == STEP_FILES) {
        written = step->files.operation == FILES_VERIFY ? 0 : (double)step->files.set_bytes;
        seconds = pace_seconds_for(pace, 0, step->files.set_bytes, (uint64_t)written);
    }
    add_expectation(job, seconds, written);
}

void plan_expect(struct plan *plan, uint64_t requests, uint64_t read_bytes, uint64_t write_bytes,
                 uint64_t least_ns)
{
    double seconds = pace_seconds_for(plan->inputs->pace, requests, read_bytes, write_bytes);
    add_expectation(plan->job, fmax(seconds, (double)least_ns / NS_PER_S), (double)write_bytes);
}

void plan_step(struct plan *plan, const char *name, struct step step)
{
    text_copy(step.name, sizeof step.name, name);
    *ARRAY_APPEND(plan->job->steps, plan->job->step_count) = step;
    add_estimate(plan->inputs->pace, plan->job, &step);
}

void plan_measure(struct plan *plan, const char *name, size_t result, struct step step)
{
    step.measured = true;
    step.result = result;
    plan_step(plan, name, step);
}

struct step plan_sequential_write(const struct plan *plan, uint64_t offset_bytes,
                                  uint64_t length_bytes)
{
    struct step step = plan_load(plan, NULL);
    step.load.pattern = PATTERN_SEQUENTIAL;
    step.load.block_bytes = length_bytes < MIB ? length_bytes : MIB;
    step.load.depth = 4;
    step.offset_bytes = offset_bytes;
    step.load.limit_bytes = step.length_bytes = length_bytes;
    return step;
}

void plan_write(struct plan *plan, const char *name, uint64_t offset_bytes, uint64_t length_bytes)
{
    plan_step(plan, name, plan_sequential_write(plan, offset_bytes, length_bytes));
}

void plan_evict(struct plan *plan, uint64_t kept_bytes)
{
    uint64_t bytes = plan_bytes(plan, plan->settings, "evict");
    if (bytes == 0)
        return;
    uint64_t capacity_bytes = plan->drive->capacity_bytes;
    if (kept_bytes + MIB > capacity_bytes) {
        for (size_t i = 0; i < plan->trial->result_count; i++) {
            plan->result = &plan->trial->results[i];
            plan_skip(plan, "The test's own data leaves no room on the drive for the eviction.");
        }
        return;
    }
    /* With less room than volume the write goes round again, which evicts as well. */
    uint64_t room_bytes = capacity_bytes - kept_bytes;
    struct step step =
        plan_sequential_write(plan, kept_bytes, bytes < room_bytes ? bytes : room_bytes);
    step.load.limit_bytes = bytes;
    plan_step(plan, "evict", step);
}

void plan_discard(struct plan *plan, const char *name)
{
    plan_step(plan, name,
              (struct step){.kind = STEP_DISCARD, .length_bytes = plan->drive->capacity_bytes});
}

void plan_idle(struct plan *plan, const char *name, uint64_t duration_ns)
{
    if (duration_ns > 0)
        plan_step(plan, name, (struct step){.kind = STEP_IDLE, .duration_ns = duration_ns});
}
