#include "agent/sim/model.h"

#include <math.h>

#include "agent/sim/chance.h"
#include "agent/sim/wear.h"

static const double tidy_after_s = 2;
static const double discard_command_s = 0.002;
static const double purge_s = 3;
static const double throttle_hysteresis_c = 2;
static const double cooled_within_c = 0.2;

void model_open(struct model *model, const struct profile *profile, uint64_t seed)
{
    *model = (struct model){.profile = profile,
                            .chance = seed,
                            .buffered = true,
                            .temperature_c = profile->heat.idle_c};
    flash_open(&model->flash, profile);
}

/* The temperature nears the one at which this load would hold it. */
static void pass_heat(struct model *model, double seconds, double read_bytes, double write_bytes)
{
    const struct profile *profile = model->profile;
    double reading = fmin(1, read_bytes / seconds / profile->read.bytes_per_s);
    double writing = fmin(1, write_bytes / seconds / profile->write.mode.bytes_per_s);
    double idle_c = profile->heat.idle_c;
    double rise_c =
        reading * (profile->heat.reading_c - idle_c) + writing * (profile->heat.writing_c - idle_c);
    double goal_c = idle_c + rise_c / fmax(1, reading + writing);
    model->temperature_c +=
        (goal_c - model->temperature_c) * -expm1(-seconds / profile->heat.time_constant_s);

    double limit_c = profile->heat.limit_c - (model->throttled ? throttle_hysteresis_c : 0);
    bool throttled = profile->heat.limit_c > 0 && model->temperature_c >= limit_c;
    model->throttle_count += throttled && !model->throttled;
    model->throttled = throttled;
}

static void pass_time(struct model *model, double seconds, double read_bytes, double write_bytes)
{
    double stopped_s = fmin(seconds, model->stop_left_s);
    model->stop_left_s -= stopped_s;
    model->slowdown_left_s = fmax(0, model->slowdown_left_s - (seconds - stopped_s));
    model->powered_s += seconds;
    model->read_bytes += read_bytes;
    if (seconds > 0)
        pass_heat(model, seconds, read_bytes, write_bytes);
}

/* The share of its speed that discards and heat leave the drive, and for how long at most. */
static double speed_left(const struct model *model, double *most_s)
{
    if (model->stop_left_s > 0) {
        *most_s = fmin(*most_s, model->stop_left_s);
        return 0;
    }
    double speed = model->throttled ? model->profile->heat.throttled_speed : 1;
    if (model->slowdown_left_s <= 0)
        return speed;
    *most_s = fmin(*most_s, model->slowdown_left_s);
    return speed * model->profile->trim.speed;
}

static double draw_noise(struct model *model, const struct traffic *traffic,
                         const struct write_path *path)
{
    double jitter = path->collecting ? model->profile->collection.jitter : path->mode->jitter;
    double random_writes = traffic->pattern != PATTERN_SEQUENTIAL ? 1 - traffic->read_share : 0;
    return chance_factor(&model->chance, hypot(model->profile->noise, jitter * random_writes));
}

struct slice model_serve(struct model *model, const struct traffic *traffic, double most_s,
                         double most_requests)
{
    struct flash *flash = &model->flash;
    bool random = traffic->pattern != PATTERN_SEQUENTIAL;
    double read_each = (double)traffic->block_bytes * traffic->read_share;
    double written_each = (double)traffic->block_bytes - read_each;
    struct write_path path = flash_plan_write(flash, random);
    struct cost read = timing_read(model->profile, traffic, flash_inspect(flash, traffic->span));
    struct cost write = timing_write(flash, traffic, &path, model->buffered);
    double iops = speed_left(model, &most_s) * draw_noise(model, traffic, &path) /
                  timing_interval_s(model->profile, traffic, read, write);
    if (written_each > 0) {
        iops *= path.speed;
        most_s = fmin(most_s, path.most_s);
        most_requests = fmin(most_requests, path.most_bytes / written_each);
    }

    struct slice slice = {.seconds = most_s, .collecting = path.collecting && written_each > 0};
    double work_s =
        (double)traffic->depth * timing_blend(read, traffic->read_share, write).saturated_s;
    slice.write_slowness = timing_latency_s(write, work_s) / timing_latency_s(read, work_s);
    slice.requests = iops * slice.seconds;
    if (slice.requests > most_requests) {
        slice.requests = most_requests;
        slice.seconds = most_requests / iops;
    }
    if (written_each > 0)
        flash_write(flash, traffic->span, slice.requests * written_each, slice.seconds, random,
                    traffic->pattern == PATTERN_RANDOM);
    wear_add(model, traffic, slice.requests * written_each);
    pass_time(model, slice.seconds, slice.requests * read_each, slice.requests * written_each);
    model->quiet_s = 0;
    return slice;
}

static struct traffic traffic_of(const struct step *step, enum step_pattern pattern, bool writes)
{
    return (struct traffic){.span = {step->offset_bytes, step->length_bytes},
                            .pattern = pattern,
                            .read_share = (double)step->load.read_percent / 100,
                            .block_bytes = (uint64_t)load_mean_bytes_of(&step->load, writes)};
}

static struct cost cost_of(struct model *model, const struct step *step, enum step_pattern pattern,
                           bool writes)
{
    struct flash *flash = &model->flash;
    struct traffic traffic = traffic_of(step, pattern, writes);
    if (!writes)
        return timing_read(model->profile, &traffic, flash_inspect(flash, traffic.span));
    struct write_path path = flash_plan_write(flash, pattern != PATTERN_SEQUENTIAL);
    return timing_write(flash, &traffic, &path, model->buffered);
}

static struct cost mean_cost_of(struct model *model, const struct step *step, bool writes)
{
    struct cost own = cost_of(model, step, step->load.pattern, writes);
    if (step->load.sequential_percent == 0)
        return own;
    return timing_blend(cost_of(model, step, PATTERN_SEQUENTIAL, writes),
                        (double)step->load.sequential_percent / 100, own);
}

/* What the drive's state allows the next slice of streams. */
struct allowance {
    double speed, most_s, most_written_bytes;
    bool collecting;
};

static struct allowance price_claims(struct model *model, struct claim *claims, size_t count,
                                     double most_s)
{
    struct allowance allowance = {.most_s = most_s, .most_written_bytes = INFINITY};
    double speed = speed_left(model, &allowance.most_s), housekeeping = 1;
    for (size_t i = 0; i < count; i++) {
        const struct step *step = claims[i].step;
        struct traffic traffic = traffic_of(step, step->load.pattern, true);
        struct write_path path =
            flash_plan_write(&model->flash, step->load.pattern != PATTERN_SEQUENTIAL);
        claims[i].read = mean_cost_of(model, step, false);
        claims[i].write = mean_cost_of(model, step, true);
        claims[i].flush_s = model->buffered ? model->profile->write.unbuffered_latency_s : 0;
        claims[i].speed = draw_noise(model, &traffic, &path);
        if (step->load.read_percent == 100)
            continue;
        allowance.collecting |= path.collecting;
        housekeeping = fmin(housekeeping, path.speed);
        allowance.most_s = fmin(allowance.most_s, path.most_s);
        allowance.most_written_bytes = fmin(allowance.most_written_bytes, path.most_bytes);
    }
    allowance.speed = speed * housekeeping;
    return allowance;
}

static double written_per_s(const struct claim *claim)
{
    const struct step_load *load = &claim->step->load;
    return claim->iops * (double)(100 - load->read_percent) / 100 * load_mean_bytes_of(load, true);
}

static void take_claims(struct model *model, const struct claim *claims, size_t count,
                        double seconds)
{
    double read_bytes = 0, written_bytes = 0, unspent_s = seconds;
    for (size_t i = 0; i < count; i++) {
        const struct step *step = claims[i].step;
        struct traffic traffic = traffic_of(step, step->load.pattern, false);
        read_bytes += claims[i].iops * seconds * traffic.read_share * (double)traffic.block_bytes;
        if (step->load.read_percent == 100)
            continue;
        double bytes = written_per_s(&claims[i]) * seconds;
        flash_write(&model->flash, traffic.span, bytes, unspent_s,
                    traffic.pattern != PATTERN_SEQUENTIAL, traffic.pattern == PATTERN_RANDOM);
        wear_add(model, &traffic, bytes);
        written_bytes += bytes;
        unspent_s = 0; /* the flash's time passes once */
    }
    pass_time(model, seconds, read_bytes, written_bytes);
    model->quiet_s = 0;
}

struct slice model_serve_streams(struct model *model, struct claim *claims, size_t count,
                                 double most_s)
{
    struct allowance allowance = price_claims(model, claims, count, most_s);
    sharing_divide(model->profile, claims, count, allowance.speed);
    double seconds = allowance.most_s, all_written_per_s = 0;
    for (size_t i = 0; i < count; i++) {
        seconds = fmin(seconds, sharing_lasts_s(&claims[i]));
        all_written_per_s += written_per_s(&claims[i]);
    }
    if (all_written_per_s > 0)
        seconds = fmin(seconds, allowance.most_written_bytes / all_written_per_s);
    take_claims(model, claims, count, seconds);
    return (struct slice){.seconds = seconds, .collecting = allowance.collecting};
}

void model_idle(struct model *model, double seconds)
{
    model->quiet_s += seconds;
    if (model->quiet_s > tidy_after_s)
        flash_tidy(&model->flash, fmin(seconds, model->quiet_s - tidy_after_s));
    pass_time(model, seconds, 0, 0);
}

double model_discard(struct model *model, struct span span)
{
    const struct profile *profile = model->profile;
    double work = flash_discard(&model->flash, span) / profile->trim.per_bytes;
    /* The whole map is dropped at once, not entry by entry. */
    if ((double)span.length_bytes >= profile->capacity_bytes)
        work = fmin(work, 1);
    model->stop_left_s += work * profile->trim.stop_s;
    model->slowdown_left_s += work * profile->trim.slowdown_s;
    model->quiet_s = 0;
    return discard_command_s + model->stop_left_s;
}

double model_purge(struct model *model)
{
    flash_discard(&model->flash, (struct span){0, (uint64_t)model->profile->capacity_bytes});
    model->stop_left_s = model->slowdown_left_s = 0;
    return purge_s;
}

bool model_has_cooled(const struct model *model)
{
    return model->temperature_c - model->profile->heat.idle_c < cooled_within_c;
}

void model_close(struct model *model)
{
    flash_close(&model->flash);
}
