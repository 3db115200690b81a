/* Plays one plan on some drives that share one slot, through the scheduler and on a virtual clock.
 * The plan comes on stdin: for each trial, a list of {pause_ns, expected_ns, measures, actual_ns}.
 * The scheduler knows only the estimates. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "daemon/schedule/schedule.h"
#include "proto/json.h"

enum { BENCH = 1, MAX_DRIVES = 64 };

#define POLL_EVERY_NS (19 * NS_PER_S)

/* A run has its drive's number. */
struct bench {
    const json_t *plan;
    struct scheduler *scheduler;
    uint64_t now_ns;
    uint64_t end_ns[MAX_DRIVES + 1]; /* of each drive's latest job */
    bool working[MAX_DRIVES + 1];
    uint64_t runs_done, overlaps, short_pauses, longest_overrun_ns;
};

static void start_job(struct bench *bench, const struct effect *effect)
{
    const json_t *job =
        json_array_get(json_array_get(bench->plan, effect->progress.trial), effect->progress.job);
    uint64_t due_ns = bench->end_ns[effect->run] + json_get_count(job, "pause_ns");
    bench->short_pauses += bench->now_ns < due_ns;
    if (effect->progress.job > 0 && bench->now_ns > due_ns + bench->longest_overrun_ns)
        bench->longest_overrun_ns = bench->now_ns - due_ns;
    for (size_t drive = 1; drive <= MAX_DRIVES; drive++)
        bench->overlaps += bench->end_ns[drive] > bench->now_ns;
    bench->end_ns[effect->run] = bench->now_ns + json_get_count(job, "actual_ns");
    bench->working[effect->run] = true;
}

static void send(struct bench *bench, struct event event)
{
    CLEANUP(effects_free) struct effects effects = {0};
    event.bench = BENCH;
    event.clock_ns = event.end.ended_ns = bench->now_ns;
    schedule_step(bench->scheduler, &event, bench->now_ns, &effects);
    for (size_t i = 0; i < effects.count; i++) {
        const struct effect *effect = &effects.items[i];
        if (effect->type == EFFECT_RETRY || effect->type == EFFECT_RUN_FAILED)
            errx(1, "the scheduler gave up a test: %s", effect->reason);
        if (effect->type == EFFECT_RELEASE)
            start_job(bench, effect);
        bench->runs_done += effect->type == EFFECT_RUN_DONE;
    }
}

static void submit(struct bench *bench, int64_t drive)
{
    struct event event = {.type = EVENT_SUBMIT, .run = drive, .drive = drive};
    for (size_t i = 0; i < json_array_size(bench->plan); i++) {
        struct trial_outline *trial = ARRAY_APPEND(event.trials, event.trial_count);
        size_t index;
        const json_t *job;
        json_array_foreach (json_array_get(bench->plan, i), index, job)
            *ARRAY_APPEND(trial->jobs, trial->job_count) = (struct job_outline){
                json_get_count(job, "pause_ns"), json_get_count(job, "expected_ns"),
                json_get_flag(job, "measures")};
    }
    send(bench, event);
}

static void advance(struct bench *bench)
{
    bench->now_ns += POLL_EVERY_NS;
    if (bench->scheduler->wake_ns < bench->now_ns)
        bench->now_ns = bench->scheduler->wake_ns;
    for (size_t drive = 1; drive <= MAX_DRIVES; drive++)
        if (bench->working[drive] && bench->end_ns[drive] < bench->now_ns)
            bench->now_ns = bench->end_ns[drive];
    for (int64_t drive = 1; drive <= MAX_DRIVES; drive++) {
        if (!bench->working[drive] || bench->end_ns[drive] > bench->now_ns)
            continue;
        bench->working[drive] = false;
        send(bench, (struct event){.type = EVENT_JOB_END, .run = drive, .end.outcome = JOB_DONE});
    }
    send(bench, (struct event){.type = EVENT_HEARD});
    if (bench->now_ns >= bench->scheduler->wake_ns)
        send(bench, (struct event){.type = EVENT_TICK});
}

int main(int count, char **words)
{
    uint64_t drives = count == 2 ? strtoull(words[1], NULL, 10) : 0;
    json_auto_t *plan = json_loadf(stdin, 0, NULL);
    if (drives == 0 || drives > MAX_DRIVES || json_array_size(plan) == 0)
        errx(2, "takes a number of drives up to %d, and a plan on stdin", MAX_DRIVES);
    struct bench bench = {.plan = plan, .scheduler = schedule_new(1), .now_ns = NS_PER_HOUR};
    struct drive_sighting sightings[MAX_DRIVES];
    for (size_t i = 0; i < drives; i++)
        sightings[i] = (struct drive_sighting){.id = (int64_t)i + 1, .presence = DRIVE_READY};
    send(&bench, (struct event){.type = EVENT_HELLO,
                                .new_session = true,
                                .slots = 1,
                                .drives = sightings,
                                .drive_count = drives});
    for (size_t i = 0; i < drives; i++)
        submit(&bench, sightings[i].id);
    while (bench.runs_done < drives)
        advance(&bench);
    printf("{\"seconds\": %" PRIu64 ", \"overlaps\": %" PRIu64 ", \"shortPauses\": %" PRIu64
           ", \"longestOverrunS\": %" PRIu64 "}\n",
           (bench.now_ns - NS_PER_HOUR) / NS_PER_S, bench.overlaps, bench.short_pauses,
           bench.longest_overrun_ns / NS_PER_S);
    schedule_free(bench.scheduler);
    return 0;
}
