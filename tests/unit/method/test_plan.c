#include "proto/text.h"
#include "tests/unit/method/bench.h"

static json_t *plan_test(const char *test, const struct plan_inputs *inputs)
{
    struct plan_inputs usual = usual_inputs();
    AUTO_FREE char *suite = text_format("tests: [{id: a, %s}]", test);
    return plan_text(suite, inputs != NULL ? inputs : &usual);
}

/* The steps' names, with "|" for a pause and ";" between trials. */
static void assert_outline(const json_t *plan, const char *expected)
{
    AUTO_BUFFER struct buffer outline = {0};
    size_t trial_index, job_index, step_index;
    const json_t *trial, *job, *step;
    json_array_foreach (at(plan, "trials"), trial_index, trial) {
        buffer_add_text(&outline, trial_index > 0 ? ";" : "");
        json_array_foreach (at(trial, "jobs"), job_index, job) {
            buffer_add_text(&outline, job_index > 0 ? " |" : "");
            json_array_foreach (at(job, "steps"), step_index, step)
                buffer_format(&outline, "%s%s", outline.size > 0 ? " " : "", text_at(step, "name"));
        }
    }
    assert_string_equal(buffer_text(&outline), expected);
}

static void each_kind_has_its_order_of_steps(void **state)
{
    static const char *const cases[][2] = {
        {"kind: io, depth: [1, 4]", "fill; discard prepare | measure; discard prepare | measure"},
        {"kind: io, read_percent: 0, fills: 2", "fill fill; discard | measure"},
        {"kind: io, read_percent: [0, 50], fills: 0",
         "discard prepare | measure; discard prepare | measure"},
        {"kind: io, evict: 40%", "fill; discard prepare evict | measure"},
        {"kind: io, fills: 0, trim: false, pause: 0s", "prepare | measure"},
        {"kind: io, read_percent: [100, 0], depth: [1, 4], share_preparation: true, fills: 0",
         "discard prepare | measure measure; discard prepare | measure; discard prepare | measure"},
        {"kind: linear-write", "fill; discard | measure"},
        {"kind: degradation",
         "fill; discard | saturate idle probe-after-idle trim idle-after-trim probe-after-trim"},
        {"kind: slc-read", "fill; discard | write read-fresh idle read-after-idle evict "
                           "idle-after-evict read-evicted"},
        {"kind: trim-stall", "fill; discard write-victim prepare | measure"},
        {"kind: trim-stall, evict: 1GiB", "fill; discard write-victim prepare evict | measure"},
        {"kind: thermal, evict: 1GiB", "fill; discard evict | settle measure"},
        {"kind: thermal, read_percent: [100, 0]",
         "fill; discard prepare | settle measure; discard | settle measure"},
        {"kind: steady-state, test: saturation", "fill; discard | purge write-cache saturate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *plan = plan_test(cases[i][0], NULL);
        assert_outline(plan, cases[i][1]);
    }
}

static void a_point_is_prepared_paused_and_estimated(void **state)
{
    json_auto_t *plan =
        plan_test("kind: io, depth: [1, 4], evict: 40%, headline: {depth: 4}", NULL);
    assert_int_equal(json_array_size(at(plan, "deviations")), 0);
    assert_near(number_at(plan, "trials.0.jobs.0.write_bytes"), 100 * GIB, 0);
    const json_t *trial = at(plan, "trials.2");
    assert_near(number_at(trial, "jobs.0.steps.0.length_bytes"), 100 * GIB, 0);
    assert_near(number_at(trial, "jobs.0.steps.2.offset_bytes"), 32 * GIB, 0);
    assert_near(number_at(trial, "jobs.0.write_bytes"), 72 * GIB, 0);
    assert_near(number_at(trial, "jobs.1.pause_ns"), 15 * NS_PER_MINUTE, 0);
    assert_near(number_at(trial, "jobs.1.expected_ns"), 40 * NS_PER_S, 0);
    assert_near(number_at(trial, "results.0.point.depth"), 4, 0);
    assert_string_equal(text_at(trial, "results.0.title"),
                        "Random read, 4 KiB, depth 4, after eviction");
    assert_true(json_is_true(at(trial, "results.0.headline")));
    assert_true(json_is_false(at(plan, "trials.1.results.0.headline")));
}

static void a_fill_comes_before_the_first_test_that_needs_it(void **state)
{
    struct plan_inputs inputs = usual_inputs();
    json_auto_t *plan = plan_text("tests:\n- {id: a, kind: linear-write, fills: 0}\n"
                                  "- {id: b, kind: linear-write, region: 1TB}\n"
                                  "- {id: c, kind: linear-write}\n- {id: d, kind: linear-write}",
                                  &inputs);
    assert_outline(plan, "discard | measure;; fill; discard | measure; discard | measure");
}

static void what_is_below_the_policy_is_a_deviation(void **state)
{
    static const char *const cases[][2] = {
        {"kind: io, pause: 14m", "pause"},     {"kind: io, fills: 0", "fills"},
        {"kind: io, trim: no", "trim"},        {"kind: degradation, idle: 1s", ""},
        {"kind: io, pause: 1h, fills: 3", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *plan = plan_test(cases[i][0], NULL);
        assert_string_equal(text_at(plan, "deviations.0.code"), cases[i][1]);
        assert_null(at(plan, "deviations.1"));
    }
}

static void without_discard_a_run_deviates_and_discards_nothing(void **state)
{
    struct plan_inputs inputs = usual_inputs();
    inputs.drive.can_discard = false;
    json_auto_t *plan = plan_test("kind: degradation", &inputs);
    assert_string_equal(text_at(plan, "trials.1.results.0.deviations.0.code"), "no-discard");
    assert_true(json_is_false(at(plan, "trials.1.results.0.definition.trim")));
    assert_outline(plan, "fill; prepare | saturate idle probe-after-idle");
}

static void what_a_drive_cannot_do_is_skipped_with_its_reason(void **state)
{
    static const char *const cases[][2] = {
        {"kind: io, block: 512B", "smaller than the drive's sector of 4 KiB"},
        {"kind: io, block: 6KiB", "not a multiple"},
        {"kind: io, region: 101GiB", "needs 101 GiB, and the drive holds 100 GiB"},
        {"kind: io, region: 1MiB, block: 1MiB, threads: 2", "too small"},
        {"kind: io, region: 100%, evict: 1GiB", "no room"},
        {"kind: slc-read, size: 200GiB", "needs 200 GiB"},
        {"kind: thermal", "no temperature sensor"},
        {"kind: trim-stall", "cannot discard"},
        {"kind: steady-state", "cannot be purged"},
    };
    struct plan_inputs inputs = usual_inputs();
    inputs.drive = (struct drive_traits){TARGET_REAL, 100 * GIB, 4096};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *plan = plan_test(cases[i][0], &inputs);
        assert_contains(text_at(plan, "trials.0.results.0.skipped"), cases[i][1]);
        assert_outline(plan, "");
    }
    json_auto_t *shared =
        plan_test("kind: io, block: [512B, 4KiB], share_preparation: true", &inputs);
    assert_outline(shared, "fill; prepare | measure");
    assert_near(number_at(shared, "trials.1.jobs.1.steps.0.result"), 1, 0);
}

static bool are_comparable(const char *test, const char *other, uint64_t other_capacity_bytes)
{
    struct plan_inputs inputs = usual_inputs();
    inputs.drive.capacity_bytes = other_capacity_bytes;
    json_auto_t *plan = plan_test(test, NULL), *other_plan = plan_test(other, &inputs);
    return json_equal(at(plan, "trials.1.results.0.definition"),
                      at(other_plan, "trials.1.results.0.definition"));
}

static void definitions_differ_only_where_the_method_does(void **state)
{
    assert_true(are_comparable(
        "kind: io", "kind: io, title: B, block: 4096B, pause: 900s, depth: [1, 2]", TIB));
    assert_true(are_comparable("kind: io, region: 10%", "kind: io, region: 10.0%", TIB));
    assert_true(are_comparable("kind: steady-state", "kind: steady-state, duration: 60s", TIB));
    assert_false(are_comparable("kind: io, region: 10%", "kind: io, region: 10GiB", 100 * GIB));
    assert_false(are_comparable("kind: io", "kind: io, pause: 16m", TIB));
    assert_false(
        are_comparable("kind: io", "kind: io, depth: [1, 2], share_preparation: true", TIB));
    assert_false(
        are_comparable("kind: io, read_percent: 0", "kind: io, read_percent: [0, 50]", TIB));
}

static void assert_steps_fit(const json_t *job, const struct drive_traits *drive)
{
    for (size_t i = 0; i < json_array_size(at(job, "steps")); i++) {
        struct step step;
        struct error error;
        assert_ok(step_from_json(json_array_get(at(job, "steps"), i), &step, &error), error);
        assert_true(step.offset_bytes + step.length_bytes <= drive->capacity_bytes);
        if (step.kind != STEP_LOAD)
            continue;
        const struct step_disturbance *victim = &step.load.disturbance;
        assert_true(victim->offset_bytes + victim->length_bytes <= drive->capacity_bytes);
        assert_int_equal((step.offset_bytes | step.length_bytes | step.load.limit_bytes |
                          step.load.block_bytes) %
                             drive->sector_bytes,
                         0);
    }
}

static void built_in_suites_fit_any_drive(void **state)
{
    static const uint64_t drives[][2] = {
        {64 * MIB + 512, 512}, {240057409536, 512}, {4 * TIB, 4096}};
    for (const struct embedded_file *file = builtin_suites; file->name != NULL; file++) {
        for (size_t i = 0; i < COUNT_OF(drives); i++) {
            struct plan_inputs inputs = usual_inputs();
            inputs.drive.capacity_bytes = drives[i][0];
            inputs.drive.sector_bytes = drives[i][1];
            json_auto_t *plan = plan_text(file->data, &inputs);
            bool quick = text_equal(file->name, "quick.yaml");
            assert_int_equal(at(plan, "deviations.0") != NULL, quick);
            size_t trial_index, job_index;
            const json_t *trial, *job;
            json_array_foreach (at(plan, "trials"), trial_index, trial) {
                assert_true(!quick || at(trial, "results.0.skipped") == NULL);
                json_array_foreach (at(trial, "jobs"), job_index, job)
                    assert_steps_fit(job, &inputs.drive);
            }
        }
    }
}

static void steady_state_holds_all_rounds_in_one_job(void **state)
{
    json_auto_t *plan = plan_test("kind: steady-state, profile: enterprise", NULL);
    const json_t *steps = at(plan, "trials.1.jobs.1.steps");
    assert_int_equal(json_array_size(at(plan, "trials.1.results")), 56);
    assert_int_equal(json_array_size(steps), 3 + 25 * 56);
    assert_near(number_at(steps, "2.limit_bytes"), 200 * GIB, 0);
    assert_near(number_at(steps, "3.depth") * number_at(steps, "3.threads"), 128, 0);
    assert_null(at(json_array_get(steps, 2 + 4 * 56), "checkpoint"));
    assert_true(json_is_true(at(json_array_get(steps, 2 + 5 * 56), "checkpoint")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_its_order_of_steps),
        cmocka_unit_test(a_point_is_prepared_paused_and_estimated),
        cmocka_unit_test(a_fill_comes_before_the_first_test_that_needs_it),
        cmocka_unit_test(what_is_below_the_policy_is_a_deviation),
        cmocka_unit_test(without_discard_a_run_deviates_and_discards_nothing),
        cmocka_unit_test(what_a_drive_cannot_do_is_skipped_with_its_reason),
        cmocka_unit_test(definitions_differ_only_where_the_method_does),
        cmocka_unit_test(built_in_suites_fit_any_drive),
        cmocka_unit_test(steady_state_holds_all_rounds_in_one_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
