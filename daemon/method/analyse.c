/* What every analysis has in common: it decides which pauses and flags count, checks the record,
 * and then asks the kind. */
#include <math.h>

#include "daemon/method/kind.h"
#include "daemon/method/series/throttling.h"
#include "daemon/method/thresholds.h"
#include "proto/job.h"
#include "proto/text.h"

struct pauses {
    int64_t shortest_ns; /* -1 if there was none */
    uint64_t overrun_ns;
    bool cut_short;
};

static void keep_shorter(int64_t *shortest_ns, uint64_t ns)
{
    if (*shortest_ns < 0 || ns < (uint64_t)*shortest_ns)
        *shortest_ns = (int64_t)ns;
}

static struct pauses check_pauses(const struct trial_record *record)
{
    struct pauses pauses = {.shortest_ns = -1};
    int64_t shortest_gap_ns = -1;
    for (size_t i = 1; i < record->job_count; i++) {
        const struct job_record *job = &record->jobs[i];
        /* Nothing depends on the length of a pause here, and a later one is the test's own hold. */
        if (job->lasting && i == 1 && job->pause_ns > 0)
            pauses.shortest_ns = (int64_t)job->pause_ns;
        if (job->lasting)
            continue;
        /* A wait before another preparation is no pause. */
        if (job->planned_pause_ns == 0 && !job->measures)
            continue;
        keep_shorter(job->planned_pause_ns > 0 ? &pauses.shortest_ns : &shortest_gap_ns,
                     job->pause_ns);
        pauses.cut_short |= job->pause_ns < job->planned_pause_ns;
        if (job->pause_ns > job->planned_pause_ns + pauses.overrun_ns)
            pauses.overrun_ns = job->pause_ns - job->planned_pause_ns;
    }
    if (pauses.shortest_ns < 0)
        pauses.shortest_ns = shortest_gap_ns;
    return pauses;
}

/* How hard a preparation or another point was driven does not bear on a result. What else befell
 * the drive then does. */
static bool bears_on_whole_trial(const char *code)
{
    return text_starts_with(code, "foreign") || text_equal(code, "wrong-data") ||
           text_equal(code, "controller-reset");
}

static void add_flags(struct outcome *outcome, const struct remarks *flags, bool all)
{
    for (size_t i = 0; i < flags->count; i++) {
        const struct remark *flag = &flags->items[i];
        if (all || bears_on_whole_trial(flag->code))
            remarks_add(outcome->arena, &outcome->flags, flag->code, flag->message);
    }
}

static void gather_flags(const struct trial_record *record, size_t result, struct outcome *outcome)
{
    if (record->planned_flags != NULL)
        add_flags(outcome, &record->planned_flags[result], true);
    for (size_t i = 0; i < record->step_count; i++) {
        const struct step *step = &record->steps[i].step;
        struct remarks flags = remarks_from_json(outcome->arena, record->steps[i].report.flags);
        add_flags(outcome, &flags,
                  step->measured ? step->result == result : step->kind != STEP_LOAD);
    }
    for (size_t i = 0; i < record->job_count; i++)
        add_flags(outcome, &record->jobs[i].flags, record->jobs[i].measures);
}

static void report_pauses(struct pauses pauses, struct outcome *outcome)
{
    outcome->pause_ns = pauses.shortest_ns;
    if (pauses.overrun_ns > PAUSE_OVERRUN_LIMIT_NS)
        outcome_flag(outcome, "pause-overrun",
                     "The pause ran %s over, so the drive had more time to recover than planned.",
                     units_format_duration((double)pauses.overrun_ns).text);
    if (pauses.cut_short)
        outcome_fail(outcome, "the pause was shorter than the method asks");
}

static void check_idle_time(const struct step_record *idle, struct outcome *outcome)
{
    double asked_s = (double)idle->step.duration_ns / NS_PER_S;
    double took_s = (double)idle->report.elapsed_ns / NS_PER_S;
    if (took_s < asked_s * (1 - IDLE_SHORT_SHARE) ||
        took_s > asked_s + fmax(IDLE_LONG_S, asked_s * IDLE_LONG_SHARE))
        outcome_fail(outcome, "The idle time \"%s\" lasted %s instead of %s.", idle->step.name,
                     say_seconds(took_s).text, say_seconds(asked_s).text);
}

static void check_steps(const struct trial_record *record, size_t result, struct outcome *outcome)
{
    /* Its cycles are its record, and the job that it still has may have been cut short. */
    if (record->cycles.count > 0)
        return;
    for (size_t i = 0; i < record->step_count; i++) {
        const struct step *step = &record->steps[i].step;
        if (step->kind == STEP_IDLE && !step->idle.until_settled)
            check_idle_time(&record->steps[i], outcome);
    }
    const struct kind *kind = outcome->kind;
    bool derived = kind->is_derived != NULL && kind->is_derived(record, result);
    if (!derived && record_measured(record, result) == NULL)
        outcome_fail(outcome, "Nothing was measured.");
}

static void look_for_throttling(const struct trial_record *record, size_t result,
                                struct outcome *outcome)
{
    for (size_t i = 0; i < record->step_count; i++)
        if (record->steps[i].step.measured && record->steps[i].step.result == result)
            throttling_examine(&record->steps[i], outcome);
}

struct outcome *method_analyse(const struct trial_record *record, struct arena *arena)
{
    const struct kind *kind = kind_of(record->kind);
    struct pauses pauses = check_pauses(record);
    struct outcome *outcomes = arena_new(arena, record->result_count, sizeof *outcomes);
    for (size_t result = 0; result < record->result_count; result++) {
        struct outcome *outcome = &outcomes[result];
        *outcome = outcome_new(arena, kind);
        outcome->version = kind->version;
        gather_flags(record, result, outcome);
        report_pauses(pauses, outcome);
        if (kind->analyse == NULL) {
            outcome_fail(outcome, "there is no analysis for the kind \"%s\"", record->kind);
            continue;
        }
        check_steps(record, result, outcome);
        if (outcome->failure == NULL)
            kind->analyse(record, result, outcome);
        if (outcome->failure == NULL && !kind->judges_throttling)
            look_for_throttling(record, result, outcome);
    }
    return outcomes;
}

bool method_is_complete(const struct trial_record *record)
{
    const struct kind *kind = kind_of(record->kind);
    return kind->is_complete != NULL && kind->is_complete(record);
}
