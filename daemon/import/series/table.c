/* A table of speed against time or against the volume written. Each row is the mean since the row
 * before, and the first is the mean of one usual step. */
#include <math.h>
#include <string.h>

#include "daemon/import/formats.h"
#include "daemon/import/letters.h"
#include "daemon/import/series/clock.h"
#include "daemon/import/series/columns.h"
#include "daemon/import/series/history.h"
#include "proto/text.h"

/* Bare times with steps outside these may well be in another unit than seconds. */
static const double SHORTEST_PLAIN_STEP = 0.001, LONGEST_PLAIN_STEP = 100;

struct reading {
    double place; /* in the time column's unit */
    double bytes_per_s;
    int line;
    size_t rows; /* that have this place; the speed is their mean */
};

struct reader {
    struct series_table table;
    struct series_columns columns;
    uint64_t block_bytes;
    int drive_column;
    bool has_clock;
    struct clock_column clock;
    struct reading *readings;
    size_t count;
    int first_repeat_line;
};

static void reader_free(struct reader *reader)
{
    free(reader->readings);
}

bool series_table_fits(const struct grid *grid)
{
    struct series_table table;
    return series_table_find(grid, &table);
}

/* An unquoted decimal comma makes a row longer than the header, or than the other rows. */
static bool check_width(const struct series_table *table, size_t row, struct error *error)
{
    const struct grid *grid = table->grid;
    if (table->has_header)
        return grid_check_width(grid, table->names, row, error);
    if (grid->rows[row].cell_count <= (size_t)table->width)
        return true;
    if (table->width == 2)
        return error_at_line(error, grid->rows[row].line,
                             "without a header each row must have two cells, seconds and speed");
    return error_at_line(error, grid->rows[row].line, "this row has more cells than the first");
}

static bool check_one_drive(const struct reader *reader, size_t row, struct error *error)
{
    const struct grid *grid = reader->table.grid;
    const char *first = grid_cell(grid, reader->table.first_row, reader->drive_column);
    const char *own = grid_cell(grid, row, reader->drive_column);
    if (own[0] == '\0' || text_equal(own, first))
        return true;
    AUTO_FREE char *lower_own = letters_lower(own), *lower_first = letters_lower(first);
    if (text_equal(lower_own, lower_first))
        return true;
    return error_at_line(
        error, grid->rows[row].line,
        "this row is of \"%.60s\" and the first of \"%.60s\": keep the rows of one "
        "drive",
        own, first);
}

/* In the column's unit, which may be NULL. The cell may name one of its own. */
static bool read_amount(const struct grid *grid, size_t row, int column,
                        const struct known_unit *unit, double *amount, struct error *error)
{
    const char *text = grid_cell(grid, row, column);
    const struct known_unit *own = unit != NULL ? cell_unit(text) : NULL;
    bool has_own = own != NULL && own->quantity == unit->quantity &&
                   (own == &unit_percent) == (unit == &unit_percent);
    char name[32];
    bool is_read = has_own ? number_parse_with_unit(text, grid->mark, amount, name, error)
                           : number_parse(text, grid->mark, amount, error);
    if (!is_read)
        return error_at_line(error, grid->rows[row].line, "column %d: %s", column + 1,
                             error->message);
    if (has_own && own != unit)
        *amount *= own->scale / unit->scale;
    return true;
}

static bool read_place(struct reader *reader, size_t row, double *place, struct error *error)
{
    const struct grid *grid = reader->table.grid;
    const char *text = grid_cell(grid, row, reader->columns.time);
    if (reader->count == 0)
        reader->has_clock = clock_fits(text);
    if (!reader->has_clock || number_is_absent(text))
        return read_amount(grid, row, reader->columns.time, reader->columns.time_unit, place,
                           error);
    if (!clock_read(&reader->clock, text, reader->columns.time_unit, place, error))
        return error_at_line(error, grid->rows[row].line, "%s", error->message);
    return true;
}

/* A clock that is coarser than the rows gives several of them one time. */
static bool add_reading(struct reader *reader, struct reading reading, struct error *error)
{
    struct reading *last = reader->count > 0 ? &reader->readings[reader->count - 1] : NULL;
    if (last == NULL || reading.place > last->place) {
        *ARRAY_APPEND(reader->readings, reader->count) = reading;
        return true;
    }
    if (reading.place < last->place)
        return error_at_line(error, reading.line, "the time does not rise");
    last->rows++;
    last->bytes_per_s += (reading.bytes_per_s - last->bytes_per_s) / (double)last->rows;
    if (reader->first_repeat_line == 0)
        reader->first_repeat_line = reading.line;
    return true;
}

static bool read_row(struct reader *reader, size_t row, struct error *error)
{
    const struct grid *grid = reader->table.grid;
    const struct known_unit *unit = reader->columns.unit;
    struct reading reading = {.line = grid->rows[row].line, .rows = 1};
    if (!check_width(&reader->table, row, error))
        return false;
    if (!read_place(reader, row, &reading.place, error))
        return false;
    if (!read_amount(grid, row, reader->columns.speed, unit, &reading.bytes_per_s, error))
        return false;
    if (!check_one_drive(reader, row, error))
        return false;
    if (isnan(reading.place) || isnan(reading.bytes_per_s))
        return error_at_line(
            error, reading.line,
            "the time or the speed is missing: write 0 for a stall, or remove the row");
    reading.bytes_per_s *= unit->scale;
    if (unit->quantity == QUANTITY_IOPS)
        reading.bytes_per_s *= (double)reader->block_bytes;
    if (!(reading.bytes_per_s >= 0 && reading.bytes_per_s <= FASTEST_BYTES_PER_S))
        return error_at_line(error, reading.line, "%.60s %s is not a drive's speed",
                             grid_cell(grid, row, reader->columns.speed), unit->name);
    return add_reading(reader, reading, error);
}

/* Programs that print a table for a terminal repeat its header. */
static bool repeats_header(const struct reader *reader, size_t row)
{
    const struct series_table *table = &reader->table;
    const char *heading = grid_cell(table->grid, table->names, reader->columns.speed);
    return table->has_header && heading[0] != '\0' &&
           text_equal(heading, grid_cell(table->grid, row, reader->columns.speed));
}

static bool read_rows(struct reader *reader, struct error *error)
{
    static const char *const drive_names[] = {"drive", "model", "ssd", "device",
                                              "dev",   "disk",  NULL};
    const struct series_table *table = &reader->table;
    int named = table->has_header ? grid_find_column(table->grid, table->names, drive_names) : -1;
    reader->drive_column = named != reader->columns.speed ? named : -1;
    for (size_t row = table->first_row; row < table->grid->row_count; row++)
        if (!repeats_header(reader, row) && !read_row(reader, row, error))
            return false;
    if (reader->count < 2 && reader->first_repeat_line != 0)
        return error_at_line(error, reader->first_repeat_line, "the time does not rise");
    if (reader->count < 2)
        return error_set(error, ERROR_INVALID, "a series needs at least two rows of writes");
    return true;
}

static double usual_step(const struct reader *reader)
{
    AUTO_FREE double *steps = memory_new(reader->count - 1, sizeof *steps);
    for (size_t i = 1; i < reader->count; i++)
        steps[i - 1] = reader->readings[i].place - reader->readings[i - 1].place;
    return series_median(steps, reader->count - 1);
}

/* A time since 1970 shows its unit by its number of digits. */
static const struct known_unit *unit_of_timestamp(double time)
{
    static const char *const names[] = {"s", "ms", "us", "ns"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct known_unit *unit = unit_find(names[i]);
        if (time * unit->scale >= 1e9 && time * unit->scale < 4e9)
            return unit;
    }
    return NULL;
}

static bool settle_time_unit(struct reader *reader, struct error *error)
{
    struct series_columns *columns = &reader->columns;
    if (reader->has_clock || columns->time_unit != NULL)
        return true;
    columns->time_unit = unit_of_timestamp(reader->readings[0].place);
    if (columns->time_unit != NULL)
        return true;
    double step = usual_step(reader);
    if (step < SHORTEST_PLAIN_STEP || step >= LONGEST_PLAIN_STEP)
        return error_at_line(
            error, reader->readings[0].line,
            "the time has no unit, and rises by %g a row: give the time unit, such "
            "as s or ms",
            step);
    columns->time_unit = unit_find("s");
    return true;
}

static bool follow_time(const struct reader *reader, struct history *history, struct error *error)
{
    double scale = reader->has_clock ? 1 : reader->columns.time_unit->scale;
    double step = usual_step(reader);
    for (size_t i = 0; i < reader->count; i++) {
        const struct reading *reading = &reader->readings[i];
        double until_s = (reading->place - reader->readings[0].place + step) * scale;
        if (!(until_s <= LONGEST_SERIES_S))
            return error_at_line(error, reading->line,
                                 "this is months after the first row: check the time unit");
        history_extend(history, until_s, reading->bytes_per_s);
    }
    return true;
}

static bool follow_volume(const struct reader *reader, uint64_t capacity_bytes,
                          struct history *history, struct error *error)
{
    const struct known_unit *unit = reader->columns.time_unit;
    double scale = unit == &unit_percent ? (double)capacity_bytes / 100 : unit->scale;
    double before = reader->readings[0].place - usual_step(reader);
    for (size_t i = 0; i < reader->count; i++) {
        const struct reading *reading = &reader->readings[i];
        if (reading->bytes_per_s == 0 && i > 0)
            return error_at_line(error, reading->line, "the volume rises although the speed is 0");
        if (reading->bytes_per_s > 0) {
            double seconds = (reading->place - before) * scale / reading->bytes_per_s;
            history_extend(history, history_end(history).at_s + seconds, reading->bytes_per_s);
        }
        before = reading->place;
    }
    return true;
}

static bool read_series(struct reader *reader, const struct import_options *options, json_t *result,
                        struct import *import, struct error *error)
{
    if (reader->columns.unit == NULL) {
        reader->columns.unit = unit_find("KiB/s");
        json_add_remark(import_flags(result), "assumed-unit",
                        "The file names no unit, so its speeds were read as KiB/s, as fio and "
                        "iostat write them.");
    }
    reader->block_bytes = series_choose_block(options, reader->columns.unit, 0, result);
    if (!read_rows(reader, error))
        return false;
    if (reader->first_repeat_line != 0)
        json_add_remark(import_flags(result), "repeated-times",
                        "Rows that share a time, first on line %d, were averaged. That is wrong "
                        "if they are of several jobs or drives.",
                        reader->first_repeat_line);
    if (!settle_time_unit(reader, error))
        return false;
    AUTO_HISTORY struct history history = {0};
    bool is_by_volume = !reader->has_clock && reader->columns.time_unit->quantity == QUANTITY_SIZE;
    bool followed = is_by_volume ? follow_volume(reader, options->capacity_bytes, &history, error)
                                 : follow_time(reader, &history, error);
    if (!followed)
        return false;
    return series_finish(&history, reader->block_bytes, options, result, import, error);
}

bool series_table_read(const struct grid *grid, const struct import_options *options,
                       struct import *import, struct error *error)
{
    CLEANUP(reader_free) struct reader reader = {0};
    series_table_find(grid, &reader.table);
    bool has_columns = series_columns_choose(&reader.table, options, &reader.columns, error);
    import->format = "series";
    import->table = series_table_describe(&reader.table, &reader.columns);
    /* Without a kind it may be any table of figures, so it is not called a series. */
    if (!has_columns && options->kind == NULL)
        return error_prefix(error,
                            "this is no table of results or of spec sheets, and as a series");
    if (!has_columns)
        return false;
    json_t *result = series_begin(options, import, error);
    if (result == NULL)
        return false;
    bool is_read = read_series(&reader, options, result, import, error);
    json_decref(import->table);
    import->table = series_table_describe(&reader.table, &reader.columns);
    return is_read;
}
