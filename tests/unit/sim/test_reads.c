#include "tests/unit/sim/rig.h"

static double read_mib_s(struct rig *rig)
{
    rig_run(rig, random_load(512 * MIB, 100, 1, 10));
    return rig_iops(rig) / 256;
}

static void test_cached_data_reads_faster(void **state)
{
    static const struct {
        const char *profile;
        double fresh, idle, evicted;
    } cases[] = {
        {"deep-dips", 24.87, 24.87, 20.37},
        {"huge-cache", 23.91, 23.91, 19.96},
        {"gentle-drop", 49.5, 38.8, 38.8},
        {"no-cache", 31.4, 31.4, 31.4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_RIG struct rig rig;
        rig_open(&rig, cases[i].profile);
        rig_fill(&rig, 0, 512 * MIB);
        assert_near(read_mib_s(&rig), cases[i].fresh, 0.02);
        rig_idle(&rig, 900);
        assert_near(read_mib_s(&rig), cases[i].idle, 0.02);
        rig_fill(&rig, GIB, 96 * GIB);
        rig_idle(&rig, 900);
        assert_near(read_mib_s(&rig), cases[i].evicted, 0.02);
    }
}

static void test_unwritten_blocks_flatter(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "no-cache");
    rig_fill(&rig, GIB, GIB);
    assert_true(read_mib_s(&rig) > 3 * 31.4);
    rig_fill(&rig, 0, GIB);
    assert_near(read_mib_s(&rig), 31.4, 0.02);
    rig_discard_all(&rig);
    assert_true(read_mib_s(&rig) > 3 * 31.4);
}

static void test_depth_raises_speed_to_a_limit_and_then_only_latency(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "three-phase");
    rig_fill(&rig, 0, GIB);
    static const double expected_iops[][2] = {{1, 10870}, {2, 21660}, {64, 97000}, {256, 97000}};
    for (size_t i = 0; i < COUNT_OF(expected_iops); i++) {
        double depth = expected_iops[i][0];
        rig_run(&rig, random_load(GIB, 100, (uint64_t)depth, 40));
        const struct histogram *latency = rig.report.latency;
        assert_present(latency);
        assert_near(rig_iops(&rig), expected_iops[i][1], 0.01);
        assert_near(latency->sum_ns, depth * 40 * NS_PER_S, 0.001);
        assert_true(histogram_percentile(latency, 99) > 3 * histogram_percentile(latency, 50) / 2);
    }
}

static void test_a_mix_is_slower_than_either_part(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "hidden-cache");
    rig_fill(&rig, 0, GIB);
    rig_run(&rig, random_load(GIB, 60, 32, 10));
    assert_in_range(rig_iops(&rig), 60000, 80000);
    assert_near(rig.report.read_ios, 1.5 * (double)rig.report.write_ios, 0.001);
}

static void trim_while_reading(struct rig *rig, uint64_t victim_bytes)
{
    rig_fill(rig, 0, 64 * GIB);
    rig_idle(rig, 900);
    struct step step = random_load(32 * GIB, 100, 1, 70);
    step.sample_interval_ns = 500 * NS_PER_MS;
    step.load.disturbance.kind = DISTURB_DISCARD;
    step.load.disturbance.after_ns = 10 * NS_PER_S;
    step.load.disturbance.offset_bytes = 32 * GIB;
    step.load.disturbance.length_bytes = victim_bytes;
    rig_run(rig, step);
}

static void test_trim_costs_by_the_data_it_drops(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "small-cache");
    trim_while_reading(&rig, 32 * GIB);
    uint64_t start_ns = 0;
    assert_true(step_report_find_event(&rig.report, "trim-start", &start_ns));
    assert_int_equal(start_ns, 10 * NS_PER_S);
    assert_near(rig_seconds_below(&rig, 2 * MIB), 1, 0.01);
    assert_near(rig_seconds_below(&rig, 38 * MIB), 3, 0.01);
    assert_near(rig.report.latency->max_ns, NS_PER_S, 0.01);

    trim_while_reading(&rig, 16 * GIB);
    assert_near(rig_seconds_below(&rig, 38 * MIB), 1.5, 0.01);
}

static void test_heat_throttles_and_idling_cools(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "throttling");
    rig_fill(&rig, 0, 32 * GIB);
    struct step settle = {
        .kind = STEP_IDLE, .idle.until_settled = true, .duration_ns = NS_PER_HOUR};
    rig_run(&rig, settle);
    assert_in_range(rig.report.elapsed_ns, NS_PER_MINUTE, 15 * NS_PER_MINUTE);

    struct step step = random_load(32 * GIB, 100, 32, 300);
    step.load.pattern = PATTERN_SEQUENTIAL;
    step.load.block_bytes = 128 * KIB;
    step.read_sensors = true;
    rig_run(&rig, step);
    const struct sample *samples = rig.samples.items;
    assert_near(sample_temperature_c(&samples[0]), 60, 0.01);
    assert_near(sample_bytes_per_s(&samples[115]), 2900 * MIB, 0.04);
    assert_near(sample_bytes_per_s(&samples[125]), 1450 * MIB, 0.04);
    assert_near(sample_temperature_c(&samples[125]), 75, 0.01);
    assert_true(json_get_count(rig.report.facts, "throttle_count") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cached_data_reads_faster),
        cmocka_unit_test(test_unwritten_blocks_flatter),
        cmocka_unit_test(test_depth_raises_speed_to_a_limit_and_then_only_latency),
        cmocka_unit_test(test_a_mix_is_slower_than_either_part),
        cmocka_unit_test(test_trim_costs_by_the_data_it_drops),
        cmocka_unit_test(test_heat_throttles_and_idling_cools),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
