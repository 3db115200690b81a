/* Copying, archiving and extracting a set of files, each after its own pause. */
#include <math.h>

#include "daemon/method/file_plan.h"
#include "daemon/method/kind.h"
#include "daemon/method/thresholds.h"
#include "proto/file_sets.h"
#include "proto/text.h"

static const struct setting_spec files_settings[] = {
    {"set", SETTING_NAME, "work", .list = true},
    {"hash", SETTING_NAME},
    {"size", SETTING_EXTENT, "8GiB", 1},
    {FILESYSTEM_SETTING, .list = true},
    {EVICT_SETTING("0B")},
    {INTERVAL_SETTING("1s")},
    {0},
};

#define NO_CPU_TIME "No processor time was recorded"

static const struct metric_spec copy_speed = {"copy_bytes_per_s",
                                              "Copy",
                                              METRIC_BYTES_PER_S,
                                              HIGHER_IS_BETTER,
                                              .main = true,
                                              .score_part = SCORE_FILES,
                                              .phrase = "at copying files"};
static const struct metric_spec archive_speed = {
    "archive_bytes_per_s", "Archive", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, .main = true};
static const struct metric_spec extract_speed = {
    "extract_bytes_per_s", "Extract", METRIC_BYTES_PER_S, HIGHER_IS_BETTER, .main = true};
static const struct metric_spec copy_cpu = {"copy_cpu_percent", "CPU while copying", METRIC_PERCENT,
                                            NOT_RANKED, .absent = NO_CPU_TIME};
static const struct metric_spec archive_cpu = {"archive_cpu_percent", "CPU while archiving",
                                               METRIC_PERCENT, NOT_RANKED, .absent = NO_CPU_TIME};
static const struct metric_spec extract_cpu = {"extract_cpu_percent", "CPU while extracting",
                                               METRIC_PERCENT, NOT_RANKED, .absent = NO_CPU_TIME};

/* The drive holds three things of the set's size, and then the eviction. */
enum place { SOURCE, OUTPUT, ARCHIVE, EVICTION };

static bool check_files(const json_t *settings, struct error *error)
{
    const char *hash = json_get_text(settings, "hash");
    if (hash != NULL && !hash_is_valid(hash))
        return error_set(error, ERROR_INVALID, "hash: write the 64 digits of `ssdlab-agent set`");
    if (hash != NULL) {
        if (json_get_text(settings, "set") != NULL && setting_extent(settings, "size").percent == 0)
            return true;
        return error_set(error, ERROR_INVALID, "hash: it goes with one set and its size in bytes");
    }
    for (size_t i = 0; i < settings_count_points(settings); i++) {
        json_auto_t *point = settings_point(files_settings, settings, i);
        if (text_find_word(file_set_names, json_get_text(point, "set")) < 0)
            return error_set(error, ERROR_INVALID,
                             "set: \"%s\" is not work, iso or program; a lab's own needs its hash",
                             json_get_text(point, "set"));
    }
    return true;
}

static uint64_t set_bytes(const struct plan *plan)
{
    return units_resolve_extent(setting_extent(plan->settings, "size"),
                                plan->drive->capacity_bytes);
}

static uint64_t place_bytes(const struct plan *plan, enum place place)
{
    return place * (set_bytes(plan) / MIB + 1) * MIB;
}

static struct step set_step(const struct plan *plan, enum file_operation operation, enum place from,
                            enum place to)
{
    struct step step = file_plan_step(plan, STEP_FILES);
    step.files.operation = operation;
    text_copy(step.files.set, sizeof step.files.set, json_get_text(plan->settings, "set"));
    text_copy(step.files.set_hash, sizeof step.files.set_hash,
              json_get_text_or_empty(plan->settings, "hash"));
    step.files.set_bytes = set_bytes(plan);
    step.files.source_offset_bytes = place_bytes(plan, from);
    step.offset_bytes = place_bytes(plan, to);
    step.length_bytes = place_bytes(plan, OUTPUT);
    step.sample_interval_ns = setting_number(plan->settings, "sample_interval");
    step.read_sensors = plan->drive->has_sensor;
    return step;
}

static void plan_eviction(struct plan *plan)
{
    uint64_t bytes = plan_bytes(plan, plan->settings, "evict");
    if (bytes > 0)
        plan_step(plan, "evict",
                  file_plan_write(plan, "evict", place_bytes(plan, EVICTION), bytes));
}

static void add_result(struct plan *plan, const json_t *sweep, const json_t *settings)
{
    const char *set = json_get_text(settings, "set");
    const char *filesystem = json_get_text(settings, "filesystem");
    uint64_t evict_bytes = plan_bytes(plan, settings, "evict");
    json_t *point = json_pack("{s:s}", "set", set);
    AUTO_BUFFER struct buffer detail = {0};
    buffer_format(&detail, "%s set", set);
    if (json_is_array(json_object_get(sweep, "filesystem"))) {
        json_set_text(point, "filesystem", filesystem);
        buffer_format(&detail, ", %s", filesystem);
    }
    buffer_add_text(&detail, evict_bytes > 0 ? ", after eviction" : "");
    plan_result(plan, settings, NULL, buffer_text(&detail), point);
    if (json_get_text(settings, "hash") == NULL)
        plan_define(plan, "set_version", json_integer(FILE_SETS_VERSION));
    plan_require_room(plan, "The set", set_bytes(plan));
    file_plan_require(plan, place_bytes(plan, EVICTION) + evict_bytes);
}

static void plan_files(struct plan *plan, const json_t *sweep)
{
    for (size_t i = 0; i < settings_count_points(sweep); i++) {
        json_auto_t *settings = settings_point(files_settings, sweep, i);
        plan_trial(plan, settings);
        add_result(plan, sweep, settings);
        file_plan_prepare(plan);
        plan_step(plan, "write-set", set_step(plan, FILES_WRITE_SET, SOURCE, SOURCE));
        plan_eviction(plan);
        plan_pause(plan);
        plan_measure(plan, "copy", 0, set_step(plan, FILES_COPY, SOURCE, OUTPUT));
        plan_step(plan, "verify-copy", set_step(plan, FILES_VERIFY, OUTPUT, OUTPUT));
        plan_pause(plan);
        plan_measure(plan, "archive", 0, set_step(plan, FILES_ARCHIVE, SOURCE, ARCHIVE));
        plan_eviction(plan);
        plan_pause(plan);
        plan_measure(plan, "extract", 0, set_step(plan, FILES_EXTRACT, ARCHIVE, OUTPUT));
        plan_step(plan, "verify-extract", set_step(plan, FILES_VERIFY, OUTPUT, OUTPUT));
    }
}

/* Notes the operation in `limited` if the processor held it back. */
static void analyse_operation(const struct step_record *step,
                              const struct metric_spec *speed_metric,
                              const struct metric_spec *cpu_metric, struct outcome *outcome,
                              struct buffer *limited)
{
    const struct step_report *report = &step->report;
    double speed = (double)step->step.files.set_bytes * NS_PER_S / (double)report->elapsed_ns;
    double cpu_percent = fmin(100, 100 * (double)report->cpu_ns / (double)report->elapsed_ns);
    outcome_metric(outcome, speed_metric, speed);
    if (report->cpu_ns > 0)
        outcome_metric(outcome, cpu_metric, cpu_percent);
    if (cpu_percent >= CPU_LIMITED_PERCENT)
        buffer_format(limited, "%s%s (%.0f%% of a core)", limited->size > 0 ? ", " : "",
                      step->step.name, cpu_percent);
}

static void analyse_files(const struct trial_record *record, size_t result, struct outcome *outcome)
{
    static const char *const names[] = {"copy", "archive", "extract", "verify-copy",
                                        "verify-extract"};
    const struct step_record *steps[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        steps[i] = record_find(record, names[i]);
        if (steps[i] == NULL || steps[i]->report.elapsed_ns == 0) {
            outcome_fail(outcome, "The step \"%s\" is missing from the record.", names[i]);
            return;
        }
    }
    AUTO_BUFFER struct buffer limited = {0};
    analyse_operation(steps[0], &copy_speed, &copy_cpu, outcome, &limited);
    analyse_operation(steps[1], &archive_speed, &archive_cpu, outcome, &limited);
    analyse_operation(steps[2], &extract_speed, &extract_cpu, outcome, &limited);
    if (limited.size > 0)
        outcome_flag(outcome, "cpu-limited", "The processor rather than the drive limited: %s.",
                     buffer_text(&limited));

    const json_t *facts = steps[1]->report.facts;
    uint64_t files = json_get_count(facts, "files");
    outcome_detail(outcome, "files", json_integer((json_int_t)files));
    outcome_detail(outcome, "set_bytes", json_integer((json_int_t)steps[0]->step.files.set_bytes));
    outcome_detail(outcome, "archive_bytes",
                   json_integer(json_get_integer(facts, "archive_bytes")));
    file_outcome_note_filesystem(record, outcome);
    outcome_say(outcome, "%s in %s file%s on %s: copied at %s, archived at %s, extracted at %s.",
                say_size((double)steps[0]->step.files.set_bytes).text,
                units_format_number((double)files).text, files == 1 ? "" : "s",
                steps[0]->step.filesystem, say_metric(&copy_speed).text,
                say_metric(&archive_speed).text, say_metric(&extract_speed).text);
}

static const struct bars_spec files_bars = {
    "operations",
    "copy, archive and extract",
    {{&copy_speed, "Copy"}, {&archive_speed, "Archive"}, {&extract_speed, "Extract"}}};

const struct kind files_kind = {
    .title = "File operations",
    .version = 1,
    .settings = files_settings,
    .metrics =
        METRICS(&copy_speed, &archive_speed, &extract_speed, &copy_cpu, &archive_cpu, &extract_cpu),
    .check = check_files,
    .plan = plan_files,
    .analyse = analyse_files,
    .layout =
        {.headlines = METRICS(&copy_speed),
         .bars = &files_bars,
         .samples_note =
             "The lines are what the drive itself read and wrote. A figure counts the set once, "
             "over the time for both."},
};
