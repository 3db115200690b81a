#include "tests/unit/engine/gather.h"

#include "tests/unit/unit.h"

static void keep_sample(void *context, const struct sample *sample)
{
    struct series *series = context;
    *ARRAY_APPEND(series->items, series->count) = *sample;
}

void gather_open(struct control *control, struct series *series)
{
    control_open(control, keep_sample, series);
}

void gather_assert_consistent(const struct series *series, const struct step *step,
                              const struct step_report *report)
{
    struct sample sum = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct sample *sample = &series->items[i];
        assert_int_equal(sample->end_ns, sum.end_ns += sample->interval_ns);
        assert_true(i + 1 == series->count || sample->interval_ns == step->sample_interval_ns);
        sum.read_ios += sample->read_ios;
        sum.write_ios += sample->write_ios;
        sum.read_bytes += sample->read_bytes;
        sum.write_bytes += sample->write_bytes;
        sum.latency_sum_ns += sample->latency_sum_ns;
    }
    assert_int_equal(sum.end_ns, report->elapsed_ns);
    assert_int_equal(sum.read_ios, report->read_ios);
    assert_int_equal(sum.write_ios, report->write_ios);
    assert_int_equal(sum.read_bytes, report->read_bytes);
    assert_int_equal(sum.write_bytes, report->write_bytes);
    assert_present(report->latency);
    assert_int_equal(sum.latency_sum_ns, report->latency->sum_ns);
    assert_int_equal(sum.read_ios + sum.write_ios, report->latency->count);
}
