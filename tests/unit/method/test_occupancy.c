/* Drives that are partly full, and the recovery of a cache. */
#include <string.h>

#include "tests/unit/method/bench.h"

static json_t *plan_usual(const char *suite)
{
    struct plan_inputs inputs = usual_inputs();
    return plan_text(suite, &inputs);
}

static void assert_step(const json_t *plan, const char *path, const char *name, double offset_gib,
                        double length_gib)
{
    struct step step;
    struct error error;
    assert_ok(step_from_json(at(plan, path), &step, &error), error);
    assert_string_equal(step.name, name);
    assert_near((double)step.offset_bytes, offset_gib * GIB, 0);
    assert_near((double)step.length_bytes, length_gib * GIB, 0);
}

static void the_end_is_written_and_the_test_has_the_rest(void **state)
{
    json_auto_t *plan = plan_usual("{method: {occupied: 80%}, tests: [{id: a, kind: degradation}, "
                                   "{id: b, kind: io, region: 50%}]}");
    assert_step(plan, "trials.0.jobs.0.steps.0", "fill", 0, 100);
    assert_step(plan, "trials.1.jobs.0.steps.0", "discard", 0, 100);
    assert_step(plan, "trials.1.jobs.0.steps.1", "occupy", 20, 80);
    assert_step(plan, "trials.1.jobs.1.steps.0", "saturate", 0, 20);
    assert_step(plan, "trials.1.jobs.1.steps.3", "trim", 0, 20);
    assert_step(plan, "trials.2.jobs.1.steps.0", "measure", 0, 10);
    assert_near(number_at(plan, "trials.2.results.0.point.occupied_percent"), 80, 0);
    assert_string_equal(text_at(plan, "trials.2.results.0.title"),
                        "Random read, 80% full, 4 KiB, depth 1");
}

static void an_empty_drive_is_defined_as_it_always_was(void **state)
{
    json_auto_t *plain = plan_usual("tests: [{id: a, kind: io, depth: [1, 4]}]");
    json_auto_t *swept = plan_usual(
        "tests: [{id: a, kind: io, depth: [1, 4], occupied: [0%, 50%], headline: {occupied: 0%}}]");
    assert_int_equal(json_array_size(at(swept, "trials")), 5);
    assert_true(json_equal(at(plain, "trials.2.results"), at(swept, "trials.2.results")));
    assert_true(json_equal(at(plain, "trials.2.jobs"), at(swept, "trials.2.jobs")));
    assert_string_equal(text_at(swept, "trials.4.results.0.definition.occupied"), "50%");
    assert_true(json_is_false(at(swept, "trials.4.results.0.headline")));
}

static void a_file_system_is_occupied_by_a_file(void **state)
{
    json_auto_t *plan = plan_usual(
        "tests: [{id: a, kind: crystal, occupied: 50%}, {id: b, kind: files, occupied: 70%}]");
    assert_step(plan, "trials.1.jobs.0.steps.2", "occupy", 50, 50);
    assert_string_equal(text_at(plan, "trials.1.jobs.0.steps.2.file"), "occupied");
    assert_contains(text_at(plan, "trials.2.results.0.skipped"), "the drive has room for 30 GiB");
}

static void assert_refused(const char *suite, const char *message)
{
    struct error error;
    assert_null(suite_parse(suite, strlen(suite), &error));
    assert_contains(error.message, message);
}

static void a_wrong_share_or_kind_is_refused(void **state)
{
    assert_refused("tests: [{id: a, kind: io, occupied: 50}]", "a whole share from 0% to 99%");
    assert_refused("tests: [{id: a, kind: io, occupied: 100%}]", "a whole share from 0% to 99%");
    assert_refused("tests: [{id: a, kind: steady-state, occupied: 50%}]", "needs the whole drive");
    json_auto_t *plan = plan_usual(
        "{method: {occupied: 50%}, tests: [{id: a, kind: steady-state, test: saturation}]}");
    assert_null(at(plan, "trials.1.results.0.point.occupied_percent"));
}

static void a_cache_is_a_share_of_the_drive_and_of_the_free_space(void **state)
{
    AUTO_BENCH struct bench bench = {"linear-write", json_pack("{s:s}", "occupied", "75%"), 40000};
    bench_load(&bench, "measure", 0, PIECES({3000, 500}, {7000, 100}));
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.slc_percent"), 7.5, 0.001);
    assert_contains(text_at(outcome, "sentence"), "30% of the free space");
}

static void each_idle_time_has_its_own_preparation(void **state)
{
    json_auto_t *plan = plan_usual("tests: [{id: a, kind: cache-recovery}, {id: b, kind: "
                                   "cache-recovery, size: 51%, idle: 1s}]");
    assert_step(plan, "trials.4.jobs.0.steps.0", "discard", 0, 100);
    assert_step(plan, "trials.4.jobs.1.steps.0", "write", 0, 45);
    assert_step(plan, "trials.4.jobs.1.steps.2", "write-again", 45, 45);
    assert_string_equal(text_at(plan, "trials.4.results.0.title"),
                        "Cache recovery, idle for 15 min");
    assert_contains(text_at(plan, "trials.5.results.0.skipped"), "twice needs 102 GiB");
}

static json_t *recover(const struct piece *first, const struct piece *second)
{
    AUTO_BENCH struct bench bench = {"cache-recovery", json_pack("{s:s}", "idle", "1m"),
                                     .interval_s = 0.1, .noise = 0.01};
    bench_load(&bench, "write", 0, first);
    bench_load(&bench, "write-again", 0, second);
    return bench_analyse(&bench, 0);
}

static void what_is_regained_is_what_goes_faster_than_the_flash(void **state)
{
    static const struct piece cached[] = {{2000, 500}, {3000, 100}, {0}};
    json_auto_t *part = recover(cached, PIECES({500, 500}, {4500, 100}));
    json_auto_t *none = recover(cached, PIECES({5000, 100}));
    json_auto_t *slower = recover(cached, PIECES({1000, 100}, {4000, 50}));
    json_auto_t *all = recover(cached, PIECES({5000, 500}));
    json_auto_t *flat = recover(PIECES({5000, 100}), PIECES({5000, 100}));
    assert_near(number_at(part, "metrics.recovered_percent"), 25, 0.02);
    assert_contains(text_at(part, "sentence"),
                    "Regains 25% of its cache of 1.95 GiB in 60 s of idling");
    assert_near(number_at(none, "metrics.recovered_bytes"), 0, 0);
    assert_near(number_at(slower, "metrics.recovered_bytes"), 0, 0);
    assert_contains(text_at(all, "reasons.recovered_percent"), "at least");
    assert_null(at(flat, "metrics.recovered_percent"));
    assert_string_equal(text_at(flat, "reasons.recovered_percent"), "No cache shows");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_is_written_and_the_test_has_the_rest),
        cmocka_unit_test(an_empty_drive_is_defined_as_it_always_was),
        cmocka_unit_test(a_file_system_is_occupied_by_a_file),
        cmocka_unit_test(a_wrong_share_or_kind_is_refused),
        cmocka_unit_test(a_cache_is_a_share_of_the_drive_and_of_the_free_space),
        cmocka_unit_test(each_idle_time_has_its_own_preparation),
        cmocka_unit_test(what_is_regained_is_what_goes_faster_than_the_flash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
