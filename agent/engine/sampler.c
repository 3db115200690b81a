#include "agent/engine/sampler.h"

#include <string.h>

#include "proto/clock.h"

struct sampler *sampler_new(const struct step *step, size_t meter_count, struct control *control,
                            struct thermometer thermometer)
{
    struct sampler *sampler = memory_new(1, sizeof *sampler);
    sampler->control = control;
    sampler->thermometer = thermometer;
    sampler->gives_samples = step->sample_interval_ns > 0;
    sampler->timetable.interval_ns = sampler->gives_samples ? step->sample_interval_ns : NS_PER_S;
    sampler->meters = meter_count > 0 ? memory_new(meter_count, sizeof *sampler->meters) : NULL;
    sampler->meter_count = meter_count;
    return sampler;
}

void sampler_start(struct sampler *sampler)
{
    sampler->timetable.start_ns = clock_boot_ns();
}

/* A quarter of an interval late: a shorter remainder at the step's end, such as its queue draining,
 * joins the last sample rather than make one whose speed means nothing. */
static uint64_t due_ns(const struct sampler *sampler)
{
    const struct timetable *timetable = &sampler->timetable;
    return timetable->start_ns + (sampler->interval + 1) * timetable->interval_ns +
           timetable->interval_ns / 4;
}

static void close_sample(struct sampler *sampler, uint64_t last_interval, uint64_t end_ns)
{
    struct tally *tally = &sampler->current;
    memset(tally, 0, sizeof *tally);
    for (size_t i = 0; i < sampler->meter_count; i++)
        meter_collect(&sampler->meters[i], last_interval, tally);
    tally_merge(&sampler->total, tally);
    struct histogram *latency = &tally->latency[0];
    histogram_merge(latency, &tally->latency[1]);
    struct sample sample = {
        .end_ns = end_ns,
        .interval_ns = end_ns - sampler->interval * sampler->timetable.interval_ns,
        .read_ios = tally->ios[0],
        .write_ios = tally->ios[1],
        .read_bytes = tally->bytes[0],
        .write_bytes = tally->bytes[1],
        .latency_sum_ns = latency->sum_ns,
        .latency_p99_ns = histogram_percentile(latency, 99),
        .latency_max_ns = latency->max_ns,
        .stream = sampler->stream,
    };
    sampler->interval++;
    if (sampler->thermometer.read != NULL)
        sampler->thermometer.read(sampler->thermometer.context, &sample);
    if (sampler->gives_samples)
        control_take_sample(sampler->control, &sample);
}

uint64_t sampler_advance(struct sampler *sampler, uint64_t now_ns)
{
    while (due_ns(sampler) <= now_ns)
        close_sample(sampler, sampler->interval,
                     (sampler->interval + 1) * sampler->timetable.interval_ns);
    return due_ns(sampler) < now_ns + NS_PER_S ? due_ns(sampler) : now_ns + NS_PER_S;
}

void sampler_finish(struct sampler *sampler, uint64_t end_ns, struct step_report *report)
{
    sampler_advance(sampler, end_ns);
    /* A thread may be held up between its last request and saying so, while a sample is given. */
    uint64_t given_ns = sampler->interval * sampler->timetable.interval_ns;
    report->elapsed_ns = end_ns - sampler->timetable.start_ns;
    if (report->elapsed_ns > given_ns)
        close_sample(sampler, UINT64_MAX, report->elapsed_ns);
    else
        report->elapsed_ns = given_ns;

    const struct tally *total = &sampler->total;
    report->read_ios = total->ios[0];
    report->write_ios = total->ios[1];
    report->read_bytes = total->bytes[0];
    report->write_bytes = total->bytes[1];
    step_report_set_latencies(report, &total->latency[0], &total->latency[1]);
    free(sampler->meters);
    free(sampler);
}
