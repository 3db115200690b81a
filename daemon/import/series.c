/* A speed over time, from a fio log or a table, as the samples that the lab would have taken. */
#include <math.h>
#include <string.h>

#include "daemon/import/formats.h"
#include "daemon/import/series_header.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"

enum { FIO_WRITE = 1, FIO_COLUMNS = 4 };

/* A fio log has no row during a stall; a step this much longer than usual holds one. */
static const double GAP_IN_STEPS = 1.75;
static const double LONGEST_S = 4e6, FASTEST_BYTES_PER_S = 1e12;

struct layout {
    size_t first_row;
    bool has_header, is_fio_log;
    struct series_columns columns;
    uint64_t block_bytes; /* 0 if it is not needed and not known */
};

struct reading {
    double at_s, bytes_per_s;
};

static bool is_data(const struct grid *grid, size_t row)
{
    return row < grid->row_count && grid->rows[row].cell_count >= 2 &&
           number_fits(grid_cell(grid, row, 0));
}

/* A first row that lacks its speed must not pass for a title. */
static bool starts_data(const struct grid *grid, size_t row)
{
    return is_data(grid, row) || (number_fits(grid_cell(grid, row, 0)) && is_data(grid, row + 1));
}

bool series_fits(const struct grid *grid)
{
    return grid_find_header(grid, starts_data) >= 0;
}

static bool is_fio_row(const struct grid *grid, size_t row)
{
    for (int column = 0; column < FIO_COLUMNS; column++) {
        const char *text = grid_cell(grid, row, column);
        if (text[0] == '\0' || text[strspn(text, "0123456789")] != '\0')
            return false;
    }
    return strtol(grid_cell(grid, row, 2), NULL, 10) <= 2;
}

static bool choose_unit(const struct grid *grid, const struct import_options *options,
                        struct layout *layout, json_t *flags, struct error *error)
{
    const char *name = options->file_name != NULL ? options->file_name : "";
    const struct known_unit *told = options->unit != NULL ? unit_find(options->unit) : NULL;
    if (options->unit != NULL && (told == NULL || told->quantity > QUANTITY_IOPS))
        return error_set(error, ERROR_INVALID,
                         "\"%.40s\" is not a unit of speed, such as MB/s, MiB/s, KiB/s or IOPS",
                         options->unit);
    if (told != NULL && layout->columns.unit != NULL && told != layout->columns.unit)
        return error_set(error, ERROR_INVALID, "the file's header says %s, not %s",
                         layout->columns.unit->name, told->name);
    if (layout->is_fio_log && strstr(name, "lat.") != NULL)
        return error_set(error, ERROR_INVALID,
                         "by its name this is a latency log: import the _bw or _iops log");
    layout->columns.unit = told != NULL ? told : layout->columns.unit;
    if (layout->columns.unit != NULL)
        return true;
    if (layout->has_header)
        return error_at_line(error, grid->rows[layout->first_row - 1].line,
                             "the header names no unit for the speed: write one there, such as "
                             "\"speed (MB/s)\", or give the unit");
    bool says_iops = strstr(name, "_iops.") != NULL;
    layout->columns.unit = unit_find(says_iops ? "IOPS" : "KiB/s");
    if (!says_iops && strstr(name, "_bw.") == NULL)
        json_add_remark(flags, "assumed-unit",
                        "The file names no unit, so its speeds were read as KiB/s, as fio and "
                        "iostat write them.");
    return true;
}

static void choose_block(const struct grid *grid, const struct import_options *options,
                         struct layout *layout, json_t *flags)
{
    bool degradation = text_equal(options->kind, "degradation");
    uint64_t logged =
        layout->is_fio_log ? strtoull(grid_cell(grid, layout->first_row, 3), NULL, 10) : 0;
    layout->block_bytes = options->block_bytes != 0 ? options->block_bytes
                          : logged <= GIB           ? logged
                                                    : 0;
    if (layout->block_bytes != 0 ||
        (!degradation && layout->columns.unit->quantity == QUANTITY_SPEED))
        return;
    layout->block_bytes = degradation ? 4 * KIB : MIB;
    json_add_remark(
        flags, "assumed-block",
        "The file gives no block size, so IOPS and bytes were converted at this test's %s.",
        units_format_size((double)layout->block_bytes, UNITS_BINARY).text);
}

static bool read_row(const struct grid *grid, size_t row, const struct layout *layout,
                     struct reading *reading, struct error *error)
{
    int line = grid->rows[row].line;
    if (!grid_number(grid, row, layout->columns.time, "time", &reading->at_s, error) ||
        !grid_number(grid, row, layout->columns.speed, "speed", &reading->bytes_per_s, error))
        return false;
    if (isnan(reading->at_s) || isnan(reading->bytes_per_s))
        return error_at_line(
            error, line,
            "the time or the speed is missing: write 0 for a stall, or remove the row");
    reading->at_s *= layout->columns.seconds_scale;
    reading->bytes_per_s *=
        layout->columns.unit->scale *
        (layout->columns.unit->quantity == QUANTITY_IOPS ? (double)layout->block_bytes : 1);
    return (reading->bytes_per_s >= 0 && reading->bytes_per_s <= FASTEST_BYTES_PER_S) ||
           error_at_line(error, line, "%.60s %s is not a drive's speed",
                         grid_cell(grid, row, layout->columns.speed), layout->columns.unit->name);
}

/* An unquoted decimal comma makes a row longer than the header, or than the other rows. */
static bool check_width(const struct grid *grid, size_t row, const struct layout *layout,
                        struct error *error)
{
    if (layout->is_fio_log)
        return is_fio_row(grid, row) ||
               error_at_line(error, grid->rows[row].line, "this is not a row of a fio log");
    if (layout->has_header)
        return grid_check_width(grid, layout->first_row - 1, row, error);
    return grid->rows[row].cell_count == 2 ||
           error_at_line(error, grid->rows[row].line,
                         "without a header each row must have two cells, seconds and speed");
}

static bool read_rows(const struct grid *grid, const struct layout *layout,
                      struct reading *readings, size_t *count, struct error *error)
{
    for (size_t row = layout->first_row; row < grid->row_count; row++) {
        struct reading *reading = &readings[*count];
        if (!check_width(grid, row, layout, error))
            return false;
        if (layout->is_fio_log && strtol(grid_cell(grid, row, 2), NULL, 10) != FIO_WRITE)
            continue;
        if (!read_row(grid, row, layout, reading, error))
            return false;
        if (*count > 0 && reading->at_s - reading[-1].at_s < 1e-6)
            return error_at_line(error, grid->rows[row].line, "the time does not rise%s",
                                 layout->is_fio_log ? ": log one job, with log_avg_msec set" : "");
        if (reading->at_s - readings[0].at_s > LONGEST_S)
            return error_at_line(error, grid->rows[row].line, "this is months after the first row");
        ++*count;
    }
    return *count >= 2 ||
           error_set(error, ERROR_INVALID, "a series needs at least two rows of writes");
}

static int compare_doubles(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static double usual_step_s(const struct reading *readings, size_t count)
{
    AUTO_FREE double *steps = memory_new(count - 1, sizeof *steps);
    for (size_t i = 1; i < count; i++)
        steps[i - 1] = readings[i].at_s - readings[i - 1].at_s;
    qsort(steps, count - 1, sizeof *steps, compare_doubles);
    return steps[(count - 2) / 2];
}

static void add_sample(struct series *series, double end_s, double bytes_per_s,
                       uint64_t block_bytes)
{
    uint64_t start_ns = series->count > 0 ? series->items[series->count - 1].end_ns : 0;
    struct sample *sample = ARRAY_APPEND(series->items, series->count);
    sample->end_ns = (uint64_t)llround(end_s * NS_PER_S);
    sample->interval_ns = sample->end_ns - start_ns;
    sample->write_bytes = (uint64_t)round(bytes_per_s * (double)sample->interval_ns / NS_PER_S);
    sample->write_ios = block_bytes > 0 ? (sample->write_bytes + block_bytes / 2) / block_bytes : 0;
}

/* Each row is the mean since the row before, and the first is the mean of one usual step. */
static bool make_samples(const struct layout *layout, const struct reading *readings, size_t count,
                         struct series *series, struct error *error)
{
    double step_s = usual_step_s(readings, count);
    double before_s = 0;
    for (size_t i = 0; i < count && series->count <= IMPORT_MAX_SAMPLES; i++) {
        double end_s = readings[i].at_s - readings[0].at_s + step_s;
        while (layout->is_fio_log && end_s - before_s > GAP_IN_STEPS * step_s &&
               series->count <= IMPORT_MAX_SAMPLES)
            add_sample(series, before_s += step_s, 0, 0);
        add_sample(series, end_s, readings[i].bytes_per_s, layout->block_bytes);
        before_s = end_s;
    }
    return series->count <= IMPORT_MAX_SAMPLES ||
           error_set(error, ERROR_TOO_LARGE, "a series may have %d samples", IMPORT_MAX_SAMPLES);
}

bool series_read(const struct grid *grid, const struct import_options *options,
                 struct import *import, struct error *error)
{
    bool degradation = text_equal(options->kind, "degradation");
    if (!degradation && !text_equal(options->kind, "linear-write"))
        return error_set(error, ERROR_INVALID,
                         "this is a time series: give its kind, linear-write or degradation, and "
                         "the drive's capacity");
    if (options->capacity_bytes == 0)
        return error_set(error, ERROR_INVALID,
                         "a series needs the drive's capacity, such as 500GB");
    json_t *drive = import_drive(import, options->model, "", 0, error);
    if (drive == NULL)
        return false;
    json_t *result = import_result(drive, options->kind, options->kind,
                                   degradation ? "Degradation" : "Linear write", json_object(),
                                   json_pack("{s:s}", "source", "series"));
    struct layout layout = {.first_row = (size_t)grid_find_header(grid, starts_data),
                            .columns = {.speed = 1, .seconds_scale = 1}};
    layout.has_header = layout.first_row > 0 && grid->rows[layout.first_row - 1].cell_count >= 2;
    layout.is_fio_log = !layout.has_header && is_fio_row(grid, layout.first_row);
    import->format = layout.is_fio_log ? "fio-log" : "series";
    if (layout.is_fio_log)
        layout.columns.seconds_scale = 1e-3;
    if (layout.has_header &&
        !series_header_read(grid, layout.first_row - 1, &layout.columns, error))
        return false;
    if (!choose_unit(grid, options, &layout, json_object_get(result, "flags"), error))
        return false;
    choose_block(grid, options, &layout, json_object_get(result, "flags"));
    AUTO_FREE struct reading *readings = memory_new(grid->row_count, sizeof *readings);
    size_t count = 0;
    return read_rows(grid, &layout, readings, &count, error) &&
           make_samples(&layout, readings, count, &import->series, error);
}
