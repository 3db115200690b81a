#include "agent/sim/playback.h"

#include <math.h>

#include "agent/sim/chance.h"
#include "agent/sim/wear.h"
#include "proto/clock.h"

/* There is nothing to watch in a pause. */
enum { IDLE_SPEEDUP = 50 };
static const uint64_t shortest_sleep_ns = 10 * NS_PER_MS;
static const uint64_t longest_catch_up_ns = 100 * NS_PER_MS;

/* How latencies lie around their mean, before they are scaled to it. */
static const struct latency_class {
    double up_to; /* the share of the requests in this class and those before it */
    double usual, collecting;
} latency_classes[] = {
    {0.15, 0.78, 0.35}, {0.40, 0.88, 0.5}, {0.65, 0.97, 0.7}, {0.85, 1.08, 1.1}, {0.95, 1.25, 2},
    {0.985, 1.5, 3.5},  {0.996, 1.9, 6},   {0.9995, 2.8, 11}, {0.99995, 5, 20},  {1, 11, 45},
};
enum { LATENESS_GROUPS = 16 };

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static void read_sensor(const struct playback *playback, struct sample *sample)
{
    int16_t centi_c = (int16_t)(10 * round(10 * playback->model->temperature_c));
    if (playback->step->read_sensors || sample->write_ios > 0)
        control_note_temperature(playback->control, centi_c);
    if (playback->step->read_sensors) {
        sample->sensor_count = 1;
        sample->temperatures_centi_c[0] = centi_c;
    }
}

static int compare_tallies(const void *left, const void *right)
{
    const struct tally *a = left, *b = right;
    return (a->ns > b->ns) - (a->ns < b->ns);
}

/* Of the requests in the sample, which it then forgets. */
static uint64_t take_p99_ns(struct playback *playback)
{
    AUTO_FREE struct tally *tallies = TAKE(playback->tallies);
    size_t count = playback->tally_count;
    playback->tally_count = 0;
    if (count == 0)
        return 0;
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    uint64_t all = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        all += tallies[i].count;
    size_t place = 0;
    while (100 * (below + tallies[place].count) < 99 * all)
        below += tallies[place++].count;
    return tallies[place].ns;
}

static void give_sample(struct playback *playback)
{
    struct sample *sample = &playback->sample;
    sample->end_ns = playback->report->elapsed_ns;
    sample->latency_p99_ns = take_p99_ns(playback);
    if (playback->model->profile->heat.idle_c > 0)
        read_sensor(playback, sample);
    control_take_sample(playback->control, sample);
    *sample = (struct sample){.stream = sample->stream};
}

static void keep_pace(struct playback *playback, uint64_t real_ns)
{
    uint64_t now_ns = clock_boot_ns();
    if (playback->real_until_ns + longest_catch_up_ns < now_ns)
        playback->real_until_ns = now_ns;
    playback->real_until_ns += real_ns;
    if (playback->real_until_ns > now_ns + shortest_sleep_ns)
        control_sleep_until(playback->control, playback->real_until_ns);
}

static void advance(struct playback *playback, uint64_t length_ns, uint64_t speedup)
{
    playback->report->elapsed_ns += length_ns;
    playback->sample.interval_ns += length_ns;
    if (playback->speed > 0)
        keep_pace(playback, length_ns / playback->speed / speedup);
    if (playback->sample.interval_ns == playback->step->sample_interval_ns)
        give_sample(playback);
}

/* No slice may run over the end of a sample. */
static uint64_t room_ns(const struct playback *playback, uint64_t until_ns)
{
    uint64_t interval_ns = playback->step->sample_interval_ns;
    return least(until_ns - playback->report->elapsed_ns,
                 interval_ns > 0 ? interval_ns - playback->sample.interval_ns : NS_PER_S);
}

static void add_response(struct playback *playback, const struct served *served, uint64_t ns,
                         uint64_t count)
{
    struct histogram *response = histogram_at(&playback->report->response);
    uint64_t groups = served->first_late_ns == served->last_late_ns ? 1 : LATENESS_GROUPS;
    for (uint64_t group = 0; group < groups; group++) {
        double along = ((double)group + 0.5) / (double)groups;
        double late_ns =
            served->first_late_ns + along * (served->last_late_ns - served->first_late_ns);
        histogram_add(response, ns + (uint64_t)late_ns,
                      count * (group + 1) / groups - count * group / groups);
    }
}

static void add_latency(struct playback *playback, const struct served *served, uint64_t ns,
                        uint64_t count)
{
    if (count == 0)
        return;
    histogram_add(histogram_at(&playback->latencies[served->are_writes]), ns, count);
    if (playback->step->sample_interval_ns > 0)
        *ARRAY_APPEND(playback->tallies, playback->tally_count) = (struct tally){ns, count};
    playback->sample.latency_sum_ns += ns * count;
    playback->sample.latency_max_ns = most(playback->sample.latency_max_ns, ns);
    const struct step_load *load = step_load(playback->step);
    if (load != NULL && load_has_rate(load))
        add_response(playback, served, ns, count);
}

static double class_factor(size_t index, bool collecting)
{
    return collecting ? latency_classes[index].collecting : latency_classes[index].usual;
}

/* The classes are filled in proportion, and then scaled so that their mean is exact. */
static void spread_latencies(struct playback *playback, const struct served *served)
{
    uint64_t count = served->count - served->delayed;
    bool collecting = served->collecting;
    uint64_t counts[COUNT_OF(latency_classes)];
    double dither = chance_uniform(&playback->model->chance);
    double weight = 0;
    uint64_t placed = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        counts[i] = least(count, (uint64_t)(latency_classes[i].up_to * (double)count + dither));
        counts[i] -= placed;
        placed += counts[i];
        weight += (double)counts[i] * class_factor(i, collecting);
    }
    double unit_ns = served->mean_ns * (double)count / weight;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        add_latency(playback, served, (uint64_t)(unit_ns * class_factor(i, collecting)), counts[i]);
}

void playback_add(struct playback *playback, const struct served *served)
{
    struct sample *sample = &playback->sample;
    struct step_report *report = playback->report;
    if (served->are_writes) {
        sample->write_ios += served->count;
        sample->write_bytes += served->bytes;
        report->write_ios += served->count;
        report->write_bytes += served->bytes;
    } else {
        sample->read_ios += served->count;
        sample->read_bytes += served->bytes;
        report->read_ios += served->count;
        report->read_bytes += served->bytes;
    }
    /* These were made in time, and then waited at the drive. */
    add_latency(playback, &(struct served){.are_writes = served->are_writes},
                playback->stalled_ns + (uint64_t)served->mean_ns, served->delayed);
    if (served->count > served->delayed)
        spread_latencies(playback, served);
}

void playback_pass_busy(struct playback *playback, uint64_t length_ns)
{
    playback->report->busy_ns += length_ns;
    if (length_ns > 0)
        advance(playback, length_ns, 1);
}

/* The last request of all may be short, so bytes can be under count blocks. */
static void add_requests(struct playback *playback, const struct traffic *traffic,
                         const struct slice *slice, uint64_t count, uint64_t bytes)
{
    double dither = chance_uniform(&playback->model->chance);
    /* Little's law. */
    double mean_ns = (double)traffic->depth * slice->seconds * NS_PER_S / slice->requests;
    uint64_t delayed = playback->stalled_ns > 0 ? least(count, traffic->depth) : 0;
    struct served reads = {.collecting = slice->collecting};
    reads.count = least(count, (uint64_t)(traffic->read_share * (double)count + dither));
    reads.bytes = least(bytes, reads.count * traffic->block_bytes);
    reads.mean_ns =
        mean_ns / (traffic->read_share + (1 - traffic->read_share) * slice->write_slowness);
    reads.delayed = delayed * reads.count / count;
    playback_add(playback, &reads);
    playback_add(playback, &(struct served){.are_writes = true,
                                            .count = count - reads.count,
                                            .bytes = bytes - reads.bytes,
                                            .mean_ns = reads.mean_ns * slice->write_slowness,
                                            .collecting = slice->collecting,
                                            .delayed = delayed - reads.delayed});
    playback->stalled_ns = 0;
}

/* Noise and heat are worked out each second. Only a load that lasts for months is sampled less than
 * once a minute, and it goes a sample at a time unless the drive can throttle. */
static uint64_t slice_limit_ns(const struct playback *playback)
{
    uint64_t interval_ns = playback->step->sample_interval_ns;
    bool coarse = interval_ns > NS_PER_MINUTE && playback->model->profile->heat.limit_c == 0;
    return coarse ? interval_ns : NS_PER_S;
}

uint64_t playback_room_ns(const struct playback *playback, uint64_t until_ns)
{
    return least(room_ns(playback, until_ns), slice_limit_ns(playback));
}

static uint64_t play_slice(struct playback *playback, const struct traffic *traffic,
                           uint64_t left_bytes, uint64_t most_ns)
{
    uint64_t left = (left_bytes - 1) / traffic->block_bytes + 1;
    double wanted = (double)left - playback->begun_request;
    struct slice slice = model_serve(playback->model, traffic, (double)most_ns / NS_PER_S, wanted);
    uint64_t length_ns = least(most_ns, (uint64_t)ceil(slice.seconds * NS_PER_S));

    double done =
        slice.requests >= wanted ? (double)left : playback->begun_request + slice.requests;
    uint64_t count = (uint64_t)done;
    uint64_t bytes = least(left_bytes, count * traffic->block_bytes);
    playback->begun_request = done - (double)count;
    if (slice.requests == 0)
        playback->stalled_ns += length_ns;
    if (count > 0)
        add_requests(playback, traffic, &slice, count, bytes);
    playback_pass_busy(playback, length_ns);
    return bytes;
}

uint64_t playback_traffic(struct playback *playback, const struct traffic *traffic,
                          uint64_t limit_bytes, uint64_t until_ns)
{
    /* A request more, so that the drive is surely dead when it stops. */
    double life_bytes = wear_left_bytes(playback->model, traffic) + (double)traffic->block_bytes;
    if (life_bytes < (double)limit_bytes)
        limit_bytes = wear_is_dead(playback->model) ? 0 : (uint64_t)life_bytes;
    uint64_t done_bytes = 0;
    while (done_bytes < limit_bytes && playback->report->elapsed_ns < until_ns &&
           !control_stopping(playback->control))
        done_bytes += play_slice(playback, traffic, limit_bytes - done_bytes,
                                 playback_room_ns(playback, until_ns));
    return done_bytes;
}

void playback_idle(struct playback *playback, uint64_t length_ns)
{
    uint64_t until_ns = playback->report->elapsed_ns + length_ns;
    while (playback->report->elapsed_ns < until_ns && !control_stopping(playback->control)) {
        uint64_t slice_ns = room_ns(playback, until_ns);
        model_idle(playback->model, (double)slice_ns / NS_PER_S);
        advance(playback, slice_ns, IDLE_SPEEDUP);
    }
}

uint64_t playback_discard(struct playback *playback, struct span span)
{
    return playback->report->elapsed_ns +
           (uint64_t)(model_discard(playback->model, span) * NS_PER_S);
}

void playback_finish(struct playback *playback)
{
    AUTO_FREE struct histogram *reads = TAKE(playback->latencies[0]);
    AUTO_FREE struct histogram *writes = TAKE(playback->latencies[1]);
    step_report_set_latencies(playback->report, reads, writes);
    if (playback->step->sample_interval_ns > 0 && playback->sample.interval_ns > 0)
        give_sample(playback);
    free(TAKE(playback->tallies));
}
