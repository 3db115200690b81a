#include "daemon/schedule/forecast.h"

#include "daemon/schedule/outlook.h"
#include "proto/memory.h"

/* Half of the limit, because estimates are rough. */
#define TOLERATED_OVERRUN_NS (PAUSE_OVERRUN_LIMIT_NS / 2)
/* Shorter pauses are not worth leaving a slot idle for. */
#define STAGGERED_PAUSE_NS NS_PER_MINUTE

struct chain {
    const struct scheduled_run *run;
    size_t job;
    uint64_t due_ns;
};

struct forecast {
    struct chain *chains;
    size_t chain_count;
    uint64_t *slots_free_ns;
    size_t slot_count;
};

static const struct trial_outline *trial_of(const struct chain *chain)
{
    return &chain->run->trials[chain->run->progress.trial];
}

/* The pause before a lasting job may run over, so of those only the first is looked at. */
static bool has_job(const struct chain *chain)
{
    if (outlook_is_lasting(chain->run))
        return chain->job == chain->run->progress.job;
    return chain->job < trial_of(chain)->job_count;
}

static uint64_t *first_free_slot(const struct forecast *forecast)
{
    uint64_t *first = &forecast->slots_free_ns[0];
    for (size_t i = 1; i < forecast->slot_count; i++)
        if (forecast->slots_free_ns[i] < *first)
            first = &forecast->slots_free_ns[i];
    return first;
}

static struct chain *first_due_chain(const struct forecast *forecast)
{
    struct chain *first = NULL;
    for (size_t i = 0; i < forecast->chain_count; i++) {
        struct chain *chain = &forecast->chains[i];
        if (has_job(chain) && (first == NULL || chain->due_ns < first->due_ns))
            first = chain;
    }
    return first;
}

static void run_job_until(const struct forecast *forecast, struct chain *chain, uint64_t end_ns)
{
    *first_free_slot(forecast) = end_ns;
    if (++chain->job < trial_of(chain)->job_count)
        chain->due_ns = end_ns + trial_of(chain)->jobs[chain->job].pause_ns;
}

static void add_begun_trials(struct forecast *forecast, const struct scheduled_bench *bench,
                             uint64_t now_ns)
{
    for (const struct scheduled_drive *drive = bench->drives; drive != NULL; drive = drive->next) {
        const struct scheduled_run *run = drive->runs;
        if (drive->simulated || run == NULL)
            continue;
        bool active = run->progress.active_job != 0;
        bool pauses =
            outlook_is_watched(run) && !run->progress.held && drive->presence == DRIVE_READY;
        if (!active && !pauses)
            continue;
        struct chain *chain = ARRAY_APPEND(forecast->chains, forecast->chain_count);
        *chain = (struct chain){run, run->progress.job, outlook_due_ns(run)};
        if (active)
            run_job_until(forecast, chain, now_ns + outlook_job_left_ns(run, now_ns));
    }
}

/* Due measurements go first, so drives whose pauses end together would all measure before any of
 * them is prepared again. A short preparation is therefore given room after its drive's test. */
static uint64_t room_after_ns(const struct chain *chain)
{
    const struct scheduled_run *run = chain->run;
    const struct trial_outline *trial = trial_of(chain);
    if (chain->job + 1 < trial->job_count || run->progress.trial + 1 == run->trial_count ||
        trial->jobs[chain->job].pause_ns < STAGGERED_PAUSE_NS)
        return 0;
    uint64_t preparation_ns = outlook_job_ns(run, &trial[1].jobs[0]);
    return preparation_ns <= TOLERATED_OVERRUN_NS ? preparation_ns : 0;
}

/* By how much the run had better start later, or SCHEDULE_NEVER if a pause would run over. */
static uint64_t play_out(const struct forecast *forecast, const struct scheduled_run *run)
{
    uint64_t delay_ns = 0;
    for (struct chain *chain; (chain = first_due_chain(forecast)) != NULL;) {
        const struct job_outline *job = &trial_of(chain)->jobs[chain->job];
        uint64_t free_ns = *first_free_slot(forecast);
        uint64_t start_ns = free_ns > chain->due_ns ? free_ns : chain->due_ns;
        uint64_t pause_ns = job->course.lasting ? 0 : job->pause_ns;
        if (pause_ns > 0 && start_ns - chain->due_ns > TOLERATED_OVERRUN_NS)
            return SCHEDULE_NEVER;
        if (chain->run == run && chain->job == 1 && pause_ns >= STAGGERED_PAUSE_NS)
            delay_ns = start_ns - chain->due_ns;
        run_job_until(forecast, chain,
                      start_ns + outlook_job_ns(chain->run, job) + room_after_ns(chain));
    }
    return delay_ns;
}

uint64_t forecast_start_ns(const struct scheduled_run *run, uint64_t now_ns)
{
    const struct scheduled_bench *bench = run->drive->bench;
    AUTO_FREE uint64_t *slots_free_ns = memory_new(bench->slots, sizeof *slots_free_ns);
    struct forecast forecast = {.slots_free_ns = slots_free_ns, .slot_count = bench->slots};
    for (size_t i = 0; i < forecast.slot_count; i++)
        slots_free_ns[i] = now_ns;
    add_begun_trials(&forecast, bench, now_ns);
    *ARRAY_APPEND(forecast.chains, forecast.chain_count) =
        (struct chain){run, run->progress.job, now_ns};
    uint64_t delay_ns = play_out(&forecast, run);
    free(forecast.chains);
    if (delay_ns == SCHEDULE_NEVER)
        return SCHEDULE_NEVER;
    /* Estimates are not good to the second. */
    return delay_ns > NS_PER_S ? now_ns + delay_ns : now_ns;
}
