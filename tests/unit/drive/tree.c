#include "tests/unit/drive/tree.h"

#include <fcntl.h>
#include <string.h>

#include "agent/drive/guard/watch.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

int tree_set_up(void **state)
{
    struct tree *tree = memory_new(1, sizeof *tree);
    tree->root = unit_make_folder();
    tree->state = tree_path(tree, "state");
    tree_write(tree, "state/lock", "");
    tree_write(tree, "proc/self/mountinfo", "20 1 0:19 / / rw - tmpfs none rw\n");
    *state = tree;
    return 0;
}

int tree_tear_down(void **state)
{
    struct tree *tree = *state;
    drive_set_close(tree->set);
    json_decref(tree->described);
    unit_remove_folder(tree->root);
    free(tree);
    return 0;
}

struct path tree_path(const struct tree *tree, const char *path)
{
    struct error error;
    struct path whole = path_format("%s/%s", tree->root, path), folder = whole;
    *strrchr(folder.text, '/') = '\0';
    assert_ok(file_make_folder(folder.text, 0700, &error), error);
    return whole;
}

void tree_write_at(const struct tree *tree, const char *path, uint64_t offset, const void *data,
                   size_t size)
{
    AUTO_CLOSE int descriptor = open(tree_path(tree, path).text, O_WRONLY | O_CREAT, 0700);
    assert_int_equal(pwrite(descriptor, data, size, (off_t)offset), size);
}

void tree_write(const struct tree *tree, const char *path, const char *text)
{
    unlink(tree_path(tree, path).text);
    tree_write_at(tree, path, 0, text, strlen(text));
}

void tree_link(const struct tree *tree, const char *path, const char *target)
{
    unlink(tree_path(tree, path).text);
    assert_int_equal(symlink(tree_path(tree, target).text, tree_path(tree, path).text), 0);
}

static void write_in(const struct tree *tree, const char *folder, const char *name,
                     const char *text)
{
    tree_write(tree, path_format("%s/%s", folder, name).text, text);
}

void tree_plug_nvme(struct tree *tree, int number, int slot, const char *serial)
{
    struct path name = path_format("nvme%dn1", number);
    struct path pci = path_format("sys/devices/pci0000:00/0000:0%d:00.0", slot);
    struct path controller = path_format("%s/nvme/nvme%d", pci.text, number);
    struct path folder = path_format("%s/%s", controller.text, name.text);
    write_in(tree, pci.text, "subsystem_vendor", "0x1234\n");
    write_in(tree, controller.text, "model", "Made Up 8MB        \n");
    write_in(tree, controller.text, "serial", serial);
    write_in(tree, controller.text, "firmware_rev", "1.0\n");
    write_in(tree, folder.text, "nsid", "1\n");
    write_in(tree, folder.text, "size", "16384\n");
    write_in(tree, folder.text, "dev", path_format("259:%d\n", number).text);
    write_in(tree, folder.text, "diskseq", path_format("%u\n", ++tree->media).text);
    write_in(tree, folder.text, "queue/discard_max_bytes", "2147483648\n");
    tree_link(tree, path_format("%s/device", controller.text).text, pci.text);
    tree_link(tree, path_format("%s/device", folder.text).text, controller.text);
    tree_link(tree, path_format("sys/block/%s", name.text).text, folder.text);
    tree_count(tree, name.text, 0, 0, 0);
    tree_write_at(tree, path_format("dev/%s", name.text).text, 8 * MIB - 1, "", 1);
}

void tree_unplug(const struct tree *tree, const char *name)
{
    assert_int_equal(unlink(tree_path(tree, path_format("sys/block/%s", name).text).text), 0);
    assert_int_equal(unlink(tree_path(tree, path_format("dev/%s", name).text).text), 0);
}

void tree_count(const struct tree *tree, const char *name, unsigned read_sectors,
                unsigned write_sectors, unsigned discard_sectors)
{
    tree_write(tree, path_format("sys/block/%s/stat", name).text,
               path_format("  9 0 %u 9   9 0 %u 9   0 9 9   9 0 %u 9   9 9\n", read_sectors,
                           write_sectors, discard_sectors)
                   .text);
}

void tree_make_swap(const struct tree *tree, const char *path, const char *label)
{
    static unsigned written_sectors;
    char page[4096] = {[1024] = 1, [1028] = 100};
    text_copy(page + 1052, 16, label);
    tree_write_at(tree, path, 0, page, sizeof page);
    tree_write_at(tree, path, sizeof page - 10, "SWAPSPACE2", 10);
    if (text_starts_with(path, "dev/"))
        tree_count(tree, path_last_part(path), 0, written_sectors += 8, 0);
}

static struct text_list list_of(const char **items)
{
    struct text_list list = {items, 0};
    while (list.count < TREE_MAX_FLAGS && items[list.count] != NULL)
        list.count++;
    return list;
}

bool tree_try_start(struct tree *tree, struct error *error)
{
    drive_set_close(tree->set);
    struct drive_settings settings = {
        tree->root,           tree->state.text,   "bench", list_of(tree->drives),
        list_of(tree->erase), list_of(tree->bays)};
    tree->set = drive_set_open(&settings, error);
    if (tree->set != NULL)
        tree_refresh(tree);
    return tree->set != NULL;
}

void tree_start(struct tree *tree)
{
    struct error error;
    assert_ok(tree_try_start(tree, &error), error);
}

static void wait_for_examinations(struct drive_set *set)
{
    LOCK_SET(set);
    for (size_t i = 0; i < set->count; i++)
        watch_wait(set->drives[i], UINT64_MAX);
}

void tree_refresh(struct tree *tree)
{
    drive_set_refresh(tree->set);
    wait_for_examinations(tree->set);
    json_decref(tree->described);
    tree->described = drive_set_describe(tree->set);
}

const json_t *tree_described(const struct tree *tree, const char *path)
{
    for (size_t i = 0; i < json_array_size(tree->described); i++) {
        const json_t *drive = json_array_get(tree->described, i);
        if (text_equal(json_get_text(drive, "path"), path))
            return drive;
    }
    return NULL;
}

struct drive *tree_drive(const struct tree *tree, const char *path)
{
    struct drive *drive =
        drive_set_find(tree->set, json_get_text(tree_described(tree, path), "key"));
    assert_present(drive);
    return drive;
}

const char *tree_verdict(const struct tree *tree, const char *path)
{
    const json_t *drive = tree_described(tree, path);
    if (drive == NULL)
        return "offline";
    bool ready = text_equal(json_get_text(drive, "state"), "ready");
    return json_get_text_or_empty(drive, ready ? "state" : "reason");
}

bool tree_try_job(struct tree *tree, const char *path, struct error *error)
{
    struct drive *drive = tree_drive(tree, path);
    json_auto_t *start = json_object(), *end = json_object();
    struct drive_job job = {.id = 1, .opens_run = true, .writes = true};
    if (drive_begin_job(drive, &job, start, error) != DRIVE_STARTED)
        return false;
    drive_end_job(drive, true, end);
    return true;
}
