#include "tests/unit/schedule/rig.h"

#include <string.h>

#include "proto/text.h"
#include "tests/unit/unit.h"

static uint64_t daemon_now_ns(const struct rig *rig)
{
    return rig->now_ns + rig->daemon_ahead_ns;
}

static void note_release(struct rig *rig, const struct effect *effect)
{
    const struct scheduled_run *run = id_map_find(&rig->scheduler->runs, effect->run);
    *ARRAY_APPEND(rig->jobs, rig->job_count) =
        (struct released_job){.run = effect->run,
                              .number = effect->progress.active_job,
                              .trial = effect->progress.trial,
                              .job = effect->progress.job,
                              .attempt = effect->progress.retries + 1,
                              .start_ns = rig->now_ns,
                              .end_ns = rig->now_ns + outlook_next_job(run)->expected_ns};
}

void rig_send(struct rig *rig, struct event event)
{
    CLEANUP(effects_free) struct effects effects = {0};
    event.bench = RIG_BENCH;
    event.clock_ns = rig->now_ns;
    schedule_step(rig->scheduler, &event, daemon_now_ns(rig), &effects);
    for (size_t i = 0; i < effects.count; i++) {
        const struct effect *effect = &effects.items[i];
        rig->told[effect->type]++;
        if (effect->reason != NULL)
            text_copy(rig->reason, sizeof rig->reason, effect->reason);
        if (effect->type == EFFECT_RELEASE)
            note_release(rig, effect);
        if (effect->type == EFFECT_RUN_DONE)
            rig->run_end_ns = rig->now_ns;
    }
}

void rig_hello(struct rig *rig, bool new_session)
{
    uint64_t held[RIG_MAX_DRIVES];
    size_t count = 0;
    for (size_t i = 0; i < rig->job_count; i++) {
        rig->jobs[i].ended |= new_session;
        if (!rig->jobs[i].ended)
            held[count++] = rig->jobs[i].number;
    }
    rig_send(rig, (struct event){.type = EVENT_HELLO,
                                 .new_session = new_session,
                                 .slots = rig->slots,
                                 .jobs = held,
                                 .job_count = count,
                                 .drives = rig->drives,
                                 .drive_count = rig->drive_count});
}

void rig_open(struct rig *rig, size_t drives, uint64_t slots)
{
    *rig = (struct rig){.scheduler = schedule_new(1000),
                        .now_ns = SECONDS(100),
                        .daemon_ahead_ns = SECONDS(5000),
                        .slots = slots,
                        .drive_count = drives};
    for (size_t i = 0; i < drives; i++)
        rig->drives[i] = (struct drive_sighting){.id = (int64_t)i + 1, .presence = DRIVE_READY};
    rig_hello(rig, true);
}

void rig_close(struct rig *rig)
{
    schedule_free(rig->scheduler);
    free(rig->jobs);
}

void rig_submit(struct rig *rig, int64_t run, int64_t drive, const struct test_shape *shapes)
{
    struct event event = {.type = EVENT_SUBMIT, .run = run, .drive = drive};
    for (; shapes->count > 0; shapes++) {
        for (size_t i = 0; i < shapes->count; i++) {
            struct job_outline *jobs = memory_new(2, sizeof *jobs);
            jobs[0] = (struct job_outline){.expected_ns = shapes->prepare_ns};
            jobs[1] = (struct job_outline){PAUSE_NS, shapes->measure_ns, true};
            *ARRAY_APPEND(event.trials, event.trial_count) =
                (struct trial_outline){.jobs = jobs, .job_count = shapes->measure_ns > 0 ? 2 : 1};
        }
    }
    rig_send(rig, event);
}

void rig_end_job(struct rig *rig, size_t index, enum job_outcome outcome, const char *reason)
{
    rig->jobs[index].ended = true;
    rig->jobs[index].end_ns = rig->now_ns;
    rig_send(rig, (struct event){.type = EVENT_JOB_END,
                                 .run = rig->jobs[index].run,
                                 .end = {outcome, reason, rig->now_ns}});
}

static uint64_t next_moment_ns(const struct rig *rig, uint64_t until_ns)
{
    uint64_t next_ns = rig->now_ns + SECONDS(20) < until_ns ? rig->now_ns + SECONDS(20) : until_ns;
    if (rig->scheduler->wake_ns < next_ns + rig->daemon_ahead_ns)
        next_ns = rig->scheduler->wake_ns - rig->daemon_ahead_ns;
    for (size_t i = 0; i < rig->job_count; i++)
        if (!rig->jobs[i].ended && rig->jobs[i].end_ns < next_ns)
            next_ns = rig->jobs[i].end_ns;
    return next_ns > rig->now_ns ? next_ns : rig->now_ns;
}

void rig_advance(struct rig *rig, uint64_t ns)
{
    for (uint64_t until_ns = rig->now_ns + ns; rig->now_ns < until_ns;) {
        rig->now_ns = next_moment_ns(rig, until_ns);
        if (daemon_now_ns(rig) >= rig->scheduler->wake_ns)
            rig_send(rig, (struct event){.type = EVENT_TICK});
        for (size_t i = 0; i < rig->job_count; i++)
            if (!rig->jobs[i].ended && rig->jobs[i].end_ns <= rig->now_ns)
                rig_end_job(rig, i, JOB_DONE, NULL);
        rig_send(rig, (struct event){.type = EVENT_HEARD});
    }
}

struct trial_outline *copy_trials(const struct trial_outline *trials, size_t count)
{
    struct trial_outline *copy = memory_new(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = trials[i];
        copy[i].jobs = memory_new(trials[i].job_count, sizeof *copy[i].jobs);
        memcpy(copy[i].jobs, trials[i].jobs, trials[i].job_count * sizeof *copy[i].jobs);
    }
    return copy;
}

void rig_restart_daemon(struct rig *rig, int64_t daemon_ahead_ns, uint64_t guessed_quiet_ns)
{
    struct scheduler *old = rig->scheduler;
    rig->scheduler = schedule_new(old->last_job_number + 1000);
    rig->daemon_ahead_ns = daemon_ahead_ns;
    schedule_restore_bench(rig->scheduler, RIG_BENCH, daemon_now_ns(rig));
    for (const struct scheduled_drive *drive = old->bench_list->drives; drive != NULL;
         drive = drive->next) {
        schedule_restore_drive(rig->scheduler, drive->id, RIG_BENCH, drive->simulated);
        for (const struct scheduled_run *run = drive->runs; run != NULL; run = run->next) {
            struct stored_run stored = {.id = run->id,
                                        .drive = drive->id,
                                        .trials = copy_trials(run->trials, run->trial_count),
                                        .trial_count = run->trial_count,
                                        .progress = run->progress,
                                        .quiet_for_ns = guessed_quiet_ns};
            schedule_restore_run(rig->scheduler, &stored, daemon_now_ns(rig));
        }
    }
    schedule_free(old);
}

struct outlook rig_outlook(const struct rig *rig, int64_t run)
{
    const struct scheduled_run *found = id_map_find(&rig->scheduler->runs, run);
    assert_present(found);
    return outlook_of_run(found, daemon_now_ns(rig));
}
