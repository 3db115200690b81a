#include "daemon/schedule/run_jobs.h"

#include <assert.h>

#include "daemon/schedule/lasting.h"
#include "daemon/schedule/outlook.h"

void run_release_job(const struct turn *turn, struct scheduled_run *run)
{
    assert(run->drive->runs == run && run->progress.active_job == 0);
    if (outlook_is_lasting(run))
        lasting_note_release(turn, run);
    run->progress.started = true;
    run->progress.active_job = ++turn->scheduler->last_job_number;
    run->progress.released_ns = outlook_bench_clock_ns(run->drive->bench, turn->now_ns);
    run->confirmed_ns = 0;
    run->offers = 0;
    run->unheard_of = true;
    run_tell(turn, EFFECT_RELEASE, run, NULL);
    run_save(turn, run);
    turn_tell_bench(turn, EFFECT_ORDERS, run->drive->bench);
}

static void note_pace(struct scheduled_run *run, uint64_t ended_ns)
{
    const struct job_outline *job = outlook_next_job(run);
    bool is_paced = !job->course.cycles && (!job->measures || run->drive->simulated);
    if (!is_paced || ended_ns <= run->progress.released_ns)
        return;
    run->progress.paced_expected_ns += job->expected_ns;
    run->progress.paced_actual_ns += ended_ns - run->progress.released_ns;
}

void run_end_job(const struct turn *turn, struct scheduled_run *run, const struct job_end *end)
{
    struct run_progress *progress = &run->progress;
    const struct run_progress before = *progress;
    progress->active_job = 0;
    progress->stop = STOP_NONE;
    progress->outlived_session = false;
    run->waiting_since_ns = turn->now_ns;
    if (end->outcome == JOB_DONE && !before.outlived_session)
        note_pace(run, end->ended_ns);

    if (before.stop == STOP_CANCEL) {
        run_remove(turn, run);
    } else if (outlook_is_lasting(run)) {
        lasting_end_job(turn, run, &before, end);
    } else if (end->outcome == JOB_FAILED) {
        run_fail(turn, run, end->reason);
    } else if (end->outcome == JOB_INTERRUPTED && end->fault == FAULT_BENCH) {
        run_retry_freely(turn, run, end->reason);
    } else if (end->outcome != JOB_DONE) {
        run_retry(turn, run, end->reason);
    } else if (progress->job + 1 == run->trials[progress->trial].job_count) {
        run_finish_trial(turn, run);
    } else if (before.outlived_session) {
        run_retry(turn, run, "the agent was restarted, so nobody watched the pause");
    } else {
        progress->job++;
        progress->after_job = before.active_job;
        progress->quiet_since_ns = end->ended_ns;
        run_save(turn, run);
    }
}

void run_withdraw_job(const struct turn *turn, struct scheduled_run *run)
{
    assert(run->progress.job == 0 && run->progress.stop == STOP_NONE);
    run_tell(turn, EFFECT_JOB_WITHDRAWN, run, NULL);
    run->progress.active_job = 0;
    run->progress.outlived_session = false;
    run_save(turn, run);
}

void run_lose_job(const struct turn *turn, struct scheduled_run *run, enum job_outcome outcome,
                  const char *reason)
{
    run_tell(turn, EFFECT_JOB_LOST, run, reason);
    run_end_job(turn, run, &(struct job_end){outcome, reason});
}
