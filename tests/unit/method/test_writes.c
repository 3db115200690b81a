/* The analyses of linear-write and degradation, on curves whose figures are known. */
#include <math.h>
#include <stdio.h>

#include "tests/unit/method/bench.h"

static json_t *linear(double noise, const struct piece *pieces)
{
    AUTO_BENCH struct bench bench = {"linear-write", .interval_s = 0.1, .block_bytes = MIB,
                                     .noise = noise};
    bench.capacity_mib = (double)bench_load(&bench, "measure", 0, pieces)->report.write_bytes / MIB;
    return bench_analyse(&bench, 0);
}

static void assert_cache(json_t *owned, const char *verdict, double mib)
{
    json_auto_t *outcome = owned;
    assert_string_equal(text_at(outcome, "verdicts.cache"), verdict);
    assert_near(number_at(outcome, "metrics.slc_bytes"), mib * MIB, 0.03);
}

static void a_cache_gives_figures_marks_and_a_sentence(void **state)
{
    json_auto_t *outcome = linear(0, PIECES({5222, 2400}, {471718, 840}));
    assert_string_equal(text_at(outcome, "sentence"),
                        "Writes 5.1 GiB, 1.1% of the drive, at 2,400 MiB/s, then 840 MiB/s.");
    assert_near(number_at(outcome, "metrics.slc_bytes"), 5222 * MIB, 0.001);
    assert_near(number_at(outcome, "phases.0.to_ms"), 2176, 0.001);
    assert_near(number_at(outcome, "phases.1.bytes_per_s"), 840 * MIB, 0.001);
    assert_string_equal(text_at(outcome, "events.0.name"), "cache-end");
}

static void shapes_are_told_apart(void **state)
{
    assert_cache(linear(0.03, PIECES({9000, 400})), "none", 0);
    assert_cache(linear(0.01, PIECES({4000, 500}, {20000, 450})), "single", 4000);
    assert_cache(linear(0.01, PIECES({4000, 500}, {20000, 480})), "none", 0);
    assert_cache(linear(0.02, PIECES({135, 300}, {900, 120})), "single", 135);
    assert_cache(linear(0.02, PIECES({200, 400}, {110, 250}, {700, 100})), "two-stage", 310);
    assert_cache(linear(0.05, PIECES({8000, 400}, {16000, 60})), "single", 8000);
    /* A slow start, a short burst after the cache, and a drop when the drive is nearly full. */
    assert_cache(linear(0.02, PIECES({20, 100}, {2000, 500}, {9000, 200})), "single", 2020);
    assert_cache(linear(0.02, PIECES({4000, 500}, {4000, 200}, {200, 500}, {4000, 200})), "single",
                 4000);
    assert_cache(linear(0.02, PIECES({1000, 500}, {8000, 300}, {1000, 100})), "single", 1000);
    assert_cache(linear(0.02, PIECES({2000, 500}, {100, 50}, {600, 300}, {100, 50}, {600, 300},
                                     {100, 50}, {600, 300})),
                 "sawtooth", 2000);
}

static void a_fall_that_returns_is_a_dip_and_so_is_a_like_one_at_the_end(void **state)
{
    assert_cache(linear(0.01, PIECES({5000, 250}, {1800, 185}, {6500, 250}, {700, 180})), "none",
                 0);
    assert_cache(linear(0.01, PIECES({5000, 250}, {1800, 185}, {6500, 250}, {9000, 180})), "single",
                 13300);
    /* Three stalls, but at no regular pace. */
    assert_cache(linear(0.02, PIECES({900, 300}, {1, 0}, {600, 300}, {1, 0}, {5000, 300}, {1, 0},
                                     {900, 300})),
                 "none", 0);
}

static void the_floor_of_dips_is_not_a_sample_that_held_no_request(void **state)
{
    json_auto_t *outcome =
        linear(0.02, PIECES({4000, 416}, {900, 30}, {24, 6}, {1500, 30}, {24, 6}, {900, 30}));
    assert_near(number_at(outcome, "details.floor_bytes_per_s"), 6 * MIB, 0.1);
    assert_near(number_at(outcome, "details.dips"), 2, 0);
    assert_near(number_at(outcome, "details.high_bytes_per_s"), 30 * MIB, 0.05);
}

static void what_the_samples_do_not_decide_has_no_figure(void **state)
{
    json_auto_t *brief = linear(0, PIECES({100, 500}, {20, 100}));
    json_auto_t *noisy = linear(0.4, PIECES({800, 400}));
    assert_string_equal(text_at(brief, "verdicts.cache"), "undecided");
    assert_string_equal(text_at(noisy, "verdicts.cache"), "undecided");
    assert_null(at(noisy, "metrics.slc_bytes"));
    json_auto_t *rough = linear(0.01, PIECES({80, 500}, {900, 100}));
    assert_string_equal(text_at(rough, "flags.0.code"), "brief-cache");
}

static const struct piece three_phases[] = {{64, 60}, {192, 40}, {100, 12}, {0}};

static json_t *degrade(const struct piece *first, const struct piece *after_idle,
                       const struct piece *after_trim)
{
    AUTO_BENCH struct bench bench = {"degradation", .capacity_mib = 256, .interval_s = 0.1,
                                     .noise = 0.02};
    bench_load(&bench, "saturate", 0, first);
    bench_load(&bench, "probe-after-idle", 0, after_idle);
    if (after_trim != NULL)
        bench_load(&bench, "probe-after-trim", 0, after_trim);
    return bench_analyse(&bench, 0);
}

static void three_phases_and_four_states_are_found(void **state)
{
    json_auto_t *outcome =
        degrade(three_phases, PIECES({64, 60}, {48, 12}), PIECES({64, 60}, {150, 40}));
    assert_near(number_at(outcome, "metrics.slc_bytes"), 64 * MIB, 0.02);
    assert_near(number_at(outcome, "metrics.slc_iops"), 60 * 256, 0.02);
    assert_near(number_at(outcome, "metrics.direct_iops"), 40 * 256, 0.02);
    assert_near(number_at(outcome, "metrics.steady_iops"), 12 * 256, 0.02);
    assert_near(number_at(outcome, "metrics.idle_recovered_bytes"), 64 * MIB, 0.02);
    assert_near(number_at(outcome, "details.consistency.2.variation_percent"), 2, 0.25);
    assert_string_equal(text_at(outcome, "details.states.3.name"), "after-trim");
    assert_string_equal(text_at(outcome, "verdicts.idle_gc"), "slc-only");
    assert_string_equal(text_at(outcome, "verdicts.trim_recovery"), "full");
}

static void recovery_is_judged_against_the_cache_and_the_clean_drive(void **state)
{
    json_auto_t *none = degrade(three_phases, PIECES({60, 12}), PIECES({64, 60}, {120, 30}));
    assert_string_equal(text_at(none, "verdicts.idle_gc"), "none");
    assert_near(number_at(none, "metrics.idle_recovered_bytes"), 0, 0);
    assert_string_equal(text_at(none, "verdicts.trim_recovery"), "partial");
    json_auto_t *reserve = degrade(three_phases, PIECES({64, 60}, {32, 40}, {36, 12}), NULL);
    assert_string_equal(text_at(reserve, "verdicts.idle_gc"), "reserve");
    assert_near(number_at(reserve, "metrics.idle_recovered_bytes"), 96 * MIB, 0.02);
    assert_string_equal(text_at(reserve, "verdicts.trim_recovery"), "undecided");
    assert_null(at(reserve, "metrics.after_trim_iops"));
    json_auto_t *outlasted = degrade(three_phases, PIECES({50, 60}), NULL);
    assert_string_equal(text_at(outlasted, "verdicts.idle_gc"), "undecided");
    assert_string_equal(text_at(outlasted, "flags.0.code"), "probe-too-short");
    assert_contains(text_at(outlasted, "reasons.after_idle_iops"), "still at speed");
}

static void each_stage_is_named_and_a_part_of_the_cache_is_called_one(void **state)
{
    json_auto_t *outcome =
        degrade(PIECES({40, 80}, {60, 55}, {156, 30}, {100, 12}), PIECES({30, 80}, {60, 12}), NULL);
    const char *sentence = text_at(outcome, "sentence");
    assert_contains(sentence, "Writes 100 MiB in two stages, ");
    assert_contains(sentence, " IOPS and the rest at 14,");
    assert_contains(sentence, "idling frees a part of its cache, and nothing beyond it.");
}

static void a_probe_as_fast_as_a_tooth_of_a_sawtooth_decides_nothing(void **state)
{
    struct piece teeth[2 * 12 + 1] = {{0}};
    for (size_t i = 0; i + 1 < COUNT_OF(teeth); i++)
        teeth[i] = i % 2 == 0 ? (struct piece){60, 60} : (struct piece){6, 6};
    json_auto_t *outcome = degrade(teeth, PIECES({60, 60}, {1, 6}), NULL);
    assert_string_equal(text_at(outcome, "details.cache"), "sawtooth");
    assert_string_equal(text_at(outcome, "verdicts.idle_gc"), "undecided");
    assert_null(at(outcome, "metrics.idle_recovered_bytes"));
    assert_contains(text_at(outcome, "sentence"), "cannot be told from the sawtooth");
}

static void the_last_cliff_is_no_cache_and_a_slow_drive_never_gets_there(void **state)
{
    json_auto_t *plain = degrade(PIECES({270, 40}, {1, 0}, {100, 12}), PIECES({60, 12}), NULL);
    assert_near(number_at(plain, "metrics.slc_bytes"), 0, 0);
    assert_null(at(plain, "metrics.slc_iops"));
    assert_near(number_at(plain, "metrics.steady_iops"), 12 * 256, 0.02);
    assert_near(number_at(plain, "details.consistency.1.zero_s"), 1, 0.11);
    json_auto_t *slow = degrade(PIECES({64, 60}, {100, 8}), PIECES({64, 60}, {30, 8}), NULL);
    assert_null(at(slow, "metrics.steady_iops"));
    assert_contains(text_at(slow, "sentence"), "does not reach steady state");
    assert_string_equal(text_at(slow, "details.states.1.name"), "after-idle");
    assert_string_equal(text_at(slow, "verdicts.idle_gc"), "undecided");
}

static void two_hours_of_fine_samples_are_analysed(void **state)
{
    AUTO_BENCH struct bench bench = {"degradation", .capacity_mib = 400000, .interval_s = 0.1,
                                     .noise = 0.1};
    size_t count =
        bench_load(&bench, "saturate", 0, PIECES({5000, 500}, {395000, 300}, {352400, 60}))
            ->samples.count;
    uint64_t start_ns = clock_boot_ns();
    json_auto_t *outcome = bench_analyse(&bench, 0);
    printf("%zu samples in %.0f ms\n", count, (double)(clock_boot_ns() - start_ns) / NS_PER_MS);
    assert_near(number_at(outcome, "metrics.slc_bytes"), 5000 * MIB, 0.02);
    assert_near(number_at(outcome, "phases.2.from_bytes"), 400000 * MIB, 0.001);
}

/* Imported series can be anything: empty, all zeros, or without a capacity or requests. */
static void odd_series_give_an_outcome_without_made_up_figures(void **state)
{
    static const char *const kinds[] = {"linear-write", "degradation", "trim-stall",
                                        "thermal",      "slc-read",    "steady-state"};
    uint64_t dice = 7;
    for (int round = 0; round < 1200; round++) {
        AUTO_BENCH struct bench bench = {kinds[round % COUNT_OF(kinds)], .capacity_mib = round % 5};
        struct step_record *step = bench_step(&bench, "measure", STEP_LOAD);
        step->step.measured = true;
        double zeros = dice_between(&dice, 0, 1.3), end_ns = 0;
        for (int left = (int)dice_between(&dice, 0, 40); left > 0; left--) {
            double ns = floor(dice_between(&dice, 0, 3)) * 1e8;
            double bytes = dice_between(&dice, 0, 1) < zeros ? 0 : exp(dice_between(&dice, 0, 30));
            *ARRAY_APPEND(step->samples.items, step->samples.count) = (struct sample){
                (uint64_t)(end_ns += ns), (uint64_t)ns,
                .write_ios = round % 7 ? (uint64_t)bytes / 512 : 0, .write_bytes = (uint64_t)bytes};
        }
        step_report_add_event(&step->report, "trim-start", NS_PER_S);
        json_auto_t *outcome = bench_analyse(&bench, 0);
        assert_true(at(outcome, "failed") != NULL || *text_at(outcome, "sentence") != '\0');
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_gives_figures_marks_and_a_sentence),
        cmocka_unit_test(shapes_are_told_apart),
        cmocka_unit_test(a_fall_that_returns_is_a_dip_and_so_is_a_like_one_at_the_end),
        cmocka_unit_test(the_floor_of_dips_is_not_a_sample_that_held_no_request),
        cmocka_unit_test(what_the_samples_do_not_decide_has_no_figure),
        cmocka_unit_test(three_phases_and_four_states_are_found),
        cmocka_unit_test(recovery_is_judged_against_the_cache_and_the_clean_drive),
        cmocka_unit_test(each_stage_is_named_and_a_part_of_the_cache_is_called_one),
        cmocka_unit_test(a_probe_as_fast_as_a_tooth_of_a_sawtooth_decides_nothing),
        cmocka_unit_test(the_last_cliff_is_no_cache_and_a_slow_drive_never_gets_there),
        cmocka_unit_test(two_hours_of_fine_samples_are_analysed),
        cmocka_unit_test(odd_series_give_an_outcome_without_made_up_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
