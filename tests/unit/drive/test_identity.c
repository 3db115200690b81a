#include "agent/drive/identity/disk.h"
#include "agent/drive/identity/scan.h"
#include "tests/unit/drive/tree.h"

#define FIRST "/dev/nvme0n1"
#define SECOND "/dev/nvme1n1"

static struct path key_at(const struct tree *tree, const char *path)
{
    assert_present(tree_described(tree, path));
    return path_format("%s", json_get_text(tree_described(tree, path), "key"));
}

static void a_drive_keeps_its_key_through_new_names_slots_and_firmware(void **state)
{
    struct tree *tree = *state;
    tree_plug_nvme(tree, 0, 1, "S4EW123");
    tree->drives[0] = FIRST;
    tree_start(tree);
    struct path key = key_at(tree, FIRST);
    /* Stored in every lab: `printf 'Made Up 8MB\nS4EW123\n1\n0' | b2sum -l 128` */
    assert_string_equal(key.text, "serial:34c5016a4c33cd91ba238206fcc9e75c");

    tree_unplug(tree, "nvme0n1");
    tree_refresh(tree);
    assert_string_equal(tree_verdict(tree, FIRST), "offline");
    tree_plug_nvme(tree, 1, 2, "S4EW123");
    tree_write(tree, "sys/block/nvme1n1/device/firmware_rev", "2.0\n");
    tree_refresh(tree);
    assert_string_equal(key_at(tree, SECOND).text, key.text);
    assert_string_equal(json_get_text(tree_described(tree, SECOND), "firmware"), "2.0");
    assert_string_equal(tree_verdict(tree, SECOND), "ready");
}

static void another_drive_at_a_bound_path_is_left_alone_until_it_is_forgotten(void **state)
{
    struct tree *tree = *state;
    struct error error;
    tree_plug_nvme(tree, 0, 1, "MINE");
    tree->drives[0] = tree->erase[0] = FIRST;
    tree_start(tree);
    tree_unplug(tree, "nvme0n1");
    tree_plug_nvme(tree, 0, 1, "THEIRS");
    tree_start(tree);
    assert_contains(tree_verdict(tree, FIRST), "not the drive that was first seen");
    assert_false(tree_try_job(tree, FIRST, &error));

    drive_set_close(TAKE(tree->set));
    assert_ok(drive_forget(tree->state.text, FIRST, &error), error);
    assert_false(drive_forget(tree->state.text, FIRST, &error));
    tree_start(tree);
    assert_string_equal(tree_verdict(tree, FIRST), "ready");
}

static void a_swap_between_refresh_and_job_is_caught_on_the_descriptor(void **state)
{
    struct tree *tree = *state;
    struct error error;
    struct path file = tree_path(tree, "image"), other = tree_path(tree, "other");
    tree_write_at(tree, "image", (2 << 20) - 1, "", 1);
    tree_write_at(tree, "other", (2 << 20) - 1, "", 1);
    tree->drives[0] = file.text;
    tree_start(tree);
    assert_int_equal(rename(other.text, file.text), 0);
    assert_false(tree_try_job(tree, file.text, &error));
    assert_contains(error.message, "another drive has taken its place");
}

static void blank_and_made_up_serials_are_not_trusted(void **state)
{
    struct tree *tree = *state;
    static const char *const serials[] = {"", "   ", "00000000", "0123456789ABCDEF", "0000001"};
    for (size_t i = 0; i < COUNT_OF(serials); i++) {
        tree_plug_nvme(tree, 0, 1, serials[i]);
        tree_plug_nvme(tree, 1, 2, serials[i]);
        AUTO_DISK_LIST struct disk_list disks = disk_scan(tree->root);
        assert_int_equal(disks.count, 2);
        assert_string_equal(disks.items[0].by_serial.text, "");
        assert_string_equal(disks.items[0].port.text, "pci-0000:01:00.0-nvme-1");
        assert_string_not_equal(disks.items[0].by_place.text, disks.items[1].by_place.text);
    }
}

static void a_twin_with_the_same_serial_is_never_taken_for_the_named_drive(void **state)
{
    struct tree *tree = *state;
    tree_plug_nvme(tree, 0, 1, "TWIN");
    tree->drives[0] = FIRST;
    tree_start(tree);
    tree_plug_nvme(tree, 1, 2, "TWIN");
    tree_refresh(tree);
    assert_contains(key_at(tree, FIRST).text, "place:bench:");
    assert_string_equal(tree_verdict(tree, SECOND), "offline");
    tree_unplug(tree, "nvme0n1");
    tree_start(tree);
    assert_int_equal(json_array_size(tree->described), 0);
}

static void drives_are_named_by_serial_or_link_and_may_come_late(void **state)
{
    struct tree *tree = *state;
    tree->drives[0] = "serial:LATE";
    tree->drives[1] = "/dev/disk/by-id/nvme-Made_Up_LINKED";
    tree_start(tree);
    assert_int_equal(json_array_size(tree->described), 0);
    tree_plug_nvme(tree, 0, 1, "LATE");
    tree_plug_nvme(tree, 1, 2, "LINKED");
    tree_link(tree, "dev/disk/by-id/nvme-Made_Up_LINKED", "dev/nvme1n1");
    tree_refresh(tree);
    assert_string_equal(tree_verdict(tree, FIRST), "ready");
    assert_string_equal(tree_verdict(tree, tree->drives[1]), "ready");
}

static void mistakes_in_the_flags_are_named(void **state)
{
    struct tree *tree = *state;
    tree_plug_nvme(tree, 0, 1, "TWIN");
    tree_plug_nvme(tree, 1, 2, "TWIN");
    const char *const cases[][3] = {
        {"/dev/sdq", NULL, "--drive /dev/sdq: there is no such device or file"},
        {tree->root, NULL, "neither a block device nor a regular file"},
        {"serial:", NULL, "the serial is missing"},
        {"serial:TWIN", NULL, "2 disks have this serial"},
        {FIRST, SECOND, "--erase /dev/nvme1n1: it is not one of the drives"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        tree->drives[0] = cases[i][0];
        tree->erase[0] = cases[i][1];
        assert_false(tree_try_start(tree, &error));
        assert_contains(error.message, cases[i][2]);
    }
}

static void a_damaged_ledger_stops_the_agent(void **state)
{
    struct tree *tree = *state;
    struct error error;
    tree_write(tree, "state/drives.json", "{\"version\": 1, \"bind");
    assert_false(tree_try_start(tree, &error));
    assert_contains(error.message, "drives.json is damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_drive_keeps_its_key_through_new_names_slots_and_firmware),
        TREE_TEST(another_drive_at_a_bound_path_is_left_alone_until_it_is_forgotten),
        TREE_TEST(a_swap_between_refresh_and_job_is_caught_on_the_descriptor),
        TREE_TEST(blank_and_made_up_serials_are_not_trusted),
        TREE_TEST(a_twin_with_the_same_serial_is_never_taken_for_the_named_drive),
        TREE_TEST(drives_are_named_by_serial_or_link_and_may_come_late),
        TREE_TEST(mistakes_in_the_flags_are_named),
        TREE_TEST(a_damaged_ledger_stops_the_agent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
