#include "tests/unit/sim/rig.h"

/* Two streams of 10 s on a written region; the caller frees the reports. */
static void run_pair(struct rig *rig, struct step first, struct step second,
                     struct step_report reports[2])
{
    struct error error;
    first.load.with_next = true;
    const struct step steps[] = {first, second};
    reports[0] = step_report_new();
    reports[1] = step_report_new();
    assert_ok(rig->engine.run_step(rig->engine.drive, steps, &rig->control, reports, &error),
              error);
}

static double mean_ns(const struct histogram *histogram)
{
    assert_present(histogram);
    return (double)histogram->sum_ns / (double)histogram->count;
}

static struct step reads_at(uint64_t iops)
{
    struct step step = random_load(GIB, 100, 32, 10);
    step.load.rate_ios_per_s = iops;
    return step;
}

static void open_written(struct rig *rig, const char *profile)
{
    rig_open(rig, profile);
    rig_fill(rig, 0, GIB);
    rig_idle(rig, 900);
}

static void latency_rises_with_the_rate_until_the_drive_falls_behind(void **state)
{
    AUTO_RIG struct rig rig;
    open_written(&rig, "no-cache");
    rig_run(&rig, reads_at(0));
    double most_iops = rig_iops(&rig), before_ns = 0;
    for (int tenths = 1; tenths <= 9; tenths += 4) {
        uint64_t iops = (uint64_t)(most_iops * tenths / 10);
        rig_run(&rig, reads_at(iops));
        assert_near(rig_iops(&rig), iops, 0.001);
        assert_near(mean_ns(rig.report.response), mean_ns(rig.report.latency), 0.001);
        assert_true(mean_ns(rig.report.latency) > before_ns);
        before_ns = mean_ns(rig.report.latency);
    }
    rig_run(&rig, reads_at((uint64_t)(2 * most_iops)));
    assert_near(rig_iops(&rig), most_iops, 0.02);
    assert_near(rig.report.response->count, 20 * most_iops, 0.001);
    assert_near(rig.report.response->max_ns, 5 * NS_PER_S, 0.03);
}

static void a_heavy_writer_slows_a_reader_and_each_has_its_samples(void **state)
{
    AUTO_RIG struct rig rig;
    open_written(&rig, "no-cache");
    rig_run(&rig, reads_at(1000));
    double alone_ns = mean_ns(rig.report.latency);
    struct step writer = random_load(GIB, 0, 32, 5);
    writer.load.flush_every = 100;
    struct step_report reports[2];
    series_free(&rig.samples);
    run_pair(&rig, reads_at(1000), writer, reports);
    assert_near(reports[0].read_ios, 10000, 0.001);
    assert_true(mean_ns(reports[0].latency) > 1.5 * alone_ns);
    assert_int_equal(reports[1].elapsed_ns, 5 * NS_PER_S);
    assert_int_equal(reports[1].flush_latency->count, reports[1].write_ios / 100);
    uint64_t ios[2] = {0};
    for (const struct sample *at = rig.samples.items; at < rig.samples.items + rig.samples.count;
         at++)
        ios[at->stream] += at->read_ios + at->write_ios;
    assert_int_equal(ios[0], reports[0].read_ios);
    assert_int_equal(ios[1], reports[1].write_ios);
    step_report_free(&reports[0]);
    step_report_free(&reports[1]);
}

static void a_mix_of_sizes_reaches_its_volume(void **state)
{
    AUTO_RIG struct rig rig;
    open_written(&rig, "three-phase");
    struct step step = random_load(100 * GIB, 0, 32, 0);
    load_make_jesd219(&step.load, 512);
    step.load.limit_bytes = 50 * GIB;
    rig_run(&rig, step);
    assert_near(rig.report.read_bytes, 20 * GIB, 0.001);
    assert_near(rig.report.write_bytes, 30 * GIB, 0.001);
    assert_int_equal(rig.report.write_latency->count, rig.report.write_ios);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(latency_rises_with_the_rate_until_the_drive_falls_behind),
        cmocka_unit_test(a_heavy_writer_slows_a_reader_and_each_has_its_samples),
        cmocka_unit_test(a_mix_of_sizes_reaches_its_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
