/* A whole article: review.md, its pictures as PNG and SVG, and its tables as CSV. Each file is
 * written as soon as it is made, so only one is held at a time. */
#include <archive.h>
#include <archive_entry.h>
#include <time.h>

#include "daemon/report/export/export.h"
#include "daemon/report/picture/picture.h"
#include "proto/text.h"

/* Each takes a tenth of a second or more. */
enum { MOST_PICTURES = 400 };

static void release_archive(struct archive **archive)
{
    archive_write_free(*archive);
}

static void release_entry(struct archive_entry **entry)
{
    archive_entry_free(*entry);
}

static bool blame_archive(struct archive *archive, struct error *error)
{
    return error_from_errno(error, archive_errno(archive), "the ZIP cannot be written");
}

/* Empties the buffer. */
static bool add_file(struct archive *archive, const char *path, struct buffer *content,
                     struct error *error)
{
    CLEANUP(release_entry) struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, time(NULL), 0);
    archive_entry_set_size(entry, (la_int64_t)content->size);
    if (archive_write_header(archive, entry) != ARCHIVE_OK)
        return blame_archive(archive, error);
    if (archive_write_data(archive, content->data, content->size) < 0)
        return blame_archive(archive, error);
    buffer_truncate(content, 0);
    return true;
}

static bool add_table(struct archive *archive, const struct table *table, struct error *error)
{
    AUTO_FREE char *path = text_format("tables/%s.csv", table->id);
    AUTO_BUFFER struct buffer content = {0};
    export_table_csv(table, &content);
    return add_file(archive, path, &content, error);
}

static bool add_pictures(struct archive *archive, const struct chart *chart, struct error *error)
{
    struct picture_options options = chart->report->options.pictures;
    AUTO_FREE char *png_path = text_format(PICTURES_FOLDER "/%s.png", chart->id);
    AUTO_FREE char *svg_path = text_format(PICTURES_FOLDER "/%s.svg", chart->id);
    AUTO_BUFFER struct buffer content = {0};
    if (!picture_add_png(chart, options, &content, error))
        return false;
    if (!add_file(archive, png_path, &content, error))
        return false;
    picture_add_svg(chart, options, &content);
    return add_file(archive, svg_path, &content, error);
}

static bool add_section(struct archive *archive, const struct section *section, struct error *error)
{
    for (size_t i = 0; i < section->table_count; i++)
        if (!add_table(archive, section->tables[i], error))
            return false;
    for (size_t i = 0; i < section->chart_count; i++)
        if (!add_pictures(archive, section->charts[i], error))
            return false;
    return true;
}

static bool check_picture_count(const struct report *report, struct error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < report->section_count; i++)
        count += report->sections[i]->chart_count;
    if (count <= MOST_PICTURES)
        return true;
    return error_set(error, ERROR_INVALID,
                     "this article would have %zu pictures, and may have %d: choose fewer runs or "
                     "sections, or the short form",
                     count, MOST_PICTURES);
}

bool export_zip(const struct report *report, int descriptor, struct error *error)
{
    if (!check_picture_count(report, error))
        return false;
    CLEANUP(release_archive) struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    if (archive_write_open_fd(archive, descriptor) != ARCHIVE_OK)
        return blame_archive(archive, error);
    AUTO_BUFFER struct buffer text = {0};
    export_illustrated_markdown(report, &text);
    if (!add_file(archive, "review.md", &text, error))
        return false;
    for (size_t i = 0; i < report->section_count; i++)
        if (!add_section(archive, report->sections[i], error))
            return false;
    if (archive_write_close(archive) != ARCHIVE_OK)
        return blame_archive(archive, error);
    return true;
}
