/* In the style of CrystalDiskMark: short passes on a small file that was just written, of which
 * the best counts. */
#include <math.h>

#include "daemon/method/file_plan.h"
#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "daemon/method/series/throttling.h"
#include "proto/text.h"

enum { ROWS = 4, MOST_PASSES = 9 };

static const char *const version_words[] = {"3", "6", "8", NULL};

/* In the order of those words. */
static const struct row {
    enum step_pattern pattern;
    uint64_t block_bytes, depth, threads;
} version_rows[][ROWS] = {
    {{PATTERN_SEQUENTIAL, MIB, 1, 1},
     {PATTERN_RANDOM, 512 * KIB, 1, 1},
     {PATTERN_RANDOM, 4 * KIB, 1, 1},
     {PATTERN_RANDOM, 4 * KIB, 32, 1}},
    {{PATTERN_SEQUENTIAL, 128 * KIB, 32, 1},
     {PATTERN_RANDOM, 4 * KIB, 8, 8},
     {PATTERN_RANDOM, 4 * KIB, 32, 1},
     {PATTERN_RANDOM, 4 * KIB, 1, 1}},
    {{PATTERN_SEQUENTIAL, MIB, 8, 1},
     {PATTERN_SEQUENTIAL, MIB, 1, 1},
     {PATTERN_RANDOM, 4 * KIB, 32, 1},
     {PATTERN_RANDOM, 4 * KIB, 1, 1}},
};

static const struct setting_spec crystal_settings[] = {
    {"version", SETTING_WORD, "8", .words = version_words},
    {"size", SETTING_EXTENT, "1GiB", MIB},
    {"passes", SETTING_COUNT, "5", 1, MOST_PASSES},
    {TIME_SETTING("duration", "5s")},
    {FILESYSTEM_SETTING},
    {EVICT_SETTING("0B")},
    {INTERVAL_SETTING("1s")},
    {0},
};

/* All rows are read, and then all are written. */
static struct step row_load(const struct plan *plan, size_t index, uint64_t file_bytes)
{
    int version = text_find_word(version_words, json_get_text(plan->settings, "version"));
    const struct row *row = &version_rows[version][index % ROWS];
    struct step load = file_plan_load(plan, plan_load(plan, plan->settings), "crystal", 0);
    load.length_bytes = file_bytes;
    load.load.read_percent = index < ROWS ? 100 : 0;
    load.load.pattern = row->pattern;
    load.load.block_bytes = row->block_bytes;
    load.load.depth = row->depth;
    load.load.threads = row->threads;
    return load;
}

static void plan_passes(struct plan *plan, size_t index, struct step load)
{
    plan_step(plan, "discarded-pass", load);
    for (uint64_t pass = 1; pass <= setting_number(plan->settings, "passes"); pass++) {
        AUTO_FREE char *name = text_format("pass-%d", (int)pass);
        plan_measure(plan, name, index, load);
    }
}

static void plan_crystal(struct plan *plan, const json_t *settings)
{
    uint64_t file_bytes = plan_bytes(plan, settings, "size") / MIB * MIB;
    uint64_t evict_bytes = plan_bytes(plan, settings, "evict");
    AUTO_FREE char *title =
        text_format("In the style of CrystalDiskMark %s", json_get_text(settings, "version"));
    plan_trial(plan, settings);
    for (size_t i = 0; i < 2 * ROWS; i++) {
        struct step load = row_load(plan, i, file_bytes);
        AUTO_FREE char *detail =
            text_format("%s, %s", plan_access_text(&load).text, plan_queue_text(&load).text);
        detail[0] += 'a' - 'A';
        plan_result(plan, settings, title, detail, plan_load_point(&load));
        file_plan_require(plan, file_bytes + evict_bytes);
        plan_require_load(plan, &load);
    }
    file_plan_prepare(plan);
    struct step write = file_plan_write(plan, "crystal", 0, file_bytes);
    if (evict_bytes > 0) {
        plan_step(plan, "write-file", write);
        plan_step(plan, "evict", file_plan_write(plan, "evict", file_bytes, evict_bytes));
    }
    plan_pause(plan);
    if (evict_bytes == 0)
        plan_step(plan, "write-file", write);

    for (size_t i = 0; i < 2 * ROWS; i++)
        if (plan->trial->results[i].skipped == NULL)
            plan_passes(plan, i, row_load(plan, i, file_bytes));
}

static void analyse_crystal(const struct trial_record *record, size_t result,
                            struct outcome *outcome)
{
    const struct step_record *best = record_measured(record, result);
    double slowest = INFINITY;
    json_t *passes = json_array();
    for (const struct step_record *pass = best; pass < record->steps + record->step_count; pass++) {
        if (!pass->step.measured || pass->step.result != result)
            continue;
        double speed = step_record_bytes_per_s(pass);
        json_array_append_new(passes, json_number(speed));
        slowest = fmin(slowest, speed);
        if (speed > step_record_bytes_per_s(best))
            best = pass;
    }
    size_t count = json_array_size(passes);
    outcome_detail(outcome, "passes_bytes_per_s", passes);
    outcome_detail(outcome, "best_pass", json_text(best->step.name));
    file_outcome_note_filesystem(record, outcome);
    outcome_load_metrics(outcome, &best, 1);
    outcome_say(outcome, "%s", say_metric(&metric_bytes_per_s).text);
    if (count > 1)
        outcome_say(outcome, " in the best of %zu passes, and %s in the slowest.", count,
                    say_speed(slowest).text);
    else
        outcome_say(outcome, " in a single pass.");
    throttling_examine(best, outcome);
}

const struct kind crystal_kind = {
    .title = "In the style of CrystalDiskMark",
    .version = 3,
    .settings = crystal_settings,
    .metrics = METRICS(LOAD_METRICS, &metric_sustained_ratio, &metric_evicted_ratio),
    .plan = plan_crystal,
    .analyse = analyse_crystal,
    .judges_throttling = true,
    .derive = load_metrics_derive,
    .layout = {.points = POINTS_LISTED,
               .choose_lead = load_lead_speed,
               .decimal = true,
               .bursts = true,
               .tests_claims = true},
};
