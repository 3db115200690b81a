#include "daemon/report/export/workbook.h"

#include <math.h>
#include <string.h>

#include "daemon/report/export/markup.h"
#include "proto/text.h"

enum { CELL_MAX_BYTES = 32000, LINES_A_PAGE = 55, MOST_LINES_A_ROW = 27 };
enum { MOST_CELLS_IN_MEMORY = 100000 };

void workbook_check(struct workbook *workbook, lxw_error status)
{
    if (workbook->status == LXW_NO_ERROR)
        workbook->status = status;
}

void workbook_put_text(struct workbook *workbook, lxw_worksheet *sheet, lxw_row_t row,
                       lxw_col_t column, const char *text, lxw_format *format)
{
    AUTO_BUFFER struct buffer cell = {0};
    while (text != NULL && *text != '\0' && cell.size <= CELL_MAX_BYTES) {
        /* Spreadsheets read _x0041_ as "A", and _x005F_ as the underscore. */
        if (strncmp(text, "_x", 2) == 0 && strspn(text + 2, "0123456789abcdefABCDEF") == 4)
            buffer_add_text(&cell, "_x005F");
        size_t size = text_character_bytes(text, strnlen(text, 4));
        const char *substitute = markup_find_substitute(text, size);
        if (substitute != NULL)
            buffer_add_text(&cell, substitute);
        else
            buffer_add(&cell, text, size);
        text += size > 0 ? size : 1;
    }
    workbook_check(workbook,
                   worksheet_write_string(sheet, row, column, buffer_text(&cell), format));
}

void workbook_put_number(struct workbook *workbook, lxw_worksheet *sheet, lxw_row_t row,
                         lxw_col_t column, double value, lxw_format *format)
{
    if (isfinite(value))
        workbook_check(workbook, worksheet_write_number(sheet, row, column, value, format));
}

lxw_worksheet *workbook_add_long_sheet(struct workbook *workbook, const char *name, size_t cells)
{
    workbook->file->options.constant_memory = cells > MOST_CELLS_IN_MEMORY;
    lxw_worksheet *sheet = workbook_add_worksheet(workbook->file, name);
    workbook->file->options.constant_memory = false;
    if (sheet == NULL)
        workbook_check(workbook, LXW_ERROR_CREATING_TMPFILE);
    return sheet;
}

void sheet_open(struct sheet *sheet, struct workbook *workbook, const char *name)
{
    bool valid = workbook_validate_sheet_name(workbook->file, name) == LXW_NO_ERROR;
    sheet_adopt(sheet, workbook, workbook_add_worksheet(workbook->file, valid ? name : NULL));
}

void sheet_adopt(struct sheet *sheet, struct workbook *workbook, lxw_worksheet *native)
{
    *sheet = (struct sheet){workbook, native};
    worksheet_gridlines(sheet->native, LXW_HIDE_ALL_GRIDLINES);
    worksheet_set_landscape(sheet->native);
    worksheet_set_margins(sheet->native, 0.5, 0.5, 0.5, 0.5);
    worksheet_fit_to_pages(sheet->native, 1, 0);
    worksheet_set_column_pixels(sheet->native, 0, 0, TITLE_COLUMN_PX, NULL);
    /* One by one, so that a sheet can still widen some: ranges may not overlap. */
    for (int column = 1; column <= LAST_PAGE_COLUMN; column++)
        worksheet_set_column_pixels(sheet->native, (lxw_col_t)column, (lxw_col_t)column, COLUMN_PX,
                                    NULL);
}

/* Every row gets its height here, because charts are anchored before a spreadsheet could fit it. */
void sheet_end_row(struct sheet *sheet, size_t lines)
{
    lines = lines < MOST_LINES_A_ROW ? lines : MOST_LINES_A_ROW;
    worksheet_set_row_pixels(sheet->native, sheet->row++, (uint32_t)lines * ROW_HEIGHT_PX, NULL);
    sheet->page_lines += lines;
}

void sheet_keep_together(struct sheet *sheet, size_t lines)
{
    if (sheet->page_lines + lines <= LINES_A_PAGE || sheet->page_lines < LINES_A_PAGE / 4 ||
        sheet->page_break_count == MOST_PAGE_BREAKS)
        return;
    sheet->page_breaks[sheet->page_break_count++] = sheet->row;
    sheet->page_lines = 0;
}

void sheet_close(struct sheet *sheet)
{
    worksheet_print_area(sheet->native, 0, 0, sheet->row, LAST_PAGE_COLUMN);
    if (sheet->page_break_count > 0)
        workbook_check(sheet->book, worksheet_set_h_pagebreaks(sheet->native, sheet->page_breaks));
}
