/* The analyses of the kinds other than the long writes, and what they all check. */
#include <math.h>

#include "tests/unit/method/bench.h"

static void assert_verdict(json_t *owned, const char *name, const char *word)
{
    json_auto_t *outcome = owned;
    assert_string_equal(text_at(at(outcome, "verdicts"), name), word);
}

static void a_mean_is_total_bytes_over_total_time(void **state)
{
    AUTO_BENCH struct bench bench = {"io", .result_count = 3};
    bench_load(&bench, "measure", 100, PIECES({120, 40}, {1, 0}));
    struct step_record *second = bench_load(&bench, "measure", 100, PIECES({2, 0}));
    second->step.result = 1;
    json_add_remark(second->report.flags, "depth", "Not reached.");
    json_auto_t *first = bench_analyse(&bench, 0), *stalled = bench_analyse(&bench, 1);
    assert_string_equal(text_at(first, "sentence"),
                        "7,680 IOPS, 30 MiB/s, at a mean latency of 97.7 µs.");
    assert_near(number_at(first, "metrics.latency_p99_ns"), 97656, 0.01);
    assert_null(at(first, "flags.0"));
    assert_string_equal(text_at(stalled, "flags.0.code"), "depth");
    assert_null(at(stalled, "metrics.latency_mean_ns"));
    json_auto_t *missing = bench_analyse(&bench, 2);
    assert_string_equal(text_at(missing, "failed"), "Nothing was measured.");
}

static void a_wrong_idle_time_fails_the_result(void **state)
{
    static const struct {
        uint64_t seconds;
        const char *reason;
    } cases[] = {{900, ""},
                 {930, ""},
                 {880, "The idle time \"idle\" lasted 14 min 40 s instead of 15 min."},
                 {960, "The idle time \"idle\" lasted 16 min instead of 15 min."}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_BENCH struct bench bench = {"io"};
        struct step_record *idle = bench_step(&bench, "idle", STEP_IDLE);
        idle->step.duration_ns = 900 * NS_PER_S;
        idle->report.elapsed_ns = cases[i].seconds * NS_PER_S;
        bench_load(&bench, "measure", 0, PIECES({10, 10}));
        json_auto_t *outcome = bench_analyse(&bench, 0);
        assert_string_equal(text_at(outcome, "failed"), cases[i].reason);
    }
}

static void pauses_and_the_flags_of_preparations_are_judged(void **state)
{
    AUTO_BENCH struct bench bench = {"io"};
    struct step_record *preparation = bench_step(&bench, "prepare", STEP_LOAD);
    json_add_remark(preparation->report.flags, "out-of-cpu", "Busy.");
    json_add_remark(preparation->report.flags, "foreign-io", "Another program wrote.");
    bench_load(&bench, "measure", 0, PIECES({10, 10}));
    struct job_record jobs[] = {
        {0},
        {.measures = true, .planned_pause_ns = 15 * NS_PER_MINUTE, .pause_ns = 21 * NS_PER_MINUTE}};
    struct trial_record record = bench_record(&bench);
    record.jobs = jobs;
    record.job_count = COUNT_OF(jobs);
    AUTO_ARENA struct arena arena = {0};
    const struct outcome *late = method_analyse(&record, &arena);
    assert_null(late->failure);
    assert_int_equal(late->pause_ns, 21 * NS_PER_MINUTE);
    assert_int_equal(late->flags.count, 2);
    assert_present(remarks_find(&late->flags, "foreign-io"));
    assert_present(remarks_find(&late->flags, "pause-overrun"));
    jobs[1].pause_ns = 14 * NS_PER_MINUTE;
    assert_contains(method_analyse(&record, &arena)->failure, "shorter");
}

static json_t *read_thrice(double fresh, double idled, double evicted)
{
    AUTO_BENCH struct bench bench = {"slc-read", .noise = 0.005};
    bench_load(&bench, "read-fresh", 100, PIECES({10 * fresh, fresh}));
    bench_load(&bench, "read-after-idle", 100, PIECES({10 * idled, idled}));
    bench_load(&bench, "read-evicted", 100, PIECES({10 * evicted, evicted}));
    return bench_analyse(&bench, 0);
}

static void a_read_boost_ends_where_most_of_it_is_lost(void **state)
{
    assert_verdict(read_thrice(30, 30, 29.5), "read_boost", "none");
    assert_verdict(read_thrice(30, 31, 33), "read_boost", "none");
    assert_verdict(read_thrice(20, 19.1, 19), "read_boost", "until-idle");
    assert_verdict(read_thrice(25, 24, 20), "read_boost", "until-evicted");
    assert_verdict(read_thrice(20, 5, 12), "read_boost", "undecided");
    assert_verdict(read_thrice(30, 20, 30), "read_boost", "undecided");
}

/* The TRIM comes after 5 s. */
static json_t *trim(const struct piece *pieces)
{
    AUTO_BENCH struct bench bench = {"trim-stall", .interval_s = 0.5};
    step_report_add_event(&bench_load(&bench, "measure", 100, pieces)->report, "trim-start",
                          5 * NS_PER_S + 1000);
    return bench_analyse(&bench, 0);
}

static void a_trim_stall_is_timed(void **state)
{
    json_auto_t *outcome = trim(PIECES({100, 20}, {1, 0}, {10, 5}, {200, 20}));
    assert_string_equal(text_at(outcome, "sentence"),
                        "TRIM disturbs reads for 3 s, and stops them for 1 s of that.");
    assert_near(number_at(outcome, "metrics.latency_ratio"), 4, 0.01);
    assert_near(number_at(outcome, "phases.1.to_ms"), 8000, 0);
    json_auto_t *endless = trim(PIECES({100, 20}, {100, 10}));
    assert_string_equal(text_at(endless, "flags.0.code"), "still-disturbed");
}

static void the_request_that_waited_through_a_stop_is_the_worst(void **state)
{
    AUTO_BENCH struct bench bench = {"trim-stall", .interval_s = 0.5};
    struct step_record *load =
        bench_load(&bench, "measure", 100, PIECES({20, 4}, {5.5, 0}, {20, 4}));
    step_report_add_event(&load->report, "trim-start", 5 * NS_PER_S + 1000);
    load->samples.items[21].latency_max_ns = 5500 * NS_PER_MS;
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.latency_max_ns"), 5.5e9, 0);
    assert_near(number_at(outcome, "metrics.worst_latency_ratio"), 5.5 * 1024, 0.001);
    assert_string_equal(
        text_at(outcome, "sentence"),
        "TRIM stops reads for 5.5 s. The worst request takes 5.5 s, 5,630 times the usual.");
}

static void only_what_the_trim_caused_counts(void **state)
{
    assert_verdict(trim(PIECES({100, 20}, {85, 17}, {100, 20})), "trim", "none");
    assert_verdict(trim(PIECES({100, 20}, {5, 10}, {200, 20})), "trim", "slowdown");
    assert_verdict(trim(PIECES({200, 20}, {5, 10}, {200, 20})), "trim", "none");
    assert_verdict(trim(PIECES({200, 20}, {0.5, 0}, {200, 20})), "trim", "full-stop");
    assert_verdict(trim(PIECES({75, 30}, {100, 10})), "trim", "undecided");
    assert_verdict(trim(PIECES({40, 20}, {10, 10}, {40, 20}, {10, 10}, {100, 20})), "trim",
                   "undecided");
}

struct heat {
    double fall_s, fall_c, end_c; /* it warms from 40 °C to fall_c, and then goes to end_c */
    const char *facts;
};

static json_t *warm(struct heat heat)
{
    AUTO_BENCH struct bench bench = {"thermal", .noise = 0.02};
    struct step_record *load =
        bench_load(&bench, "measure", 0,
                   PIECES({heat.fall_s * 2000, 2000}, {(300 - heat.fall_s) * 1000, 1000}));
    json_object_update_new(load->report.facts, json_loads(heat.facts, 0, NULL));
    for (size_t i = 0; i < load->samples.count; i += 2) {
        double past_s = (double)i - heat.fall_s;
        double celsius = past_s < 0 ? 40 + (heat.fall_c - 40) * (double)i / heat.fall_s
                                    : heat.end_c + (heat.fall_c - heat.end_c) * exp(-past_s / 40);
        load->samples.items[i].sensor_count = 1;
        load->samples.items[i].temperatures_centi_c[0] = (int16_t)(100 * celsius);
    }
    return bench_analyse(&bench, 0);
}

static void throttling_needs_evidence(void **state)
{
    json_auto_t *held = warm((struct heat){120, 75, 75, "{}"});
    assert_string_equal(text_at(held, "verdicts.throttling"), "yes");
    assert_near(number_at(held, "metrics.throttle_after_s"), 120, 0.01);
    assert_near(number_at(held, "metrics.peak_c"), 75, 0);
    assert_verdict(warm((struct heat){120, 65, 65, "{\"throttle_c\": 66}"}), "throttling", "yes");
    assert_verdict(warm((struct heat){120, 65, 65, "{\"throttle_count\": 2}"}), "throttling",
                   "yes");
    assert_verdict(warm((struct heat){10, 50, 81, "{\"throttle_c\": 85}"}), "throttling", "no");
    assert_verdict(warm((struct heat){120, 55, 55, "{}"}), "throttling", "no");
    assert_verdict(warm((struct heat){120, 75, 55, "{}"}), "throttling", "undecided");
    assert_verdict(warm((struct heat){120, 75, 75, "{\"throttle_count\": 0}"}), "throttling",
                   "yes");
}

/* Reads at one speed, and writes at these. Returns the first round after which it was complete. */
static size_t add_rounds(struct bench *bench, const double *speeds, size_t count)
{
    size_t complete = 0;
    *bench =
        (struct bench){"steady-state", json_pack("{s:s}", "test", "throughput"), .result_count = 2};
    for (size_t round = 1; round <= count; round++, speeds++) {
        bench_load(bench, "round", 100, PIECES({500, 500}));
        bench_load(bench, "round", 0, PIECES({*speeds, *speeds}))->step.result = 1;
        struct trial_record record = bench_record(bench);
        if (complete == 0 && method_is_complete(&record))
            complete = round;
    }
    return complete;
}

static void the_first_steady_window_counts_however_many_rounds_follow(void **state)
{
    AUTO_BENCH struct bench bench = {0};
    assert_int_equal(add_rounds(&bench, (double[]){300, 200, 104, 96, 100, 103, 97, 50}, 8), 7);
    json_auto_t *reads = bench_analyse(&bench, 0), *writes = bench_analyse(&bench, 1);
    assert_near(number_at(writes, "metrics.bytes_per_s"), 100 * MIB, 0.0001);
    assert_near(number_at(writes, "details.window_from"), 3, 0);
    assert_string_equal(text_at(writes, "details.tracked"), "bytes_per_s");
    assert_near(number_at(reads, "metrics.rounds"), 7, 0);
    assert_string_equal(text_at(reads, "verdicts.steady"), "yes");
}

static void a_slope_or_a_range_alone_is_not_steady(void **state)
{
    AUTO_BENCH struct bench sloping = {0}, wide = {0};
    assert_int_equal(add_rounds(&sloping, (double[]){106, 103, 100, 97, 94}, 5), 0);
    assert_int_equal(add_rounds(&wide, (double[]){100, 100, 78, 100, 100}, 5), 0);
    assert_verdict(bench_analyse(&sloping, 1), "steady", "no");
}

static void saturation_reports_its_last_rounds(void **state)
{
    AUTO_BENCH struct bench bench = {"steady-state",
                                     json_pack("{s:s, s:i}", "test", "saturation", "rounds", 25)};
    bench_load(&bench, "saturate", 0, PIECES({30000, 300}, {20000, 50}));
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.iops"), 50 * 256, 0.001);
    assert_near(number_at(outcome, "details.rounds.0"), 300 * 256, 0.001);
    assert_string_equal(text_at(outcome, "verdicts.steady"), "yes");
}

static void a_file_operation_that_the_processor_limited_is_flagged(void **state)
{
    static const char *const names[] = {"copy", "archive", "extract", "verify-copy",
                                        "verify-extract"};
    AUTO_BENCH struct bench bench = {"files"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct step_record *step = bench_step(&bench, names[i], STEP_FILES);
        step->step.measured = i < 3;
        step->step.files.set_bytes = GIB;
        step->report.elapsed_ns = 10 * NS_PER_S;
        step->report.cpu_ns = (i == 1 ? 9 : 7) * NS_PER_S;
    }
    json_auto_t *outcome = bench_analyse(&bench, 0);
    assert_near(number_at(outcome, "metrics.copy_cpu_percent"), 70, 0.001);
    assert_string_equal(text_at(outcome, "flags.0.message"),
                        "The processor rather than the drive limited: archive (90% of a core).");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mean_is_total_bytes_over_total_time),
        cmocka_unit_test(a_wrong_idle_time_fails_the_result),
        cmocka_unit_test(pauses_and_the_flags_of_preparations_are_judged),
        cmocka_unit_test(a_read_boost_ends_where_most_of_it_is_lost),
        cmocka_unit_test(a_trim_stall_is_timed),
        cmocka_unit_test(the_request_that_waited_through_a_stop_is_the_worst),
        cmocka_unit_test(only_what_the_trim_caused_counts),
        cmocka_unit_test(throttling_needs_evidence),
        cmocka_unit_test(the_first_steady_window_counts_however_many_rounds_follow),
        cmocka_unit_test(a_slope_or_a_range_alone_is_not_steady),
        cmocka_unit_test(saturation_reports_its_last_rounds),
        cmocka_unit_test(a_file_operation_that_the_processor_limited_is_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
