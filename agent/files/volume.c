#include "agent/files/volume.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/param.h>

#include "agent/files/mkfs.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { PAGE_BYTES = 4096, LOOP_TRIES = 20 };
static const uint64_t longest_unmount_ns = 30 * NS_PER_S;

static void close_descriptor(int *descriptor)
{
    descriptor_release(descriptor);
    *descriptor = -1;
}

/* It detaches itself when its last user is gone. */
static bool attach_loop(struct volume *volume, struct error *error)
{
    AUTO_FREE char *own_path = text_format("/proc/self/fd/%d", drive_descriptor(volume->drive));
    AUTO_CLOSE int backing = open(own_path, O_RDWR | O_DIRECT | O_CLOEXEC);
    AUTO_CLOSE int loops = backing >= 0 ? open("/dev/loop-control", O_RDWR | O_CLOEXEC) : -1;
    struct loop_config config = {.fd = (unsigned)backing,
                                 .block_size =
                                     (unsigned)drive_get_traits(volume->drive).sector_bytes,
                                 .info.lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_DIRECT_IO};
    /* Another program may take a free device first. */
    for (int tries = 0; loops >= 0 && tries < LOOP_TRIES; tries++) {
        struct path node = path_format("/dev/loop%d", ioctl(loops, LOOP_CTL_GET_FREE));
        AUTO_CLOSE int loop = open(node.text, O_RDWR | O_CLOEXEC);
        if (loop < 0 || ioctl(loop, LOOP_CONFIGURE, &config) != 0)
            continue;
        volume->loop = loop;
        loop = -1;
        return drive_adopt_loop(volume->drive, volume->loop, &volume->loan, error);
    }
    return error_from_errno(error, errno, "cannot put the file under a loop device");
}

bool volume_open(struct volume *volume, struct drive *drive, const char *filesystem,
                 struct error *error)
{
    *volume = (struct volume){drive, filesystem_type_find(filesystem), .loop = -1, .root = -1};
    if (volume->type == NULL)
        return error_set(error, ERROR_INVALID, "this agent does not know %s", filesystem);
    volume->lent = drive_lend(drive, &volume->loan, error);
    if (!volume->lent)
        return false;
    if (volume->loan.disk.interface == DISK_FILE && !attach_loop(volume, error))
        return false;
    volume->queues = queues_find(&volume->loan.disk);
    return true;
}

bool volume_format(struct volume *volume, struct control *control, json_t *facts,
                   struct error *error)
{
    struct uuid uuid;
    if (!drive_reserve_uuid(volume->drive, &uuid, error))
        return false;
    return filesystem_make(volume->type, volume->loan.disk.node.text, uuid.text,
                           drive_get_traits(volume->drive).capacity_bytes, control, facts, error);
}

/* False, and no change, if it is in the wanted state already or is not there at all. */
static bool invert_magic(const struct magic *magic, bool to_shown, char *bytes)
{
    size_t length = strlen(magic->bytes);
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] != (char)(to_shown ? ~magic->bytes[i] : magic->bytes[i]))
            return false;
    }
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)~bytes[i];
    return true;
}

/* Inverts the magic numbers, if they are in the other state. */
static bool show_magic(struct volume *volume, bool shown, bool *changed, struct error *error)
{
    const struct magic *magics = volume->type->magics;
    size_t size = MAX(PAGE_BYTES, drive_get_traits(volume->drive).sector_bytes);
    off_t start = (off_t)(magics[0].offset_bytes / size * size);
    int descriptor = drive_descriptor(volume->drive);
    AUTO_FREE char *block = aligned_alloc(size, size);
    if (block == NULL || pread(descriptor, block, size, start) != (ssize_t)size)
        return error_from_errno(error, errno, "cannot read the file system's superblock");
    *changed = invert_magic(&magics[0], shown, block + magics[0].offset_bytes % size);
    if (!*changed)
        return true;
    if (magics[1].bytes != NULL)
        invert_magic(&magics[1], shown, block + magics[1].offset_bytes % size);
    if (pwrite(descriptor, block, size, start) != (ssize_t)size)
        return error_from_errno(error, errno, "cannot write the file system's superblock");
    return true;
}

static int set_mount_option(int context, const char *option)
{
    AUTO_FREE char *key = memory_copy_text(option);
    char *value = strchr(key, '=');
    if (value == NULL)
        return fsconfig(context, FSCONFIG_SET_FLAG, key, NULL, 0);
    *value++ = '\0';
    return fsconfig(context, FSCONFIG_SET_STRING, key, value, 0);
}

/* Of this device alone. */
static void drop_cached_blocks(const struct volume *volume)
{
    ioctl(volume->loop >= 0 ? volume->loop : drive_descriptor(volume->drive), BLKFLSBUF, 0);
}

/* option may be NULL. */
static bool create_superblock(const struct volume *volume, int context, const char *option)
{
    if (context < 0)
        return false;
    if (option != NULL && set_mount_option(context, option) != 0)
        return false;
    if (fsconfig(context, FSCONFIG_SET_STRING, "source", volume->loan.disk.node.text, 0) != 0)
        return false;
    return fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0;
}

bool volume_mount(struct volume *volume, bool discards, json_t *facts, struct error *error)
{
    const char *name = volume->type->name;
    bool found = false;
    if (!show_magic(volume, true, &found, error))
        return false;
    if (!found)
        return error_set(error, ERROR_SYSTEM, "the %s that was prepared is gone from the drive",
                         name);
    drop_cached_blocks(volume);
    const char *option = discards ? volume->type->discard_option : volume->type->no_discard_option;
    json_set_text(facts, "mount_options",
                  option != NULL ? path_format("noatime,%s", option).text : "noatime");
    drive_begin_mount(volume->drive);
    AUTO_CLOSE int context = fsopen(volume->type->driver, FSOPEN_CLOEXEC);
    volume->mounted = create_superblock(volume, context, option);
    unsigned attributes =
        MOUNT_ATTR_NOATIME | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC;
    AUTO_CLOSE int mount = volume->mounted ? fsmount(context, FSMOUNT_CLOEXEC, attributes) : -1;
    if (mount >= 0)
        volume->root = openat(mount, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (volume->root >= 0)
        return true;
    return error_from_errno(error, errno, "cannot mount the drive's %s", name);
}

struct counters volume_count(const struct volume *volume)
{
    struct counters counters;
    counters_read_queues(&volume->queues, &counters);
    return counters;
}

bool volume_sync(const struct volume *volume, struct error *error)
{
    if (syncfs(volume->root) != 0)
        return error_from_errno(error, errno, "cannot write the files back to the drive");
    return true;
}

/* Closing the root unmounts, unless a child of another thread is between its fork and its exec.
 * The device can be claimed once the file system has let go. */
static bool await_unmount(const struct volume *volume, struct error *error)
{
    uint64_t deadline_ns = clock_boot_ns() + longest_unmount_ns;
    for (;;) {
        AUTO_CLOSE int claim = open(volume->loan.disk.node.text, O_RDONLY | O_EXCL | O_CLOEXEC);
        if (claim >= 0)
            return true;
        if (errno != EBUSY || clock_boot_ns() > deadline_ns)
            return error_from_errno(error, errno, "cannot unmount the drive");
        usleep(10000);
    }
}

bool volume_close(struct volume *volume, json_t *flags, struct error *error)
{
    if (!volume->lent)
        return true;
    drive_end_mount(volume->drive, flags);
    close_descriptor(&volume->root);
    globfree(&volume->queues);
    bool unmounted = !volume->mounted || await_unmount(volume, error);
    /* The driver of NTFS leaves some behind, and a later discard would be refused for them. */
    drop_cached_blocks(volume);
    if (volume->loop >= 0)
        drive_abandon_loop(volume->drive);
    close_descriptor(&volume->loop);
    bool changed = false;
    if (!unmounted)
        return false;
    if (!show_magic(volume, false, &changed, error))
        return false;
    return drive_take_back(volume->drive, error);
}
