#include "daemon/import/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "proto/text.h"

enum { MAX_UNPACKED_BYTES = 64 << 20, MAX_ENTRIES = 2000, PIECE_BYTES = 64 << 10 };

static void release_reader(struct archive **reader)
{
    archive_read_free(*reader);
}

static struct archive *new_reader(void)
{
    struct archive *reader = archive_read_new();
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_7zip(reader);
    archive_read_support_format_raw(reader);
    return reader;
}

static bool refuse_damaged(struct archive *reader, struct error *error)
{
    const char *cause = archive_error_string(reader);
    return error_set(error, ERROR_INVALID, "the archive cannot be read: %s",
                     cause != NULL ? cause : "it is damaged or cut short");
}

static bool read_content(struct archive *reader, struct buffer *content, size_t *total_bytes,
                         struct error *error)
{
    for (;;) {
        la_ssize_t got =
            archive_read_data(reader, buffer_reserve(content, PIECE_BYTES), PIECE_BYTES);
        if (got < 0)
            return refuse_damaged(reader, error);
        buffer_commit(content, (size_t)got);
        *total_bytes += (size_t)got;
        if (*total_bytes > MAX_UNPACKED_BYTES)
            return error_set(error, ERROR_TOO_LARGE, "an archive may hold %d MiB",
                             MAX_UNPACKED_BYTES >> 20);
        if (got == 0)
            return true;
    }
}

static const char *name_of(struct archive_entry *entry)
{
    const char *path = archive_entry_pathname_utf8(entry);
    if (path == NULL)
        path = archive_entry_pathname(entry);
    if (path == NULL)
        return "";
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool is_of_workbook(const char *name)
{
    return text_equal(name, "[Content_Types].xml") || text_equal(name, "mimetype");
}

static bool is_bare(struct archive *reader)
{
    return archive_format(reader) == ARCHIVE_FORMAT_RAW;
}

bool unpacked_read(const char *data, size_t size, const char *name, struct unpacked *unpacked,
                   struct error *error)
{
    CLEANUP(release_reader) struct archive *reader = new_reader();
    if (size == 0)
        return true;
    if (archive_read_open_memory(reader, data, size) != ARCHIVE_OK)
        return refuse_damaged(reader, error);
    size_t total_bytes = 0;
    for (size_t count = 0; count < MAX_ENTRIES; count++) {
        struct archive_entry *entry = NULL;
        int status = archive_read_next_header(reader, &entry);
        if (status == ARCHIVE_EOF && unpacked->count == 0)
            return error_set(error, ERROR_INVALID, "the archive holds no file");
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN)
            return refuse_damaged(reader, error);
        if (is_bare(reader) && archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE)
            return true;
        const char *own_name = is_bare(reader) ? name : name_of(entry);
        if (is_of_workbook(own_name))
            return error_set(error, ERROR_INVALID, "this is a workbook: save the sheet as CSV");
        if (archive_entry_filetype(entry) != AE_IFREG || own_name[0] == '.')
            continue;
        struct unpacked_file *file = ARRAY_APPEND(unpacked->files, unpacked->count);
        file->name = memory_copy_text(own_name);
        if (!read_content(reader, &file->content, &total_bytes, error))
            return false;
    }
    return error_set(error, ERROR_TOO_LARGE, "an archive may hold %d files", MAX_ENTRIES);
}

void unpacked_free(struct unpacked *unpacked)
{
    for (size_t i = 0; i < unpacked->count; i++) {
        free(unpacked->files[i].name);
        buffer_free(&unpacked->files[i].content);
    }
    free(unpacked->files);
}
