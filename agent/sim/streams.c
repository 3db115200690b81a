#include "agent/sim/streams.h"

#include <math.h>
#include <sys/param.h>

#include "agent/engine/cadence.h"
#include "agent/sim/wear.h"
#include "proto/clock.h"

struct stream {
    struct playback *playback;
    double requests; /* so far; not whole */
    double backlog;
};

static double most_requests(const struct step_load *load)
{
    if (load->limit_bytes == 0)
        return INFINITY;
    return ceil((double)load->limit_bytes / load_mean_bytes(load));
}

static uint64_t end_ns(const struct stream *stream)
{
    uint64_t duration_ns = stream->playback->step->duration_ns;
    return duration_ns > 0 ? duration_ns : PLAYBACK_NO_LIMIT;
}

static bool has_ended(const struct stream *stream)
{
    const struct playback *playback = stream->playback;
    return playback->report->elapsed_ns >= end_ns(stream) ||
           stream->requests >= most_requests(&playback->step->load);
}

/* Its counts follow from its total so far, so that rounding never adds up. */
static struct served find_new(const struct stream *stream, bool writes)
{
    const struct step_load *load = &stream->playback->step->load;
    const struct step_report *report = stream->playback->report;
    uint64_t all = (uint64_t)stream->requests, reads = all * load->read_percent / 100;
    uint64_t count = writes ? all - reads : reads;
    uint64_t bytes = (uint64_t)ceil((double)count * load_mean_bytes_of(load, writes));
    return (struct served){.are_writes = writes,
                           .count = count - (writes ? report->write_ios : report->read_ios),
                           .bytes = bytes - (writes ? report->write_bytes : report->read_bytes)};
}

static double lateness_ns(const struct step_load *load, double backlog)
{
    return load_has_rate(load) ? backlog / load_offered_iops(load) * NS_PER_S : 0;
}

static void add_requests(struct stream *stream, const struct claim *claim, bool collecting)
{
    struct playback *playback = stream->playback;
    const struct step_load *load = &playback->step->load;
    uint64_t stalled = playback->stalled_ns > 0 ? load->depth * load->threads : 0;
    double first_late_ns = lateness_ns(load, claim->backlog);
    uint64_t added = 0;
    for (int writes = 0; writes < 2; writes++) {
        struct served served = find_new(stream, writes);
        served.mean_ns = NS_PER_S * (writes ? claim->write_latency_s : claim->read_latency_s);
        served.collecting = collecting;
        served.delayed = MIN(served.count, stalled);
        served.first_late_ns = first_late_ns;
        served.last_late_ns = lateness_ns(load, stream->backlog);
        playback_add(playback, &served);
        stalled -= served.delayed;
        added += served.count;
    }
    if (added > 0)
        playback->stalled_ns = 0;
}

static void add_flushes(struct playback *playback, double latency_s)
{
    struct step_report *report = playback->report;
    uint64_t flush_every = playback->step->load.flush_every;
    uint64_t before = report->flush_latency != NULL ? report->flush_latency->count : 0;
    uint64_t flushes = flush_every > 0 ? report->write_ios / flush_every - before : 0;
    if (flushes > 0)
        histogram_add(histogram_at(&report->flush_latency), (uint64_t)(latency_s * NS_PER_S),
                      flushes);
}

static void take_slice(struct stream *stream, const struct claim *claim, const struct slice *slice,
                       uint64_t length_ns)
{
    struct playback *playback = stream->playback;
    const struct step_load *load = &playback->step->load;
    double requests = claim->iops * slice->seconds;
    bool reaches_volume = requests >= claim->most_requests * (1 - 1e-9);
    stream->requests = reaches_volume ? most_requests(load) : stream->requests + requests;
    stream->backlog =
        fmax(0, stream->backlog + load_offered_iops(load) * slice->seconds - requests);
    if (claim->iops == 0)
        playback->stalled_ns += length_ns;
    add_requests(stream, claim, slice->collecting);
    add_flushes(playback, claim->flush_latency_s);
    playback_pass_busy(playback, length_ns);
}

/* False once all have ended. */
static bool play_slice(struct model *model, struct stream *streams, size_t count)
{
    struct claim claims[STEP_MAX_STREAMS];
    struct stream *running[STEP_MAX_STREAMS];
    size_t claimed = 0;
    uint64_t most_ns = PLAYBACK_NO_LIMIT;
    for (struct stream *stream = streams; stream < streams + count; stream++) {
        const struct step *step = stream->playback->step;
        if (has_ended(stream))
            continue;
        if (step_writes(step) && wear_is_dead(model))
            return false;
        uint64_t room_ns = playback_room_ns(stream->playback, end_ns(stream));
        most_ns = MIN(most_ns, room_ns);
        running[claimed] = stream;
        claims[claimed++] =
            (struct claim){step, stream->backlog, most_requests(&step->load) - stream->requests};
    }
    if (claimed == 0)
        return false;
    struct slice slice = model_serve_streams(model, claims, claimed, (double)most_ns / NS_PER_S);
    uint64_t length_ns = MIN(most_ns, (uint64_t)ceil(slice.seconds * NS_PER_S));
    for (size_t i = 0; i < claimed; i++)
        take_slice(running[i], &claims[i], &slice, length_ns);
    return true;
}

static void add_unserved(const struct stream *stream)
{
    const struct step_load *load = &stream->playback->step->load;
    if (stream->backlog >= 1 && stream->requests < most_requests(load))
        cadence_add_unserved(histogram_at(&stream->playback->report->response),
                             load_offered_iops(load), (uint64_t)lateness_ns(load, stream->backlog));
}

void sim_play_streams(struct playback *playback)
{
    size_t count = step_count_streams(playback->step);
    struct playback others[STEP_MAX_STREAMS];
    struct stream streams[STEP_MAX_STREAMS] = {{playback}};
    for (size_t i = 1; i < count; i++) {
        others[i] = *playback;
        others[i].step += i;
        others[i].report += i;
        others[i].sample.stream = (uint8_t)i;
        streams[i].playback = &others[i];
    }
    bool goes_on = true;
    while (goes_on && !control_stopping(playback->control))
        goes_on = play_slice(playback->model, streams, count);
    for (size_t i = 0; i < count; i++)
        add_unserved(&streams[i]);
    for (size_t i = 1; i < count; i++)
        playback_finish(&others[i]);
}
