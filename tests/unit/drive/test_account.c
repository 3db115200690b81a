#include "proto/clock.h"
#include "tests/unit/drive/jobs.h"

static struct path end_step(struct drive *drive, uint64_t read_bytes, uint64_t write_bytes)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    report.read_bytes = read_bytes;
    report.write_bytes = write_bytes;
    drive_end_step(drive, &report, true);
    AUTO_FREE char *flags = json_canonical(report.flags);
    return path_format("%s", flags);
}

static void assert_spoiled(struct drive *drive, uint64_t after_job, const char *reason)
{
    struct error error;
    json_auto_t *record = json_object();
    assert_int_equal(drive_begin_job(drive, &(struct drive_job){99, after_job}, record, &error),
                     DRIVE_SPOILED);
    assert_contains(error.message, reason);
}

static void only_what_a_step_did_not_do_itself_is_flagged(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    jobs_begin(drive, 1, 0);
    drive_begin_step(drive, STEP_LOAD);
    tree_count(tree, "nvme0n1", 8, 16, 0);
    assert_string_equal(end_step(drive, 4096, 8192).text, "[]");
    drive_begin_step(drive, STEP_LOAD);
    tree_count(tree, "nvme0n1", 24, 17, 2048);
    struct path flags = end_step(drive, 4096, 0);
    assert_contains(flags.text, "read 4 KiB");
    assert_contains(flags.text, "wrote 512 B");
    assert_contains(flags.text, "discarded 1 MiB");
    jobs_end(drive);
}

static void in_a_pause_a_read_flags_and_a_write_or_discard_spoils(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    jobs_begin(drive, 1, 0);
    jobs_end(drive);
    assert_true(drive_pause_left_ns(drive, NS_PER_HOUR) > 0);
    assert_string_equal(jobs_begin(drive, 2, 1).text, "[]");
    jobs_end(drive);
    tree_count(tree, "nvme0n1", 8, 0, 0);
    tree_refresh(tree);
    assert_contains(jobs_begin(drive, 3, 2).text, "read 4 KiB from the drive during the pause");
    jobs_end(drive);
    tree_count(tree, "nvme0n1", 8, 0, 8);
    assert_spoiled(drive, 3, "discarded 4 KiB");

    jobs_begin(drive, 4, 0);
    jobs_end(drive);
    tree_count(tree, "nvme0n1", 8, 128, 8);
    tree_refresh(tree);
    assert_int_equal(json_get_count(tree_described(tree, DRIVE), "spoiled_job"), 4);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");
    assert_int_equal(drive_pause_left_ns(drive, NS_PER_HOUR), 0);
    assert_spoiled(drive, 4, "wrote 64 KiB");
}

static void a_signature_put_there_during_a_job_stops_the_next_one(void **state)
{
    struct tree *tree = *state;
    struct error error;
    json_auto_t *record = json_object();
    struct drive *drive = jobs_start_drives(tree);
    jobs_begin(drive, 1, 0);
    tree_make_swap(tree, "dev/nvme0n1", "");
    jobs_end(drive);
    assert_int_equal(
        drive_begin_job(drive, &(struct drive_job){2, 1, .writes = true}, record, &error),
        DRIVE_REFUSED);
    assert_contains(error.message, "it holds data (swap)");
}

static void a_pause_does_not_outlast_unplugging_or_the_agent(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    jobs_begin(drive, 1, 0);
    jobs_end(drive);
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_refresh(tree);
    assert_spoiled(drive, 1, "unplugged");
    tree_start(tree);
    assert_spoiled(tree_drive(tree, DRIVE), 1, "not watched");
}

static void loads_that_overlap_flag_each_other(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree), *neighbour = tree_drive(tree, "/dev/nvme1n1");
    jobs_begin(drive, 1, 0);
    jobs_begin(neighbour, 2, 0);
    drive_begin_step(drive, STEP_LOAD);
    drive_begin_step(neighbour, STEP_DISCARD);
    assert_contains(end_step(neighbour, 0, 0).text, "neighbour-load");
    assert_contains(end_step(drive, 0, 0).text, "neighbour-load");
    drive_begin_step(drive, STEP_LOAD);
    drive_begin_step(neighbour, STEP_IDLE);
    assert_string_equal(end_step(drive, 0, 0).text, "[]");
    assert_string_equal(end_step(neighbour, 0, 0).text, "[]");
    jobs_end(drive);
    jobs_end(neighbour);
}

static void a_mounted_drive_is_watched_through_its_node(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    json_auto_t *quiet = json_array(), *flags = json_array();
    char byte;
    jobs_begin(drive, 1, 0);
    drive_begin_mount(drive);
    drive_end_mount(drive, quiet);
    assert_int_equal(json_array_size(quiet), 0);
    drive_begin_mount(drive);
    sysfs_bytes(tree->root, DRIVE, &byte, 1);
    tree_write_at(tree, "dev/nvme0n1", 0, "", 1);
    drive_end_mount(drive, flags);
    assert_contains(jobs_text(flags).text, "foreign-read");
    assert_contains(jobs_text(flags).text, "Another program wrote to the drive");
    jobs_end(drive);
}

static void write_whole_range(struct drive *drive)
{
    struct step fill = {.kind = STEP_LOAD,
                        .length_bytes = 4096,
                        .load = {.pattern = PATTERN_SEQUENTIAL, .limit_bytes = 4096}};
    stamps_begin_step(drive_stamps(drive), &fill);
    stamps_end_step(drive_stamps(drive), &fill, &(struct step_report){.write_bytes = 4096});
}

static bool doubts_zeros(struct drive *drive)
{
    static const char zeros[4096];
    struct spot_checks checks = {0};
    stamps_check(drive_stamps(drive), zeros, 0, sizeof zeros, &checks);
    return checks.wrong > 0;
}

static void data_that_another_program_may_have_changed_is_not_checked(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    jobs_begin(drive, 1, 0);
    write_whole_range(drive);
    jobs_end(drive);
    jobs_begin(drive, 2, 0);
    assert_true(doubts_zeros(drive));
    drive_begin_step(drive, STEP_LOAD);
    tree_count(tree, "nvme0n1", 0, 8, 0);
    end_step(drive, 0, 0);
    assert_false(doubts_zeros(drive));

    write_whole_range(drive);
    jobs_end(drive);
    tree_count(tree, "nvme0n1", 0, 16, 0);
    jobs_begin(drive, 3, 0);
    assert_false(doubts_zeros(drive));

    write_whole_range(drive);
    jobs_end(drive);
    tree_unplug(tree, "nvme0n1");
    tree_refresh(tree);
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_refresh(tree);
    jobs_begin(drive, 4, 0);
    assert_false(doubts_zeros(drive));
    jobs_end(drive);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(only_what_a_step_did_not_do_itself_is_flagged),
        TREE_TEST(in_a_pause_a_read_flags_and_a_write_or_discard_spoils),
        TREE_TEST(a_signature_put_there_during_a_job_stops_the_next_one),
        TREE_TEST(a_pause_does_not_outlast_unplugging_or_the_agent),
        TREE_TEST(data_that_another_program_may_have_changed_is_not_checked),
        TREE_TEST(loads_that_overlap_flag_each_other),
        TREE_TEST(a_mounted_drive_is_watched_through_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
