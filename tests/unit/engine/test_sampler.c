#include "agent/engine/doubts.h"
#include "agent/engine/sampler.h"
#include "proto/clock.h"
#include "tests/unit/engine/gather.h"
#include "tests/unit/unit.h"

/* So long that the time that a test takes does not matter. */
static const struct step hourly = {
    .sample_interval_ns = NS_PER_HOUR, .load.depth = 4, .load.threads = 1};

/* Counts one read as if it completed half way through this interval. */
static void complete_in(struct meter *meter, uint64_t interval, uint64_t latency_ns)
{
    uint64_t now_ns;
    struct timetable shifted = {clock_boot_ns() - interval * NS_PER_HOUR - NS_PER_HOUR / 2,
                                NS_PER_HOUR};
    meter->open_until_ns = 0;
    tally_add(meter_enter(meter, &shifted, &now_ns), false, 4096, latency_ns);
    meter_leave(meter);
}

static void a_stall_gives_samples_of_zero_and_a_short_remainder_joins_the_last(void **state)
{
    AUTO_SERIES struct series series = {0};
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    struct control control;
    gather_open(&control, &series);
    struct sampler *sampler = sampler_new(&hourly, 2, &control, (struct thermometer){0});
    complete_in(&sampler->meters[0], 0, 100);
    complete_in(&sampler->meters[1], 0, 300);
    sampler_advance(sampler, 3 * NS_PER_HOUR + NS_PER_HOUR / 2);
    assert_int_equal(series.count, 3);

    complete_in(&sampler->meters[1], 3, 900);
    complete_in(&sampler->meters[1], 4, 50);
    sampler_finish(sampler, 4 * NS_PER_HOUR + 5, &report);
    const uint64_t wanted_ios[] = {2, 0, 0, 2}, wanted_max_ns[] = {300, 0, 0, 900};
    assert_int_equal(series.count, COUNT_OF(wanted_ios));
    for (size_t i = 0; i < COUNT_OF(wanted_ios); i++) {
        assert_int_equal(series.items[i].read_ios, wanted_ios[i]);
        assert_int_equal(series.items[i].latency_max_ns, wanted_max_ns[i]);
    }
    gather_assert_consistent(&series, &hourly, &report);
}

static void a_sampler_that_falls_behind_loses_nothing(void **state)
{
    enum { INTERVALS = METER_TALLIES + 3 };
    AUTO_SERIES struct series series = {0};
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    struct control control;
    gather_open(&control, &series);
    struct sampler *sampler = sampler_new(&hourly, 1, &control, (struct thermometer){0});
    for (uint64_t interval = 0; interval < INTERVALS; interval++) {
        complete_in(sampler->meters, interval, 100);
        assert_int_equal(sampler->meters->overran, interval >= METER_TALLIES);
    }
    sampler_finish(sampler, INTERVALS * NS_PER_HOUR, &report);
    assert_int_equal(report.read_ios, INTERVALS);
    gather_assert_consistent(&series, &hourly, &report);
}

static void assert_doubt(double cpu_share, double waiting_share, double in_flight, const char *code)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    report.elapsed_ns = NS_PER_S;
    report.latency = memory_new(1, sizeof *report.latency);
    histogram_add(report.latency, (uint64_t)(in_flight * NS_PER_MS), 1000);
    struct worker worker = {.ended_ns = NS_PER_S,
                            .cpu_ns = (uint64_t)(cpu_share * NS_PER_S),
                            .wanting_cpu_ns = (uint64_t)(waiting_share * NS_PER_S)};
    doubts_flag_load(&hourly, &worker, 0, &(struct cpu_times){0}, &report);
    assert_int_equal(json_array_size(report.flags), code[0] != '\0');
    assert_string_equal(json_get_text_or_empty(json_array_get(report.flags, 0), "code"), code);
}

static void a_load_that_the_bench_held_back_is_flagged(void **state)
{
    assert_doubt(0.5, 0.1, 3.9, "");
    assert_doubt(0.97, 0, 3.9, "out-of-cpu");
    assert_doubt(0.5, 0.48, 3.9, "out-of-cpu");
    assert_doubt(0.5, 0, 3.1, "depth-not-reached");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stall_gives_samples_of_zero_and_a_short_remainder_joins_the_last),
        cmocka_unit_test(a_sampler_that_falls_behind_loses_nothing),
        cmocka_unit_test(a_load_that_the_bench_held_back_is_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
