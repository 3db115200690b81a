#include <stdio.h>

#include "proto/memory.h"
#include "tests/unit/schedule/rig.h"
#include "tests/unit/unit.h"

#define RIG CLEANUP(rig_close) struct rig

static const struct test_shape one_test[] = {{1, SECONDS(30), SECONDS(40)}, {0}};

static void measures_after_the_full_pause_and_no_sooner(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    assert_near(rig_outlook(&rig, 1).remaining_ns, SECONDS(970), 0);

    rig_advance(&rig, SECONDS(30) + PAUSE_NS - 1);
    assert_int_equal(rig.job_count, 1);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_PAUSE);
    assert_int_equal(rig_outlook(&rig, 1).pause_left_ns, 1);

    rig_advance(&rig, 1);
    assert_int_equal(rig.job_count, 2);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_NONE);
    rig_advance(&rig, SECONDS(40));
    assert_int_equal(rig.told[EFFECT_TRIAL_DONE], 1);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void keeps_the_pause_across_a_restart_whatever_the_wall_clock_did(void **state)
{
    const uint64_t guesses_ns[] = {0, SECONDS(300), 48 * NS_PER_HOUR};
    for (size_t i = 0; i < COUNT_OF(guesses_ns); i++) {
        RIG rig;
        rig_open(&rig, 1, 1);
        rig_submit(&rig, 1, 1, one_test);
        rig_advance(&rig, SECONDS(330));
        rig_restart_daemon(&rig, -(int64_t)SECONDS(400), guesses_ns[i]);
        rig_send(&rig, (struct event){.type = EVENT_TICK});
        rig_hello(&rig, false);
        assert_int_equal(rig_outlook(&rig, 1).pause_left_ns, SECONDS(600));
        rig_advance(&rig, NS_PER_HOUR);
        assert_int_equal(rig.jobs[1].start_ns - rig.jobs[0].end_ns, PAUSE_NS);
    }
}

static void prepares_again_when_the_agent_restarts_in_a_pause(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    rig_advance(&rig, SECONDS(500));
    rig_hello(&rig, true);
    assert_int_equal(rig.job_count, 2);
    assert_int_equal(rig.jobs[1].job, 0);
    assert_int_equal(rig.jobs[1].attempt, 2);
}

static void gives_up_after_three_spoiled_pauses(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    for (size_t attempt = 0; attempt < 3; attempt++) {
        rig_advance(&rig, SECONDS(100));
        rig.drives[0].spoiled_job = rig.jobs[attempt].number;
        rig.drives[0].spoiled_reason = "dd wrote to it";
        rig_hello(&rig, false);
        rig_hello(&rig, false);
    }
    assert_int_equal(rig.job_count, 3);
    assert_int_equal(rig.told[EFFECT_RUN_FAILED], 1);
    assert_string_equal(rig.reason, "gave up after 3 attempts; in the last, dd wrote to it");
}

static void keeps_a_cancelled_jobs_slot_until_it_has_stopped(void **state)
{
    RIG rig;
    rig_open(&rig, 2, 1);
    rig_submit(&rig, 1, 1, one_test);
    rig_submit(&rig, 2, 2, one_test);
    rig_send(&rig, (struct event){.type = EVENT_CANCEL, .run = 1});
    assert_int_equal(rig.told[EFFECT_RUN_CANCELLED], 1);
    assert_int_equal(rig_outlook(&rig, 2).reason, WAIT_SLOT);
    rig_end_job(&rig, 0, JOB_CANCELLED, "stopped");
    assert_int_equal(rig.job_count, 2);
    assert_int_equal(rig.jobs[1].run, 2);
    assert_int_equal(rig.told[EFFECT_RUN_FAILED], 0);
}

static void takes_a_drives_runs_by_priority_and_passes_held_ones(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    for (int64_t run = 1; run <= 4; run++)
        rig_submit(&rig, run, 1, one_test);
    rig_send(&rig, (struct event){.type = EVENT_PRIORITY, .run = 4, .priority = 5});
    rig_send(&rig, (struct event){.type = EVENT_HOLD, .run = 2, .held = true});
    assert_int_equal(rig_outlook(&rig, 4).reason, WAIT_DRIVE);
    rig_advance(&rig, 2 * NS_PER_HOUR);
    assert_int_equal(rig.job_count, 6);
    assert_int_equal(rig.jobs[2].run, 4);
    assert_int_equal(rig.jobs[4].run, 3);
    assert_int_equal(rig_outlook(&rig, 2).reason, WAIT_HOLD);
}

static void prepares_again_after_a_hold_that_outlasted_the_pause(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    for (int round = 0; round < 4; round++) {
        rig_send(&rig, (struct event){.type = EVENT_HOLD, .run = 1, .held = true});
        rig_advance(&rig, NS_PER_HOUR);
        rig_send(&rig, (struct event){.type = EVENT_HOLD, .run = 1, .held = false});
        assert_int_equal(rig.jobs[rig.job_count - 1].job, 0);
    }
    rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void fails_only_the_run_whose_drive_is_pulled(void **state)
{
    RIG rig;
    rig_open(&rig, 2, 1);
    rig_submit(&rig, 1, 1, one_test);
    rig_submit(&rig, 2, 2, one_test);
    rig_advance(&rig, SECONDS(200));
    rig.drive_count = 1;
    rig_hello(&rig, false);
    rig_advance(&rig, NS_PER_HOUR);
    assert_string_equal(rig.reason, "the drive is gone from its bench");
    assert_int_equal(rig.told[EFFECT_RUN_FAILED], 1);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void leaves_a_silent_benchs_job_out(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    rig.now_ns += NS_PER_HOUR;
    rig_send(&rig, (struct event){.type = EVENT_TICK});
    assert_int_equal(rig.told[EFFECT_BENCH_LOST], 1);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_AGENT);
    rig_hello(&rig, false);
    assert_int_equal(rig.job_count, 1);
    assert_int_equal(rig.told[EFFECT_RETRY], 0);
}

static void shows_no_progress_while_the_bench_is_away(void **state)
{
    const uint64_t moments_ns[] = {SECONDS(1), SECONDS(300)}; /* in a job, and in the pause */
    for (size_t i = 0; i < COUNT_OF(moments_ns); i++) {
        RIG rig;
        rig_open(&rig, 1, 1);
        rig_submit(&rig, 1, 1, one_test);
        rig_advance(&rig, moments_ns[i]);
        rig_hello(&rig, false);
        double share_done = rig_outlook(&rig, 1).share_done;
        rig.now_ns += SECONDS(200);
        rig_send(&rig, (struct event){.type = EVENT_TICK});
        assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_AGENT);
        assert_near(rig_outlook(&rig, 1).share_done, share_done, 0);
    }
}

static void gives_simulated_drives_no_slot_and_no_wait(void **state)
{
    RIG rig;
    rig_open(&rig, 0, 1);
    rig.drive_count = 3;
    for (int i = 0; i < 3; i++)
        rig.drives[i] =
            (struct drive_sighting){.id = i + 1, .simulated = i > 0, .presence = DRIVE_READY};
    rig_hello(&rig, false);
    for (int64_t run = 1; run <= 3; run++)
        rig_submit(&rig, run, run, one_test);
    rig_advance(&rig, SECONDS(70));
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 2);
    assert_int_equal(rig_outlook(&rig, 1).reason, WAIT_PAUSE);
}

/* Also holds every job to its slot and every pause to its limits. */
static uint64_t time_for_drives(size_t drives, uint64_t slots, const struct test_shape *suite)
{
    RIG rig;
    rig_open(&rig, drives, slots);
    uint64_t began_ns = rig.now_ns;
    for (int64_t run = 1; run <= (int64_t)drives; run++)
        rig_submit(&rig, run, run, suite);
    for (int hour = 0; hour < 500 && rig.told[EFFECT_RUN_DONE] < drives; hour++)
        rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], drives);

    uint64_t quiet_since_ns[RIG_MAX_DRIVES + 1] = {0};
    for (size_t i = 0; i < rig.job_count; i++) {
        const struct released_job *job = &rig.jobs[i];
        uint64_t beside = 0;
        for (size_t earlier = 0; earlier < i; earlier++)
            beside += rig.jobs[earlier].end_ns > job->start_ns;
        assert_true(beside < slots);
        if (job->job == 1)
            assert_in_range(job->start_ns - quiet_since_ns[job->run], PAUSE_NS,
                            PAUSE_NS + PAUSE_OVERRUN_LIMIT_NS);
        quiet_since_ns[job->run] = job->end_ns;
    }
    return rig.run_end_ns - began_ns;
}

static void runs_eight_drives_short_points_in_about_the_time_of_one(void **state)
{
    /* A 500 GB fill, and 32 GiB written before each point that reads. Preparations that are shorter
     * than the measurements are the hard case: each pause ends while a neighbour measures. */
    static const struct test_shape suite[] = {
        {1, SECONDS(570), 0}, {34, SECONDS(37), SECONDS(40)}, {22, SECONDS(2), SECONDS(40)}, {0}};
    double ratio = (double)time_for_drives(8, 1, suite) / (double)time_for_drives(1, 1, suite);
    assert_true(ratio <= 1.15);
}

static void lets_no_long_job_overrun_a_neighbours_pause(void **state)
{
    static const struct test_shape suite[] = {{1, SECONDS(1500), 0},
                                              {3, SECONDS(80), SECONDS(40)},
                                              {1, SECONDS(2), 3 * NS_PER_HOUR},
                                              {3, SECONDS(600), SECONDS(180)},
                                              {0}};
    assert_true(time_for_drives(5, 2, suite) < time_for_drives(5, 1, suite));
    assert_int_equal(time_for_drives(5, 5, suite), time_for_drives(1, 1, suite));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_after_the_full_pause_and_no_sooner),
        cmocka_unit_test(keeps_the_pause_across_a_restart_whatever_the_wall_clock_did),
        cmocka_unit_test(prepares_again_when_the_agent_restarts_in_a_pause),
        cmocka_unit_test(gives_up_after_three_spoiled_pauses),
        cmocka_unit_test(keeps_a_cancelled_jobs_slot_until_it_has_stopped),
        cmocka_unit_test(takes_a_drives_runs_by_priority_and_passes_held_ones),
        cmocka_unit_test(prepares_again_after_a_hold_that_outlasted_the_pause),
        cmocka_unit_test(fails_only_the_run_whose_drive_is_pulled),
        cmocka_unit_test(leaves_a_silent_benchs_job_out),
        cmocka_unit_test(shows_no_progress_while_the_bench_is_away),
        cmocka_unit_test(gives_simulated_drives_no_slot_and_no_wait),
        cmocka_unit_test(runs_eight_drives_short_points_in_about_the_time_of_one),
        cmocka_unit_test(lets_no_long_job_overrun_a_neighbours_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
