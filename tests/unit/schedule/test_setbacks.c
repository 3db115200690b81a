#include "proto/memory.h"
#include "tests/unit/schedule/rig.h"
#include "tests/unit/unit.h"

#define RIG CLEANUP(rig_close) struct rig

static const struct test_shape one_test[] = {{1, SECONDS(30), SECONDS(40)}, {0}};

static void interrupt_by_bench(struct rig *rig)
{
    rig->jobs[rig->job_count - 1].ended = true;
    rig_send(rig, (struct event){.type = EVENT_JOB_END,
                                 .run = 1,
                                 .end = {JOB_INTERRUPTED, "no room", .fault = FAULT_BENCH}});
}

static void backs_off_and_spends_no_attempt_on_the_benchs_trouble(void **state)
{
    static const uint64_t waits_s[] = {0, 2, 8, 32, 128, 300, 300};
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    for (size_t i = 0; i < COUNT_OF(waits_s); i++) {
        interrupt_by_bench(&rig);
        assert_int_equal(rig_outlook(&rig, 1).pause_left_ns, SECONDS(waits_s[i]));
        rig_advance(&rig, SECONDS(waits_s[i]));
        assert_int_equal(rig.job_count, i + 2);
    }
    rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void spends_no_attempt_on_an_agent_that_is_stopped_in_a_pause(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig_submit(&rig, 1, 1, one_test);
    for (int i = 0; i < 5; i++) {
        rig_advance(&rig, SECONDS(400));
        rig_send(&rig, (struct event){.type = EVENT_LEAVE});
        rig_hello(&rig, true);
    }
    rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(rig.told[EFFECT_RETRY], 5);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
}

static void begins_no_test_on_a_troubled_bench_but_takes_a_due_measurement(void **state)
{
    RIG rig;
    rig_open(&rig, 2, 2);
    rig_submit(&rig, 1, 1, one_test);
    rig_advance(&rig, SECONDS(100));
    rig_send(&rig, (struct event){.type = EVENT_HELLO,
                                  .troubled = true,
                                  .slots = 2,
                                  .drives = rig.drives,
                                  .drive_count = 2});
    rig_submit(&rig, 2, 2, one_test);
    rig_advance(&rig, NS_PER_HOUR);
    assert_int_equal(rig.told[EFFECT_RUN_DONE], 1);
    assert_int_equal(rig_outlook(&rig, 2).reason, WAIT_AGENT);
    rig_hello(&rig, false);
    assert_int_equal(rig_outlook(&rig, 2).reason, WAIT_NONE);
}

static void calls_no_bench_silent_for_the_daemons_own_stall(void **state)
{
    RIG rig;
    rig_open(&rig, 1, 1);
    rig.now_ns += NS_PER_HOUR;
    rig_send(&rig, (struct event){.type = EVENT_STALLED, .stalled_ns = NS_PER_HOUR});
    rig_send(&rig, (struct event){.type = EVENT_TICK});
    assert_int_equal(rig.told[EFFECT_BENCH_LOST], 0);
    rig.now_ns += BENCH_SILENCE_NS;
    rig_send(&rig, (struct event){.type = EVENT_TICK});
    assert_int_equal(rig.told[EFFECT_BENCH_LOST], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backs_off_and_spends_no_attempt_on_the_benchs_trouble),
        cmocka_unit_test(spends_no_attempt_on_an_agent_that_is_stopped_in_a_pause),
        cmocka_unit_test(begins_no_test_on_a_troubled_bench_but_takes_a_due_measurement),
        cmocka_unit_test(calls_no_bench_silent_for_the_daemons_own_stall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
