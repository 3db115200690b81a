/* Heat is told from caches and from flash, in every kind of load. */
#include "tests/unit/method/bench.h"

static void limit_at(struct step_record *load, double celsius, int count)
{
    json_set_number(load->report.facts, "throttle_c", celsius);
    json_set_integer(load->report.facts, "throttle_count", count);
}

/* After the first pieces, twelve times 20 s at half speed and 5 s at full speed. */
static struct step_record *load_on_and_off(struct bench *bench, int read_percent,
                                           struct piece first, struct piece second)
{
    struct piece pieces[2 + 2 * 12 + 1] = {first, second};
    for (size_t i = 2; i + 1 < COUNT_OF(pieces); i++)
        pieces[i] = i % 2 == 0 ? (struct piece){10 * second.speed, second.speed / 2}
                               : (struct piece){5 * second.speed, second.speed};
    return bench_load(bench, "measure", read_percent, pieces);
}

static void a_linear_write_tells_the_flash_from_the_heat(void **state)
{
    AUTO_BENCH struct bench bench = {"linear-write", .capacity_mib = 160000, .interval_s = 0.1,
                                     .block_bytes = MIB};
    struct step_record *load =
        load_on_and_off(&bench, 0, (struct piece){4096, 2048}, (struct piece){61360, 520});
    bench_warm(load, (struct warming){60, 120, 75, 74});
    limit_at(load, 75, 12);
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_string_equal(text_at(outcome, "flags.0.code"), "throttled");
    assert_string_equal(
        text_at(outcome, "sentence"),
        "Writes 4 GiB, 2.6% of the drive, at 2,048 MiB/s, then 520 MiB/s. It throttles after 2 "
        "min, at 75 °C, on and off from 520 MiB/s to 260 MiB/s. With that it sustains 371 MiB/s.");
}

static void the_throttled_speed_is_one_that_the_drive_holds(void **state)
{
    AUTO_BENCH struct bench bench = {"thermal", .block_bytes = 128 * KIB, .noise = 0.01};
    struct step_record *load =
        load_on_and_off(&bench, 100, (struct piece){2900, 2900}, (struct piece){119 * 2900, 2900});
    bench_warm(load, (struct warming){60, 120, 75, 74});
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.throttled_bytes_per_s"), 1450 * MIB, 0.01);
    assert_near(number_at(outcome, "metrics.unthrottled_bytes_per_s"), 2900 * MIB, 0.01);
}

static void a_fall_from_heat_is_no_cache(void **state)
{
    AUTO_BENCH struct bench bench = {"linear-write", .capacity_mib = 500000, .block_bytes = MIB};
    struct step_record *load =
        bench_load(&bench, "measure", 0, PIECES({60000, 1000}, {100000, 500}));
    bench_warm(load, (struct warming){50, 60, 80, 80});
    limit_at(load, 80, 0);
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_string_equal(text_at(outcome, "verdicts.cache"), "undecided");
    assert_null(at(outcome, "metrics.slc_bytes"));
    assert_contains(text_at(outcome, "sentence"), "throttles before any cache has ended");
}

static void a_cache_that_ends_on_the_way_up_stays_a_cache(void **state)
{
    AUTO_BENCH struct bench bench = {"linear-write", .capacity_mib = 500000, .block_bytes = MIB};
    struct step_record *load =
        bench_load(&bench, "measure", 0, PIECES({60000, 2000}, {60000, 1000}, {60000, 500}));
    bench_warm(load, (struct warming){68, 90, 82, 82});
    limit_at(load, 90, 1);
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.slc_bytes"), 60000 * MIB, 0.01);
    assert_near(number_at(outcome, "metrics.throttle_after_s"), 90, 0.01);
}

static json_t *degrade(const struct piece *pieces, struct warming warming, int count)
{
    AUTO_BENCH struct bench bench = {"degradation", .capacity_mib = 100000, .noise = 0.01};
    struct step_record *load = bench_load(&bench, "saturate", 0, pieces);
    bench_warm(load, warming);
    limit_at(load, count > 0 ? warming.peak_c : 90, count);
    bench_load(&bench, "probe-after-idle", 0, PIECES({4000, 800}, {2000, 50}));
    return bench_analyse(&bench, 0);
}

static void steady_state_counts_only_if_the_drive_has_cooled(void **state)
{
    json_auto_t *hot = degrade(PIECES({4000, 800}, {40000, 400}, {160000, 200}),
                               (struct warming){50, 105, 75, 75}, 1);
    assert_near(number_at(hot, "metrics.slc_bytes"), 4000 * MIB, 0.02);
    assert_near(number_at(hot, "metrics.direct_iops"), 400 * 256, 0.01);
    assert_null(at(hot, "metrics.steady_iops"));
    assert_contains(text_at(hot, "reasons.steady_iops"), "Throttled");
    json_auto_t *cooled = degrade(PIECES({4000, 800}, {40000, 400}, {56000, 200}, {30000, 50}),
                                  (struct warming){50, 105, 75, 60}, 1);
    assert_string_equal(text_at(cooled, "flags.0.code"), "throttled");
    assert_near(number_at(cooled, "metrics.steady_iops"), 50 * 256, 0.01);
}

static void the_last_cliff_of_a_drive_that_was_long_hot_is_not_heat(void **state)
{
    json_auto_t *outcome = degrade(PIECES({4000, 800}, {96000, 400}, {30000, 50}),
                                   (struct warming){50, 60, 74, 74}, 0);
    assert_null(at(outcome, "flags.0"));
    assert_near(number_at(outcome, "metrics.steady_iops"), 50 * 256, 0.01);
}

static void any_load_is_flagged(void **state)
{
    AUTO_BENCH struct bench falling = {"io"}, flat = {"io"};
    bench_warm(bench_load(&falling, "measure", 100, PIECES({8000, 400}, {4000, 200})),
               (struct warming){60, 20, 78, 78});
    json_auto_t *fell = bench_analyse(&falling, 0);
    assert_string_equal(text_at(fell, "flags.0.code"), "throttled");
    assert_contains(text_at(fell, "sentence"),
                    "It throttles after 20 s, at 78 °C, from 400 MiB/s to 200 MiB/s.");
    limit_at(bench_load(&flat, "measure", 100, PIECES({8000, 200})), 80, 1);
    json_auto_t *counted = bench_analyse(&flat, 0);
    assert_contains(text_at(counted, "flags.0.message"), "counted throttling");
}

static void the_idle_temperature_is_not_one_that_reading_it_raised(void **state)
{
    AUTO_BENCH struct bench bench = {"thermal"};
    bench_warm(bench_load(&bench, "settle", 0, PIECES({100, 0})),
               (struct warming){40, 100, 44, 44});
    bench_warm(bench_load(&bench, "measure", 0, PIECES({8000, 400})),
               (struct warming){44, 20, 60, 60});
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.idle_c"), 40, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linear_write_tells_the_flash_from_the_heat),
        cmocka_unit_test(the_throttled_speed_is_one_that_the_drive_holds),
        cmocka_unit_test(a_fall_from_heat_is_no_cache),
        cmocka_unit_test(a_cache_that_ends_on_the_way_up_stays_a_cache),
        cmocka_unit_test(steady_state_counts_only_if_the_drive_has_cooled),
        cmocka_unit_test(the_last_cliff_of_a_drive_that_was_long_hot_is_not_heat),
        cmocka_unit_test(any_load_is_flagged),
        cmocka_unit_test(the_idle_temperature_is_not_one_that_reading_it_raised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
