#include "daemon/import/series/columns.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/import/letters.h"
#include "daemon/import/series/clock.h"
#include "daemon/import/series/headings.h"
#include "daemon/import/series/history.h"
#include "proto/text.h"

enum { MAX_COLUMNS = 1000, LISTED_BYTES = 400, SHOWN_ROWS = 8 };

const struct known_unit unit_percent = {"%", QUANTITY_SIZE, NAN};

const struct known_unit *cell_unit(const char *text)
{
    size_t length = strspn(text, "0123456789., ");
    if (length > 0 && text_equal(text + length, "%"))
        return &unit_percent;
    return unit_after_number(text);
}

static bool is_amount(const char *text)
{
    return number_fits(text) || cell_unit(text) != NULL;
}

static bool is_figure(const char *text)
{
    return is_amount(text) || clock_fits(text);
}

static int width_of(const struct grid *grid, size_t row)
{
    return (int)MIN(grid->rows[row].cell_count, MAX_COLUMNS);
}

static int count_figures(const struct grid *grid, size_t row)
{
    int count = 0;
    for (int column = 0; column < width_of(grid, row); column++)
        count += is_figure(grid_cell(grid, row, column));
    return count;
}

/* Whether it has figures only where the next row does, and text only where that has text. */
static bool is_like_next(const struct grid *grid, size_t row)
{
    for (int column = 0; column < width_of(grid, row); column++) {
        const char *own = grid_cell(grid, row, column), *next = grid_cell(grid, row + 1, column);
        if (!number_is_absent(own) && !number_is_absent(next) && is_figure(own) != is_figure(next))
            return false;
    }
    return true;
}

/* A first row whose time or speed is missing or spoilt must not pass for a title or the header. */
static bool starts_data(const struct grid *grid, size_t row)
{
    if (is_figure(grid_cell(grid, row, 0)) && grid->rows[row].cell_count >= 2)
        return true;
    if (row + 1 == grid->row_count || count_figures(grid, row) == 0)
        return false;
    bool follows_header = row > 0 && count_figures(grid, row - 1) == 0 &&
                          width_of(grid, row - 1) >= width_of(grid, row + 1) &&
                          count_figures(grid, row) + 1 >= count_figures(grid, row + 1);
    return count_figures(grid, row + 1) >= 2 && (follows_header || is_like_next(grid, row));
}

static bool holds_only_units(const struct grid *grid, size_t row)
{
    for (int column = 0; column < width_of(grid, row); column++)
        if (grid_heading(grid, row, column).name[0] != '\0' &&
            unit_find(grid_cell(grid, row, column)) == NULL)
            return false;
    return true;
}

bool series_table_find(const struct grid *grid, struct series_table *table)
{
    int first = grid_find_header(grid, starts_data);
    if (first < 0)
        return false;
    *table = (struct series_table){.grid = grid, .first_row = (size_t)first};
    table->has_header = first > 0 && grid->rows[first - 1].cell_count >= 2;
    table->width = MAX(width_of(grid, table->first_row), 2);
    if (!table->has_header)
        return true;
    table->units = table->first_row - 1;
    bool has_names_above = table->units > 0 && count_figures(grid, table->units - 1) == 0 &&
                           holds_only_units(grid, table->units) &&
                           width_of(grid, table->units - 1) >= width_of(grid, table->units);
    table->names = has_names_above ? table->units - 1 : table->units;
    table->width = width_of(grid, table->names);
    return true;
}

/* The caller frees it. */
static char *heading_of(const struct series_table *table, int column)
{
    if (!table->has_header)
        return memory_copy_text("");
    const char *name = grid_cell(table->grid, table->names, column);
    const char *unit = grid_cell(table->grid, table->units, column);
    if (table->names == table->units || unit[0] == '\0')
        return memory_copy_text(name);
    return text_format(strchr("([", unit[0]) != NULL ? "%s %s" : "%s (%s)", name, unit);
}

/* A cell of the column that is a figure, if one of the first two is. */
static const char *example_of(const struct series_table *table, int column)
{
    const char *first = grid_cell(table->grid, table->first_row, column);
    bool has_second = table->first_row + 1 < table->grid->row_count;
    if (!is_figure(first) && has_second)
        return grid_cell(table->grid, table->first_row + 1, column);
    return first;
}

/* From its heading, or else from its cells. */
static const struct known_unit *unit_of(const struct series_table *table, int column)
{
    AUTO_FREE char *heading = heading_of(table, column);
    const struct known_unit *unit = heading_unit(heading);
    if (unit == NULL && strchr(heading, '%') != NULL)
        return &unit_percent;
    return unit != NULL ? unit : cell_unit(example_of(table, column));
}

static bool ask_for_column(const struct series_table *table, const char *problem, const char *role,
                           struct error *error)
{
    AUTO_BUFFER struct buffer list = {0};
    for (int column = 0; column < table->width && list.size < LISTED_BYTES; column++) {
        AUTO_FREE char *heading = heading_of(table, column);
        buffer_format(&list, "%s%d \"%.60s\"", column > 0 ? ", " : "", column + 1,
                      table->has_header ? heading : example_of(table, column));
        if (list.size >= LISTED_BYTES && column + 1 < table->width)
            buffer_format(&list, " and %d more", table->width - column - 1);
    }
    size_t row = table->has_header ? table->names : table->first_row;
    return error_at_line(error, table->grid->rows[row].line,
                         "%s: give the %s column, by its heading or number, out of %s", problem,
                         role, buffer_text(&list));
}

static bool find_named(const struct series_table *table, const char *name, const char *role,
                       int *found, struct error *error)
{
    AUTO_FREE char *wanted = letters_lower(name);
    int count = 0;
    for (int column = 0; column < table->width; column++) {
        AUTO_FREE char *heading = heading_of(table, column);
        AUTO_FREE char *lower = letters_lower(heading);
        AUTO_FREE char *number = text_format("%d", column + 1);
        if (text_equal(lower, wanted) || text_equal(number, wanted)) {
            *found = column;
            count++;
        }
    }
    if (count == 1)
        return true;
    *found = -1;
    AUTO_FREE char *problem =
        text_format("%s \"%.60s\"", count == 0 ? "no column is" : "several columns are", name);
    return ask_for_column(table, problem, role, error);
}

/* A time in a named unit before a clock, which may be coarser, and any time before a volume. */
static int rate_as_time(const struct series_table *table, int column)
{
    AUTO_FREE char *heading = heading_of(table, column);
    const char *example = example_of(table, column);
    if (clock_fits(example))
        return 3;
    if (!is_amount(example) && !number_is_absent(example))
        return 0;
    if (heading_names_time(heading))
        return heading_unit(heading) != NULL ? 4 : 2;
    return heading_names_volume(heading, unit_of(table, column));
}

static bool find_time(const struct series_table *table, const struct import_options *options,
                      struct series_columns *columns, struct error *error)
{
    if (options->time_column != NULL)
        return find_named(table, options->time_column, "time", &columns->time, error);
    int best = 0;
    for (int column = 0; column < table->width; column++) {
        int rating = rate_as_time(table, column);
        if (rating > best) {
            best = rating;
            columns->time = column;
        }
    }
    if (columns->time < 0 && !table->has_header && table->width == 2)
        columns->time = 0;
    if (columns->time >= 0)
        return true;
    return ask_for_column(table,
                          table->has_header
                              ? "no heading names a time, or a volume written, in a known unit"
                              : "without a header each row must have two cells, seconds and speed",
                          "time", error);
}

/* Named writes before an unnamed speed, then a known unit, and a speed before IOPS, which would
 * need a block size. */
static int rate_as_speed(const struct series_table *table, int column, const char *model)
{
    AUTO_FREE char *heading = heading_of(table, column);
    const struct known_unit *unit = unit_of(table, column);
    enum speed_match match = heading_match_speed(heading, model);
    const char *example = example_of(table, column);
    bool is_numeric = is_amount(example) || number_is_absent(example);
    if (match == SPEED_OF_OTHER || !is_numeric || (unit != NULL && unit->quantity > QUANTITY_IOPS))
        return 0;
    if (unit == NULL)
        return 1;
    return 2 * (int)match + (unit->quantity == QUANTITY_SPEED);
}

static bool find_speed(const struct series_table *table, const struct import_options *options,
                       struct series_columns *columns, struct error *error)
{
    if (options->speed_column != NULL)
        return find_named(table, options->speed_column, "speed", &columns->speed, error);
    int best = 0, count = 0, found = -1;
    for (int column = 0; column < table->width; column++) {
        int rating = column != columns->time ? rate_as_speed(table, column, options->model) : 0;
        count = rating > best ? 1 : count + (rating == best);
        if (rating > best) {
            best = rating;
            found = column;
        }
    }
    if (best == 0)
        return ask_for_column(table, "no heading plainly names the speed of writes", "speed",
                              error);
    if (count > 1)
        return ask_for_column(table, "several columns could hold the speed", "speed", error);
    columns->speed = found;
    return true;
}

static bool choose_time_unit(const struct series_table *table, const char *told,
                             struct series_columns *columns, struct error *error)
{
    AUTO_FREE char *heading = heading_of(table, columns->time);
    const struct known_unit *unit = told != NULL ? unit_find(told) : unit_of(table, columns->time);
    if (text_equal(told, "%"))
        unit = &unit_percent;
    bool fits =
        unit != NULL && (unit->quantity == QUANTITY_TIME || unit->quantity == QUANTITY_SIZE);
    if (told != NULL && !fits)
        return error_set(error, ERROR_INVALID,
                         "time_unit: \"%.40s\" is not a time, a size or a share, such as s, ms, GB "
                         "or %%",
                         told);
    columns->time_unit = fits ? unit : NULL;
    bool is_bare = !table->has_header || heading_names_time(heading);
    if (fits || is_bare || clock_fits(example_of(table, columns->time)))
        return true;
    return error_at_line(error, table->grid->rows[table->names].line,
                         "\"%.60s\" names no known unit: give the time unit, such as s, ms or GB",
                         heading);
}

static bool choose_speed_unit(const struct series_table *table,
                              const struct import_options *options, struct series_columns *columns,
                              struct error *error)
{
    const struct known_unit *told = NULL;
    if (!series_told_unit(options, &told, error))
        return false;
    AUTO_FREE char *heading = heading_of(table, columns->speed);
    const struct known_unit *named = unit_of(table, columns->speed);
    if (named != NULL && named->quantity > QUANTITY_IOPS)
        named = NULL;
    if (told != NULL && named != NULL && told != named && options->speed_column == NULL)
        return error_set(error, ERROR_INVALID, "the file's header says %s, not %s", named->name,
                         told->name);
    columns->unit = told != NULL ? told : named;
    if (columns->unit != NULL || !table->has_header)
        return true;
    return error_at_line(error, table->grid->rows[table->units].line,
                         "the header names no unit for \"%.60s\": give the unit, such as MB/s",
                         heading);
}

bool series_columns_choose(const struct series_table *table, const struct import_options *options,
                           struct series_columns *columns, struct error *error)
{
    *columns = (struct series_columns){.time = -1, .speed = -1};
    if (!find_time(table, options, columns, error))
        return false;
    if (!find_speed(table, options, columns, error))
        return false;
    if (columns->time == columns->speed)
        return ask_for_column(table, "one column cannot be both", "speed", error);
    if (!choose_time_unit(table, options->time_unit, columns, error))
        return false;
    return choose_speed_unit(table, options, columns, error);
}

static json_t *describe_column(int column)
{
    return column >= 0 ? json_integer(column + 1) : json_null();
}

static json_t *describe_unit(const struct known_unit *unit)
{
    return json_text(unit != NULL ? unit->name : NULL);
}

json_t *series_table_describe(const struct series_table *table,
                              const struct series_columns *columns)
{
    const struct grid *grid = table->grid;
    json_t *headings = json_array(), *rows = json_array();
    for (int column = 0; column < table->width; column++) {
        AUTO_FREE char *heading = heading_of(table, column);
        json_array_append_new(headings, json_text(heading));
    }
    for (size_t row = table->first_row; row < MIN(grid->row_count, table->first_row + SHOWN_ROWS);
         row++) {
        json_t *cells = json_array();
        for (int column = 0; column < table->width; column++)
            json_array_append_new(cells, json_text(grid_cell(grid, row, column)));
        json_array_append_new(rows, cells);
    }
    return json_pack("{s:o, s:o, s:I, s:o, s:o, s:o, s:o}", "headings", headings, "rows", rows,
                     "row_count", (json_int_t)(grid->row_count - table->first_row), "time_column",
                     describe_column(columns->time), "speed_column",
                     describe_column(columns->speed), "time_unit",
                     describe_unit(columns->time_unit), "unit", describe_unit(columns->unit));
}
