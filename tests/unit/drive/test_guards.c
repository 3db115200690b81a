#include <sodium.h>
#include <string.h>

#include "tests/unit/drive/tree.h"

#define DRIVE "/dev/nvme0n1"
#define NODE "dev/nvme0n1"

static void start_with_data(struct tree *tree)
{
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_make_swap(tree, NODE, "old");
    tree->drives[0] = tree->erase[0] = DRIVE;
    tree_start(tree);
}

static void no_consent_lifts_the_guards_of_a_disk_in_use(void **state)
{
    struct tree *tree = *state;
    static const char *const cases[][3] = {
        {"proc/self/mountinfo", "21 1 259:0 / /my\\040data rw - ext4 /dev/root rw\n",
         "it is mounted at /my data"},
        {"proc/self/mountinfo", "21 1 259:7 / /boot rw - vfat /dev/nvme0n1p1 rw\n",
         "its partition nvme0n1p1 is mounted at /boot"},
        {"proc/self/mountinfo", "21 1 0:44 / /pool rw - btrfs /dev/nvme0n1 rw\n",
         "mounted at /pool"},
        {"sys/fs/btrfs/1234/devices/nvme0n1p1", "", "nvme0n1p1 is part of a mounted btrfs"},
        {"proc/swaps", "Filename\tType\tSize\tUsed\tPriority\n/dev/nvme0n1p1 partition 9 0 -2\n",
         "nvme0n1p1 is in use as swap"},
        {"sys/block/nvme0n1/holders/md0", "", "it is held by md0"},
        {"sys/block/nvme0n1/nvme0n1p1/holders/dm-3", "", "nvme0n1p1 is held by dm-3"},
        {"sys/block/loop4/loop/backing_file", "/dev/nvme0n1p1\n", "held by the loop device loop4"},
    };
    start_with_data(tree);
    tree_write(tree, "sys/block/nvme0n1/nvme0n1p1/partition", "1\n");
    tree_write(tree, "sys/block/nvme0n1/nvme0n1p1/dev", "259:7\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_string_equal(tree_verdict(tree, DRIVE), "ready");
        tree_write(tree, cases[i][0], cases[i][1]);
        assert_false(tree_try_job(tree, DRIVE, &error));
        assert_contains(error.message, cases[i][2]);
        tree_refresh(tree);
        assert_contains(tree_verdict(tree, DRIVE), cases[i][2]);
        unlink(tree_path(tree, cases[i][0]).text);
        tree_write(tree, "proc/self/mountinfo", "20 1 0:19 / / rw - tmpfs none rw\n");
        tree_refresh(tree);
    }
}

static void without_the_list_of_mounts_nothing_is_ready(void **state)
{
    struct tree *tree = *state;
    unlink(tree_path(tree, "proc/self/mountinfo").text);
    start_with_data(tree);
    assert_contains(tree_verdict(tree, DRIVE), "mounts cannot be read");
}

static void a_second_path_to_a_mounted_drive_is_refused(void **state)
{
    struct tree *tree = *state;
    tree_plug_nvme(tree, 1, 2, "SERIAL1");
    tree_plug_nvme(tree, 0, 1, "SERIAL1");
    tree_write(tree, "sys/block/nvme0n1/wwid", "eui.1\n");
    tree_write(tree, "sys/block/nvme1n1/wwid", "eui.1\n");
    tree_write(tree, "proc/self/mountinfo", "21 1 259:1 / /data rw - ext4 /dev/nvme1n1 rw\n");
    start_with_data(tree);
    assert_contains(tree_verdict(tree, DRIVE), "may be the same drive as nvme1n1: it is mounted");
}

static void files_are_guarded_too(void **state)
{
    struct tree *tree = *state;
    struct path file = tree_path(tree, "image"), inside = tree_path(tree, "state/image");
    tree_write_at(tree, "image", (2 << 20) - 1, "", 1);
    tree_write_at(tree, "state/image", (2 << 20) - 1, "", 1);
    tree_make_swap(tree, "image", "");
    tree->drives[0] = file.text;
    tree->drives[1] = inside.text;
    tree_start(tree);
    assert_contains(tree_verdict(tree, file.text), "it holds data (swap)");
    assert_contains(tree_verdict(tree, inside.text), "inside the agent's state folder");
    assert_int_equal(link(file.text, tree_path(tree, "alias").text), 0);
    tree_write(tree, "sys/block/loop4/loop/backing_file", tree_path(tree, "alias").text);
    tree_refresh(tree);
    assert_contains(tree_verdict(tree, file.text), "held by the loop device loop4");
}

static void consent_is_spent_even_for_an_exact_copy_of_the_old_data(void **state)
{
    struct tree *tree = *state;
    struct error error;
    start_with_data(tree);
    assert_ok(tree_try_job(tree, DRIVE, &error), error);
    tree_start(tree);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");
    tree_make_swap(tree, NODE, "old");
    assert_false(tree_try_job(tree, DRIVE, &error));
    tree_start(tree);
    assert_contains(tree_verdict(tree, DRIVE), "newer than the consent of --erase");
}

static void consent_covers_only_what_was_there_and_ends_with_its_flag(void **state)
{
    struct tree *tree = *state;
    start_with_data(tree);
    tree_make_swap(tree, NODE, "new");
    tree_refresh(tree);
    assert_contains(tree_verdict(tree, DRIVE), "labelled \"new\"");
    tree_make_swap(tree, NODE, "old");
    tree->erase[0] = NULL;
    tree_start(tree);
    assert_contains(tree_verdict(tree, DRIVE), "start the agent with --erase");
}

static void new_consent_at_a_path_whose_drive_has_moved_covers_neither(void **state)
{
    struct tree *tree = *state;
    tree_plug_nvme(tree, 0, 1, "MINE");
    tree->drives[0] = DRIVE;
    tree_start(tree);
    tree_plug_nvme(tree, 0, 2, "THEIRS");
    tree_plug_nvme(tree, 1, 1, "MINE");
    tree_make_swap(tree, "dev/nvme1n1", "");
    tree->erase[0] = DRIVE;
    tree_start(tree);
    assert_contains(tree_verdict(tree, DRIVE), "left alone");
    assert_contains(tree_verdict(tree, "/dev/nvme1n1"), "it holds data");
}

static void a_magic_number_amid_the_agents_random_data_is_its_own(void **state)
{
    struct tree *tree = *state;
    struct error error;
    static const unsigned char seed[randombytes_SEEDBYTES], bfs_magic[] = {0xce, 0xfa, 0xad, 0x1b};
    unsigned char data[4096];
    randombytes_buf_deterministic(data, sizeof data, seed);
    memcpy(data, bfs_magic, sizeof bfs_magic);
    tree_plug_nvme(tree, 0, 1, "WRITTEN");
    tree_plug_nvme(tree, 1, 2, "UNTOUCHED");
    tree->drives[0] = DRIVE;
    tree->drives[1] = "/dev/nvme1n1";
    tree_start(tree);
    assert_ok(tree_try_job(tree, DRIVE, &error), error);
    tree_write_at(tree, NODE, 0, data, sizeof data);
    tree_write_at(tree, "dev/nvme1n1", 0, data, sizeof data);
    tree_start(tree);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");
    assert_contains(tree_verdict(tree, "/dev/nvme1n1"), "it holds data (bfs)");

    memset(data + sizeof bfs_magic, 0, 100);
    tree_write_at(tree, NODE, 0, data, sizeof data);
    tree_start(tree);
    assert_contains(tree_verdict(tree, DRIVE), "it holds data (bfs)");
}

static void what_was_made_under_a_loan_is_the_agents_own(void **state)
{
    struct tree *tree = *state;
    struct error error;
    struct drive_loan loan;
    struct uuid reserved;
    unsigned char uuid[16];
    json_auto_t *record = json_object();
    start_with_data(tree);
    struct drive *drive = tree_drive(tree, DRIVE);
    assert_int_equal(drive_begin_job(drive, &(struct drive_job){1, .writes = true}, record, &error),
                     DRIVE_STARTED);
    assert_ok(drive_lend(drive, &loan, &error), error);
    assert_ok(drive_reserve_uuid(drive, &reserved, &error), error);
    assert_int_equal(sodium_hex2bin(uuid, sizeof uuid, reserved.text, 36, "-", NULL, NULL), 0);
    tree_make_swap(tree, NODE, "");
    tree_write_at(tree, NODE, 1036, uuid, sizeof uuid);
    drive_end_job(drive, true, record);
    assert_int_equal(json_array_size(json_object_get(record, "flags")), 0);
    tree_start(tree);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");

    /* The run goes on after a crash, through more file systems than are remembered. */
    drive = tree_drive(tree, DRIVE);
    assert_int_equal(drive_begin_job(drive, &(struct drive_job){2, .writes = true}, record, &error),
                     DRIVE_STARTED);
    for (int i = 0; i < 40; i++)
        assert_ok(drive_reserve_uuid(drive, &reserved, &error), error);
    drive_end_job(drive, false, record);
    tree_refresh(tree);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");

    tree_write_at(tree, NODE, 1036, "another's volume", sizeof uuid);
    tree_start(tree);
    assert_contains(tree_verdict(tree, DRIVE), "it holds data");
}

static void a_drive_in_a_bay_waits_for_its_serial_each_time_it_comes(void **state)
{
    struct tree *tree = *state;
    struct error error;
    tree->bays[0] = "pci-0000:01:00.0-nvme-1";
    tree_plug_nvme(tree, 1, 2, "ELSEWHERE");
    tree_start(tree);
    tree_plug_nvme(tree, 0, 1, "GUEST");
    tree_make_swap(tree, NODE, "");
    tree_refresh(tree);
    assert_int_equal(json_array_size(tree->described), 1);
    assert_true(json_get_flag(tree_described(tree, DRIVE), "admittable"));
    struct path key = path_format("%s", json_get_text(tree_described(tree, DRIVE), "key"));
    assert_false(drive_set_admit(tree->set, key.text, "ELSEWHERE", &error));
    assert_false(tree_try_job(tree, DRIVE, &error));

    assert_ok(drive_set_admit(tree->set, key.text, "GUEST", &error), error);
    tree_start(tree);
    assert_ok(tree_try_job(tree, DRIVE, &error), error);
    tree_unplug(tree, "nvme0n1");
    tree_refresh(tree);
    tree_plug_nvme(tree, 0, 1, "GUEST");
    tree_refresh(tree);
    assert_contains(tree_verdict(tree, DRIVE), "waits for an operator");
}

static void an_admission_does_not_pass_to_a_look_alike_without_a_serial(void **state)
{
    struct tree *tree = *state;
    struct error error;
    tree->bays[0] = "pci-0000:01:00.0-nvme-1";
    tree_plug_nvme(tree, 0, 1, "");
    tree_start(tree);
    assert_ok(
        drive_set_admit(tree->set, json_get_text(tree_described(tree, DRIVE), "key"), "", &error),
        error);
    tree_refresh(tree);
    assert_string_equal(tree_verdict(tree, DRIVE), "ready");
    tree_plug_nvme(tree, 0, 1, "");
    tree_refresh(tree);
    assert_contains(tree_verdict(tree, DRIVE), "waits for an operator");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(no_consent_lifts_the_guards_of_a_disk_in_use),
        TREE_TEST(without_the_list_of_mounts_nothing_is_ready),
        TREE_TEST(a_second_path_to_a_mounted_drive_is_refused),
        TREE_TEST(files_are_guarded_too),
        TREE_TEST(consent_is_spent_even_for_an_exact_copy_of_the_old_data),
        TREE_TEST(consent_covers_only_what_was_there_and_ends_with_its_flag),
        TREE_TEST(new_consent_at_a_path_whose_drive_has_moved_covers_neither),
        TREE_TEST(a_magic_number_amid_the_agents_random_data_is_its_own),
        TREE_TEST(what_was_made_under_a_loan_is_the_agents_own),
        TREE_TEST(a_drive_in_a_bay_waits_for_its_serial_each_time_it_comes),
        TREE_TEST(an_admission_does_not_pass_to_a_look_alike_without_a_serial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
