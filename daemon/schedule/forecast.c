#include "daemon/schedule/forecast.h"

#include "daemon/schedule/outlook.h"
#include "proto/memory.h"

/* Half of the limit, because estimates are rough. */
#define TOLERATED_OVERRUN_NS (PAUSE_OVERRUN_LIMIT_NS / 2)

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
        if (chain->job < trial_of(chain)->job_count &&
            (first == NULL || chain->due_ns < first->due_ns))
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
            run->progress.job > 0 && !run->progress.held && drive->presence == DRIVE_READY;
        if (!active && !pauses)
            continue;
        struct chain *chain = ARRAY_APPEND(forecast->chains, forecast->chain_count);
        *chain = (struct chain){run, run->progress.job, outlook_due_ns(run)};
        if (active)
            run_job_until(forecast, chain, now_ns + outlook_job_left_ns(run, now_ns));
    }
}

static bool keeps_pauses(const struct forecast *forecast)
{
    for (struct chain *chain; (chain = first_due_chain(forecast)) != NULL;) {
        const struct job_outline *job = &trial_of(chain)->jobs[chain->job];
        uint64_t free_ns = *first_free_slot(forecast);
        uint64_t start_ns = free_ns > chain->due_ns ? free_ns : chain->due_ns;
        if (job->pause_ns > 0 && start_ns - chain->due_ns > TOLERATED_OVERRUN_NS)
            return false;
        run_job_until(forecast, chain, start_ns + outlook_job_ns(chain->run, job));
    }
    return true;
}

bool forecast_has_room(const struct scheduled_run *run, uint64_t now_ns)
{
    const struct scheduled_bench *bench = run->drive->bench;
    AUTO_FREE uint64_t *slots_free_ns = memory_new(bench->slots, sizeof *slots_free_ns);
    struct forecast forecast = {.slots_free_ns = slots_free_ns, .slot_count = bench->slots};
    for (size_t i = 0; i < forecast.slot_count; i++)
        slots_free_ns[i] = now_ns;
    add_begun_trials(&forecast, bench, now_ns);
    *ARRAY_APPEND(forecast.chains, forecast.chain_count) = (struct chain){run, 0, now_ns};
    bool room = keeps_pauses(&forecast);
    free(forecast.chains);
    return room;
}
