// Serves a disk image as one FUSE file and logs every request made of it, so that a loop device
// over that file is traced on any kernel, with or without blktrace.
//
//     logging-disk IMAGE MOUNT_FILE >LOG
//
// Each line of the log is "MICROSECONDS read|write|sync OFFSET LENGTH". Unmounting ends the
// program.
#define FUSE_USE_VERSION 31

#include <errno.h>
#include <fcntl.h>
#include <fuse.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int image_fd = -1;

// A request that cannot be logged fails, so a log never has silent holes.
static int log_request(const char *action, off_t offset, size_t length)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long now_us = now.tv_sec * 1000000LL + now.tv_nsec / 1000;
    if (printf("%lld %s %lld %zu\n", now_us, action, (long long)offset, length) < 0) {
        return -1;
    }
    return fflush(stdout);
}

static int disk_getattr(const char *path, struct stat *status, struct fuse_file_info *file)
{
    (void)path;
    (void)file;
    return fstat(image_fd, status) == 0 ? 0 : -errno;
}

static int disk_open(const char *path, struct fuse_file_info *file)
{
    (void)path;
    // A page cache in between would hide some requests and add read-ahead of its own.
    file->direct_io = 1;
    return 0;
}

static int disk_read(const char *path, char *data, size_t length, off_t offset,
                     struct fuse_file_info *file)
{
    (void)path;
    (void)file;
    if (log_request("read", offset, length) != 0) {
        return -EIO;
    }
    ssize_t done = pread(image_fd, data, length, offset);
    return done < 0 ? -errno : (int)done;
}

static int disk_write(const char *path, const char *data, size_t length, off_t offset,
                      struct fuse_file_info *file)
{
    (void)path;
    (void)file;
    if (log_request("write", offset, length) != 0) {
        return -EIO;
    }
    ssize_t done = pwrite(image_fd, data, length, offset);
    return done < 0 ? -errno : (int)done;
}

// The image is scratch: passing a flush on would only put the host disk's delays into the log.
static int disk_fsync(const char *path, int data_only, struct fuse_file_info *file)
{
    (void)path;
    (void)data_only;
    (void)file;
    return log_request("sync", 0, 0) == 0 ? 0 : -EIO;
}

int main(int argc, char **argv)
{
    static const struct fuse_operations operations = {
        .getattr = disk_getattr,
        .open = disk_open,
        .read = disk_read,
        .write = disk_write,
        .fsync = disk_fsync,
    };

    if (argc != 3) {
        (void)fputs("usage: logging-disk IMAGE MOUNT_FILE >LOG\n", stderr);
        return EXIT_FAILURE;
    }
    image_fd = open(argv[1], O_RDWR | O_CLOEXEC);
    if (image_fd < 0) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    // In the foreground, and on one thread so that the log keeps the order of arrival.
    char *fuse_arguments[] = {argv[0], "-f", "-s", argv[2], NULL};
    return fuse_main(4, fuse_arguments, &operations, NULL);
}
