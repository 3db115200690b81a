#include "proto/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "proto/text.h"
#include "proto/units.h"

enum { READ_BYTES = 16384 };

bool file_read(const char *path, size_t limit_bytes, struct buffer *out, struct error *error)
{
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT)
        return error_set(error, ERROR_NOT_FOUND, "cannot read %s: there is no such file", path);
    if (descriptor < 0)
        return error_from_errno(error, errno, "cannot read %s", path);
    for (size_t total = 0; total <= limit_bytes;) {
        ssize_t size = read(descriptor, buffer_reserve(out, READ_BYTES), READ_BYTES);
        if (size == 0)
            return true;
        if (size < 0 && errno != EINTR)
            return error_from_errno(error, errno, "cannot read %s", path);
        if (size > 0) {
            buffer_commit(out, (size_t)size);
            total += (size_t)size;
        }
    }
    return error_set(error, ERROR_TOO_LARGE, "%s is larger than the limit of %s", path,
                     units_format_size((double)limit_bytes, UNITS_BINARY).text);
}

bool file_write_all(int descriptor, const void *data, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return error_from_errno(error, errno, "cannot write");
        if (written > 0)
            done += (size_t)written;
    }
    return true;
}

bool file_sync_parent(const char *path, struct error *error)
{
    AUTO_FREE char *copy = memory_copy_text(path);
    AUTO_CLOSE int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 && fsync(folder) == 0)
        return true;
    return error_from_errno(error, errno, "cannot sync the folder of %s", path);
}

bool file_replace(const char *path, const void *data, size_t size, mode_t mode, struct error *error)
{
    AUTO_FREE char *draft = text_format("%s.XXXXXX", path);
    AUTO_CLOSE int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return error_from_errno(error, errno, "cannot write %s", path);
    bool written = file_write_all(descriptor, data, size, error) || error_prefix(error, "%s", path);
    if (written &&
        (fchmod(descriptor, mode) != 0 || fsync(descriptor) != 0 || rename(draft, path) != 0))
        written = error_from_errno(error, errno, "cannot write %s", path);
    if (!written)
        unlink(draft);
    if (!written)
        return false;
    return file_sync_parent(path, error);
}

bool file_make_folder(const char *path, mode_t mode, struct error *error)
{
    AUTO_FREE char *parent = memory_copy_text(path);
    for (char *slash = strchr(parent, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(parent, 0755); /* the last mkdir reports whatever goes wrong here */
        *slash = '/';
    }
    struct stat found;
    if (mkdir(path, mode) != 0 && errno != EEXIST)
        return error_from_errno(error, errno, "cannot make the folder %s", path);
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode))
        return true;
    return error_set(error, ERROR_INVALID, "%s is not a folder", path);
}

int file_lock(const char *path, struct error *error)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return descriptor;
    if (errno == EWOULDBLOCK)
        error_set(error, ERROR_CONFLICT, "another process holds %s", path);
    else
        error_from_errno(error, errno, "cannot lock %s", path);
    descriptor_release(&descriptor);
    return -1;
}

int file_open_scratch(const char *folder, struct error *error)
{
    AUTO_FREE char *path = text_format("%s/scratch.XXXXXX", folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        error_write_errno(error, errno, "cannot make a scratch file");
    else
        unlink(path);
    return descriptor;
}

bool file_measure_disk(const char *path, struct disk_space *space, struct error *error)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0)
        return error_from_errno(error, errno, "cannot measure the disk of %s", path);
    space->size_bytes = (uint64_t)disk.f_blocks * disk.f_frsize;
    space->free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return true;
}
