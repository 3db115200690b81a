#include <math.h>

#include "tests/unit/sim/rig.h"

static const double page_bytes = 4096;

static void test_linear_write_shows_the_cache(void **state)
{
    static const struct {
        const char *profile;
        double cache_bytes, fast_mib_s, slow_mib_s;
    } cases[] = {
        {"small-cache", 5 * GIB, 2400, 840}, {"uneven", 7e9, 500, 408},
        {"deep-dips", 43.2e9, 416, 30},      {"huge-cache", 80e9, 400, 60},
        {"random-sawtooth", 6.4e9, 441, 70}, {"gentle-drop", 37.5e9, 500, 350},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_RIG struct rig rig;
        rig_open(&rig, cases[i].profile);
        rig_fill(&rig, 0, rig.capacity_bytes);
        double between = (cases[i].fast_mib_s + cases[i].slow_mib_s) / 2 * MIB;
        double cache_bytes = cases[i].cache_bytes;
        assert_near(rig_volume_above(&rig, between), cache_bytes, 0.04);
        assert_near(rig_speed_between(&rig, 0, cache_bytes), cases[i].fast_mib_s * MIB, 0.02);
        assert_near(rig_speed_between(&rig, cache_bytes, INFINITY), cases[i].slow_mib_s * MIB,
                    0.02);
    }
}

static void test_only_the_dynamic_cache_shrinks_as_the_drive_fills(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "slow-trim");
    uint64_t half = rig.capacity_bytes / 2;
    rig_fill(&rig, 0, half);
    assert_near(rig_volume_above(&rig, 1400 * MIB), 22e9, 0.02);
    rig_idle(&rig, 900);
    rig_fill(&rig, half, half);
    assert_near(rig_volume_above(&rig, 1400 * MIB), 4e9 + 9e9, 0.02);
}

static void test_second_stage(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "two-stage");
    rig_fill(&rig, 0, 30 * GIB);
    assert_near(rig_volume_above(&rig, 360 * MIB), 7.2e9, 0.02);
    assert_near(rig_speed_between(&rig, 7.2e9, 12e9), 270 * MIB, 0.02);
    assert_near(rig_volume_above(&rig, 180 * MIB), 12e9, 0.02);
}

static void test_folding_under_load_gives_back_a_batch_at_speed(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "sawtooth");
    rig_fill(&rig, 0, 30 * GIB);
    assert_near(rig_speed_between(&rig, 12.0 * GIB, 14.0 * GIB), 65 * MIB, 0.02);
    assert_near(rig_speed_between(&rig, 15.0 * GIB, 22.0 * GIB), 450 * MIB, 0.02);
    assert_near(rig_speed_between(&rig, 22.6 * GIB, 24.5 * GIB), 65 * MIB, 0.02);
}

static void test_dips(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "deep-dips");
    rig_fill(&rig, 0, 55 * GIB);
    assert_near(rig_seconds_below(&rig, 15 * MIB), 2 * 4, 0.1);
}

static void saturate(struct rig *rig)
{
    rig_run(rig, random_load(rig->capacity_bytes, 0, 32, 7200));
}

static void probe(struct rig *rig)
{
    rig_run(rig, random_load(rig->capacity_bytes, 0, 32, 60));
}

static void test_random_writes_degrade_and_recover(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "small-cache");
    saturate(&rig);
    assert_near(rig_speed_between(&rig, 0, 5.0 * GIB), 120000 * page_bytes, 0.02);
    assert_near(rig_speed_between(&rig, 6.0 * GIB, 499e9), 60000 * page_bytes, 0.02);
    assert_near(rig_volume_above(&rig, 45000 * page_bytes), 500e9, 0.01);
    assert_in_range(rig_speed_between(&rig, 501e9, INFINITY) / page_bytes, 25000, 28000);

    rig_idle(&rig, 900);
    probe(&rig);
    assert_near(rig_volume_above(&rig, 45000 * page_bytes), 5 * GIB, 0.06);

    rig_discard_all(&rig);
    rig_idle(&rig, 900);
    probe(&rig);
    assert_near(rig_speed_between(&rig, 6.0 * GIB, INFINITY), 60000 * page_bytes, 0.02);
}

static void test_idling_may_free_nothing_or_a_reserve(void **state)
{
    AUTO_RIG struct rig lazy;
    rig_open(&lazy, "throttling");
    saturate(&lazy);
    rig_idle(&lazy, 900);
    probe(&lazy);
    assert_true(rig_volume_above(&lazy, 100000 * page_bytes) == 0);

    AUTO_RIG struct rig tidy;
    rig_open(&tidy, "idle-reserve");
    saturate(&tidy);
    rig_idle(&tidy, 900);
    probe(&tidy);
    assert_near(rig_volume_above(&tidy, 25000 * page_bytes), 1.7e9, 0.06);
}

static void test_fragmentation_slows_linear_writes_until_a_purge(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "no-cache");
    rig_fill(&rig, 0, rig.capacity_bytes);
    rig_fill(&rig, 0, GIB);
    assert_near(rig_speed_between(&rig, 0, INFINITY), 265 * MIB, 0.02);
    saturate(&rig);
    rig_fill(&rig, 0, GIB);
    assert_true(rig_speed_between(&rig, 0, INFINITY) < 150 * MIB);
    rig_run(&rig, (struct step){.kind = STEP_PURGE});
    rig_fill(&rig, 0, GIB);
    assert_near(rig_speed_between(&rig, 0, INFINITY), 265 * MIB, 0.02);
}

static void test_the_write_cache_is_off_until_the_job_ends(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "small-cache");
    rig_run(&rig, (struct step){.kind = STEP_WRITE_CACHE, .write_cache.enabled = false});
    rig_run(&rig, random_load(GIB, 0, 1, 5));
    assert_near(rig_iops(&rig), 1 / 700e-6, 0.03);
    json_auto_t *record = json_object();
    rig.engine.end_job(rig.engine.drive, false, record);
    rig_run(&rig, random_load(GIB, 0, 1, 5));
    assert_near(rig_iops(&rig), 1 / 22e-6, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_linear_write_shows_the_cache),
        cmocka_unit_test(test_only_the_dynamic_cache_shrinks_as_the_drive_fills),
        cmocka_unit_test(test_second_stage),
        cmocka_unit_test(test_folding_under_load_gives_back_a_batch_at_speed),
        cmocka_unit_test(test_dips),
        cmocka_unit_test(test_random_writes_degrade_and_recover),
        cmocka_unit_test(test_idling_may_free_nothing_or_a_reserve),
        cmocka_unit_test(test_fragmentation_slows_linear_writes_until_a_purge),
        cmocka_unit_test(test_the_write_cache_is_off_until_the_job_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
