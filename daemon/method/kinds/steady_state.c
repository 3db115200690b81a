/* Rounds of loads on a purged and then twice written drive, until its figures hold still. It is in
 * the style of SNIA's Solid State Storage Performance Test Specification. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/load_metrics.h"
#include "daemon/method/series/curve.h"
#include "daemon/method/series/rounds.h"
#include "daemon/method/series/throttling.h"
#include "daemon/method/thresholds.h"
#include "proto/text.h"

enum { MOST_ROUNDS = 25, PRECONDITION_CAPACITIES = 2, SATURATION_CAPACITIES = 4 };
enum test_type { TEST_IOPS, TEST_THROUGHPUT, TEST_LATENCY, TEST_SATURATION };

static const char *const test_words[] = {"iops", "throughput", "latency", "saturation", NULL};
static const char *const profile_words[] = {"client", "enterprise", NULL};

static const struct setting_spec steady_settings[] = {
    {"test", SETTING_WORD, "iops", .words = test_words},
    {"profile", SETTING_WORD, "client", .words = profile_words},
    {"rounds", SETTING_COUNT, "25", STEADY_WINDOW_ROUNDS, MOST_ROUNDS},
    {SIZE_SETTING("region", NULL)},
    {TIME_SETTING("duration", NULL)},
    {INTERVAL_SETTING("5s")},
    {0},
};

static const struct metric_spec round_count = {"rounds", "Rounds", METRIC_COUNT, NOT_RANKED,
                                               .absent = "It was over too soon"};

enum { STEADY, NOT_STEADY };
static const struct verdict_word steady_words[] = {
    [STEADY] = {"yes", "yes"}, [NOT_STEADY] = {"no", "no"}, {0}};
static const struct verdict_spec steady_verdict = {"steady", "Steady", steady_words};

/* The cells of one trial: each read share with each block. */
struct grid {
    enum test_type type;
    const char *title;
    const struct metric_spec *tracked_metric;
    size_t share_count;
    uint64_t read_percents[7];
    uint64_t blocks[9]; /* ends with 0 */
};

static const struct grid grids[] = {
    {TEST_IOPS,
     "Steady-state IOPS",
     &metric_iops,
     7,
     {100, 95, 65, 50, 35, 5, 0},
     {MIB, 128 * KIB, 64 * KIB, 32 * KIB, 16 * KIB, 8 * KIB, 4 * KIB, 512}},
    {TEST_THROUGHPUT, "Steady-state throughput", &metric_bytes_per_s, 2, {100, 0}, {128 * KIB}},
    {TEST_THROUGHPUT, "Steady-state throughput", &metric_bytes_per_s, 2, {100, 0}, {MIB}},
    {TEST_LATENCY,
     "Steady-state latency",
     &metric_latency_mean,
     3,
     {100, 65, 0},
     {8 * KIB, 4 * KIB, 512}},
    {TEST_SATURATION, "Write saturation", &metric_iops, 1, {0}, {4 * KIB}},
};

static enum test_type test_type(const json_t *settings)
{
    int index = text_find_word(test_words, json_get_text_or_empty(settings, "test"));
    return index < 0 ? TEST_IOPS : (enum test_type)index;
}

static bool is_tracked(enum test_type type, const struct step *cell)
{
    if (cell->load.read_percent == 0)
        return type == TEST_THROUGHPUT || cell->load.block_bytes == 4 * KIB;
    return type == TEST_IOPS &&
           ((cell->load.read_percent == 65 && cell->load.block_bytes == 64 * KIB) ||
            (cell->load.read_percent == 100 && cell->load.block_bytes == MIB));
}

static bool is_client(const json_t *settings)
{
    return text_equal(json_get_text(settings, "profile"), "client");
}

static struct step base_load(const struct plan *plan, enum test_type type)
{
    struct step load = plan_load(plan, plan->settings);
    if (type == TEST_THROUGHPUT) {
        load.load.pattern = PATTERN_SEQUENTIAL;
        load.load.depth = 32;
    } else if (type != TEST_LATENCY) {
        load.load.threads = is_client(plan->settings) ? 2 : 4;
        load.load.depth = is_client(plan->settings) ? 16 : 32;
    }
    if (type == TEST_SATURATION)
        load.load.limit_bytes = SATURATION_CAPACITIES * plan->drive->capacity_bytes;
    return load;
}

/* Adds a result for each cell, and returns the loads of those that the drive can take. */
static struct step *add_cells(struct plan *plan, const struct grid *grid, size_t *count)
{
    struct step *cells = NULL, cell = base_load(plan, grid->type);
    for (size_t share = 0; share < grid->share_count; share++) {
        for (const uint64_t *block = grid->blocks; *block != 0; block++, cell.result++) {
            cell.load.read_percent = grid->read_percents[share];
            cell.load.block_bytes = *block;
            AUTO_FREE char *detail = text_format("%s, %d%% read", plan_size_text(*block).text,
                                                 (int)cell.load.read_percent);
            plan_result(plan, plan->settings, grid->title, detail, plan_load_point(&cell));
            if (*block != 4 * KIB && grid->type != TEST_THROUGHPUT)
                plan->result->headline = false;
            if (cell.load.read_percent % 100 != 0 && cell.load.read_percent != 65)
                plan->result->headline = false;
            if (!plan->drive->can_discard)
                plan_skip(plan, "The drive cannot discard, so it cannot be purged.");
            plan_require_load(plan, &cell);
            if (!plan_is_skipped(plan))
                *ARRAY_APPEND(cells, *count) = cell;
        }
    }
    return cells;
}

static void plan_rounds(struct plan *plan, const struct step *cells, size_t count)
{
    struct step precondition = base_load(plan, TEST_THROUGHPUT);
    precondition.load.block_bytes = 128 * KIB;
    precondition.duration_ns = 0;
    precondition.load.limit_bytes = PRECONDITION_CAPACITIES * plan->drive->capacity_bytes;
    plan_step(plan, "precondition", precondition);
    uint64_t rounds = setting_number(plan->settings, "rounds");
    for (uint64_t round = 1; round <= rounds; round++) {
        AUTO_FREE char *name = text_format("round-%d", (int)round);
        for (size_t i = 0; i < count; i++) {
            struct step cell = cells[i];
            cell.checkpoint = i + 1 == count && round >= STEADY_WINDOW_ROUNDS && round < rounds;
            plan_measure(plan, name, cell.result, cell);
        }
    }
}

static void plan_grid(struct plan *plan, const json_t *settings, const struct grid *grid)
{
    plan_trial(plan, settings);
    json_object_update_missing_new(
        plan->settings, json_pack("{s:s, s:s}", "region", is_client(settings) ? "75%" : "100%",
                                  "duration", grid->type == TEST_SATURATION ? "6h" : "1m"));
    size_t count = 0;
    AUTO_FREE struct step *cells = add_cells(plan, grid, &count);
    if (count == 0)
        return;
    plan_prepare(plan);
    plan_pause(plan);
    plan_step(plan, "purge",
              (struct step){.kind = STEP_PURGE, .length_bytes = plan->drive->capacity_bytes});
    plan_step(plan, "write-cache",
              (struct step){.kind = STEP_WRITE_CACHE, .write_cache.enabled = is_client(settings)});
    if (grid->type == TEST_SATURATION)
        plan_measure(plan, "saturate", 0, cells[0]);
    else
        plan_rounds(plan, cells, count);
}

static void plan_steady_state(struct plan *plan, const json_t *settings)
{
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        if (grids[i].type == test_type(settings))
            plan_grid(plan, settings, &grids[i]);
}

static const struct metric_spec *tracked_metric(enum test_type type)
{
    const struct grid *grid = grids;
    while (grid->type != type)
        grid++;
    return grid->tracked_metric;
}

/* One cell through the rounds. */
struct history {
    const struct step_record *steps[MOST_ROUNDS];
    double figures[MOST_ROUNDS];
    size_t count;
};

static double tracked_figure(enum test_type type, const struct step_record *step)
{
    const struct histogram *latency = step->report.latency;
    if (type == TEST_LATENCY)
        return latency != NULL ? (double)latency->sum_ns / (double)latency->count : NAN;
    double speed = step_record_bytes_per_s(step);
    return type == TEST_THROUGHPUT ? speed : speed / (double)step->step.load.block_bytes;
}

static struct history history_of(const struct trial_record *record, size_t result)
{
    struct history history = {0};
    for (size_t i = 0; i < record->step_count && history.count < MOST_ROUNDS; i++) {
        const struct step_record *step = &record->steps[i];
        if (step->step.measured && step->step.result == result) {
            history.figures[history.count] = tracked_figure(test_type(record->settings), step);
            history.steps[history.count++] = step;
        }
    }
    return history;
}

/* The first round that ends a steady window, or else the last whole one. A job that is told to
 * finish runs on for a moment, and the result must not depend on how long. */
static size_t find_last_round(const struct trial_record *record, bool *steady)
{
    size_t rounds = MOST_ROUNDS, tracked = 0, steady_cells[MOST_ROUNDS + 1] = {0};
    for (size_t result = 0; result < record->result_count; result++) {
        struct history history = history_of(record, result);
        if (history.count == 0)
            continue;
        rounds = history.count < rounds ? history.count : rounds;
        if (!is_tracked(test_type(record->settings), &history.steps[0]->step))
            continue;
        tracked++;
        for (size_t last = STEADY_WINDOW_ROUNDS; last <= history.count; last++)
            steady_cells[last] += rounds_are_steady(history.figures + last - STEADY_WINDOW_ROUNDS);
    }
    *steady = false;
    for (size_t last = STEADY_WINDOW_ROUNDS; last <= rounds && tracked > 0; last++) {
        *steady = steady_cells[last] == tracked;
        if (*steady)
            return last;
    }
    return rounds;
}

static bool is_steady(const struct trial_record *record)
{
    bool steady;
    find_last_round(record, &steady);
    return steady;
}

static void report_rounds(const struct trial_record *record, const double *figures, size_t count,
                          bool steady, struct outcome *outcome)
{
    size_t first = count - STEADY_WINDOW_ROUNDS;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_number(figures[i]));
    struct excursion excursion = rounds_excursion(figures + first);
    outcome_metric(outcome, &round_count, (double)count);
    outcome_verdict(outcome, &steady_verdict, &steady_words[steady ? STEADY : NOT_STEADY]);
    outcome_detail(outcome, "rounds", list);
    outcome_detail(outcome, "window_from", json_integer((json_int_t)first + 1));
    outcome_detail(outcome, "range_percent", json_number(100 * excursion.range));
    outcome_detail(outcome, "slope_percent", json_number(100 * excursion.slope));
    const struct step_record *purge = record_find(record, "purge");
    if (purge != NULL)
        outcome_detail(outcome, "purge", json_text(json_get_text(purge->report.facts, "method")));
    outcome_say_load(outcome);
    outcome_say(outcome, " %s in rounds %zu to %zu of a test in the style of SNIA's PTS.",
                steady ? "Steady" : "Not steady", first + 1, count);
    if (!steady)
        outcome_flag(outcome, "not-steady", "The drive did not reach steady state in its rounds.");
}

/* One long step, whose rounds are equal parts of its time. Percentiles exist only for the whole
 * step, so the window has none. */
static void analyse_saturation(const struct trial_record *record, struct outcome *outcome)
{
    const struct step_record *step = record_measured(record, 0);
    AUTO_CURVE struct curve curve = curve_of(step);
    size_t rounds = setting_number(record->settings, "rounds");
    rounds = rounds < curve.count ? rounds : curve.count;
    if (rounds < STEADY_WINDOW_ROUNDS || rounds > MOST_ROUNDS) {
        outcome_load_metrics(outcome, &step, 1);
        outcome_verdict(outcome, &steady_verdict, &verdict_undecided);
        outcome_say_load(outcome);
        outcome_say(outcome, " It was over too soon to tell whether that is steady.");
        return;
    }
    double figures[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++) {
        struct span round = {curve.count * i / rounds, curve.count * (i + 1) / rounds};
        figures[i] = curve_speed(&curve, round) / curve.request_bytes;
    }
    size_t first = rounds - STEADY_WINDOW_ROUNDS;
    struct span window = {curve.count * first / rounds, curve.count};
    double latency_ns = 0, longest_ns = 0, requests = 0;
    for (size_t i = window.from; i < step->samples.count; i++) {
        const struct sample *sample = &step->samples.items[i];
        latency_ns += (double)sample->latency_sum_ns;
        longest_ns = fmax(longest_ns, (double)sample->latency_max_ns);
        requests += (double)sample->write_ios;
    }
    outcome_metric(outcome, &metric_iops, curve_speed(&curve, window) / curve.request_bytes);
    outcome_metric(outcome, &metric_bytes_per_s, curve_speed(&curve, window));
    outcome_metric(outcome, &metric_read_bytes, 0);
    outcome_metric(outcome, &metric_write_bytes,
                   curve_end(&curve).bytes - curve.places[window.from].bytes);
    outcome_metric(outcome, &metric_latency_mean, latency_ns > 0 ? latency_ns / requests : NAN);
    outcome_metric(outcome, &metric_latency_max, longest_ns > 0 ? longest_ns : NAN);
    for (const struct metric_spec *const *metric = METRICS(LATENCY_METRICS); *metric != NULL;
         metric++)
        if (isnan(outcome_value(outcome, *metric)))
            outcome_explain(outcome, *metric, "Not kept for the last rounds of one long load");
    curve_add_phase(&curve, outcome, "window", "Measurement window", curve.places[window.from],
                    curve_end(&curve));
    report_rounds(record, figures, rounds, rounds_are_steady(figures + first), outcome);
}

static void analyse_steady_state(const struct trial_record *record, size_t result,
                                 struct outcome *outcome)
{
    enum test_type type = test_type(record->settings);
    struct history history = history_of(record, result);
    if (is_tracked(type, &record_measured(record, result)->step))
        outcome_detail(outcome, "tracked", json_string(tracked_metric(type)->name));
    if (type == TEST_SATURATION) {
        analyse_saturation(record, outcome);
        throttling_examine(record_measured(record, result), outcome);
        return;
    }
    bool steady;
    size_t last = find_last_round(record, &steady);
    if (last < STEADY_WINDOW_ROUNDS) {
        outcome_fail(outcome, "Only %zu whole rounds were recorded.", last);
        return;
    }
    outcome_load_metrics(outcome, history.steps + last - STEADY_WINDOW_ROUNDS,
                         STEADY_WINDOW_ROUNDS);
    report_rounds(record, history.figures, last, steady, outcome);
    for (size_t round = last - STEADY_WINDOW_ROUNDS; round < last; round++)
        throttling_examine(history.steps[round], outcome);
}

static const struct metric_spec *choose_lead(const struct result *result, const char *swept)
{
    return tracked_metric(test_type(result->definition->members));
}

static enum score_part choose_score_part(const struct point *point)
{
    return point->access.read_percent == 0 ? SCORE_SUSTAINED_WRITES : load_score_part(point);
}

static struct sequence find_rounds(const struct result *result, int variant, struct arena *arena)
{
    const json_t *rounds = json_object_get(result->outcome.details, "rounds");
    if (json_get_text(result->outcome.details, "tracked") == NULL)
        return (struct sequence){0};
    struct sequence sequence = {choose_lead(result, NULL), .count = json_array_size(rounds)};
    sequence.y = arena_new(arena, sequence.count, sizeof *sequence.y);
    for (size_t i = 0; i < sequence.count; i++) {
        const json_t *figure = json_array_get(rounds, i);
        sequence.y[i] = json_is_number(figure) ? json_number_value(figure) : NAN;
    }
    return sequence;
}

static const struct sequence_spec steady_sequences[] = {
    {"rounds", "by round", "Round", METRIC_COUNT, find_rounds}, {0}};

const struct kind steady_state_kind = {
    .title = "Steady state, in the style of SNIA's PTS",
    .version = 3,
    .settings = steady_settings,
    .metrics = METRICS(LOAD_METRICS, &round_count),
    .verdicts = VERDICTS(&steady_verdict),
    .plan = plan_steady_state,
    .analyse = analyse_steady_state,
    .needs_whole_drive = true,
    .judges_throttling = true,
    .is_complete = is_steady,
    .derive = load_metrics_derive,
    .layout = {.points = POINTS_ON_AXIS,
               .axes = load_axes,
               .choose_lead = choose_lead,
               .second_lead = &metric_latency_p99,
               .choose_score_part = choose_score_part,
               .sequences = steady_sequences,
               .timed_loads = true},
};
