#include "daemon/cli/fio_logs.h"

#include <archive.h>
#include <archive_entry.h>
#include <dirent.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/fio/log_name.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/units.h"

static const size_t MAX_LOG_BYTES = 64 * MIB;

bool fio_logs_are_named(const char *const paths[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fio_log_name_read(basename(paths[i])).kind == FIO_LOG_NONE)
            return false;
    return true;
}

long fio_logs_count_beside(const char *path)
{
    const char *name = basename(path);
    struct fio_log_name own = fio_log_name_read(name);
    AUTO_FREE char *folder = text_format("%.*s.", (int)(name - path), path);
    DIR *listing = own.job > 0 ? opendir(folder) : NULL;
    if (listing == NULL)
        return 0;
    long last_job = 0;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        if (strncmp(entry->d_name, name, own.stem_bytes) == 0)
            last_job = MAX(last_job, fio_log_name_read(entry->d_name).job);
    closedir(listing);
    return last_job > 1 ? last_job : 0;
}

static la_ssize_t take_bytes(struct archive *writer, void *out, const void *data, size_t size)
{
    buffer_add(out, data, size);
    return (la_ssize_t)size;
}

static void release_writer(struct archive **writer)
{
    archive_write_free(*writer);
}

static bool add_file(struct archive *writer, const char *path, struct error *error)
{
    AUTO_BUFFER struct buffer content = {0};
    if (!file_read(path, MAX_LOG_BYTES, &content, error))
        return false;
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, basename(path));
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)content.size);
    int status = archive_write_header(writer, entry);
    archive_entry_free(entry);
    if (status < ARCHIVE_WARN || archive_write_data(writer, content.data, content.size) < 0)
        return error_set(error, ERROR_SYSTEM, "cannot pack %s: %s", path,
                         archive_error_string(writer));
    return true;
}

bool fio_logs_pack(const char *const paths[], size_t count, struct buffer *out, struct error *error)
{
    CLEANUP(release_writer) struct archive *writer = archive_write_new();
    archive_write_set_format_gnutar(writer);
    archive_write_add_filter_gzip(writer);
    archive_write_set_filter_option(writer, "gzip", "timestamp", NULL);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open(writer, out, NULL, take_bytes, NULL);
    for (size_t i = 0; i < count; i++)
        if (!add_file(writer, paths[i], error))
            return false;
    if (archive_write_close(writer) != ARCHIVE_OK)
        return error_set(error, ERROR_SYSTEM, "cannot pack the logs: %s",
                         archive_error_string(writer));
    return true;
}
