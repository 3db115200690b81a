#include "agent/steps/idle.h"
#include "proto/clock.h"
#include "tests/unit/unit.h"

/* For a sensor that counts whole degrees and falls one every so many seconds from 70 to 40 °C. */
static uint64_t seconds_until_settled(uint64_t seconds_a_degree)
{
    struct cooling cooling = {0};
    for (uint64_t second = 0;; second++) {
        uint64_t fallen = second / seconds_a_degree < 30 ? second / seconds_a_degree : 30;
        struct sample reading = {.sensor_count = 1,
                                 .temperatures_centi_c = {(int16_t)((70 - fallen) * 100)}};
        if (cooling_has_settled(&cooling, &reading, second * NS_PER_S))
            return second;
    }
}

static void a_temperature_has_settled_a_minute_after_its_last_fall(void **state)
{
    assert_int_equal(seconds_until_settled(2), 30 * 2 + 60);
    assert_int_equal(seconds_until_settled(50), 30 * 50 + 60);
    assert_int_equal(seconds_until_settled(100), 60);
}

static void count_sample(void *count, const struct sample *sample)
{
    assert_int_equal(sample->read_ios + sample->write_ios, 0);
    ++*(size_t *)count;
}

static void an_idle_step_lasts_its_time_unless_it_is_stopped(void **state)
{
    size_t samples = 0;
    struct control control;
    control_open(&control, count_sample, &samples);
    struct step step = {.duration_ns = 50 * NS_PER_MS, .sample_interval_ns = 10 * NS_PER_MS};
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    idle_run(&step, (struct thermometer){0}, &control, &report);
    assert_true(report.elapsed_ns >= step.duration_ns && samples >= 5);

    step.duration_ns = NS_PER_HOUR;
    control_stop(&control);
    idle_run(&step, (struct thermometer){0}, &control, &report);
    assert_true(report.elapsed_ns < step.duration_ns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_temperature_has_settled_a_minute_after_its_last_fall),
        cmocka_unit_test(an_idle_step_lasts_its_time_unless_it_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
