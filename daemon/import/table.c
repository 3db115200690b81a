#include "daemon/import/table.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

#include "daemon/import/import.h"
#include "proto/text.h"

enum { MAX_CELLS = 8 * IMPORT_MAX_SAMPLES, HEADER_WITHIN_ROWS = 50 };

struct reading {
    struct table *table;
    int line;
    struct table_row row; /* the one being read; its line is 0 between rows */
};

static void take_cell(void *data, size_t size, void *context)
{
    struct reading *reading = context;
    struct table *table = reading->table;
    if (table->cell_count > MAX_CELLS)
        return;
    const char *text = text_trim(data);
    *ARRAY_APPEND(table->cells, table->cell_count) = table->texts.size;
    buffer_add(&table->texts, text, strlen(text) + 1);
    if (text[0] != '\0')
        reading->row.cell_count = table->cell_count - reading->row.first_cell;
}

static void take_row(int ending, void *context)
{
    struct reading *reading = context;
    struct table *table = reading->table;
    if (reading->row.cell_count > 0)
        *ARRAY_APPEND(table->rows, table->row_count) = reading->row;
    reading->row = (struct table_row){.first_cell = table->cell_count};
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

/* One number that can be read only one way settles it for those that could be read in two. */
static enum decimal_mark find_mark(const struct table *table, char separator)
{
    bool shown[MARK_COMMA + 1] = {false};
    for (size_t i = 0; i < table->cell_count; i++)
        shown[number_shows_mark(table->texts.data + table->cells[i])] = true;
    if (shown[MARK_POINT] != shown[MARK_COMMA])
        return shown[MARK_POINT] ? MARK_POINT : MARK_COMMA;
    return separator == ',' && !shown[MARK_COMMA] ? MARK_LIKELY_POINT : MARK_UNKNOWN;
}

bool table_parse(const char *text, char separator, const char *decimal, struct table *table,
                 struct error *error)
{
    struct reading reading = {.table = table};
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
    table->open_quote_line = reading.row.line;
    csv_free(&parser);
    if (table->cell_count > MAX_CELLS)
        return error_set(error, ERROR_TOO_LARGE, "a table may have %d cells", MAX_CELLS);
    table->mark = decimal == NULL                ? find_mark(table, separator)
                  : text_equal(decimal, "comma") ? MARK_COMMA
                                                 : MARK_POINT;
    return true;
}

bool table_check_quotes(const struct table *table, struct error *error)
{
    return table->open_quote_line == 0 ||
           error_at_line(error, table->open_quote_line, "a quotation mark is never closed");
}

void table_free(struct table *table)
{
    buffer_free(&table->texts);
    free(table->cells);
    free(table->rows);
}

const char *table_cell(const struct table *table, size_t row, int column)
{
    if (column < 0 || (size_t)column >= table->rows[row].cell_count)
        return "";
    return table->texts.data + table->cells[table->rows[row].first_cell + column];
}

bool table_number(const struct table *table, size_t row, int column, const char *name,
                  double *value, struct error *error)
{
    return number_parse(table_cell(table, row, column), table->mark, value, error) ||
           error_at_line(error, table->rows[row].line, "%s: %s", name, error->message);
}

struct heading table_heading(const struct table *table, size_t row, int column)
{
    struct heading heading = {0};
    const char *text = table_cell(table, row, column);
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

int table_find_column(const struct table *table, size_t row, const char *const names[])
{
    for (size_t i = 0; names[i] != NULL; i++)
        for (int column = 0; (size_t)column < table->rows[row].cell_count; column++)
            if (text_equal(table_heading(table, row, column).name, names[i]))
                return column;
    return -1;
}

int table_find_header(const struct table *table,
                      bool (*is_header)(const struct table *table, size_t row))
{
    for (int row = 0; (size_t)row < table->row_count && row < HEADER_WITHIN_ROWS; row++)
        if (is_header(table, row))
            return row;
    return -1;
}

bool table_check_width(const struct table *table, size_t header, size_t row, struct error *error)
{
    return table->rows[row].cell_count <= table->rows[header].cell_count ||
           error_at_line(error, table->rows[row].line,
                         "this row has %zu cells and the header %zu: put quotes around a cell that "
                         "holds the separator",
                         table->rows[row].cell_count, table->rows[header].cell_count);
}
