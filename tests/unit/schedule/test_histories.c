/* Random histories of crashes, lost, late and doubled messages, clock jumps and operators' whims.
 * The world checks each job as it starts; at the end every run must have ended, once. */
#include <stdio.h>

#include "proto/memory.h"
#include "tests/unit/schedule/rig.h"
#include "tests/unit/schedule/world.h"
#include "tests/unit/unit.h"

enum { HISTORIES = 10000, HOSTILE_TURNS = 150, CALM_TURNS = 5000 };

static struct job_outline fill[] = {{0, SECONDS(100), false}};
static struct job_outline short_test[] = {{0, SECONDS(20), false},
                                          {SECONDS(180), SECONDS(30), true}};
static struct job_outline chain[] = {
    {0, SECONDS(10), false}, {SECONDS(120), SECONDS(300), true}, {SECONDS(120), SECONDS(20), true}};
static struct trial_outline trials[] = {{1, fill, 1}, {2, short_test, 2}, {3, chain, 3}};

static void submit(struct world *world, int64_t id)
{
    struct world_run *run = &world->runs[id];
    size_t first = world_roll(world, COUNT_OF(trials));
    run->submitted = true;
    run->stored =
        (struct stored_run){.id = id,
                            .drive = 1 + (int64_t)world_roll(world, WORLD_DRIVES),
                            .priority = (int64_t)world_roll(world, 2),
                            .trials = &trials[first],
                            .trial_count = 1 + world_roll(world, COUNT_OF(trials) - first)};
    daemon_step(world,
                (struct event){.type = EVENT_SUBMIT,
                               .run = id,
                               .drive = run->stored.drive,
                               .priority = run->stored.priority,
                               .trials = copy_trials(run->stored.trials, run->stored.trial_count),
                               .trial_count = run->stored.trial_count});
}

static void meddle(struct world *world)
{
    int64_t id = 1 + (int64_t)world_roll(world, WORLD_RUNS);
    uint64_t whim = world_roll(world, 200);
    if (whim < 3)
        agent_crash(world, whim == 0);
    else if (whim < 9)
        daemon_restart(world);
    else if (whim < 10)
        daemon_step(world, (struct event){.type = EVENT_CANCEL, .run = id});
    else if (whim < 20)
        daemon_step(world, (struct event){.type = EVENT_HOLD, .run = id, .held = whim < 13});
    else if (whim < 22)
        world->now_ns += world_roll(world, SECONDS(600)); /* the network is down */
    else if (whim < 80 && !world->runs[id].submitted)
        submit(world, id);
}

static void take_turn(struct world *world)
{
    world->now_ns += 1 + world_roll(world, SECONDS(30));
    if (world->now_ns + world->daemon_clock_ahead_ns >= world->scheduler->wake_ns)
        daemon_step(world, (struct event){.type = EVENT_TICK});
    agent_work(world);
    world_deliver(world);
}

static void live_through(struct world *world)
{
    daemon_restart(world);
    for (int turn = 0; turn < HOSTILE_TURNS; turn++) {
        meddle(world);
        take_turn(world);
    }
    world->hostile = false;
    for (int64_t id = 1; id <= WORLD_RUNS; id++)
        daemon_step(world, (struct event){.type = EVENT_HOLD, .run = id, .held = false});
    for (int turn = 0; turn < CALM_TURNS && world->scheduler->runs.root != NULL; turn++)
        take_turn(world);
    for (size_t id = 1; id <= WORLD_RUNS; id++)
        world_check(world, !world->runs[id].submitted ||
                               (world->runs[id].ends == 1 && world->runs[id].gone));
    schedule_free(world->scheduler);
    free(world->agent.seen);
}

static void holds_its_invariants_through_random_histories(void **state)
{
    unsigned measurements = 0;
    unsigned retries = 0;
    unsigned runs_done = 0;
    for (uint64_t seed = 1; seed <= HISTORIES; seed++) {
        struct world world = {.seed = seed,
                              .dice = seed * 0x9e3779b97f4a7c15U,
                              .now_ns = NS_PER_HOUR,
                              .hostile = true,
                              .slots = 1 + seed % 2,
                              .agent.session = 1};
        live_through(&world);
        measurements += world.measurements;
        retries += world.retries;
        runs_done += world.runs_done;
    }
    printf("%u measurements, %u retries, %u runs done\n", measurements, retries, runs_done);
    /* Histories in which nothing happened would prove nothing. */
    assert_true(measurements > HISTORIES && retries > HISTORIES && runs_done > HISTORIES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_its_invariants_through_random_histories)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
