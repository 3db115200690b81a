#include "daemon/cli/table.h"

#include <string.h>
#include <time.h>

#include "daemon/cli/terminal.h"
#include "proto/units.h"

enum { GAP_COLUMNS = 2 };

void table_add(struct table *table, enum alignment alignment, const char *text)
{
    struct cell *cell = ARRAY_APPEND(table->cells, table->count);
    cell->width = terminal_add_safely(&cell->text, text, SIZE_MAX);
    cell->alignment = alignment;
    cell->column = table->next_column++;
}

void table_end_row(struct table *table)
{
    table->next_column = 0;
}

/* By column, and 0 past the last. The caller frees them. */
static size_t *measure_columns(const struct table *table)
{
    size_t *widths = memory_new(table->count + 1, sizeof *widths);
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = &table->cells[i];
        if (cell->alignment != ALIGN_SPILL && cell->width + GAP_COLUMNS > widths[cell->column])
            widths[cell->column] = cell->width + GAP_COLUMNS;
    }
    return widths;
}

size_t table_width(const struct table *table)
{
    AUTO_FREE size_t *widths = measure_columns(table);
    size_t sum = 0;
    for (size_t i = 0; i < table->count; i++)
        sum += widths[i];
    return sum;
}

/* The first column, and those from `first` to before `end`. */
static void print_part(const struct table *table, const size_t *widths, size_t first, size_t end)
{
    /* Spaces are owed until text follows, so that no line ends in them. */
    size_t owed = 0;
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = &table->cells[i];
        if (cell->column == 0 || (cell->column >= first && cell->column < end)) {
            size_t padding = cell->alignment == ALIGN_SPILL
                                 ? 0
                                 : widths[cell->column] - GAP_COLUMNS - cell->width;
            owed += cell->alignment == ALIGN_RIGHT ? padding : 0;
            if (cell->text.size > 0) {
                printf("%*s%s", (int)owed, "", cell->text.data);
                owed = 0;
            }
            owed += GAP_COLUMNS + (cell->alignment == ALIGN_RIGHT ? 0 : padding);
        }
        if (i + 1 == table->count || cell[1].column == 0) {
            putchar('\n');
            owed = 0;
        }
    }
}

void table_print(const struct table *table)
{
    AUTO_FREE size_t *widths = measure_columns(table);
    print_part(table, widths, 1, table->count);
}

void table_print_within(const struct table *table, size_t most_width)
{
    AUTO_FREE size_t *widths = measure_columns(table);
    for (size_t first = 1, end = first; first < table->count && widths[first] > 0; first = end) {
        size_t width = widths[0] + widths[end++];
        while (widths[end] > 0 && width + widths[end] <= most_width)
            width += widths[end++];
        if (first > 1)
            putchar('\n');
        print_part(table, widths, first, end);
    }
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        buffer_free(&table->cells[i].text);
    free(table->cells);
}

static void add_local_time(struct buffer *out, const char *rfc3339)
{
    struct tm parts = {0};
    char text[32];
    if (strptime(rfc3339, "%Y-%m-%dT%H:%M:%S", &parts) == NULL)
        return;
    time_t time = timegm(&parts);
    buffer_add(out, text, strftime(text, sizeof text, "%F %T", localtime_r(&time, &parts)));
}

static void add_value(struct buffer *out, const struct column *column, const json_t *item)
{
    if (column->describe != NULL) {
        column->describe(out, item);
        return;
    }
    const json_t *value = json_object_get(item, column->key);
    if (value == NULL || json_is_null(value))
        return;
    if (column->type == COLUMN_SIZE || column->type == COLUMN_CAPACITY) {
        /* Drives are sold by the decimal gigabyte. */
        enum unit_system system = column->type == COLUMN_SIZE ? UNITS_BINARY : UNITS_DECIMAL;
        buffer_add_text(out, units_format_size(json_number_value(value), system).text);
    } else if (json_is_boolean(value)) {
        buffer_add_text(out, json_is_true(value) ? "yes" : "no");
    } else if (json_is_number(value)) {
        buffer_format(out, "%.15g", json_number_value(value));
    } else if (!json_is_string(value)) {
        json_write(out, value);
    } else if (column->type == COLUMN_TIME) {
        add_local_time(out, json_string_value(value));
    } else {
        buffer_add_text(out, json_string_value(value));
    }
}

static enum alignment alignment_of(const struct column *column)
{
    return column->type == COLUMN_TEXT || column->type == COLUMN_TIME ? ALIGN_LEFT : ALIGN_RIGHT;
}

void table_print_items(const struct column *columns, const json_t *items)
{
    AUTO_TABLE struct table table = {0};
    for (const struct column *column = columns; column->title != NULL; column++)
        table_add(&table, alignment_of(column), column->title);
    for (size_t i = 0; i < json_array_size(items); i++) {
        table_end_row(&table);
        for (const struct column *column = columns; column->title != NULL; column++) {
            AUTO_BUFFER struct buffer text = {0};
            add_value(&text, column, json_array_get(items, i));
            table_add(&table, alignment_of(column), buffer_text(&text));
        }
    }
    table_print(&table);
}

void table_print_facts(const struct column *columns, const json_t *item)
{
    AUTO_TABLE struct table table = {0};
    for (const struct column *column = columns; column->title != NULL; column++) {
        AUTO_BUFFER struct buffer text = {0};
        add_value(&text, column, item);
        if (text.size == 0)
            continue;
        table_add(&table, ALIGN_LEFT, column->title);
        table_add(&table, ALIGN_LEFT, text.data);
        table_end_row(&table);
    }
    table_print(&table);
}
