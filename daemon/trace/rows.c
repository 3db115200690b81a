#include "daemon/trace/rows.h"

#include <string.h>

enum { MAX_ROW_BYTES = 1 << 20 };

static void add_cell(void *text, size_t size, void *context)
{
    struct rows *rows = context;
    if (rows->count == ROW_MAX_CELLS)
        return;
    const char *start = size > 0 ? text : "";
    for (; size > 0 && start[0] == ' '; size--)
        start++;
    while (size > 0 && start[size - 1] == ' ')
        size--;
    rows->starts[rows->count++] = rows->cells.size;
    buffer_add(&rows->cells, start, size);
    buffer_add_char(&rows->cells, '\0');
}

static void end_row(int terminator, void *context)
{
    struct rows *rows = context;
    rows->complete = true;
}

static void start_row(struct rows *rows)
{
    rows->complete = false;
    rows->count = 0;
    buffer_truncate(&rows->cells, 0);
}

bool rows_feed(struct rows *rows, const char *line, struct error *error)
{
    if (!rows->started) {
        /* Spreadsheets in many locales save with semicolons. */
        const char *delimiter = strpbrk(line, ",;\t");
        csv_init(&rows->parser, 0);
        csv_set_delim(&rows->parser, delimiter != NULL ? (unsigned char)*delimiter : ',');
        rows->started = true;
    }
    if (rows->complete)
        start_row(rows);
    size_t size = strlen(line);
    if (csv_parse(&rows->parser, line, size, add_cell, end_row, rows) != size ||
        csv_parse(&rows->parser, "\n", 1, add_cell, end_row, rows) != 1)
        return error_set(error, ERROR_INVALID, "%s", csv_strerror(csv_error(&rows->parser)));
    bool between_rows = rows->complete || (rows->open_bytes == 0 && strspn(line, " \t") == size);
    rows->open_bytes = between_rows ? 0 : rows->open_bytes + size + 1;
    /* Spreadsheets save a blank row as delimiters alone. */
    if (rows->complete && rows->cells.size == rows->count)
        start_row(rows);
    if (rows->open_bytes > MAX_ROW_BYTES)
        return rows_finish(rows, error);
    return true;
}

const char *rows_cell(const struct rows *rows, size_t index)
{
    return index < rows->count ? rows->cells.data + rows->starts[index] : "";
}

bool rows_finish(const struct rows *rows, struct error *error)
{
    if (rows->open_bytes != 0)
        return error_set(error, ERROR_INVALID, "a quote is never closed");
    return true;
}

void rows_free(struct rows *rows)
{
    if (rows->started)
        csv_free(&rows->parser);
    buffer_free(&rows->cells);
}
