/* The kernel's queue settings, and the proof that a drive got the requests that were made. */
#include <string.h>

#include "agent/drive/kernel/page_cache.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/drive/jobs.h"

#define HEAD "sys/block/nvme0n1"
#define PATH_TO_IT HEAD "/device/nvme3/nvme0c3n1"

static struct attribute read_setting(const struct tree *tree, const char *disk, const char *name)
{
    return sysfs_text(tree->root, path_format("%s/queue/%s", disk, name).text);
}

static void give_queue(const struct tree *tree, const char *disk)
{
    static const char *const settings[][2] = {
        {"nomerges", "0"},     {"iostats", "0"},        {"max_sectors_kb", "128"},
        {"nr_requests", "16"}, {"max_segments", "127"}, {"max_hw_sectors_kb", "512"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        tree_write(tree, path_format("%s/queue/%s", disk, settings[i][0]).text, settings[i][1]);
    tree_write(tree, path_format("%s/mq/0/cpu_list", disk).text, "0");
    tree_write(tree, path_format("%s/mq/1/cpu_list", disk).text, "1");
}

static void assert_settings(const struct tree *tree, const char *disk, const char *wanted)
{
    struct path now = path_format("%s %s %s", read_setting(tree, disk, "nomerges").text,
                                  read_setting(tree, disk, "iostats").text,
                                  read_setting(tree, disk, "max_sectors_kb").text);
    assert_string_equal(now.text, wanted);
}

static struct path run_step(struct drive *drive, enum step_kind kind)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    drive_begin_step(drive, kind);
    drive_end_step(drive, &report, true);
    return jobs_text(report.flags);
}

static void settings_hold_through_a_run_and_go_back_at_its_end(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    give_queue(tree, HEAD);
    assert_string_equal(jobs_begin(drive, 1, 0).text, "[]");
    assert_settings(tree, HEAD, "2 1 512");
    run_step(drive, STEP_FILES);
    assert_settings(tree, HEAD, "0 1 128");
    run_step(drive, STEP_LOAD);
    jobs_end(drive);
    assert_settings(tree, HEAD, "2 1 512");
    drive_set_release(tree->set, json_get_text(tree_described(tree, DRIVE), "key"));
    assert_settings(tree, HEAD, "0 0 128");

    struct error error;
    assert_ok(tree_try_job(tree, DRIVE, &error), error);
    assert_settings(tree, HEAD, "0 0 128");
}

/* Leaves the settings and the ledger as they are in mid-run. */
static void crash_in_job(struct tree *tree)
{
    struct error error;
    AUTO_BUFFER struct buffer ledger = {0};
    struct drive *drive = tree_drive(tree, DRIVE);
    jobs_begin(drive, 1, 0);
    assert_ok(file_read(tree_path(tree, "state/drives.json").text, MIB, &ledger, &error), error);
    jobs_end(drive);
    drive_set_close(TAKE(tree->set));
    tree_write(tree, "state/drives.json", buffer_text(&ledger));
    sysfs_write(tree->root, HEAD "/queue/nomerges", "2");
}

static void after_a_crash_the_next_start_puts_them_back_but_not_after_a_reboot(void **state)
{
    struct tree *tree = *state;
    jobs_start_drives(tree);
    give_queue(tree, HEAD);
    crash_in_job(tree);
    tree->drives[0] = NEIGHBOUR;
    tree_start(tree);
    assert_settings(tree, HEAD, "0 0 128");

    tree->drives[0] = DRIVE;
    tree_start(tree);
    crash_in_job(tree);
    tree_write(tree, "proc/sys/kernel/random/boot_id", "another");
    tree_start(tree);
    assert_settings(tree, HEAD, "2 0 128");
}

/* Of a step that made 1,000 reads of 128 KiB, with what the kernel counted on this disk. */
static struct path judge(struct tree *tree, struct drive *drive, const char *disk, int requests,
                         int merges, int sectors)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    struct path stat = path_format("%s/stat", disk);
    tree_write(tree, stat.text, "0");
    drive_begin_step(drive, STEP_LOAD);
    tree_write(tree, stat.text, path_format("%d %d %d", requests, merges, sectors).text);
    report.read_ios = 1000;
    report.read_bytes = report.read_ios * 128 * KIB;
    drive_end_step(drive, &report, true);
    assert_int_equal(json_get_count(report.facts, "device_requests"), requests);
    return jobs_text(report.flags);
}

static void requests_that_were_merged_split_or_cached_are_flagged(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    give_queue(tree, HEAD);
    jobs_begin(drive, 1, 0);
    assert_string_equal(judge(tree, drive, HEAD, 1000, 0, 256000).text, "[]");
    assert_contains(
        judge(tree, drive, HEAD, 250, 750, 256000).text,
        "requests-merged\",\"message\":\"Reads of 128 KiB reached the drive as 512 KiB");
    assert_contains(judge(tree, drive, HEAD, 2000, 0, 256000).text,
                    "requests-split\",\"message\":\"Reads of 128 KiB reached the drive as 64 KiB");
    assert_contains(judge(tree, drive, HEAD, 10, 0, 2560).text, "page-cache");
    struct path with_stranger = judge(tree, drive, HEAD, 1500, 0, 260000);
    assert_contains(with_stranger.text, "foreign-read");
    assert_null(strstr(with_stranger.text, "requests-"));
    jobs_end(drive);
}

static void a_multipath_drive_is_set_and_counted_on_its_paths(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    give_queue(tree, HEAD);
    give_queue(tree, PATH_TO_IT);
    tree_write(tree, PATH_TO_IT "/stat", "0");
    jobs_begin(drive, 1, 0);
    assert_settings(tree, PATH_TO_IT, "2 1 512");
    assert_settings(tree, HEAD, "0 0 512");
    assert_string_equal(judge(tree, drive, PATH_TO_IT, 1000, 0, 256000).text, "[]");
    jobs_end(drive);
}

static struct path judge_depth(struct drive *drive, uint64_t requests, uint64_t threads)
{
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    drive_judge_depth(drive, requests, threads, &report);
    return jobs_text(report.flags);
}

static void a_depth_beyond_the_queues_is_flagged(void **state)
{
    struct tree *tree = *state;
    struct drive *drive = jobs_start_drives(tree);
    give_queue(tree, HEAD);
    jobs_begin(drive, 1, 0);
    assert_string_equal(judge_depth(drive, 16, 1).text, "[]");
    assert_string_equal(judge_depth(drive, 32, 2).text, "[]");
    assert_contains(judge_depth(drive, 32, 1).text, "at most 16 were at the drive");
    assert_contains(judge_depth(drive, 64, 4).text, "at most 32 were at the drive");
    tree_write(tree, HEAD "/device/queue_depth", "31");
    assert_string_equal(judge_depth(drive, 32, 2).text, "[]");
    tree_write(tree, HEAD "/device/queue_depth", "1");
    assert_contains(judge_depth(drive, 2, 1).text,
                    "at most 1 were at the drive at once (its queue_d");
    jobs_end(drive);
}

static void a_file_in_memory_is_flagged(void **state)
{
    struct tree *tree = *state;
    char path[] = "/dev/shm/ssdlab-test-XXXXXX";
    close(mkstemp(path));
    struct disk disk = {.interface = DISK_FILE, .port = path_format("%s", path)};
    json_auto_t *of_file = json_array(), *of_loop = json_array();
    page_cache_flag(&disk, of_file);
    unlink(path);
    assert_contains(jobs_text(of_file).text, "on a file system in memory");

    disk = (struct disk){.interface = DISK_LOOP, .folder = tree_path(tree, "sys/block/loop0")};
    tree_write(tree, "sys/block/loop0/loop/dio", "1");
    page_cache_flag(&disk, of_loop);
    assert_int_equal(json_array_size(of_loop), 0);
    tree_write(tree, "sys/block/loop0/loop/dio", "0");
    page_cache_flag(&disk, of_loop);
    assert_contains(jobs_text(of_loop).text, "without --direct-io");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(settings_hold_through_a_run_and_go_back_at_its_end),
        TREE_TEST(after_a_crash_the_next_start_puts_them_back_but_not_after_a_reboot),
        TREE_TEST(requests_that_were_merged_split_or_cached_are_flagged),
        TREE_TEST(a_multipath_drive_is_set_and_counted_on_its_paths),
        TREE_TEST(a_depth_beyond_the_queues_is_flagged),
        TREE_TEST(a_file_in_memory_is_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
