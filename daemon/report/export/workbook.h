/* A workbook while it is being written, shared by the writers of its tables and of its charts. */
#pragma once

#include <xlsxwriter.h>

#include "daemon/report/chart.h"

enum {
    ROW_HEIGHT_PX = 20,
    TITLE_COLUMN_PX = 340,
    COLUMN_PX = 110,
    LAST_PAGE_COLUMN = 11,
    MOST_PAGE_BREAKS = 1023
};

struct sample_columns {
    const char *title, *caption, *x_caption, *y_caption;
    const struct plot *plot;
};

struct workbook {
    lxw_workbook *file;
    lxw_error status; /* the first failure */
    /* The sheet that native charts of figures read their data from, and its next free row. */
    lxw_worksheet *figures;
    lxw_row_t figures_row;
    /* The series of the sheet of samples, two columns each. It is written last, row by row. */
    struct sample_columns *sample_columns;
    size_t sample_column_count;
};

/* A sheet that is filled from the top down. */
struct sheet {
    struct workbook *book;
    lxw_worksheet *native;
    lxw_row_t row;
    size_t page_lines; /* used on the printed page so far */
    lxw_row_t page_breaks[MOST_PAGE_BREAKS + 1];
    size_t page_break_count;
};

void workbook_check(struct workbook *workbook, lxw_error status);
/* Always as text, never as a formula. Takes NULL text and a NULL format. */
void workbook_put_text(struct workbook *workbook, lxw_worksheet *sheet, lxw_row_t row,
                       lxw_col_t column, const char *text, lxw_format *format);
/* NaN leaves the cell empty. */
void workbook_put_number(struct workbook *workbook, lxw_worksheet *sheet, lxw_row_t row,
                         lxw_col_t column, double value, lxw_format *format);

/* For a sheet that is written strictly row by row: with many cells, each row goes to a file at
 * once. NULL on failure. */
lxw_worksheet *workbook_add_long_sheet(struct workbook *workbook, const char *name, size_t cells);

/* A name that sheets cannot have gives way to a numbered one. */
void sheet_open(struct sheet *sheet, struct workbook *workbook, const char *name);
/* The same for a sheet that the caller has added. */
void sheet_adopt(struct sheet *sheet, struct workbook *workbook, lxw_worksheet *native);
/* Gives the row the height of so many lines, and moves on. */
void sheet_end_row(struct sheet *sheet, size_t lines);
/* Starts a new printed page, if this many lines would not fit on the present one. */
void sheet_keep_together(struct sheet *sheet, size_t lines);
void sheet_close(struct sheet *sheet);
/* Draws them as native charts, and adds the sheets for their data if need be. */
void sheet_put_charts(struct sheet *sheet, struct arena *arena, const struct section *section);
/* After the last of those. */
void workbook_put_samples(struct workbook *workbook);
