/* A table of spec sheets and prices: a row for each drive. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "daemon/import/dates.h"
#include "daemon/import/formats.h"
#include "proto/text.h"
#include "proto/units.h"

enum { LISTED_BYTES = 400 };

struct cell {
    const struct grid *grid;
    const char *text;
    const char *heading_unit;
    const struct column *column;
    json_t *spec;
};

struct column {
    const char *key;
    bool (*read)(const struct cell *cell, struct error *error);
    const char *names[7];
    enum quantity quantity;
    const char *example_unit; /* where a bare number would be ambiguous */
};

static bool read_text(const struct cell *cell, struct error *error)
{
    json_set_text(cell->spec, cell->column->key, cell->text);
    return true;
}

static bool read_flag(const struct cell *cell, struct error *error)
{
    bool value = false;
    if (!units_parse_boolean(cell->text, &value, error))
        return error_set(error, ERROR_INVALID, "\"%.60s\" is neither yes nor no", cell->text);
    json_set_flag(cell->spec, cell->column->key, value);
    return true;
}

static bool read_tags(const struct cell *cell, struct error *error)
{
    AUTO_FREE char *copy = memory_copy_text(cell->text);
    json_t *tags = json_array();
    for (char *rest = copy; rest != NULL;) {
        const char *tag = text_trim(strsep(&rest, ",;"));
        if (tag[0] != '\0')
            json_array_append_new(tags, json_text(tag));
    }
    json_object_set_new(cell->spec, "tags", tags);
    return true;
}

static bool read_amount(const struct cell *cell, struct error *error)
{
    double value = NAN;
    char written[32];
    if (!number_parse_with_unit(cell->text, cell->grid->mark, &value, written, error))
        return false;
    const char *name = written[0] != '\0' ? written : cell->heading_unit;
    const struct known_unit *unit = unit_find(name);
    const char *example = cell->column->example_unit;
    if (name[0] == '\0' && example != NULL)
        return error_set(
            error, ERROR_INVALID,
            "\"%.60s\" has no unit: write one in the cell or the heading, such as (%s)", cell->text,
            example);
    if (name[0] != '\0' && (unit == NULL || unit->quantity != cell->column->quantity))
        return error_set(error, ERROR_INVALID, "\"%s\" is not a unit for this column, such as %s",
                         name, example != NULL ? example : "IOPS");
    json_set_number(cell->spec, cell->column->key, value * (unit != NULL ? unit->scale : 1));
    return true;
}

static bool read_years(const struct cell *cell, struct error *error)
{
    double value = NAN;
    char written[32];
    if (!number_parse_with_unit(cell->text, cell->grid->mark, &value, written, error))
        return false;
    const char *unit = written[0] != '\0' ? written : cell->heading_unit;
    bool months = strcasestr(unit, "month") == unit;
    if (!months && unit[0] != '\0' && tolower((unsigned char)unit[0]) != 'y')
        return error_set(error, ERROR_INVALID, "\"%s\" is neither years nor months", unit);
    json_set_number(cell->spec, "warranty_years", months ? value / 12 : value);
    return true;
}

static bool set_currency(json_t *spec, const char *written, struct error *error)
{
    static const char *const signs[][2] = {{"€", "EUR"}, {"£", "GBP"}, {"₽", "RUB"}};
    char code[32];
    text_copy(code, sizeof code, written);
    for (char *at = code; *at != '\0'; at++)
        *at = (char)toupper((unsigned char)*at);
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_equal(code, signs[i][0]))
            text_copy(code, sizeof code, signs[i][1]);
    const char *known = json_get_text(spec, "currency");
    if (text_equal(code, "$") && known != NULL)
        return true;
    if (text_equal(code, "$"))
        return error_set(error, ERROR_INVALID,
                         "several currencies are written $: name it, such as USD");
    if (known != NULL && !text_equal(known, code))
        return error_set(error, ERROR_INVALID, "the price is in both %s and %s", known, code);
    json_set_text(spec, "currency", code);
    return true;
}

static bool read_currency(const struct cell *cell, struct error *error)
{
    return set_currency(cell->spec, cell->text, error);
}

static bool read_price(const struct cell *cell, struct error *error)
{
    double value = NAN;
    char written[32];
    if (!number_parse_with_unit(cell->text, cell->grid->mark, &value, written, error))
        return false;
    json_set_number(cell->spec, "price", value);
    if (cell->heading_unit[0] != '\0' && !set_currency(cell->spec, cell->heading_unit, error))
        return false;
    if (written[0] == '\0')
        return true;
    return set_currency(cell->spec, written, error);
}

static bool read_date(const struct cell *cell, struct error *error)
{
    struct date date = {0};
    const char *end = date_scan(cell->text, &date);
    if (end == NULL || (*end != '\0' && *end != ' ' && *end != 'T') || !date.has_century)
        return error_set(error, ERROR_INVALID, "\"%.60s\" is not a date such as 2026-01-31",
                         cell->text);
    if (date.is_ambiguous)
        return error_set(error, ERROR_INVALID,
                         "\"%.60s\" could have its day or its month first: write it as 2026-01-31",
                         cell->text);
    char text[32];
    strftime(text, sizeof text, "%F", &date.day);
    json_set_text(cell->spec, "price_date", text);
    return true;
}

/* The currency comes before the price, which it may explain. */
static const struct column columns[] = {
    {"part_number", read_text, {"partnumber", "partno", "pn"}},
    {"form_factor", read_text, {"formfactor"}},
    {"heatsink", read_flag, {"heatsink"}},
    {"claimed_controller", read_text, {"claimedcontroller", "controller"}},
    {"found_controller", read_text, {"foundcontroller"}},
    {"claimed_nand", read_text, {"claimednand", "nand", "flash"}},
    {"found_nand", read_text, {"foundnand"}},
    {"claimed_read_bytes_per_s",
     read_amount,
     {"claimedread", "sequentialread", "seqread", "readspeed", "read"},
     QUANTITY_SPEED,
     "MB/s"},
    {"claimed_write_bytes_per_s",
     read_amount,
     {"claimedwrite", "sequentialwrite", "seqwrite", "writespeed", "write"},
     QUANTITY_SPEED,
     "MB/s"},
    {"claimed_read_bytes_per_s", read_amount, {"claimedreadbytespers"}, QUANTITY_SPEED},
    {"claimed_write_bytes_per_s", read_amount, {"claimedwritebytespers"}, QUANTITY_SPEED},
    {"claimed_read_iops",
     read_amount,
     {"claimedreadiops", "readiops", "randomread", "randomreadiops"},
     QUANTITY_IOPS},
    {"claimed_write_iops",
     read_amount,
     {"claimedwriteiops", "writeiops", "randomwrite", "randomwriteiops"},
     QUANTITY_IOPS},
    {"tbw_bytes", read_amount, {"tbw", "endurance"}, QUANTITY_SIZE, "TB"},
    {"tbw_bytes", read_amount, {"tbwbytes"}, QUANTITY_SIZE},
    {"warranty_years", read_years, {"warrantyyears", "warranty"}},
    {"currency", read_currency, {"currency"}},
    {"price", read_price, {"price"}},
    {"price_date", read_date, {"pricedate", "date"}},
    {"tags", read_tags, {"tags"}},
    {"notes", read_text, {"notes", "note"}},
};

static bool is_header(const struct grid *grid, size_t row)
{
    /* A series may have a drive's name and its write speed too. */
    static const char *const time_names[] = {"time", "timestamp", "seconds", "elapsed", NULL};
    if (grid_find_column(grid, row, time_names) >= 0 &&
        grid_find_column(grid, row, (const char *const[]){"price", NULL}) < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (grid_find_column(grid, row, columns[i].names) >= 0)
            return grid_find_column(grid, row, drive_column_names) >= 0;
    return false;
}

bool spec_table_fits(const struct grid *grid)
{
    return grid_find_header(grid, is_header) >= 0;
}

static bool read_cells(const struct grid *grid, size_t header, size_t row, json_t *spec,
                       struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        int place = grid_find_column(grid, header, columns[i].names);
        struct heading heading = grid_heading(grid, header, place);
        if (heading.unit[0] == '\0' && text_equal(heading.name, "tbw"))
            text_copy(heading.unit, sizeof heading.unit, "TB");
        struct cell cell = {grid, grid_cell(grid, row, place), heading.unit, &columns[i], spec};
        if (!number_is_absent(cell.text) && !columns[i].read(&cell, error))
            return error_at_line(error, grid->rows[row].line, "%.60s: %s",
                                 grid_cell(grid, header, place), error->message);
    }
    return true;
}

static bool is_read_column(const struct grid *grid, size_t header, int column)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (grid_find_column(grid, header, columns[i].names) == column)
            return true;
    return grid_find_column(grid, header, drive_column_names) == column ||
           grid_find_column(grid, header, serial_column_names) == column;
}

/* A misspelt heading would otherwise lose its prices in silence. */
static void note_unread_columns(const struct grid *grid, size_t header, struct import *import)
{
    AUTO_BUFFER struct buffer list = {0};
    for (int column = 0; (size_t)column < grid->rows[header].cell_count; column++) {
        const char *heading = grid_cell(grid, header, column);
        if (list.size >= LISTED_BYTES) {
            buffer_add_text(&list, " and perhaps more");
            break;
        }
        if (heading[0] != '\0' && !is_read_column(grid, header, column))
            buffer_format(&list, "%s\"%.60s\"", list.size > 0 ? ", " : "", heading);
    }
    if (list.size > 0)
        import_note(import, "These columns were left out: %s.", list.data);
}

bool spec_table_read(const struct grid *grid, const struct import_options *options,
                     struct import *import, struct error *error)
{
    size_t header = (size_t)grid_find_header(grid, is_header);
    int model = grid_find_column(grid, header, drive_column_names);
    int serial = grid_find_column(grid, header, serial_column_names);
    import->format = "spec-sheets";
    if (header + 1 == grid->row_count)
        return error_at_line(error, grid->rows[header].line, "no rows follow this header");
    note_unread_columns(grid, header, import);
    for (size_t row = header + 1; row < grid->row_count; row++) {
        int line = grid->rows[row].line;
        json_t *drive = import_drive(import, grid_cell(grid, row, model),
                                     grid_cell(grid, row, serial), line, error);
        if (drive == NULL)
            return false;
        if (!grid_check_width(grid, header, row, error))
            return false;
        if (json_object_get(drive, "spec") != NULL)
            return error_at_line(error, line, "%s is on line %d already",
                                 json_get_text(drive, "model"),
                                 (int)json_get_integer(drive, "line"));
        json_object_set_new(drive, "spec", json_object());
        if (!read_cells(grid, header, row, json_object_get(drive, "spec"), error))
            return false;
    }
    return true;
}
