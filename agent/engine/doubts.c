#include "agent/engine/doubts.h"

#include <math.h>

#include "proto/clock.h"
#include "proto/units.h"

static const double out_of_cpu_share = 0.9;
static const double depth_reached_share = 0.9;
/* In less than this, starting and draining the queue outweigh the rest. */
static const uint64_t shortest_judged_ns = 200 * NS_PER_MS;
static const uint64_t bench_stall_ns = NS_PER_S;
enum { FEWEST_JUDGED_QUEUES = 20 };

/* Some kernels count interrupts in the thread's time too, but no CPU is busier than it was. */
static double share_of_cpu(const struct worker *worker, const struct cpu_times *cpus,
                           uint64_t elapsed_ns)
{
    double own = (double)(worker->cpu_ns + worker->wanting_cpu_ns) / (double)elapsed_ns;
    struct cpu_shares cpu = cpu_times_shares(cpus, worker->last_cpu);
    return fmax(own, fmin(own + cpu.interrupts, cpu.busy));
}

static void flag_cpu(const struct step *step, const struct worker *workers,
                     const struct cpu_times *cpus, struct step_report *report)
{
    double share = 0;
    for (size_t i = 0; i < step->load.threads; i++)
        share = fmax(share, share_of_cpu(&workers[i], cpus, report->elapsed_ns));
    if (share >= out_of_cpu_share)
        json_add_remark(report->flags, "out-of-cpu",
                        "A load thread and its interrupts used or waited for a CPU %.0f%% of the "
                        "time, so the bench rather than the drive may have set the speed.",
                        100 * fmin(1, share));
}

static void flag_interrupts(const struct cpu_times *cpus, struct step_report *report)
{
    for (int cpu = 0; (size_t)cpu < cpus->count; cpu++) {
        double share = cpu_times_shares(cpus, cpu).interrupts;
        if (share >= out_of_cpu_share)
            json_add_remark(report->flags, "out-of-cpu",
                            "CPU %d handled interrupts %.0f%% of the time, so the bench rather "
                            "than the drive may have set the speed.",
                            cpu, 100 * share);
    }
}

/* By Little's law, the latencies' sum over the time is the mean number of requests in flight. */
static void flag_depth(const struct step *step, const struct worker *workers, uint64_t start_ns,
                       struct step_report *report)
{
    uint64_t wanted = step->load.depth * step->load.threads;
    if (report->latency == NULL || report->latency->count < FEWEST_JUDGED_QUEUES * wanted)
        return;
    double mean_working_ns = 0;
    for (size_t i = 0; i < step->load.threads; i++)
        mean_working_ns += (double)(workers[i].ended_ns - start_ns) / (double)step->load.threads;
    double reached = (double)report->latency->sum_ns / mean_working_ns;
    if (reached < depth_reached_share * (double)wanted)
        json_add_remark(report->flags, "depth-not-reached",
                        "On average %.1f requests were in flight, not the %.0f asked for.", reached,
                        (double)wanted);
}

void doubts_flag_load(const struct step *step, const struct worker *workers, uint64_t start_ns,
                      const struct cpu_times *cpus, struct step_report *report)
{
    if (report->elapsed_ns < shortest_judged_ns)
        return;
    flag_cpu(step, workers, cpus, report);
    flag_interrupts(cpus, report);
    if (load_keeps_queue_full(&step->load))
        flag_depth(step, workers, start_ns, report);
}

void doubts_flag_sampling(const struct sampler *sampler, uint64_t overslept_ns,
                          struct step_report *report)
{
    if (overslept_ns >= bench_stall_ns)
        json_add_remark(report->flags, "bench-stalled",
                        "The agent itself stood still for at least %s, so a gap in the samples may "
                        "not be the drive's.",
                        units_format_duration((double)overslept_ns).text);
    for (size_t i = 0; i < sampler->meter_count; i++)
        if (sampler->meters[i].overran)
            json_add_remark(report->flags, "samples-late",
                            "The bench fell behind in taking samples, so some requests count in an "
                            "earlier sample than their own; the totals are right.");
}
