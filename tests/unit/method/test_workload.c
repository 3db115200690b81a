#include <string.h>

#include "daemon/method/suite.h"
#include "proto/features.h"
#include "tests/unit/method/bench.h"

#define TEST_OF(streams) "method: {fills: 0}\ntests:\n- id: load\n  kind: workload\n" streams

static json_t *plan_on_usual_drive(const char *suite)
{
    struct plan_inputs inputs = usual_inputs();
    return plan_text(suite, &inputs);
}

static struct step step_at(const json_t *plan, const char *path)
{
    struct step step;
    struct error error;
    assert_ok(step_from_json(at(plan, path), &step, &error), error);
    return step;
}

static void streams_become_steps_that_run_together(void **state)
{
    json_auto_t *plan = plan_on_usual_drive(TEST_OF(
        "  duration: 5m\n  streams:\n"
        "  - {name: queries, block: {4096B: 70%, 16KiB: 30%}, depth: 32, region: 50GiB,\n"
        "     rate: 20000 IOPS, hot: [{space: 5%, requests: 50%}, {space: 15%, requests: 30%}]}\n"
        "  - {name: log, pattern: sequential, read_percent: 0, block: 64KiB, offset: 60GiB,\n"
        "     region: 100%, rate: 50MiB/s, flush_every: 4}\n"));
    assert_string_equal(text_at(plan, "trials.0.results.0.title"),
                        "Workload, queries at 20,000 IOPS");
    assert_string_equal(text_at(plan, "trials.0.results.1.point.stream"), "log");
    assert_int_equal(step_at(plan, "trials.0.jobs.0.steps.1").length_bytes, 50 * GIB);
    assert_null(at(plan, "trials.0.jobs.0.steps.2"));
    assert_near(number_at(plan, "trials.0.jobs.1.expected_ns"), 5 * NS_PER_MINUTE, 1e-9);
    assert_near(number_at(plan, "trials.0.jobs.1.write_bytes"), 15000 * MIB, 1e-9);

    struct step queries = step_at(plan, "trials.0.jobs.1.steps.0");
    struct step log = step_at(plan, "trials.0.jobs.1.steps.1");
    assert_true(queries.load.with_next && !log.load.with_next);
    assert_near(load_mean_bytes(&queries.load), 7.6 * KIB, 1e-9);
    assert_int_equal(queries.load.zones.count, 3);
    assert_int_equal(queries.load.zones.parts[2].requests, MIX_WHOLE / 5);
    assert_int_equal(log.length_bytes, 40 * GIB);
    assert_int_equal(log.load.rate_bytes_per_s, 50 * MIB);
    assert_int_equal(step_needs(&log), features_of(FEATURE_STREAMS));
}

static void a_list_of_rates_sweeps_with_every_stream_on_the_axis(void **state)
{
    json_auto_t *plan = plan_on_usual_drive(
        TEST_OF("  streams: [{name: reader}, {read_percent: 0, rate: [10MiB/s, 100MiB/s]}]\n"));
    assert_string_equal(text_at(plan, "trials.1.results.0.title"),
                        "Workload, reader, beside 100 MiB/s");
    assert_near(number_at(plan, "trials.1.results.0.point.offered_bytes_per_s"), 100 * MIB, 0);
    assert_string_equal(text_at(plan, "trials.1.results.1.point.stream"), "stream-2");
    assert_int_equal(step_at(plan, "trials.1.jobs.1.steps.1").duration_ns, 40 * NS_PER_S);
}

static void a_steady_state_is_reached_once_and_never_left(void **state)
{
    json_auto_t *plan = plan_on_usual_drive(
        TEST_OF("  precondition: steady\n  streams: [{rate: [1000iops, 2000iops]}]\n"));
    assert_null(at(plan, "trials.1"));
    assert_null(at(plan, "trials.0.jobs.2"));
    assert_string_equal(step_at(plan, "trials.0.jobs.1.steps.6").name, "precondition-round");
    assert_int_equal(step_at(plan, "trials.0.jobs.1.steps.8").load.rate_ios_per_s, 2000);
}

static void large_sectors_round_a_mix_up_and_skip_a_lone_size(void **state)
{
    struct plan_inputs inputs = usual_inputs();
    inputs.drive.sector_bytes = 4 * KIB;
    json_auto_t *mix = plan_text(
        TEST_OF("  streams: [{block: {512B: 33.3%, 1KiB: 33.3%, 4KiB: 33.3%}}]\n"), &inputs);
    struct step step = step_at(mix, "trials.0.jobs.1.steps.0");
    assert_near(load_mean_bytes(&step.load), 4 * KIB, 1e-9);
    json_auto_t *lone = plan_text(TEST_OF("  streams: [{depth: 2}, {block: 512B}]\n"), &inputs);
    assert_contains(text_at(lone, "trials.0.results.0.skipped"), "Another stream");
    assert_contains(text_at(lone, "trials.0.results.1.skipped"), "smaller than");
}

static void a_wrong_stream_is_refused_with_its_line(void **state)
{
    static const struct {
        const char *stream, *message;
    } cases[] = {
        {"{block: {4KiB: 70%, 8KiB: 20%}}", "block: the shares add up to 90%"},
        {"{block: {4KiB: 50%, 4096B: 50%}}", "block: the size 4KiB is there twice"},
        {"{block: {1000B: 100%}}", "block: \"1000B\" is not allowed"},
        {"{block: {4KiB: 70, 8KiB: 30}}", "4KiB: \"70\" is not a share"},
        {"{block: [4KiB, 8KiB]}", "block: write one size"},
        {"{rate: 20000}", "rate: \"20000\" is not allowed"},
        {"{rate: 0iops}", "rate: \"0iops\" is not allowed"},
        {"{rate: [1iops, 1MiB/s]}", "rate: a list is all in iops"},
        {"{rate: [1iops, 2iops, 3iops]}", "rate: lists of rates are gone through together"},
        {"{hot: [{space: 60%, requests: 1%}, {space: 60%, requests: 1%}]}",
         "hot: the zones take 120%"},
        {"{hot: [{space: 100%, requests: 50%}]}", "hot: the zones leave no space"},
        {"{hot: [{space: 5%}]}", "hot: a zone has some space and its requests"},
        {"{pattern: sequential, hot: [{space: 5%, requests: 9%}]}", "hot: only a random stream"},
        {"{flush_every: 4}", "flush_every: it counts writes"},
        {"{name: first}", "name: another stream is called \"first\""},
        {"{block: 64MiB, depth: 64}", "block, depth and threads need"},
        {"{deph: 4}", "deph"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *text = text_format(
            "%s  - %s\n", TEST_OF("  streams:\n  - {name: first, rate: [1iops, 2iops]}\n"),
            cases[i].stream);
        struct error error;
        assert_null(suite_parse(text, strlen(text), &error));
        assert_contains(error.message, "line 7: ");
        assert_contains(error.message, cases[i].message);
    }
}

static json_t *analyse_at_rate(uint64_t mib_per_s)
{
    AUTO_BENCH struct bench bench = {"workload", .block_bytes = MIB};
    struct step_record *step = bench_load(&bench, "measure", 100, PIECES({1000, 100}));
    step->step.load.threads = 1;
    step->step.load.rate_bytes_per_s = mib_per_s * MIB;
    histogram_add(histogram_at(&step->report.response), NS_PER_S, 10 * mib_per_s);
    return bench_analyse(&bench, 0);
}

static void a_rate_that_is_not_held_is_said_so(void **state)
{
    json_auto_t *held = analyse_at_rate(100);
    json_auto_t *missed = analyse_at_rate(200);
    assert_null(at(held, "flags.0"));
    assert_near(number_at(held, "metrics.response_mean_ns"), NS_PER_S, 0);
    assert_near(number_at(held, "metrics.read_latency_mean_ns"),
                number_at(held, "metrics.latency_mean_ns"), 0);
    assert_false(json_is_number(at(held, "metrics.write_latency_mean_ns")));
    assert_string_equal(text_at(missed, "flags.0.code"), "rate-not-held");
    assert_near(number_at(missed, "metrics.served_percent"), 50, 0.001);
}

static void a_mean_of_hours_of_waiting_does_not_overflow(void **state)
{
    AUTO_FREE struct histogram *response = memory_new(1, sizeof *response);
    histogram_add(response, 500 * NS_PER_S, 1000000000);
    assert_near(histogram_mean_ns(response), 500 * NS_PER_S, 0.008);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_become_steps_that_run_together),
        cmocka_unit_test(a_list_of_rates_sweeps_with_every_stream_on_the_axis),
        cmocka_unit_test(a_steady_state_is_reached_once_and_never_left),
        cmocka_unit_test(large_sectors_round_a_mix_up_and_skip_a_lone_size),
        cmocka_unit_test(a_wrong_stream_is_refused_with_its_line),
        cmocka_unit_test(a_rate_that_is_not_held_is_said_so),
        cmocka_unit_test(a_mean_of_hours_of_waiting_does_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
