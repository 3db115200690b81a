#include "daemon/import/grid.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

#include "daemon/import/import.h"
#include "proto/text.h"

enum { MAX_CELLS = 8 * IMPORT_MAX_SAMPLES, HEADER_WITHIN_ROWS = 50 };

struct reading {
    struct grid *grid;
    int line;
    struct grid_row row; /* the one being read; its line is 0 between rows */
};

static void take_cell(void *data, size_t size, void *context)
{
    struct reading *reading = context;
    struct grid *grid = reading->grid;
    if (grid->cell_count > MAX_CELLS)
        return;
    const char *text = text_trim(data);
    *ARRAY_APPEND(grid->cells, grid->cell_count) = grid->texts.size;
    buffer_add(&grid->texts, text, strlen(text) + 1);
    if (text[0] != '\0')
        reading->row.cell_count = grid->cell_count - reading->row.first_cell;
}

static void take_row(int ending, void *context)
{
    struct reading *reading = context;
    struct grid *grid = reading->grid;
    if (reading->row.cell_count > 0)
        *ARRAY_APPEND(grid->rows, grid->row_count) = reading->row;
    reading->row = (struct grid_row){.first_cell = grid->cell_count};
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

/* One number that can be read only one way settles it for those that could be read in two. */
static enum decimal_mark find_mark(const struct grid *grid, char separator)
{
    bool shown[MARK_COMMA + 1] = {false};
    for (size_t i = 0; i < grid->cell_count; i++)
        shown[number_shows_mark(grid->texts.data + grid->cells[i])] = true;
    if (shown[MARK_POINT] != shown[MARK_COMMA])
        return shown[MARK_POINT] ? MARK_POINT : MARK_COMMA;
    return separator == ',' && !shown[MARK_COMMA] ? MARK_LIKELY_POINT : MARK_UNKNOWN;
}

bool grid_parse(const char *text, char separator, const char *decimal, struct grid *grid,
                struct error *error)
{
    struct reading reading = {.grid = grid};
    struct csv_parser parser;
    if (csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL) != 0)
        abort();
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_blank);
    csv_set_blk_size(&parser, 1 << 20);
    /* A line at a time, so that each row knows where it began. */
    for (const char *at = text; *at != '\0';) {
        size_t length = strcspn(at, "\n");
        reading.line++;
        if (reading.row.line == 0)
            reading.row.line = reading.line;
        csv_parse(&parser, at, length, take_cell, take_row, &reading);
        csv_parse(&parser, "\n", 1, take_cell, take_row, &reading);
        at += length + (at[length] == '\n');
    }
    grid->open_quote_line = reading.row.line;
    csv_free(&parser);
    if (grid->cell_count > MAX_CELLS)
        return error_set(error, ERROR_TOO_LARGE, "a table may have %d cells", MAX_CELLS);
    grid->mark = decimal == NULL                ? find_mark(grid, separator)
                 : text_equal(decimal, "comma") ? MARK_COMMA
                                                : MARK_POINT;
    return true;
}

bool grid_check_quotes(const struct grid *grid, struct error *error)
{
    if (grid->open_quote_line != 0)
        return error_at_line(error, grid->open_quote_line, "a quotation mark is never closed");
    return true;
}

void grid_free(struct grid *grid)
{
    buffer_free(&grid->texts);
    free(grid->cells);
    free(grid->rows);
}

const char *grid_cell(const struct grid *grid, size_t row, int column)
{
    if (column < 0 || (size_t)column >= grid->rows[row].cell_count)
        return "";
    return grid->texts.data + grid->cells[grid->rows[row].first_cell + column];
}

bool grid_number(const struct grid *grid, size_t row, int column, const char *name, double *value,
                 struct error *error)
{
    if (!number_parse(grid_cell(grid, row, column), grid->mark, value, error))
        return error_at_line(error, grid->rows[row].line, "%s: %s", name, error->message);
    return true;
}

struct heading grid_heading(const struct grid *grid, size_t row, int column)
{
    struct heading heading = {0};
    const char *text = grid_cell(grid, row, column);
    size_t end = strcspn(text, "([,");
    for (size_t at = 0, used = 0; at < end && used + 1 < sizeof heading.name; at++)
        if (isalnum((unsigned char)text[at]) || (unsigned char)text[at] >= 0x80)
            heading.name[used++] = (char)tolower((unsigned char)text[at]);
    if (text[end] != '\0') {
        AUTO_FREE char *unit =
            text_format("%.*s", (int)strcspn(text + end + 1, ")]"), text + end + 1);
        text_copy(heading.unit, sizeof heading.unit, text_trim(unit));
    }
    return heading;
}

int grid_find_column(const struct grid *grid, size_t row, const char *const names[])
{
    for (size_t i = 0; names[i] != NULL; i++)
        for (int column = 0; (size_t)column < grid->rows[row].cell_count; column++)
            if (text_equal(grid_heading(grid, row, column).name, names[i]))
                return column;
    return -1;
}

int grid_find_header(const struct grid *grid,
                     bool (*is_header)(const struct grid *grid, size_t row))
{
    for (int row = 0; (size_t)row < grid->row_count && row < HEADER_WITHIN_ROWS; row++)
        if (is_header(grid, row))
            return row;
    return -1;
}

bool grid_check_width(const struct grid *grid, size_t header, size_t row, struct error *error)
{
    if (grid->rows[row].cell_count > grid->rows[header].cell_count)
        return error_at_line(
            error, grid->rows[row].line,
            "this row has %zu cells and the header %zu: put quotes around a cell that "
            "holds the separator",
            grid->rows[row].cell_count, grid->rows[header].cell_count);
    return true;
}
