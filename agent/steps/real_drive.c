#include "agent/steps/real_drive.h"

#include "agent/engine/load.h"
#include "agent/files/file_steps.h"
#include "agent/pages/pages.h"
#include "agent/replay/replay.h"
#include "agent/steps/idle.h"
#include "agent/steps/sensors.h"
#include "proto/clock.h"
#include "proto/units.h"

/* A discard cannot be interrupted, so a stop or a hang is noticed only between chunks. */
static const uint64_t discard_chunk_bytes = GIB;
/* A secure erase says nothing until it is done. */
static const uint64_t purge_timeout_ns = 2 * NS_PER_HOUR;

/* One step on its way. */
struct task {
    struct drive *drive;
    const struct step *step;
    struct control *control;
    struct thermometer thermometer;
    struct step_report *report;
};

static bool discard_range(struct drive *drive, uint64_t offset_bytes, uint64_t length_bytes,
                          struct control *control, struct error *error)
{
    for (uint64_t done = 0; done < length_bytes && !control_stopping(control);
         done += discard_chunk_bytes) {
        uint64_t left = length_bytes - done;
        if (!drive_discard(drive, offset_bytes + done,
                           left < discard_chunk_bytes ? left : discard_chunk_bytes, error))
            return false;
        control_note_progress(control);
    }
    return true;
}

static bool discard_victim(void *drive, const struct step *step, struct control *control,
                           struct error *error)
{
    return discard_range(drive, step->load.disturbance.offset_bytes,
                         step->load.disturbance.length_bytes, control, error);
}

static bool run_load(const struct task *task, struct error *error)
{
    struct load_target target = {.descriptor = drive_descriptor(task->drive),
                                 .numa_node = drive_numa_node(task->drive),
                                 .thermometer = task->thermometer,
                                 .stamps = drive_stamps(task->drive),
                                 .disturb = discard_victim,
                                 .context = task->drive};
    return load_run(&target, task->step, task->control, task->report, error);
}

static bool discard_for_replay(void *context, uint64_t offset_bytes, uint64_t length_bytes,
                               struct error *error)
{
    const struct task *task = context;
    stamps_forget(drive_stamps(task->drive), offset_bytes, length_bytes);
    return discard_range(task->drive, offset_bytes, length_bytes, task->control, error);
}

static bool run_replay(const struct task *task, struct error *error)
{
    struct replay_target target = {drive_descriptor(task->drive), task->thermometer,
                                   discard_for_replay, (void *)task, drive_stamps(task->drive)};
    AUTO_FEED struct feed feed = {0};
    if (!feed_open(&feed, task->control->state, task->step,
                   drive_get_traits(task->drive).sector_bytes, error))
        return false;
    return replay_run(&target, &feed, task->control, task->report, error);
}

static bool is_gone(void *drive, bool patient)
{
    return drive_is_gone(drive, patient);
}

static bool run_pages(const struct task *task, struct error *error)
{
    struct pages_target target = {drive_descriptor(task->drive), task->thermometer, is_gone,
                                  task->drive};
    return pages_run(&target, task->step, task->control, task->report, error);
}

static bool run_discard(const struct task *task, struct error *error)
{
    return discard_range(task->drive, task->step->offset_bytes, task->step->length_bytes,
                         task->control, error);
}

static bool run_purge(const struct task *task, struct error *error)
{
    control_expect_progress(task->control, purge_timeout_ns);
    enum drive_purge outcome = drive_purge(task->drive, task->report, error);
    control_note_progress(task->control);
    if (outcome != DRIVE_PURGE_UNSUPPORTED)
        return outcome == DRIVE_PURGED;
    return discard_range(task->drive, 0, drive_get_traits(task->drive).capacity_bytes,
                         task->control, error);
}

static bool run_write_cache(const struct task *task, struct error *error)
{
    drive_set_write_cache(task->drive, task->step->write_cache.enabled, task->report);
    return true;
}

/* For a step that moves no data: it has a length, and samples of zero if it wants any. */
static bool run_timed(const struct task *task, bool (*run)(const struct task *, struct error *),
                      struct error *error)
{
    struct sampler *sampler = sampler_new(task->step, 0, task->control, task->thermometer);
    sampler_start(sampler);
    bool done = run(task, error);
    sampler_finish(sampler, clock_boot_ns(), task->report);
    return done;
}

static bool run_on_files(const struct task *task, struct error *error)
{
    return files_run_step(task->drive, task->thermometer, task->step, task->control, task->report,
                          error);
}

static bool run_task(const struct task *task, struct error *error)
{
    switch (task->step->kind) {
    case STEP_REPLAY:
        return run_replay(task, error);
    case STEP_LOAD:
        return task->step->filesystem[0] != '\0' ? run_on_files(task, error)
                                                 : run_load(task, error);
    case STEP_MAKE_FILESYSTEM:
    case STEP_FILES:
        return run_on_files(task, error);
    case STEP_WRITE_PAGES:
    case STEP_CHECK_PAGES:
        return run_pages(task, error);
    case STEP_DISCARD:
        return run_timed(task, run_discard, error);
    case STEP_PURGE:
        return run_timed(task, run_purge, error);
    case STEP_WRITE_CACHE:
        return run_timed(task, run_write_cache, error);
    case STEP_IDLE:
        idle_run(task->step, task->thermometer, task->control, task->report);
        return true;
    }
    return error_set(error, ERROR_INVALID, "this agent cannot run this kind of step");
}

static bool run_stamped(const struct task *task, struct error *error)
{
    struct stamps *stamps = drive_stamps(task->drive);
    stamps_begin_step(stamps, task->step);
    if (!run_task(task, error))
        return false;
    if (!control_stopping(task->control))
        stamps_end_step(stamps, task->step, task->report);
    return true;
}

/* What the bench saw of the drive meanwhile bears on all steps that ran together. */
static void share_observations(const struct step_report *total, struct step_report *reports,
                               size_t streams)
{
    for (size_t i = 0; i < streams; i++) {
        json_merge_remarks(reports[i].flags, total->flags);
        json_object_update(reports[i].facts, total->facts);
    }
}

static void judge_depth(struct drive *drive, const struct step *step, struct step_report *total)
{
    uint64_t requests = 0, threads = 0;
    for (size_t i = 0; step->kind == STEP_LOAD && i < step_count_streams(step); i++) {
        /* At a set rate the depth is only a bound. */
        if (load_has_rate(&step[i].load))
            continue;
        requests += step[i].load.depth * step[i].load.threads;
        threads += step[i].load.threads;
    }
    if (step->kind == STEP_REPLAY && !step->replay.keeps_timing)
        drive_judge_depth(drive, step->replay.depth, 1, total);
    else if (requests > 0)
        drive_judge_depth(drive, requests, threads, total);
}

static bool run_step(void *drive, const struct step *step, struct control *control,
                     struct step_report *report, struct error *error)
{
    struct drive_traits traits = drive_get_traits(drive);
    if (!engine_check_ranges(step, traits.capacity_bytes, traits.sector_bytes, error))
        return false;
    control_note_progress(control);
    drive_begin_step(drive, step->kind);
    struct sensors *sensors = sensors_start(drive, step, control);
    struct task task = {drive, step, control, sensors_thermometer(sensors), report};
    bool done = run_stamped(&task, error);
    control_note_progress(control);
    AUTO_STEP_REPORT struct step_report total = step_report_new();
    for (size_t i = 0; i < step_count_streams(step); i++)
        step_report_add_stream(&total, &report[i]);
    json_object_set(total.facts, "flushes", json_object_get(report->facts, "flushes"));
    sensors_stop(sensors, &total);
    judge_depth(drive, step, &total);
    bool counted_all = done && json_get_count(report->facts, "failed_requests") == 0;
    drive_end_step(drive, &total, counted_all);
    share_observations(&total, report, step_count_streams(step));
    if (!done)
        drive_explain_failure(drive, error);
    return done;
}

static enum engine_start begin_job(void *drive, const struct engine_job *job,
                                   struct control *control, json_t *record, struct error *error)
{
    uint64_t left_ns = job->after_job != 0 ? drive_pause_left_ns(drive, job->pause_ns) : 0;
    if (!control_sleep_until(control, clock_boot_ns() + left_ns))
        return ENGINE_STOPPED;
    control_note_progress(control);
    struct drive_job claim = {.id = job->id,
                              .after_job = job->after_job,
                              .opens_run = job->opens_run,
                              .writes = job->writes,
                              .needs_data = job->needs_data,
                              .tests_data = job->tests_data,
                              .keeps_drive = job->keeps_drive};
    enum drive_start start = drive_begin_job(drive, &claim, record, error);
    if (start == DRIVE_STARTED && job->opens_run)
        stamps_forget_all(drive_stamps(drive));
    if (start == DRIVE_STARTED)
        return ENGINE_STARTED;
    return start == DRIVE_SPOILED ? ENGINE_SPOILED : ENGINE_REFUSED;
}

static void end_job(void *drive, bool ends_run, json_t *record)
{
    drive_end_job(drive, ends_run, record);
}

static bool check_undisturbed(void *drive, const struct engine_job *job, struct error *error)
{
    return drive_check_undisturbed(drive, !job->tests_data, error);
}

struct engine real_drive_engine(struct drive *drive)
{
    return (struct engine){drive, begin_job, run_step, end_job, check_undisturbed};
}
