#include "agent/sim/sharing.h"

#include <math.h>

enum { HALVINGS = 24 };

bool sharing_is_behind(const struct claim *claim)
{
    return claim->backlog > 0.5;
}

static double read_share_of(const struct claim *claim)
{
    return (double)claim->step->load.read_percent / 100;
}

static struct cost mix_of(const struct claim *claim)
{
    return timing_blend(claim->read, read_share_of(claim), claim->write);
}

/* Writes wait for one another before each flush. */
static double depth_of(const struct claim *claim)
{
    const struct step_load *load = &claim->step->load;
    double depth = (double)load->depth;
    if (load->flush_every > 0 && load->read_percent < 100)
        depth = fmin(depth, (double)load->flush_every / (1 - read_share_of(claim)));
    return depth * (double)load->threads;
}

/* Gives the stream's own part of the pending work. All times are stretched by the slowness. */
static double serve(struct claim *claim, double work_s, double slowness)
{
    const struct step_load *load = &claim->step->load;
    slowness /= claim->speed;
    struct cost mix = mix_of(claim);
    double latency_s = slowness * timing_latency_s(mix, work_s);
    claim->flush_latency_s = slowness * (claim->flush_s + work_s);
    double interval_s = latency_s / depth_of(claim);
    if (load->flush_every > 0)
        interval_s += claim->flush_latency_s * (1 - read_share_of(claim)) /
                      (double)(load->flush_every * load->threads);
    claim->iops = 1 / interval_s;
    if (load_has_rate(load) && !sharing_is_behind(claim))
        claim->iops = fmin(claim->iops, load_offered_iops(load));

    double write_slowness =
        timing_latency_s(claim->write, work_s) / timing_latency_s(claim->read, work_s);
    claim->read_latency_s =
        latency_s / (read_share_of(claim) + (1 - read_share_of(claim)) * write_slowness);
    claim->write_latency_s = claim->read_latency_s * write_slowness;
    /* Little's law. */
    return claim->iops * latency_s * mix.saturated_s;
}

static double serve_all(struct claim *claims, size_t count, double work_s, double slowness)
{
    double pending_s = 0;
    for (size_t i = 0; i < count; i++)
        pending_s += serve(&claims[i], work_s, slowness);
    return pending_s;
}

/* Each stream counts by how busy it alone would keep the drive. */
static double overall_read_share(struct claim *claims, size_t count)
{
    double reading = 0, busy = 0;
    for (size_t i = 0; i < count; i++) {
        double saturated_s = mix_of(&claims[i]).saturated_s;
        serve(&claims[i], depth_of(&claims[i]) * saturated_s, 1);
        busy += claims[i].iops * saturated_s;
        reading += claims[i].iops * saturated_s * read_share_of(&claims[i]);
    }
    return reading / busy;
}

void sharing_divide(const struct profile *profile, struct claim *claims, size_t count, double speed)
{
    if (speed == 0) {
        for (size_t i = 0; i < count; i++)
            claims[i].iops = 0;
        return;
    }
    double slowness = timing_interference(profile, overall_read_share(claims, count)) / speed;
    /* The pending work is the one amount that gives latencies which keep that much pending. */
    double least_s = 0, most_s = 0;
    for (size_t i = 0; i < count; i++)
        most_s += depth_of(&claims[i]) * mix_of(&claims[i]).saturated_s;
    if (serve_all(claims, count, most_s, slowness) >= most_s * (1 - 1e-9))
        return;
    for (int i = 0; i < HALVINGS; i++) {
        double middle_s = (least_s + most_s) / 2;
        if (serve_all(claims, count, middle_s, slowness) > middle_s)
            least_s = middle_s;
        else
            most_s = middle_s;
    }
}

double sharing_lasts_s(const struct claim *claim)
{
    if (claim->iops == 0)
        return INFINITY;
    double seconds = claim->most_requests / claim->iops;
    double gain_per_s = claim->iops - load_offered_iops(&claim->step->load);
    if (sharing_is_behind(claim) && gain_per_s > 0)
        seconds = fmin(seconds, claim->backlog / gain_per_s);
    return seconds;
}
