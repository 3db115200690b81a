/* The workbook: a sheet for each section, with real numbers in its tables. */
#include <errno.h>
#include <math.h>
#include <sys/mman.h>

#include "daemon/report/export/export.h"
#include "daemon/report/export/markup.h"
#include "daemon/report/export/workbook.h"
#include "proto/file.h"
#include "proto/text.h"

enum { MOST_DECIMALS = 3, PROSE_COLUMNS = LAST_PAGE_COLUMN };

/* How many characters fit in a line of each. */
enum { PROSE_WIDTH = 240, TITLE_WIDTH = 52, CELL_WIDTH = 15, HEAD_WIDTH = 14 };

#define MOST_WORKBOOK_BYTES ((size_t)1 << 30)

/* Excel takes some 200 number formats. The sheet of ranks has every interval all the same. */
enum { MOST_MARGIN_FORMATS = 180 };

enum emphasis { PLAIN, BEST, UNRANKED, EMPHASIS_COUNT };

struct writer {
    struct workbook book;
    struct sheet *sheet;
    lxw_format *title, *heading, *prose, *head_text, *head_number, *text, *gap;
    size_t margin_formats;
    lxw_format *numbers[EMPHASIS_COUNT][MOST_DECIMALS + 1];
};

static lxw_format *new_cell_format(struct writer *writer, lxw_color_t rule)
{
    lxw_format *format = workbook_add_format(writer->book.file);
    format_set_bottom(format, LXW_BORDER_THIN);
    format_set_bottom_color(format, rule);
    format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
    format_set_text_wrap(format);
    return format;
}

static lxw_format *new_head_format(struct writer *writer, uint8_t alignment)
{
    lxw_format *format = new_cell_format(writer, 0x9AA2AD);
    format_set_bold(format);
    format_set_bg_color(format, 0xF1F3F5);
    format_set_align(format, alignment);
    return format;
}

static lxw_format *new_number_format(struct writer *writer, enum emphasis emphasis, int decimals)
{
    static const char *const patterns[] = {"#,##0", "#,##0.0", "#,##0.00", "#,##0.000"};
    lxw_format *format = new_cell_format(writer, 0xE3E6EA);
    format_set_num_format(format, patterns[decimals]);
    if (emphasis == BEST) {
        format_set_bold(format);
        format_set_bg_color(format, 0xE7F5EE);
    } else if (emphasis == UNRANKED) {
        format_set_italic(format);
        format_set_font_color(format, 0x5B6472);
    }
    return format;
}

static lxw_format *new_font_format(struct writer *writer, double size)
{
    lxw_format *format = workbook_add_format(writer->book.file);
    format_set_font_size(format, size);
    format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
    return format;
}

static void make_formats(struct writer *writer)
{
    format_set_bold(writer->title = new_font_format(writer, 16));
    format_set_bold(writer->heading = new_font_format(writer, 12));
    format_set_text_wrap(writer->prose = new_font_format(writer, 10));
    format_set_font_color(writer->prose, 0x4B5563);
    writer->head_text = new_head_format(writer, LXW_ALIGN_LEFT);
    writer->head_number = new_head_format(writer, LXW_ALIGN_RIGHT);
    writer->text = new_cell_format(writer, 0xE3E6EA);
    format_set_indent(writer->text, 1);
    format_set_indent(writer->head_text, 1);
    writer->gap = new_cell_format(writer, 0xE3E6EA);
    format_set_align(writer->gap, LXW_ALIGN_RIGHT);
    for (enum emphasis emphasis = PLAIN; emphasis < EMPHASIS_COUNT; emphasis++)
        for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++)
            writer->numbers[emphasis][decimals] = new_number_format(writer, emphasis, decimals);
}

static void put_text(struct writer *writer, size_t column, size_t span, const char *text,
                     lxw_format *format)
{
    struct sheet *sheet = writer->sheet;
    if (span > 1)
        worksheet_merge_range(sheet->native, sheet->row, (lxw_col_t)column, sheet->row,
                              (lxw_col_t)(column + span - 1), "", format);
    workbook_put_text(&writer->book, sheet->native, sheet->row, (lxw_col_t)column, text, format);
}

/* The lines of a row that has needed so many so far, and also has this text. */
static size_t fit_lines(size_t lines, const char *text, size_t width)
{
    size_t needed = markup_count_characters(text) / width + 1;
    return needed > lines ? needed : lines;
}

static void put_prose(struct writer *writer, const char *text)
{
    put_text(writer, 0, PROSE_COLUMNS + 1, text, writer->prose);
    sheet_end_row(writer->sheet, fit_lines(1, text, PROSE_WIDTH));
}

static void put_heading(struct writer *writer, const char *text, lxw_format *format)
{
    put_text(writer, 0, 1, text, format);
    sheet_end_row(writer->sheet, format == writer->title ? 2 : 1);
}

static void add_column_letter(struct buffer *text, const char *before, size_t column)
{
    buffer_format(text, "%s%c", before, (char)('B' + column));
}

/* " (B–D, F)": the columns in which the row has this note. Nothing if there are none. */
static void add_noted_columns(struct buffer *text, const struct table *table,
                              struct table_part part, size_t row, unsigned note)
{
    for (size_t from = part.from, to; from < part.to; from = to + 1) {
        for (to = from;
             to < part.to && footnotes_have(&table->columns[to]->cells[row].notes, note);)
            to++;
        if (to > from)
            add_column_letter(text, text->size == 0 ? " (" : ", ", from - part.from);
        if (to > from + 1)
            add_column_letter(text, "–", to - 1 - part.from);
    }
    buffer_add_text(text, text->size > 0 ? ")" : "");
}

/* "1, 2 (C)": the row's notes, and its cells' with their columns. */
static const char *list_notes(const struct table *table, struct table_part part, size_t row)
{
    AUTO_BUFFER struct buffer text = {0}, columns = {0};
    for (unsigned note = 1; note <= table->note_count; note++) {
        buffer_truncate(&columns, 0);
        add_noted_columns(&columns, table, part, row, note);
        if (columns.size > 0 || footnotes_have(&table->rows[row].notes, note))
            buffer_format(&text, "%s%u%s", text.size > 0 ? ", " : "", note, buffer_text(&columns));
    }
    return arena_copy(table->report->arena, buffer_text(&text));
}

/* The last column of a list, such as a test's settings, spreads over the rest of the page. */
static size_t count_spanned(const struct table *table, size_t column)
{
    bool spreads = table->rows[0].run == NULL && column + 1 == table->column_count &&
                   table->column_count < PROSE_COLUMNS;
    return spreads ? PROSE_COLUMNS - table->column_count : 1;
}

static size_t find_notes_column(const struct table *table, struct table_part part)
{
    return part.to - part.from + count_spanned(table, part.to - 1);
}

static void put_head(struct writer *writer, const struct table *table, struct table_part part)
{
    size_t lines = 1;
    put_text(writer, 0, 1, table->heading, writer->head_text);
    for (size_t i = part.from; i < part.to; i++) {
        const char *heading = table_column_heading(table, table->columns[i]);
        put_text(writer, i - part.from + 1, count_spanned(table, i), heading,
                 table->columns[i]->numeric ? writer->head_number : writer->head_text);
        lines = fit_lines(lines, heading, HEAD_WIDTH * count_spanned(table, i));
    }
    if (table->note_count > 0)
        put_text(writer, find_notes_column(table, part), 1, "Notes", writer->head_number);
    sheet_end_row(writer->sheet, lines);
}

/* The cell stays a plain number, and its interval is a part of how that is shown. */
static lxw_format *choose_number_format(struct writer *writer, const struct table_cell *cell,
                                        enum emphasis emphasis)
{
    if (cell->margin == NULL || writer->margin_formats == MOST_MARGIN_FORMATS)
        return writer->numbers[emphasis][cell->decimals];
    writer->margin_formats++;
    lxw_format *format = new_number_format(writer, emphasis, cell->decimals);
    AUTO_FREE char *pattern = text_format("%s\" %s\"", format->num_format, cell->margin);
    format_set_num_format(format, pattern);
    format_set_shrink(format);
    return format;
}

static void put_row(struct writer *writer, const struct table *table, struct table_part part,
                    size_t row)
{
    const char *heading = table_row_heading(table, &table->rows[row]);
    const char *notes = list_notes(table, part, row);
    size_t lines = fit_lines(fit_lines(1, heading, TITLE_WIDTH), notes, CELL_WIDTH + 3);
    put_text(writer, 0, 1, heading, writer->text);
    for (size_t i = part.from; i < part.to; i++) {
        const struct table_column *column = table->columns[i];
        const struct table_cell *cell = &column->cells[row];
        enum emphasis emphasis = table_cell_is_best(table, column, row) ? BEST
                                 : cell->incomparable                   ? UNRANKED
                                                                        : PLAIN;
        if (isnan(cell->value))
            put_text(writer, i - part.from + 1, count_spanned(table, i), cell->text,
                     column->numeric ? writer->gap : writer->text);
        workbook_put_number(&writer->book, writer->sheet->native, writer->sheet->row,
                            (lxw_col_t)(i - part.from + 1), cell->value,
                            choose_number_format(writer, cell, emphasis));
        lines = fit_lines(lines, cell->text, CELL_WIDTH * count_spanned(table, i));
    }
    if (table->note_count > 0)
        put_text(writer, find_notes_column(table, part), 1, notes, writer->gap);
    sheet_end_row(writer->sheet, lines);
}

static void put_table(struct writer *writer, const struct table *table, bool titled)
{
    sheet_keep_together(writer->sheet, table->row_count + table->note_count + 5);
    if (titled)
        put_heading(writer, table->title, writer->heading);
    if (table->subtitle != NULL)
        put_prose(writer, table->subtitle);
    for (struct table_part part = {0}; table_next_part(table, &part);) {
        if (part.from > 0) {
            sheet_end_row(writer->sheet, 1);
            sheet_keep_together(writer->sheet, table->row_count + 5);
        }
        put_head(writer, table, part);
        for (size_t row = 0; row < table->row_count; row++)
            put_row(writer, table, part, row);
    }
    for (size_t i = 0; i < table->note_count; i++)
        put_prose(writer, arena_format(table->report->arena, "%zu. %s", i + 1, table->notes[i]));
    sheet_end_row(writer->sheet, 1);
}

static void put_findings(struct writer *writer, struct arena *arena, const struct section *section)
{
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct finding *finding = &section->findings[i];
        if (section_opens_findings(section, i))
            put_heading(writer, arena_format(arena, "Findings: %s", finding->title),
                        writer->heading);
        put_prose(writer, arena_format(arena, "%s: %s", finding->run->label, finding->text));
    }
    if (section->finding_count > 0)
        sheet_end_row(writer->sheet, 1);
}

static void put_statements(struct writer *writer, struct arena *arena, const char *title,
                           const struct statements *list)
{
    for (size_t i = 0; i < list->count; i++)
        put_prose(writer, arena_format(arena, "%s: %s", title, list->items[i].text));
}

static void put_assessments(struct writer *writer, struct arena *arena,
                            const struct section *section)
{
    for (size_t i = 0; i < section->assessment_count; i++) {
        const struct assessment *assessment = &section->assessments[i];
        put_heading(writer, assessment->run->label, writer->heading);
        if (assessment->text[0] != '\0')
            put_prose(writer, assessment->text);
        put_statements(writer, arena, "Strength", &assessment->strengths);
        put_statements(writer, arena, "Weakness", &assessment->weaknesses);
        sheet_end_row(writer->sheet, 1);
    }
}

static void put_section(struct writer *writer, const struct report *report,
                        const struct section *section, bool first)
{
    const json_t *notes = report->comparison->notes;
    sheet_open(writer->sheet, &writer->book, section->title);
    put_heading(writer,
                first ? arena_format(report->arena, "%s: %s", report->title, section->title)
                      : section->title,
                writer->title);
    for (size_t i = 0; first && i < json_array_size(notes); i++)
        put_prose(writer, json_get_text_or_empty(json_array_get(notes, i), "message"));
    for (size_t i = 0; i < section->summary_count; i++)
        put_prose(writer, section->summary[i]);
    for (size_t i = 0; i < section->table_count; i++)
        put_table(writer, section->tables[i], !section_names_table(section, i));
    put_findings(writer, report->arena, section);
    put_assessments(writer, report->arena, section);
}

static void put_standing(struct writer *writer, const struct table *table,
                         const struct table_column *column, size_t row)
{
    const struct table_cell *cell = &column->cells[row];
    const char *texts[] = {table->title, table_column_heading(table, column),
                           table_row_heading(table, &table->rows[row])};
    bool pooled = cell->margin != NULL, ranked = cell->rank > 0;
    double figures[] = {cell->value,
                        ranked ? (double)cell->rank : NAN,
                        cell->percent_of_best,
                        cell->percent_of_reference,
                        ranked ? (double)cell->place : NAN,
                        pooled ? (double)cell->count : NAN,
                        pooled ? cell->low : NAN,
                        pooled ? cell->high : NAN};
    int decimals[] = {cell->decimals, 0, 1, 1, 0, 0, cell->decimals, cell->decimals};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_text(writer, i, 1, texts[i], writer->text);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        workbook_put_number(&writer->book, writer->sheet->native, writer->sheet->row,
                            (lxw_col_t)(COUNT_OF(texts) + i), figures[i],
                            writer->numbers[PLAIN][decimals[i]]);
    writer->sheet->row++;
}

static size_t count_table_cells(const struct report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->section_count; i++) {
        const struct section *section = report->sections[i];
        for (size_t table = 0; table < section->table_count; table++)
            count += section->tables[table]->column_count * section->tables[table]->row_count;
    }
    return count;
}

/* A cell holds one number, so places, percentages and intervals have a sheet of their own. */
static void put_standings(struct writer *writer, const struct report *report)
{
    static const char *const heads[] = {
        "Table",     "Figure",         "Drive", "Value",  "Rank",
        "% of best", "% of reference", "Place", "Values", "95% interval from",
        "to"};
    size_t head_count = COUNT_OF(heads);
    lxw_worksheet *native =
        workbook_add_long_sheet(&writer->book, "Ranks", head_count * count_table_cells(report));
    if (native == NULL)
        return;
    writer->sheet = arena_new(report->arena, 1, sizeof *writer->sheet);
    sheet_adopt(writer->sheet, &writer->book, native);
    for (lxw_col_t column = 1; column <= 2; column++)
        worksheet_set_column_pixels(writer->sheet->native, column, column, TITLE_COLUMN_PX, NULL);
    for (size_t i = 0; i < head_count; i++)
        put_text(writer, i, 1, heads[i], i < 3 ? writer->head_text : writer->head_number);
    sheet_end_row(writer->sheet, 2);
    for (size_t i = 0; i < report->section_count; i++) {
        for (size_t place = 0; place < report->sections[i]->table_count; place++) {
            const struct table *table = report->sections[i]->tables[place];
            for (size_t cell = 0; cell < table->column_count * table->row_count; cell++) {
                const struct table_column *column = table->columns[cell / table->row_count];
                const struct table_cell *figure = &column->cells[cell % table->row_count];
                if (figure->rank > 0 || figure->margin != NULL)
                    put_standing(writer, table, column, cell % table->row_count);
            }
        }
    }
    worksheet_freeze_panes(writer->sheet->native, 1, 0);
    worksheet_autofilter(writer->sheet->native, 0, 0, writer->sheet->row - 1,
                         (lxw_col_t)(head_count - 1));
}

static void put_report(struct writer *writer, const void *subject)
{
    const struct report *report = subject;
    struct sheet *sheets = arena_new(report->arena, report->section_count, sizeof *sheets);
    for (size_t i = 0; i < report->section_count; i++) {
        if (section_is_empty(report->sections[i]))
            continue;
        bool first = writer->sheet == NULL;
        writer->sheet = &sheets[i];
        put_section(writer, report, report->sections[i], first);
    }
    if (report->comparison->run_count > 1 || report->comparison->runs[0].is_pooled)
        put_standings(writer, report);
    /* Only now, so that the sheets of the charts' data come last. */
    for (size_t i = 0; i < report->section_count; i++) {
        if (sheets[i].native != NULL) {
            sheet_put_charts(&sheets[i], report->arena, report->sections[i]);
            sheet_close(&sheets[i]);
        }
    }
}

static void put_lone_table(struct writer *writer, const void *subject)
{
    const struct table *table = subject;
    writer->sheet = arena_new(table->report->arena, 1, sizeof *writer->sheet);
    sheet_open(writer->sheet, &writer->book, table->id);
    put_heading(writer, table->title, writer->title);
    put_table(writer, table, false);
    sheet_close(writer->sheet);
}

/* The library writes only to a named file, so it is given one in memory. */
static bool write_workbook(void (*fill)(struct writer *writer, const void *subject),
                           const void *subject, struct buffer *out, struct error *error)
{
    AUTO_CLOSE int file = memfd_create("workbook", MFD_CLOEXEC);
    if (file < 0)
        return error_from_errno(error, errno, "cannot make a file for the workbook");
    AUTO_FREE char *path = text_format("/proc/self/fd/%d", file);
    struct writer writer = {.book.file = workbook_new(path)};
    if (writer.book.file == NULL)
        return error_set(error, ERROR_SYSTEM, "cannot start a workbook");
    make_formats(&writer);
    fill(&writer, subject);
    workbook_put_samples(&writer.book);
    workbook_check(&writer.book, workbook_close(writer.book.file));
    if (writer.book.status == LXW_ERROR_WORKSHEET_INDEX_OUT_OF_RANGE)
        return error_set(error, ERROR_INVALID,
                         "this is more than a workbook holds: choose fewer runs or sections");
    if (writer.book.status != LXW_NO_ERROR)
        return error_set(error, ERROR_SYSTEM, "cannot write the workbook: %s",
                         lxw_strerror(writer.book.status));
    return file_read(path, MOST_WORKBOOK_BYTES, out, error);
}

bool export_xlsx(const struct report *report, struct buffer *out, struct error *error)
{
    return write_workbook(put_report, report, out, error);
}

bool export_table_xlsx(const struct table *table, struct buffer *out, struct error *error)
{
    return write_workbook(put_lone_table, table, out, error);
}
