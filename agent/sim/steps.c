#include "agent/sim/steps.h"

#include <sys/param.h>

#include "agent/engine/engine.h"
#include "agent/sim/pages.h"
#include "agent/sim/real_work.h"
#include "agent/sim/spot_check.h"
#include "agent/sim/streams.h"
#include "agent/sim/wear.h"
#include "proto/clock.h"

/* It takes this long to see that a temperature has stopped falling. */
static const uint64_t settling_watch_ns = 30 * NS_PER_S;

static uint64_t limit_or_none(uint64_t limit)
{
    return limit > 0 ? limit : PLAYBACK_NO_LIMIT;
}

static void play_load(struct playback *playback)
{
    const struct step *step = playback->step;
    struct step_report *report = playback->report;
    struct traffic traffic = {.span = {step->offset_bytes, step->length_bytes},
                              .pattern = step->load.pattern,
                              .read_share = (double)step->load.read_percent / 100,
                              .block_bytes = step->load.block_bytes,
                              .depth = step->load.depth * step->load.threads};
    uint64_t left_bytes = limit_or_none(step->load.limit_bytes);
    if (step->load.disturbance.kind != DISTURB_NONE) {
        left_bytes -=
            playback_traffic(playback, &traffic, left_bytes, step->load.disturbance.after_ns);
        if (report->elapsed_ns < step->load.disturbance.after_ns)
            return;
        step_report_add_event(report, "trim-start", report->elapsed_ns);
        struct span victim = {step->load.disturbance.offset_bytes,
                              step->load.disturbance.length_bytes};
        uint64_t end_ns = playback_discard(playback, victim);
        left_bytes -= playback_traffic(playback, &traffic, left_bytes, end_ns);
        step_report_add_event(report, "trim-end", report->elapsed_ns);
    }
    playback_traffic(playback, &traffic, left_bytes, limit_or_none(step->duration_ns));
}

static void play_settling(struct playback *playback)
{
    const uint64_t *now_ns = &playback->report->elapsed_ns;
    uint64_t until_ns = limit_or_none(playback->step->duration_ns);
    do
        playback_idle(playback, until_ns - *now_ns < settling_watch_ns ? until_ns - *now_ns
                                                                       : settling_watch_ns);
    while (*now_ns < until_ns && !model_has_cooled(playback->model) &&
           !control_stopping(playback->control));
}

static bool play_kind(struct playback *playback, struct error *error)
{
    const struct step *step = playback->step;
    struct span span = {step->offset_bytes, step->length_bytes};
    switch (step->kind) {
    case STEP_LOAD:
        if (load_is_plain(&step->load))
            play_load(playback);
        else
            sim_play_streams(playback);
        return true;
    case STEP_DISCARD:
        playback_idle(playback, playback_discard(playback, span));
        return true;
    case STEP_IDLE:
        if (step->idle.until_settled)
            play_settling(playback);
        else
            playback_idle(playback, step->duration_ns);
        return true;
    case STEP_PURGE:
        playback_idle(playback, (uint64_t)(model_purge(playback->model) * NS_PER_S));
        json_set_text(playback->report->facts, "method", "simulated erase");
        return true;
    case STEP_WRITE_CACHE:
        playback->model->buffered = step->write_cache.enabled;
        json_set_flag(playback->report->facts, "write_cache", step->write_cache.enabled);
        return true;
    case STEP_REPLAY:
        return sim_play_trace(playback, error);
    case STEP_MAKE_FILESYSTEM:
        sim_play_mkfs(playback);
        return true;
    case STEP_WRITE_PAGES:
    case STEP_CHECK_PAGES:
        sim_play_pages(playback);
        return true;
    case STEP_FILES:
        return sim_play_file_set(playback, error);
    }
    return error_set(error, ERROR_INVALID, "a simulated drive cannot take this kind of step");
}

static void note_throttling(const struct model *model, const struct step *step,
                            uint64_t count_before, struct step_report *report)
{
    if (step->kind != STEP_LOAD || !step->read_sensors || model->profile->heat.limit_c == 0)
        return;
    json_set_count(report->facts, "throttle_count", model->throttle_count - count_before);
    json_set_number(report->facts, "throttle_c", model->profile->heat.limit_c);
}

bool sim_play_step(struct playback *playback, struct error *error)
{
    struct model *model = playback->model;
    const struct step *step = playback->step;
    uint64_t throttle_count = model->throttle_count;
    model->chance ^= step->seed;
    if (!engine_check_ranges(step, (uint64_t)model->profile->capacity_bytes, SIM_SECTOR_BYTES,
                             error))
        return false;
    double idle_s = model->quiet_s;
    bool played = play_kind(playback, error);
    playback_finish(playback);
    bool writes = false;
    for (size_t i = 0; i < step_count_streams(step); i++) {
        note_throttling(model, &step[i], throttle_count, &playback->report[i]);
        sim_spot_check(model, &step[i], idle_s, &playback->report[i]);
        writes |= step_writes(&step[i]);
    }
    if (!played || !writes || !wear_is_dead(model))
        return played;
    if (step->kind != STEP_WRITE_PAGES || !step->pages.survives_errors)
        return error_set(error, ERROR_DRIVE, "the drive failed a write: it is worn out");
    uint64_t failed_bytes = step->length_bytes - playback->report->write_bytes;
    json_set_count(playback->report->facts, "failed_requests",
                   howmany(failed_bytes, step->pages.block_bytes));
    return true;
}
