#include "tests/unit/sim/rig.h"

static void take_sample(void *context, const struct sample *sample)
{
    struct rig *rig = context;
    *ARRAY_APPEND(rig->samples.items, rig->samples.count) = *sample;
    if (rig->samples.count == rig->stop_after_samples)
        control_stop(&rig->control);
}

void rig_open(struct rig *rig, const char *profile)
{
    struct error error;
    struct sim_settings settings = {.bench = "rig", .profiles = {&profile, 1}};
    *rig = (struct rig){.set = sim_set_open(&settings, &error)};
    assert_ok(rig->set != NULL, error);
    json_auto_t *drives = sim_set_describe(rig->set);
    const json_t *drive = json_array_get(drives, 0);
    rig->engine = sim_set_find(rig->set, json_get_text(drive, "key"));
    rig->capacity_bytes = json_get_count(json_object_get(drive, "traits"), "capacity_bytes");
    control_open(&rig->control, take_sample, rig);
}

static void check_sums(const struct rig *rig)
{
    struct sample sum = {0};
    for (size_t i = 0; i < rig->samples.count; i++) {
        const struct sample *sample = &rig->samples.items[i];
        sum.end_ns += sample->interval_ns;
        sum.read_bytes += sample->read_bytes;
        sum.write_bytes += sample->write_bytes;
        sum.read_ios += sample->read_ios;
        sum.write_ios += sample->write_ios;
        assert_int_equal(sample->end_ns, sum.end_ns);
        assert_true(sample->latency_p99_ns <= sample->latency_max_ns);
    }
    assert_int_equal(sum.end_ns, rig->report.elapsed_ns);
    assert_int_equal(sum.read_bytes, rig->report.read_bytes);
    assert_int_equal(sum.write_bytes, rig->report.write_bytes);
    assert_int_equal(sum.read_ios + sum.write_ios,
                     rig->report.latency != NULL ? rig->report.latency->count : 0);
}

void rig_run(struct rig *rig, struct step step)
{
    struct error error;
    series_free(&rig->samples);
    step_report_free(&rig->report);
    rig->report = step_report_new();
    assert_ok(rig->engine.run_step(rig->engine.drive, &step, &rig->control, &rig->report, &error),
              error);
    if (step.sample_interval_ns > 0)
        check_sums(rig);
}

void rig_idle(struct rig *rig, uint64_t seconds)
{
    rig_run(rig, (struct step){.kind = STEP_IDLE, .duration_ns = seconds * NS_PER_S});
    assert_int_equal(rig->report.elapsed_ns, seconds * NS_PER_S);
}

void rig_discard_all(struct rig *rig)
{
    rig_run(rig, (struct step){.kind = STEP_DISCARD, .length_bytes = rig->capacity_bytes});
}

void rig_fill(struct rig *rig, uint64_t offset_bytes, uint64_t length_bytes)
{
    rig_run(rig, (struct step){.offset_bytes = offset_bytes,
                               .length_bytes = length_bytes,
                               .load.limit_bytes = length_bytes,
                               .load.block_bytes = MIB,
                               .load.depth = 4,
                               .load.threads = 1,
                               .sample_interval_ns = 100 * NS_PER_MS});
    assert_int_equal(rig->report.write_bytes, length_bytes);
}

void rig_close(struct rig *rig)
{
    series_free(&rig->samples);
    step_report_free(&rig->report);
    sim_set_close(rig->set);
}

struct step random_load(uint64_t length_bytes, uint64_t read_percent, uint64_t depth,
                        uint64_t seconds)
{
    return (struct step){.length_bytes = length_bytes,
                         .load.pattern = PATTERN_RANDOM,
                         .load.read_percent = read_percent,
                         .load.block_bytes = 4 * KIB,
                         .load.depth = depth,
                         .load.threads = 1,
                         .duration_ns = seconds * NS_PER_S,
                         .sample_interval_ns = NS_PER_S};
}

double rig_iops(const struct rig *rig)
{
    return (double)(rig->report.read_ios + rig->report.write_ios) * NS_PER_S /
           (double)rig->report.elapsed_ns;
}

double rig_speed_between(const struct rig *rig, double from_bytes, double to_bytes)
{
    struct sample sum = {0};
    double volume = 0;
    for (size_t i = 0; i < rig->samples.count; i++) {
        const struct sample *sample = &rig->samples.items[i];
        if (volume >= from_bytes && volume + (double)sample->write_bytes <= to_bytes) {
            sum.write_bytes += sample->write_bytes;
            sum.interval_ns += sample->interval_ns;
        }
        volume += (double)sample->write_bytes;
    }
    return sample_bytes_per_s(&sum);
}

double rig_volume_above(const struct rig *rig, double bytes_per_s)
{
    double volume = 0;
    for (size_t i = 0; i < rig->samples.count; i++) {
        if (sample_bytes_per_s(&rig->samples.items[i]) < bytes_per_s)
            break;
        volume += (double)rig->samples.items[i].write_bytes;
    }
    return volume;
}

double rig_seconds_below(const struct rig *rig, double bytes_per_s)
{
    double seconds = 0;
    for (size_t i = 0; i < rig->samples.count; i++)
        if (sample_bytes_per_s(&rig->samples.items[i]) < bytes_per_s)
            seconds += (double)rig->samples.items[i].interval_ns / NS_PER_S;
    return seconds;
}
