#include "proto/memory.h"
#include "proto/units.h"
#include "tests/unit/schedule/rig.h"
#include "tests/unit/unit.h"

#define RIG CLEANUP(rig_close) struct rig
#define CYCLE_NS (20 * NS_PER_MINUTE)
#define ABSENCE_NS (10 * NS_PER_MINUTE)
#define HOLD_NS (72 * NS_PER_HOUR)

static void submit_two_jobs(struct rig *rig, struct job_outline first, struct job_outline second)
{
    struct event event = {.type = EVENT_SUBMIT, .run = 1, .drive = 1, .capacity_bytes = GIB};
    struct job_outline *jobs = memory_new(2, sizeof *jobs);
    jobs[0] = first;
    jobs[1] = second;
    *ARRAY_APPEND(event.trials, event.trial_count) =
        (struct trial_outline){.jobs = jobs, .job_count = 2};
    rig->drives[0].capacity_bytes = GIB;
    rig_send(rig, event);
}

static struct released_job *last_job(const struct rig *rig)
{
    return &rig->jobs[rig->job_count - 1];
}

static void end_last_job(struct rig *rig, struct job_end end)
{
    last_job(rig)->ended = true;
    rig_send(rig, (struct event){.type = EVENT_JOB_END, .run = 1, .end = end});
}

static void fail_last_job(struct rig *rig, enum job_fault fault)
{
    end_last_job(rig, (struct job_end){JOB_FAILED, "trouble", .fault = fault});
}

static void set_presence(struct rig *rig, enum drive_presence presence, bool new_session)
{
    rig->drives[0].presence = presence;
    rig->drives[0].reason = "of some reason";
    rig_hello(rig, new_session);
}

/* It leaves the first cycle running. */
static void begin_cycles(struct rig *rig, uint64_t volume_bytes)
{
    struct job_course course = {.lasting = true, .absence_ns = ABSENCE_NS};
    struct job_outline cycle = {.expected_ns = CYCLE_NS, .measures = true, .course = course};
    cycle.course.cycles = cycle.course.needs_data = true;
    cycle.course.cycle_bytes = GIB;
    cycle.course.volume_bytes = volume_bytes;
    rig_open(rig, 2, 1);
    submit_two_jobs(rig, (struct job_outline){.expected_ns = SECONDS(60), .course = course}, cycle);
    end_last_job(rig, (struct job_end){JOB_DONE, .trial_written_bytes = GIB});
    assert_int_equal(last_job(rig)->job, 1);
}

static void begin_hold(struct rig *rig)
{
    struct job_outline write = {0, SECONDS(60), true, {.lasting = true}};
    struct job_outline check = {HOLD_NS, SECONDS(60), true, {.lasting = true, .needs_data = true}};
    rig_open(rig, 1, 1);
    submit_two_jobs(rig, write, check);
    rig_advance(rig, SECONDS(60));
}

static void cycles_until_the_volume_is_written(void **state)
{
    RIG rig;
    begin_cycles(&rig, 4 * GIB);
    end_last_job(&rig,
                 (struct job_end){JOB_DONE, .worked_ns = SECONDS(100),
                                  .trial_worked_ns = SECONDS(200), .trial_written_bytes = 2 * GIB});
    assert_near(rig_outlook(&rig, 1).remaining_ns, SECONDS(200), 1e-9);
    assert_near(rig_outlook(&rig, 1).share_done, 0.5, 1e-9);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 0);
    end_last_job(&rig, (struct job_end){JOB_DONE, .trial_written_bytes = 4 * GIB});
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
    assert_int_equal(rig.told[EFFECT_DEATH], 0);
}

static void outlives_any_number_of_restarts(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    for (int restart = 0; restart < 20; restart++) {
        if (restart % 2 == 0)
            rig_restart_daemon(&rig, SECONDS(restart), 0);
        rig_hello(&rig, true);
        rig_advance(&rig, SECONDS(10));
        assert_false(last_job(&rig)->ended);
    }
    assert_int_equal(last_job(&rig)->job, 1);
    assert_int_equal(last_job(&rig)->attempt, 1);
}

static void calls_a_drive_dead_that_fails_three_tries(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    for (int tries = 0; tries < MAX_FAILED_ATTEMPTS; tries++) {
        assert_int_equal(rig.told[EFFECT_DEATH], 0);
        fail_last_job(&rig, FAULT_ERRORS);
        rig_advance(&rig, SECONDS(5));
    }
    assert_int_equal(rig.told[EFFECT_DEATH], 1);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void gives_a_drive_that_hangs_as_long_as_one_that_is_away(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    fail_last_job(&rig, FAULT_ERRORS);
    rig_advance(&rig, SECONDS(5));
    fail_last_job(&rig, FAULT_STILL_HUNG);
    rig_advance(&rig, ABSENCE_NS - SECONDS(1));
    assert_true(last_job(&rig)->ended);
    rig_advance(&rig, SECONDS(2));
    assert_int_equal(rig.told[EFFECT_DEATH], 0);
    fail_last_job(&rig, FAULT_STILL_HUNG);
    assert_int_equal(rig.told[EFFECT_DEATH], 1);
}

static void forgives_a_cable_that_is_put_back(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    for (int pull = 0; pull < 10; pull++) {
        fail_last_job(&rig, pull % 2 == 0 ? FAULT_GONE : FAULT_ERRORS);
        set_presence(&rig, DRIVE_ABSENT, false);
        rig_advance(&rig, ABSENCE_NS - SECONDS(1));
        set_presence(&rig, DRIVE_READY, false);
        assert_false(last_job(&rig)->ended);
    }
    fail_last_job(&rig, FAULT_GONE);
    set_presence(&rig, DRIVE_ABSENT, false);
    rig_advance(&rig, ABSENCE_NS + SECONDS(1));
    assert_int_equal(rig.told[EFFECT_DEATH], 1);
    assert_contains(rig.reason, "vanished");
}

static void blames_no_drive_for_its_bench_or_while_held(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    rig_send(&rig, (struct event){.type = EVENT_LEAVE});
    last_job(&rig)->ended = true;
    rig_advance(&rig, 10 * ABSENCE_NS);
    set_presence(&rig, DRIVE_ABSENT, true);
    rig_advance(&rig, 10 * ABSENCE_NS);
    set_presence(&rig, DRIVE_READY, false);

    rig_send(&rig, (struct event){.type = EVENT_HOLD, .run = 1, .held = true});
    fail_last_job(&rig, FAULT_GONE);
    set_presence(&rig, DRIVE_ABSENT, false);
    rig_advance(&rig, 10 * ABSENCE_NS);
    assert_int_equal(rig.told[EFFECT_DEATH] + rig.told[EFFECT_RUN_FAILED], 0);
}

static void calls_a_drive_dead_that_goes_read_only(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    fail_last_job(&rig, FAULT_NONE);
    set_presence(&rig, DRIVE_REFUSED, false);
    rig_advance(&rig, 10 * ABSENCE_NS);
    assert_int_equal(rig.told[EFFECT_DEATH], 0);
    rig.drives[0].read_only = true;
    rig_hello(&rig, false);
    assert_contains(rig.reason, "read-only");
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void holds_the_run_for_failures_that_are_not_the_drives(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    for (int tries = 0; tries < MAX_FAILED_ATTEMPTS; tries++) {
        fail_last_job(&rig, FAULT_NONE);
        rig_advance(&rig, SECONDS(5));
    }
    assert_int_equal(rig.told[EFFECT_HALT], 1);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_HOLD);
    rig_send(&rig, (struct event){.type = EVENT_HOLD, .run = 1, .held = false});
    assert_false(last_job(&rig)->ended);
}

static void yields_between_cycles_and_overruns_no_pause(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    rig_submit(&rig, 2, 2, (struct test_shape[]){{5, SECONDS(30), SECONDS(40)}, {0}});
    uint64_t submitted_ns = rig.now_ns;
    rig_advance(&rig, 3 * NS_PER_HOUR);
    assert_int_equal(rig.run_end_ns - submitted_ns, CYCLE_NS + 5 * (SECONDS(70) + PAUSE_NS));
    assert_int_equal(last_job(&rig)->run, 1);
}

static void follows_its_drive_to_another_bench(void **state)
{
    RIG rig;
    begin_cycles(&rig, 0);
    CLEANUP(effects_free) struct effects effects = {0};
    struct event hello = {.type = EVENT_HELLO,
                          .bench = RIG_BENCH + 1,
                          .clock_ns = 1,
                          .new_session = true,
                          .slots = 1,
                          .drives = rig.drives,
                          .drive_count = 1};
    uint64_t now_ns = rig.now_ns + rig.daemon_ahead_ns;
    schedule_step(rig.scheduler, &hello, now_ns, &effects);
    schedule_step(rig.scheduler, &(struct event){.type = EVENT_TICK}, now_ns + SECONDS(1),
                  &effects);
    const struct scheduled_run *run = id_map_find(&rig.scheduler->runs, 1);
    assert_present(run);
    assert_int_equal(run->drive->bench->id, RIG_BENCH + 1);
    assert_int_equal(run->progress.job, 1);
    assert_true(run->progress.active_job > last_job(&rig)->number);
}

static void keeps_a_hold_through_restarts_and_unplugging(void **state)
{
    RIG rig;
    begin_hold(&rig);
    rig_advance(&rig, HOLD_NS / 3);
    set_presence(&rig, DRIVE_ABSENT, false);
    rig_advance(&rig, HOLD_NS / 3);
    rig_restart_daemon(&rig, -(int64_t)SECONDS(50), 2 * HOLD_NS / 3);
    set_presence(&rig, DRIVE_READY, true);
    rig_advance(&rig, HOLD_NS / 3 + SECONDS(1));
    assert_int_equal(rig.job_count, 2);
    assert_int_equal(rig.jobs[1].start_ns - rig.jobs[0].end_ns, HOLD_NS);

    rig_send(&rig, (struct event){.type = EVENT_CONFIRMED, .run = 1});
    rig_hello(&rig, true);
    rig_advance(&rig, SECONDS(70));
    assert_int_equal(rig.job_count, 3);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void writes_again_what_another_program_may_have_changed(void **state)
{
    RIG rig;
    begin_hold(&rig);
    rig_advance(&rig, HOLD_NS + SECONDS(1));
    end_last_job(&rig, (struct job_end){JOB_SPOILED, "another program wrote"});
    rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(last_job(&rig)->job, 0);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_PAUSE);
}

static void starts_a_hold_again_as_soon_as_a_write_is_seen(void **state)
{
    RIG rig;
    begin_hold(&rig);
    rig.drives[0].spoiled_job = last_job(&rig)->number;
    rig_hello(&rig, false);
    assert_int_equal(rig.job_count, 1);
    rig.drives[0].was_written = true;
    rig_hello(&rig, false);
    rig_advance(&rig, NS_PER_HOUR);
    rig_hello(&rig, false);
    assert_int_equal(rig.job_count, 2);
    assert_int_equal(last_job(&rig)->job, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_until_the_volume_is_written),
        cmocka_unit_test(outlives_any_number_of_restarts),
        cmocka_unit_test(calls_a_drive_dead_that_fails_three_tries),
        cmocka_unit_test(gives_a_drive_that_hangs_as_long_as_one_that_is_away),
        cmocka_unit_test(forgives_a_cable_that_is_put_back),
        cmocka_unit_test(blames_no_drive_for_its_bench_or_while_held),
        cmocka_unit_test(calls_a_drive_dead_that_goes_read_only),
        cmocka_unit_test(holds_the_run_for_failures_that_are_not_the_drives),
        cmocka_unit_test(yields_between_cycles_and_overruns_no_pause),
        cmocka_unit_test(follows_its_drive_to_another_bench),
        cmocka_unit_test(keeps_a_hold_through_restarts_and_unplugging),
        cmocka_unit_test(starts_a_hold_again_as_soon_as_a_write_is_seen),
        cmocka_unit_test(writes_again_what_another_program_may_have_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
