/* Markdown with GitHub's tables, padded so that it also reads well as plain text. */
#include <ctype.h>
#include <string.h>

#include "daemon/report/export/export.h"
#include "daemon/report/export/markup.h"
#include "proto/text.h"

enum { WIDEST_PADDING = 48 };

/* Whether a Markdown reader might make a link of "www.", "://" or an address here. */
static bool makes_link(const char *text, const char *at)
{
    return *at == '@' || strncmp(at, "://", 3) == 0 ||
           (*at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0);
}

static void put_text(struct buffer *out, const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        size_t control_bytes = text_control_bytes(at);
        if (control_bytes > 0) {
            buffer_add_char(out, ' ');
            at += control_bytes - 1;
            continue;
        }
        if (*at == '<' || *at == '>' || *at == '&') {
            buffer_add_text(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*_[]|~#$", *at) != NULL || makes_link(text, at))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *at);
    }
}

static void put_line(struct buffer *out, const char *before, const char *text, const char *after)
{
    buffer_add_text(out, before);
    put_text(out, text);
    buffer_add_text(out, after);
}

static void put_footnotes(struct buffer *out, const struct footnotes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        buffer_format(out, "%s%u%s", i == 0 ? " [" : ",", notes->numbers[i],
                      i + 1 == notes->count ? "]" : "");
}

/* Row 0 is the head, and column 0 has the rows' titles. */
static void put_cell(struct buffer *out, const struct table *table, size_t row, size_t column)
{
    const struct table_column *figures = column > 0 ? table->columns[column - 1] : NULL;
    if (row == 0) {
        put_text(out, figures != NULL ? table_column_heading(table, figures) : table->heading);
    } else if (figures == NULL) {
        put_text(out, table_row_heading(table, &table->rows[row - 1]));
        put_footnotes(out, &table->rows[row - 1].notes);
    } else {
        const struct table_cell *cell = &figures->cells[row - 1];
        const char *emphasis = table_cell_is_best(table, figures, row - 1) ? "**" : "";
        put_line(out, emphasis, cell->text, emphasis);
        if (cell->margin != NULL)
            buffer_format(out, " %s", cell->margin);
        struct figure standing = table_cell_standing(table, figures, row - 1);
        if (standing.text[0] != '\0')
            buffer_format(out, " (%s)", standing.text);
        put_footnotes(out, &cell->notes);
    }
}

static void put_repeated(struct buffer *out, char character, size_t count)
{
    memset(buffer_reserve(out, count), character, count);
    buffer_commit(out, count);
}

static bool is_numeric(const struct table *table, size_t column)
{
    return column > 0 && table->columns[column - 1]->numeric;
}

static void put_row(struct buffer *out, const struct table *table, const char *const texts[],
                    const size_t widths[])
{
    for (size_t column = 0; column <= table->column_count; column++) {
        size_t width = markup_count_characters(texts[column]);
        size_t padding = widths[column] > width ? widths[column] - width : 0;
        buffer_add_text(out, "| ");
        put_repeated(out, ' ', is_numeric(table, column) ? padding : 0);
        buffer_add_text(out, texts[column]);
        put_repeated(out, ' ', is_numeric(table, column) ? 1 : padding + 1);
    }
    buffer_add_text(out, "|\n");
}

static void put_rule(struct buffer *out, const struct table *table, const size_t widths[])
{
    for (size_t column = 0; column <= table->column_count; column++) {
        buffer_add_text(out, "| ");
        put_repeated(out, '-', widths[column]);
        buffer_add_text(out, is_numeric(table, column) ? ":" : " ");
    }
    buffer_add_text(out, "|\n");
}

static void put_table(struct buffer *out, const struct table *table, bool titled)
{
    struct arena *arena = table->report->arena;
    size_t columns = table->column_count + 1, rows = table->row_count + 1;
    const char **texts = arena_new(arena, rows * columns, sizeof *texts);
    size_t *widths = arena_new(arena, columns, sizeof *widths);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < rows * columns; i++) {
        buffer_truncate(&text, 0);
        put_cell(&text, table, i / columns, i % columns);
        texts[i] = arena_copy(arena, buffer_text(&text));
        size_t width = markup_count_characters(texts[i]);
        width = width < 3 ? 3 : width < WIDEST_PADDING ? width : WIDEST_PADDING;
        if (width > widths[i % columns])
            widths[i % columns] = width;
    }
    if (titled)
        put_line(out, "### ", table->title, "\n\n");
    if (table->subtitle != NULL)
        put_line(out, "", table->subtitle, ".\n\n");
    for (size_t row = 0; row < rows; row++) {
        put_row(out, table, &texts[row * columns], widths);
        if (row == 0)
            put_rule(out, table, widths);
    }
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < table->note_count; i++) {
        buffer_format(out, "%zu. ", i + 1);
        put_line(out, "", table->notes[i], i + 1 < table->note_count ? "\n" : "\n\n");
    }
}

void export_table_markdown(const struct table *table, struct buffer *out)
{
    put_table(out, table, true);
}

static void put_pictures(struct buffer *out, const struct section *section)
{
    for (size_t i = 0; i < section->chart_count; i++) {
        const struct chart *chart = section->charts[i];
        put_line(out, "![", chart->title, "");
        if (chart->subtitle != NULL)
            put_line(out, ": ", chart->subtitle, "");
        buffer_format(out, "](" PICTURES_FOLDER "/%s.png)\n\n", chart->id);
    }
}

/* As Markdown readers make it of a heading. */
static void put_anchor(struct buffer *out, const char *heading)
{
    for (const unsigned char *at = (const unsigned char *)heading; *at != '\0'; at++) {
        if (isalnum(*at))
            buffer_add_char(out, (char)tolower(*at));
        else if (*at == ' ' || *at == '-')
            buffer_add_char(out, '-');
    }
}

static void put_source(struct buffer *out, const struct report *report,
                       const struct statement *statement)
{
    const struct chart *chart = statement_find_chart(report, statement);
    const struct section *section = statement_find_section(report, statement);
    if (chart != NULL) {
        buffer_format(out, " ([chart](" PICTURES_FOLDER "/%s.png))", chart->id);
    } else if (section != NULL) {
        buffer_add_text(out, " ([figures](#");
        put_anchor(out, section->title);
        buffer_add_text(out, "))");
    }
}

static void put_statements(struct buffer *out, const struct report *report, const char *title,
                           const struct statements *list)
{
    if (list->count == 0)
        return;
    buffer_format(out, "%s:\n\n", title);
    for (size_t i = 0; i < list->count; i++) {
        put_line(out, "- ", list->items[i].text, "");
        put_source(out, report, &list->items[i]);
        buffer_add_char(out, '\n');
    }
    buffer_add_char(out, '\n');
}

static void put_assessments(struct buffer *out, const struct report *report,
                            const struct section *section)
{
    for (size_t i = 0; i < section->assessment_count; i++) {
        const struct assessment *assessment = &section->assessments[i];
        put_line(out, "### ", assessment->run->label, "\n\n");
        if (assessment->text[0] != '\0')
            put_line(out, "", assessment->text, "\n\n");
        put_statements(out, report, "Strengths", &assessment->strengths);
        put_statements(out, report, "Weaknesses", &assessment->weaknesses);
    }
}

static void put_section(struct buffer *out, const struct section *section)
{
    put_line(out, "## ", section->title, "\n\n");
    /* In emphasis, a label that opens the paragraph cannot be taken for the mark of a list. */
    for (size_t i = 0; i < section->summary_count; i++)
        put_line(out, i == 0 ? "**" : "", section->summary[i], i == 0 ? "**\n\n" : "\n\n");
    for (size_t i = 0; i < section->table_count; i++)
        put_table(out, section->tables[i], !section_names_table(section, i));
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct finding *finding = &section->findings[i];
        if (section_opens_findings(section, i))
            put_line(out, i > 0 ? "\n### Findings: " : "### Findings: ", finding->title, "\n\n");
        put_line(out, "- **", finding->run->label, "**: ");
        put_line(out, "", finding->text, i + 1 < section->finding_count ? "\n" : "\n\n");
    }
}

static void put_report(struct buffer *out, const struct report *report, bool illustrated)
{
    put_line(out, "# ", report->title, "\n\n");
    const json_t *notes = report->comparison->notes;
    for (size_t i = 0; i < json_array_size(notes); i++)
        put_line(out, "> ", json_get_text_or_empty(json_array_get(notes, i), "message"), "\n\n");
    if (report_explain_standing(report) != NULL)
        put_line(out, "", report_explain_standing(report), "\n\n");
    const char *intervals = report_explain_intervals(report);
    if (intervals != NULL)
        put_line(out, "", intervals, "\n\n");
    for (size_t i = 0; i < report->section_count; i++) {
        if (section_is_empty(report->sections[i]))
            continue;
        put_section(out, report->sections[i]);
        if (illustrated)
            put_pictures(out, report->sections[i]);
        put_assessments(out, report, report->sections[i]);
    }
}

void export_markdown(const struct report *report, struct buffer *out)
{
    put_report(out, report, false);
}

void export_illustrated_markdown(const struct report *report, struct buffer *out)
{
    put_report(out, report, true);
}
