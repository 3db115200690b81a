#include "agent/files/volume.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "agent/files/mkfs.h"
#include "proto/clock.h"
#include "proto/text.h"

enum { PAGE_BYTES = 4096, KERNEL_SECTOR_BYTES = 512, LOOP_TRIES = 20 };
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
        snprintf(volume->loan.path, sizeof volume->loan.path, "/dev/loop%d",
                 ioctl(loops, LOOP_CTL_GET_FREE));
        close_descriptor(&volume->loop);
        volume->loop = open(volume->loan.path, O_RDWR | O_CLOEXEC);
        if (volume->loop >= 0 && ioctl(volume->loop, LOOP_CONFIGURE, &config) == 0)
            return true;
    }
    return error_from_errno(error, errno, "cannot put the file under a loop device");
}

static bool open_counters(struct volume *volume, struct error *error)
{
    struct stat status;
    if (fstat(volume->loop >= 0 ? volume->loop : drive_descriptor(volume->drive), &status) != 0)
        return error_from_errno(error, errno, "cannot examine %s", volume->loan.path);
    AUTO_FREE char *path =
        text_format("/sys/dev/block/%u:%u/stat", major(status.st_rdev), minor(status.st_rdev));
    volume->counters = open(path, O_RDONLY | O_CLOEXEC);
    return volume->counters >= 0 || error_from_errno(error, errno, "cannot open %s", path);
}

bool volume_open(struct volume *volume, struct drive *drive, const char *filesystem,
                 struct error *error)
{
    *volume = (struct volume){drive, filesystem_type_find(filesystem), .loop = -1, .counters = -1,
                              .root = -1};
    if (volume->type == NULL)
        return error_set(error, ERROR_INVALID, "this agent does not know %s", filesystem);
    volume->lent = drive_lend(drive, &volume->loan, error);
    return volume->lent && (!volume->loan.is_file || attach_loop(volume, error)) &&
           open_counters(volume, error);
}

bool volume_format(struct volume *volume, struct control *control, json_t *facts,
                   struct error *error)
{
    struct uuid uuid;
    return drive_reserve_uuid(volume->drive, &uuid, error) &&
           filesystem_make(volume->type, volume->loan.path, uuid.text,
                           drive_get_traits(volume->drive).capacity_bytes, control, facts, error);
}

/* Inverts the magic number, if it is in the other state. */
static bool show_magic(struct volume *volume, bool shown, bool *changed, struct error *error)
{
    const struct filesystem_type *type = volume->type;
    size_t size = MAX(PAGE_BYTES, drive_get_traits(volume->drive).sector_bytes);
    off_t start = (off_t)(type->magic_offset_bytes / size * size);
    int descriptor = drive_descriptor(volume->drive);
    AUTO_FREE char *block = aligned_alloc(size, size);
    if (block == NULL || pread(descriptor, block, size, start) != (ssize_t)size)
        return error_from_errno(error, errno, "cannot read the file system's superblock");
    char *magic = block + type->magic_offset_bytes % size;
    *changed = true;
    for (size_t i = 0; type->magic[i] != '\0'; i++) {
        *changed = *changed && magic[i] == (char)(shown ? ~type->magic[i] : type->magic[i]);
        magic[i] = (char)~magic[i];
    }
    return !*changed || pwrite(descriptor, block, size, start) == (ssize_t)size ||
           error_from_errno(error, errno, "cannot write the file system's superblock");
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

bool volume_mount(struct volume *volume, bool discards, json_t *facts, struct error *error)
{
    const char *name = volume->type->name;
    bool found = false;
    if (!show_magic(volume, true, &found, error))
        return false;
    if (!found)
        return error_set(error, ERROR_SYSTEM, "the %s that was prepared is gone from the drive",
                         name);
    /* This drops the pages of this device alone. */
    ioctl(volume->loop >= 0 ? volume->loop : drive_descriptor(volume->drive), BLKFLSBUF, 0);
    const char *option = discards ? volume->type->discard_option : "nodiscard";
    json_object_set_new(facts, "mount_options", json_sprintf("noatime,%s", option));
    AUTO_CLOSE int context = fsopen(name, FSOPEN_CLOEXEC);
    volume->mounted = context >= 0 && set_mount_option(context, option) == 0 &&
                      fsconfig(context, FSCONFIG_SET_STRING, "source", volume->loan.path, 0) == 0 &&
                      fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0;
    unsigned attributes =
        MOUNT_ATTR_NOATIME | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC;
    AUTO_CLOSE int mount = volume->mounted ? fsmount(context, FSMOUNT_CLOEXEC, attributes) : -1;
    if (mount >= 0)
        volume->root = openat(mount, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return volume->root >= 0 || error_from_errno(error, errno, "cannot mount the drive's %s", name);
}

struct volume_counters volume_count(const struct volume *volume)
{
    enum { READS, READ_SECTORS = 2, WRITES = 4, WRITE_SECTORS = 6, DISCARD_SECTORS = 13, FIELDS };
    char text[512] = "";
    uint64_t fields[FIELDS] = {0};
    if (pread(volume->counters, text, sizeof text - 1, 0) > 0) {
        char *at = text;
        for (size_t i = 0; i < FIELDS; i++)
            fields[i] = strtoull(at, &at, 10);
    }
    return (struct volume_counters){
        {fields[READS], fields[WRITES]},
        {fields[READ_SECTORS] * KERNEL_SECTOR_BYTES, fields[WRITE_SECTORS] * KERNEL_SECTOR_BYTES},
        fields[DISCARD_SECTORS] * KERNEL_SECTOR_BYTES};
}

/* Closing the root unmounts, unless a child of another thread is between its fork and its exec.
 * The device can be claimed once the file system has let go. */
static bool await_unmount(const struct volume *volume, struct error *error)
{
    uint64_t deadline_ns = clock_boot_ns() + longest_unmount_ns;
    for (;;) {
        AUTO_CLOSE int claim = open(volume->loan.path, O_RDONLY | O_EXCL | O_CLOEXEC);
        if (claim >= 0)
            return true;
        if (errno != EBUSY || clock_boot_ns() > deadline_ns)
            return error_from_errno(error, errno, "cannot unmount the drive");
        usleep(10000);
    }
}

bool volume_close(struct volume *volume, struct error *error)
{
    if (!volume->lent)
        return true;
    close_descriptor(&volume->root);
    close_descriptor(&volume->counters);
    bool unmounted = !volume->mounted || await_unmount(volume, error);
    close_descriptor(&volume->loop);
    bool changed = false;
    return unmounted && show_magic(volume, false, &changed, error) &&
           drive_take_back(volume->drive, error);
}
