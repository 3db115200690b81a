#include <string.h>

#include "agent/sim/profile.h"
#include "tests/unit/sim/rig.h"

#define PLAIN                                                                                      \
    "title: Plain\ncapacity: 1GB\nread: {speed: 500MiB/s, iops: 9000, latency: 100us}\n"           \
    "write: {speed: 400 MB/s, iops: 9000, latency: 30us}\n"

static void test_every_built_in_profile_loads(void **state)
{
    size_t count = 0;
    for (const struct embedded_file *file = profile_files; file->name != NULL; file++, count++) {
        struct profile profile;
        struct error error;
        assert_ok(profile_parse(file->name, file->data, file->size, &profile, &error), error);
    }
    assert_true(count >= 16);
}

static void test_mistakes_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"title: Plain", "capacity is missing"},
        {PLAIN "cash: {}", "line 5"},
        {PLAIN "trim: {stpo: 1s}", "stpo"},
        {PLAIN "trim: 1s", "line 5"},
        {PLAIN "trim: {stop: 1}", "line 5: stop: \"1\" is not a time"},
        {PLAIN "noise: 150%", "not from 0% to 100%"},
        {PLAIN "noise: nan%", "not from 0% to 100%"},
        {PLAIN "cache: {static: 1%, iops: 1}", "line 5: cache: speed is missing"},
        {PLAIN "cache: {static: 1%, iops: 1, speed: 1GB}", "is not a speed"},
        {PLAIN "cache: {static: 2GB, iops: 1, speed: 1GB/s}", "larger than the drive"},
        {PLAIN "cache: {iops: 1, speed: 1GB/s}", "a static or a dynamic size"},
        {PLAIN "second_stage: {size: 1%, iops: 1, speed: 1GB/s}", "must be smaller"},
        {PLAIN "dips: {every: 1B, length: 1s}", "less than 1MiB"},
        {PLAIN "dips: {every: 1GB, length: 0s}", "above zero"},
        {PLAIN "folding: {under_load: often}", "never, random or always"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct profile profile;
        struct error error;
        assert_false(profile_parse("x", cases[i][0], strlen(cases[i][0]), &profile, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void test_an_unknown_profile_lists_the_known(void **state)
{
    struct profile profile;
    struct error error;
    assert_false(profile_load("no-such-profile", &profile, &error));
    assert_contains(error.message, "two-stage, uneven");
}

static void test_copies_of_a_profile_are_different_drives(void **state)
{
    struct error error;
    const char *names[] = {"no-cache", SOURCE_DIR "/configs/profiles/no-cache.yaml"};
    struct sim_settings settings = {.bench = "east", .profiles = {names, 2}};
    struct sim_set *set = sim_set_open(&settings, &error);
    assert_ok(set != NULL, error);
    json_auto_t *drives = sim_set_describe(set);
    const json_t *first = json_array_get(drives, 0);
    const json_t *second = json_array_get(drives, 1);
    assert_string_equal(json_get_text(first, "key"), "sim:no-cache@east");
    assert_string_equal(json_get_text(second, "key"), "sim:no-cache/2@east");
    assert_string_not_equal(json_get_text(first, "serial"), json_get_text(second, "serial"));
    assert_string_equal(json_get_text(json_object_get(first, "traits"), "target"), "simulated");
    assert_null(sim_set_find(set, "sim:no-cache@west").drive);
    sim_set_close(set);
}

static void test_a_job_after_an_unknown_one_is_spoiled(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "no-cache");
    struct error error;
    json_auto_t *record = json_object();
    struct engine_job jobs[] = {{.id = 2, .after_job = 1}, {.id = 3}, {.id = 4, .after_job = 3}};
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        assert_int_equal(
            rig.engine.begin_job(rig.engine.drive, &jobs[i], &rig.control, record, &error),
            i == 0 ? ENGINE_SPOILED : ENGINE_STARTED);
}

static void test_a_stop_ends_the_step(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "no-cache");
    rig.stop_after_samples = 3;
    rig_run(&rig, random_load(GIB, 0, 1, 7200));
    assert_int_equal(rig.report.elapsed_ns, 3 * NS_PER_S);
}

static void test_a_range_beyond_the_drive_fails(void **state)
{
    AUTO_RIG struct rig rig;
    rig_open(&rig, "no-cache");
    struct error error;
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    struct step step = random_load(TIB, 0, 1, 1);
    assert_false(rig.engine.run_step(rig.engine.drive, &step, &rig.control, &report, &error));
    assert_contains(error.message, "beyond the drive");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_built_in_profile_loads),
        cmocka_unit_test(test_mistakes_are_named),
        cmocka_unit_test(test_an_unknown_profile_lists_the_known),
        cmocka_unit_test(test_copies_of_a_profile_are_different_drives),
        cmocka_unit_test(test_a_job_after_an_unknown_one_is_spoiled),
        cmocka_unit_test(test_a_stop_ends_the_step),
        cmocka_unit_test(test_a_range_beyond_the_drive_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
