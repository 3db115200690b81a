/* A made-up machine in a temporary folder: sys, dev and proc, with plain files for device nodes. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/drive/kernel/sysfs.h"
#include "tests/unit/unit.h"

enum { TREE_MAX_FLAGS = 4 };

struct tree {
    char *root;
    struct path state;
    unsigned media; /* plugged in so far */
    const char *drives[TREE_MAX_FLAGS], *erase[TREE_MAX_FLAGS], *bays[TREE_MAX_FLAGS];
    struct drive_set *set;
    json_t *described;
};

int tree_set_up(void **state);
int tree_tear_down(void **state);
#define TREE_TEST(name) cmocka_unit_test_setup_teardown(name, tree_set_up, tree_tear_down)

/* Paths are below the root, and missing folders are made. */
struct path tree_path(const struct tree *tree, const char *path);
void tree_write(const struct tree *tree, const char *path, const char *text);
void tree_write_at(const struct tree *tree, const char *path, uint64_t offset, const void *data,
                   size_t size);
void tree_link(const struct tree *tree, const char *path, const char *target);

/* A blank 8 MiB nvmeNUMBERn1, with the device number 259:NUMBER, in the slot pci-0000:0SLOT:00.0.
 */
void tree_plug_nvme(struct tree *tree, int number, int slot, const char *serial);
void tree_unplug(const struct tree *tree, const char *name);
/* A swap signature with this label. Also counts the write, where the path is a disk's node. */
void tree_make_swap(const struct tree *tree, const char *path, const char *label);
void tree_count(const struct tree *tree, const char *name, unsigned read_sectors,
                unsigned write_sectors, unsigned discard_sectors);

/* Closes the set if there is one, and opens it from the tree's flags. */
bool tree_try_start(struct tree *tree, struct error *error);
void tree_start(struct tree *tree);
/* Refreshes the set until every examination is over. */
void tree_refresh(struct tree *tree);
/* The description of the drive at this path, or NULL. Borrowed until the next refresh. */
const json_t *tree_described(const struct tree *tree, const char *path);
struct drive *tree_drive(const struct tree *tree, const char *path);
/* "ready", "offline", or why it is refused. */
const char *tree_verdict(const struct tree *tree, const char *path);
/* A job that opens and closes a run, is cleared to write, and has no steps. */
bool tree_try_job(struct tree *tree, const char *path, struct error *error);
