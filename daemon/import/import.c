#include "daemon/import/import.h"

#include <string.h>

#include "daemon/import/formats.h"
#include "daemon/import/plain_text.h"
#include "proto/decoder.h"
#include "proto/text.h"

struct text_format {
    bool (*fits)(const char *text);
    bool (*read)(const char *text, const struct import_options *options, struct import *import,
                 struct error *error);
};

struct table_format {
    bool (*fits)(const struct grid *grid);
    bool (*read)(const struct grid *grid, const struct import_options *options,
                 struct import *import, struct error *error);
    enum { HOLDS_RESULTS, HOLDS_NAMES, HOLDS_SERIES } content;
};

static const struct text_format text_formats[] = {
    {fio_json_fits, fio_json_read},
    {fio_text_fits, fio_text_read},
    {crystal_text_fits, crystal_text_read},
};

/* Tried last, since a table's cell may quote such a row. */
static const struct text_format pasted_rows = {crystal_paste_fits, crystal_text_read};

static const struct table_format table_formats[] = {
    {iometer_fits, iometer_read, HOLDS_RESULTS},
    {outside_results_fit, outside_results_read, HOLDS_NAMES},
    {spec_table_fits, spec_table_read, HOLDS_NAMES},
    {fio_log_fits, fio_log_read, HOLDS_SERIES},
    {series_table_fits, series_table_read, HOLDS_SERIES},
};

/* Files that people may well bring, each with what stands at the start of one of its lines. */
static const struct {
    const char *sign, *refusal;
} strangers[] = {
    {"3;fio-", "this is fio's terse output, which does not name the load: use its JSON or text"},
    {"4;fio-", "this is fio's terse output, which does not name the load: use its JSON or text"},
    {"5;fio-", "this is fio's terse output, which does not name the load: use its JSON or text"},
    {"[global]", "this is a fio job file, not a result: add it as a suite"},
    {"fio version 2 iolog", "this is a trace, not a result: add it as a trace"},
    {"fio version 3 iolog", "this is a trace, not a result: add it as a trace"},
    {"'TEST SETUP", "this is Iometer's configuration: import the CSV of its results"},
    {"\"Time of Day\",\"Process Name\"", "this is a trace, not a result: add it as a trace"},
    {"%PDF-", "this is a PDF: import the text or table that it was made from"},
};

static const char separators[] = "\t;,";

struct grids {
    struct grid by_separator[sizeof separators - 1];
};

static void grids_free(struct grids *grids)
{
    for (size_t i = 0; i < COUNT_OF(grids->by_separator); i++)
        grid_free(&grids->by_separator[i]);
}

static bool check_not_stranger(const char *text, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        const char *found = strstr(text, strangers[i].sign);
        if (found != NULL && (found == text || found[-1] == '\n'))
            return error_set(error, ERROR_INVALID, "%s", strangers[i].refusal);
    }
    return true;
}

static bool refuse_unknown(const char *text, const struct import_options *options,
                           struct error *error)
{
    if (text[strspn(text, " \t\n")] == '{')
        return error_set(error, ERROR_INVALID, "this is not fio's JSON: it has no \"fio version\"");
    if (options->kind != NULL)
        return error_set(error, ERROR_INVALID,
                         "no row of this file holds a time and a speed, with a comma, a semicolon "
                         "or a tab between them");
    return error_set(error, ERROR_INVALID,
                     "this is not fio's JSON, text or log, CrystalDiskMark's text, Iometer's "
                     "results, or a table: of time and speed, with the columns drive, test, value "
                     "and unit, or with a drive column and those of a spec sheet");
}

static bool check_no_kind(const struct import_options *options, struct error *error)
{
    if (options->kind != NULL)
        return error_set(error, ERROR_INVALID,
                         "this file holds finished results, not a series: leave the kind out");
    return true;
}

static bool read_text(const struct text_format *format, const char *text,
                      const struct import_options *options, struct import *import,
                      struct error *error)
{
    if (!check_no_kind(options, error))
        return false;
    return format->read(text, options, import, error);
}

static bool read_table(const struct table_format *format, const struct grid *grid, const char *text,
                       const struct import_options *options, struct import *import,
                       struct error *error)
{
    const char *damage = strstr(text, DECODER_DAMAGE);
    if (format->content == HOLDS_NAMES && damage != NULL)
        return error_at_line(error, text_line_at(text, damage),
                             "this is not UTF-8: save the file as UTF-8, or give its encoding, "
                             "such as windows-1251");
    if (format->content != HOLDS_SERIES && !check_no_kind(options, error))
        return false;
    if (!grid_check_quotes(grid, error))
        return false;
    return format->read(grid, options, import, error);
}

/* The separator is the one with which the table makes sense. */
static bool read_any_table(const char *text, const struct import_options *options,
                           struct import *import, struct error *error)
{
    CLEANUP(grids_free) struct grids grids = {0};
    for (size_t i = 0; i < COUNT_OF(grids.by_separator); i++)
        if (strchr(text, separators[i]) != NULL &&
            !grid_parse(text, separators[i], options->decimal, &grids.by_separator[i], error))
            return false;
    for (size_t i = 0; i < COUNT_OF(table_formats); i++) {
        const struct table_format *format = &table_formats[i];
        if (options->kind != NULL && format->content == HOLDS_NAMES)
            continue;
        for (size_t j = 0; j < COUNT_OF(grids.by_separator); j++)
            if (format->fits(&grids.by_separator[j]))
                return read_table(format, &grids.by_separator[j], text, options, import, error);
    }
    if (pasted_rows.fits(text))
        return read_text(&pasted_rows, text, options, import, error);
    return refuse_unknown(text, options, error);
}

static bool read_file(const char *data, size_t size, const struct import_options *options,
                      struct import *import, struct error *error)
{
    AUTO_BUFFER struct buffer plain = {0};
    if (!plain_text_read(data, size, options->encoding, &plain, error))
        return false;
    const char *text = buffer_text(&plain);
    if (text[strspn(text, " \t\n")] == '\0')
        return error_set(error, ERROR_INVALID, "the file is empty");
    for (size_t i = 0; i < COUNT_OF(text_formats); i++)
        if (text_formats[i].fits(text))
            return read_text(&text_formats[i], text, options, import, error);
    if (!check_not_stranger(text, error))
        return false;
    return read_any_table(text, options, import, error);
}

bool import_read(const char *data, size_t size, const struct import_options *options,
                 struct import *import, struct error *error)
{
    import->drives = json_array();
    import->notes = json_array();
    if (size > IMPORT_MAX_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "a file to import may have 16 MiB");
    AUTO_UNPACKED struct unpacked unpacked = {0};
    const char *name = options->file_name != NULL ? options->file_name : "";
    if (!unpacked_read(data, size, name, &unpacked, error))
        return false;
    if (unpacked.count == 0)
        return read_file(data, size, options, import, error);
    if (unpacked.count > 1)
        return fio_logs_read(&unpacked, options, import, error);
    const struct unpacked_file *only = &unpacked.files[0];
    struct import_options inner = *options;
    inner.file_name = only->name;
    return read_file(only->content.data, only->content.size, &inner, import, error);
}

void import_free(struct import *import)
{
    json_decref(import->drives);
    json_decref(import->notes);
    json_decref(import->table);
    series_free(&import->series);
    *import = (struct import){0};
}
