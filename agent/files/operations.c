#include "agent/files/operations.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "proto/file.h"
#include "proto/text.h"

/* Writing back starts this often. Left to the kernel, how much of a copy's reading and writing
 * overlap would depend on the bench's memory. */
enum { WRITE_BACK_BYTES = 8 << 20 };

bool workspace_goes_on(const struct workspace *workspace)
{
    control_note_progress(workspace->control);
    return !control_stopping(workspace->control);
}

static bool make_parents(int root, char *path)
{
    for (char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool made = mkdirat(root, path, 0700) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

int workspace_open(const struct workspace *workspace, const char *folder, const char *path,
                   bool create, struct error *error)
{
    AUTO_FREE char *whole = text_format("%s/%s", folder, path);
    int flags = O_CLOEXEC | O_NOFOLLOW | (create ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY);
    int descriptor = openat(workspace->root, whole, flags, 0600);
    if (descriptor < 0 && create && errno == ENOENT && make_parents(workspace->root, whole))
        descriptor = openat(workspace->root, whole, flags, 0600);
    if (descriptor < 0)
        error_write_errno(error, errno, "cannot %s %s on the drive", create ? "make" : "open",
                          whole);
    return descriptor;
}

bool workspace_read(const struct workspace *workspace, int descriptor, const struct set_file *file,
                    uint64_t offset_bytes, struct error *error)
{
    size_t size = file_set_chunk_bytes(file, offset_bytes);
    for (size_t done = 0; done < size;) {
        ssize_t got = read(descriptor, workspace->chunk + done, size - done);
        if (got < 0)
            return error_from_errno(error, errno, "cannot read %s on the drive", file->path);
        if (got == 0)
            return error_set(error, ERROR_SYSTEM, "%s on the drive is cut short", file->path);
        done += (size_t)got;
    }
    return true;
}

bool workspace_write(int descriptor, const char *path, const void *data, size_t size,
                     uint64_t offset_bytes, struct error *error)
{
    if (!file_write_all(descriptor, data, size, error))
        return error_prefix(error, "%s on the drive", path);
    uint64_t whole_bytes = (offset_bytes + size) / WRITE_BACK_BYTES * WRITE_BACK_BYTES;
    if (whole_bytes > offset_bytes)
        sync_file_range(descriptor, 0, (off_t)whole_bytes, SYNC_FILE_RANGE_WRITE);
    return true;
}

static bool for_each_file(struct workspace *workspace,
                          bool (*visit)(struct workspace *, size_t, struct error *),
                          struct error *error)
{
    for (size_t i = 0; i < workspace->set->count && workspace_goes_on(workspace); i++)
        if (!visit(workspace, i, error))
            return false;
    return true;
}

static bool write_file(struct workspace *workspace, size_t index, struct error *error)
{
    const struct set_file *file = &workspace->set->files[index];
    AUTO_CLOSE int to = workspace_open(workspace, SOURCE_FOLDER, file->path, true, error);
    if (to < 0)
        return false;
    for (uint64_t at = 0; at < file->bytes && workspace_goes_on(workspace); at += SET_CHUNK_BYTES) {
        if (!file_set_read(workspace->set, index, at, workspace->chunk, error))
            return false;
        if (!workspace_write(to, file->path, workspace->chunk, file_set_chunk_bytes(file, at), at,
                             error))
            return false;
    }
    return true;
}

bool files_write_set(struct workspace *workspace, struct error *error)
{
    return for_each_file(workspace, write_file, error);
}

static bool copy_file(struct workspace *workspace, size_t index, struct error *error)
{
    const struct set_file *file = &workspace->set->files[index];
    AUTO_CLOSE int from = workspace_open(workspace, SOURCE_FOLDER, file->path, false, error);
    AUTO_CLOSE int to =
        from >= 0 ? workspace_open(workspace, OUTPUT_FOLDER, file->path, true, error) : -1;
    if (to < 0)
        return false;
    posix_fadvise(from, 0, 0, POSIX_FADV_SEQUENTIAL);
    for (uint64_t at = 0; at < file->bytes && workspace_goes_on(workspace); at += SET_CHUNK_BYTES) {
        if (!workspace_read(workspace, from, file, at, error))
            return false;
        if (!workspace_write(to, file->path, workspace->chunk, file_set_chunk_bytes(file, at), at,
                             error))
            return false;
    }
    return true;
}

bool files_copy(struct workspace *workspace, struct error *error)
{
    return for_each_file(workspace, copy_file, error);
}

static bool compare_file(struct workspace *workspace, size_t index, struct error *error)
{
    const struct set_file *file = &workspace->set->files[index];
    AUTO_CLOSE int output = workspace_open(workspace, OUTPUT_FOLDER, file->path, false, error);
    if (output < 0)
        return false;
    struct stat status;
    if (fstat(output, &status) != 0 || (uint64_t)status.st_size != file->bytes)
        return error_set(error, ERROR_SYSTEM, "%s on the drive has the wrong size", file->path);
    AUTO_FREE char *expected = memory_resize(NULL, SET_CHUNK_BYTES, 1);
    for (uint64_t at = 0; at < file->bytes && workspace_goes_on(workspace); at += SET_CHUNK_BYTES) {
        if (!workspace_read(workspace, output, file, at, error))
            return false;
        if (!file_set_read(workspace->set, index, at, expected, error))
            return false;
        if (memcmp(workspace->chunk, expected, file_set_chunk_bytes(file, at)) != 0)
            return error_set(error, ERROR_SYSTEM,
                             "%s came back from the drive changed, in the MiB from byte %" PRIu64,
                             file->path, at);
    }
    return true;
}

/* Its folders go with their last file. */
static bool delete_file(struct workspace *workspace, size_t index, struct error *error)
{
    AUTO_FREE char *path = text_format(OUTPUT_FOLDER "/%s", workspace->set->files[index].path);
    if (unlinkat(workspace->root, path, 0) != 0)
        return error_from_errno(error, errno, "cannot delete %s on the drive", path);
    for (char *slash; (slash = strrchr(path, '/')) != NULL;) {
        *slash = '\0';
        if (unlinkat(workspace->root, path, AT_REMOVEDIR) != 0)
            break;
    }
    return true;
}

bool files_verify(struct workspace *workspace, struct error *error)
{
    if (!for_each_file(workspace, compare_file, error))
        return false;
    return for_each_file(workspace, delete_file, error);
}
