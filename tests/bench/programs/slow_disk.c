/* Mounts a folder with one file, "disk", which is kept in RAM and completes at most one request a
 * millisecond. Under a loop device it is a drive far slower than any load generator. */
#define FUSE_USE_VERSION 31

#include <err.h>
#include <errno.h>
#include <fuse.h>
#include <string.h>

#include "proto/clock.h"
#include "proto/text.h"

enum { DISK_BYTES = 256 << 20 };

static char disk[DISK_BYTES];

static int describe(const char *path, struct stat *facts, struct fuse_file_info *file)
{
    bool is_disk = text_equal(path, "/disk");
    *facts = (struct stat){
        .st_mode = is_disk ? S_IFREG | 0600 : S_IFDIR | 0700, .st_nlink = 1, .st_size = DISK_BYTES};
    return is_disk || text_equal(path, "/") ? 0 : -ENOENT;
}

static int open_uncached(const char *path, struct fuse_file_info *file)
{
    file->direct_io = 1;
    return 0;
}

static int serve(void *to, const void *from, size_t size)
{
    /* It keeps a beat and does not sleep, so that waking threads takes none of the drive's time. */
    static uint64_t due_ns;
    memcpy(to, from, size);
    uint64_t now_ns = clock_boot_ns();
    due_ns = due_ns + NS_PER_MS > now_ns ? due_ns + NS_PER_MS : now_ns;
    while (clock_boot_ns() < due_ns)
        continue;
    return (int)size;
}

static int read_disk(const char *path, char *data, size_t size, off_t offset,
                     struct fuse_file_info *file)
{
    return offset + size <= DISK_BYTES ? serve(data, disk + offset, size) : -EIO;
}

static int write_disk(const char *path, const char *data, size_t size, off_t offset,
                      struct fuse_file_info *file)
{
    return offset + size <= DISK_BYTES ? serve(disk + offset, data, size) : -EIO;
}

int main(int count, char **words)
{
    static const struct fuse_operations operations = {
        .getattr = describe, .open = open_uncached, .read = read_disk, .write = write_disk};
    if (count != 2)
        errx(2, "takes the folder to mount");
    char *arguments[] = {words[0], "-f", "-s", words[1]};
    memset(disk, 0, sizeof disk); /* so that no request waits for a page */
    return fuse_main(COUNT_OF(arguments), arguments, &operations, NULL);
}
