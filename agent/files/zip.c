/* ZIP with Deflate at level 1. What is compressed already is stored, or the test would time the
 * processor. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "agent/files/operations.h"

#define ARCHIVE_NAME "set.zip"

struct archive_file {
    int descriptor;
    uint64_t bytes;
    bool failed;
    struct error error;
};

static void release_archive(struct archive **archive)
{
    archive_free(*archive);
}

static void release_entry(struct archive_entry **entry)
{
    archive_entry_free(*entry);
}

static bool blame_archive(struct archive *archive, struct error *error)
{
    const char *cause = archive_error_string(archive);
    return error_set(error, ERROR_SYSTEM, ARCHIVE_NAME " on the drive: %s",
                     cause != NULL ? cause : "it is damaged");
}

static la_ssize_t write_block(struct archive *archive, void *context, const void *data, size_t size)
{
    struct archive_file *file = context;
    file->failed = file->failed || !workspace_write(file->descriptor, ARCHIVE_NAME, data, size,
                                                    file->bytes, &file->error);
    file->bytes += size;
    /* libarchive leaks once its output has failed, so the failure is kept from it. */
    return (la_ssize_t)size;
}

static bool add_file(struct workspace *workspace, struct archive *archive,
                     const struct archive_file *output, const struct set_file *file,
                     struct error *error)
{
    AUTO_CLOSE int from = workspace_open(workspace, SOURCE_FOLDER, file->path, false, error);
    if (from < 0)
        return false;
    posix_fadvise(from, 0, 0, POSIX_FADV_SEQUENTIAL);
    CLEANUP(release_entry) struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, file->path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)file->bytes);
    int chosen = file_is_packed(file->path) ? archive_write_zip_set_compression_store(archive)
                                            : archive_write_zip_set_compression_deflate(archive);
    if (chosen != ARCHIVE_OK || archive_write_header(archive, entry) < ARCHIVE_WARN)
        return blame_archive(archive, error);
    bool read = true;
    for (uint64_t at = 0; at < file->bytes && !output->failed && workspace_goes_on(workspace);
         at += SET_CHUNK_BYTES) {
        read = workspace_read(workspace, from, file, at, error);
        if (!read)
            break;
        if (archive_write_data(archive, workspace->chunk, file_set_chunk_bytes(file, at)) < 0)
            return blame_archive(archive, error);
    }
    if (!read)
        return false;
    if (archive_write_finish_entry(archive) >= ARCHIVE_WARN)
        return true;
    return blame_archive(archive, error);
}

bool files_archive(struct workspace *workspace, struct error *error)
{
    AUTO_CLOSE int descriptor = workspace_open(workspace, ".", ARCHIVE_NAME, true, error);
    if (descriptor < 0)
        return false;
    struct archive_file output = {descriptor};
    CLEANUP(release_archive) struct archive *archive = archive_write_new();
    if (archive_write_set_format_zip(archive) != ARCHIVE_OK ||
        archive_write_set_options(archive, "zip:compression-level=1") != ARCHIVE_OK ||
        archive_write_set_bytes_per_block(archive, SET_CHUNK_BYTES) != ARCHIVE_OK ||
        archive_write_set_bytes_in_last_block(archive, 1) != ARCHIVE_OK ||
        archive_write_open(archive, &output, NULL, write_block, NULL) != ARCHIVE_OK)
        return blame_archive(archive, error);
    const struct file_set *set = workspace->set;
    for (size_t i = 0; i < set->count && !output.failed && workspace_goes_on(workspace); i++)
        if (!add_file(workspace, archive, &output, &set->files[i], error))
            return false;
    if (archive_write_close(archive) != ARCHIVE_OK)
        return blame_archive(archive, error);
    workspace->archive_bytes = output.bytes;
    if (output.failed)
        *error = output.error;
    return !output.failed;
}

/* The name comes from the set, not from the archive: nothing read from a drive becomes a path. */
static bool extract_file(struct workspace *workspace, struct archive *archive,
                         const struct set_file *file, struct error *error)
{
    struct archive_entry *entry = NULL;
    int status = archive_read_next_header(archive, &entry);
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return blame_archive(archive, error);
    AUTO_CLOSE int to = workspace_open(workspace, OUTPUT_FOLDER, file->path, true, error);
    if (to < 0)
        return false;
    while (workspace_goes_on(workspace)) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t at = 0;
        status = archive_read_data_block(archive, &data, &size, &at);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK)
            return blame_archive(archive, error);
        if (!workspace_write(to, file->path, data, size, (uint64_t)at, error))
            return false;
    }
    return true;
}

bool files_extract(struct workspace *workspace, struct error *error)
{
    AUTO_CLOSE int descriptor = workspace_open(workspace, ".", ARCHIVE_NAME, false, error);
    if (descriptor < 0)
        return false;
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    CLEANUP(release_archive) struct archive *archive = archive_read_new();
    if (archive_read_support_format_zip_seekable(archive) != ARCHIVE_OK ||
        archive_read_open_fd(archive, descriptor, SET_CHUNK_BYTES) != ARCHIVE_OK)
        return blame_archive(archive, error);
    for (size_t i = 0; i < workspace->set->count && workspace_goes_on(workspace); i++)
        if (!extract_file(workspace, archive, &workspace->set->files[i], error))
            return false;
    return true;
}
