#include "daemon/import/import.h"

#include <string.h>

#include "daemon/import/formats.h"
#include "proto/decoder.h"
#include "proto/text.h"

struct table_format {
    bool (*fits)(const struct grid *grid);
    bool (*read)(const struct grid *grid, const struct import_options *options,
                 struct import *import, struct error *error);
    bool holds_names; /* which must not be read in a guessed encoding */
};

static const struct table_format table_formats[] = {
    {outside_results_fit, outside_results_read, true},
    {spec_table_fits, spec_table_read, true},
    {series_fits, series_read, false},
};

struct plain_text {
    struct buffer text;
    int bad_line; /* the first with bytes that are not UTF-8, or 0 */
};

static void plain_text_free(struct plain_text *plain)
{
    buffer_free(&plain->text);
}

/* One kind of line end and of space, and no BOM or NUL. */
static void make_plain(const char *data, size_t size, struct plain_text *plain)
{
    static const char *const spaces[] = {"\u00a0", "\u2009", "\u202f", NULL};
    buffer_add(&plain->text, "", 0);
    for (size_t at = 0; at < size;) {
        size_t length = text_character_bytes(data + at, size - at);
        char character[5] = {0};
        memcpy(character, data + at, length);
        at += length > 0 ? length : 1;
        if (character[0] == '\r')
            character[0] = at < size && data[at] == '\n' ? '\0' : '\n';
        if (length > 1 && text_find_word(spaces, character) >= 0)
            buffer_add_char(&plain->text, ' ');
        else if (!text_equal(character, "\ufeff"))
            buffer_add_text(&plain->text, character);
    }
}

static bool decode(const char *data, size_t size, const char *encoding, struct plain_text *plain,
                   struct error *error)
{
    AUTO_BUFFER struct buffer decoded = {0};
    if (!decoder_read_all(encoding, data, size, &decoded, error))
        return false;
    make_plain(decoded.data, decoded.size, plain);
    const char *damage = strstr(plain->text.data, DECODER_DAMAGE);
    if (damage != NULL)
        plain->bad_line = text_line_at(plain->text.data, damage);
    return true;
}

static bool refuse_unknown(const struct import_options *options, struct error *error)
{
    if (options->kind != NULL)
        return error_set(error, ERROR_INVALID, "no row of this file holds a time and a speed");
    return error_set(error, ERROR_INVALID,
                     "this is not fio's JSON, a fio log, CrystalDiskMark's text, or a table: of "
                     "seconds and speed, "
                     "with the columns drive, test, value and unit, or with a drive column and "
                     "those of a spec sheet");
}

/* The separator is the one with which the table makes sense. */
static bool read_table(const struct plain_text *plain, const struct import_options *options,
                       struct import *import, struct error *error)
{
    for (const char *separator = "\t;,"; *separator != '\0'; separator++) {
        AUTO_GRID struct grid grid = {0};
        if (strchr(plain->text.data, *separator) == NULL)
            continue;
        if (!grid_parse(plain->text.data, *separator, options->decimal, &grid, error))
            return false;
        for (size_t i = 0; i < COUNT_OF(table_formats); i++) {
            const struct table_format *format = &table_formats[i];
            if ((options->kind != NULL && format->holds_names) || !format->fits(&grid))
                continue;
            if (format->holds_names && plain->bad_line != 0)
                return error_at_line(error, plain->bad_line,
                                     "this is not UTF-8: save the file as UTF-8, or give its "
                                     "encoding, such as windows-1251");
            return grid_check_quotes(&grid, error) && format->read(&grid, options, import, error);
        }
    }
    return refuse_unknown(options, error);
}

bool import_read(const char *data, size_t size, const struct import_options *options,
                 struct import *import, struct error *error)
{
    CLEANUP(plain_text_free) struct plain_text plain = {0};
    import->drives = json_array();
    if (size > IMPORT_MAX_BYTES)
        return error_set(error, ERROR_TOO_LARGE, "a file to import may have 16 MiB");
    if (size >= 4 && memcmp(data, "PK\3\4", 4) == 0)
        return error_set(error, ERROR_INVALID,
                         "this is a workbook or an archive: save the sheet as CSV");
    if (!decode(data, size, options->encoding, &plain, error))
        return false;
    const char *text = plain.text.data;
    if (text[strspn(text, " \t\n")] == '\0')
        return error_set(error, ERROR_INVALID, "the file is empty");
    bool is_fio = fio_json_fits(text);
    if (!is_fio && !crystal_text_fits(text))
        return read_table(&plain, options, import, error);
    if (options->kind != NULL)
        return error_set(error, ERROR_INVALID,
                         "this file holds finished results, not a series: leave the kind out");
    return is_fio ? fio_json_read(text, options, import, error)
                  : crystal_text_read(text, options, import, error);
}

void import_free(struct import *import)
{
    json_decref(import->drives);
    series_free(&import->series);
    *import = (struct import){0};
}
