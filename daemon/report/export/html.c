/* One printable page that needs nothing from outside: no scripts, and its charts inline. */
#include "daemon/report/export/export.h"
#include "daemon/report/export/markup.h"
#include "daemon/report/export/page.h"
#include "daemon/report/picture/picture.h"

static void put_swatch(struct buffer *out, const struct compared_run *run)
{
    if (run != NULL)
        buffer_format(out, "<span class=\"swatch\" style=\"background:#%06x\"></span>",
                      plot_rgb(run->colour));
}

static void put_small(struct buffer *out, const char *text)
{
    if (text != NULL && text[0] != '\0')
        markup_add_between(out, "<small>", text, "</small>");
}

static void put_footnotes(struct buffer *out, const struct footnotes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        buffer_format(out, "%s%u%s", i == 0 ? "<sup>" : ",", notes->numbers[i],
                      i + 1 == notes->count ? "</sup>" : "");
}

static void put_cell(struct buffer *out, const struct table *table,
                     const struct table_column *column, size_t row)
{
    const struct table_cell *cell = &column->cells[row];
    buffer_format(out, "<td class=\"%s%s\">", column->numeric ? "number" : "text",
                  table_cell_is_best(table, column, row) ? " best"
                  : cell->incomparable                   ? " unranked"
                                                         : "");
    markup_add_text(out, cell->text);
    if (cell->margin != NULL)
        markup_add_between(out, " <span class=\"margin\">", cell->margin, "</span>");
    put_footnotes(out, &cell->notes);
    put_small(out, table_cell_standing(table, column, row).text);
    buffer_add_text(out, "</td>");
}

static void put_columns(struct buffer *out, const struct table *table, size_t from, size_t to)
{
    markup_add_between(out, "<div class=\"sheet\"><table><thead><tr><th>", table->heading, "</th>");
    for (size_t i = from; i < to; i++) {
        const struct table_column *column = table->columns[i];
        markup_add_between(out, column->numeric ? "<th class=\"number\">" : "<th>", column->title,
                           "");
        if (table_column_heading(table, column) != column->title)
            put_small(out, column->scale.unit);
        buffer_add_text(out, "</th>");
    }
    buffer_add_text(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < table->row_count; row++) {
        buffer_add_text(out, "<tr><th scope=\"row\">");
        put_swatch(out, table->rows[row].run);
        markup_add_text(out, table->rows[row].title);
        put_footnotes(out, &table->rows[row].notes);
        put_small(out, table_row_marks(table, &table->rows[row]));
        buffer_add_text(out, "</th>");
        for (size_t i = from; i < to; i++)
            put_cell(out, table, table->columns[i], row);
        buffer_add_text(out, "</tr>\n");
    }
    buffer_add_text(out, "</tbody></table></div>\n");
}

static void put_table(struct buffer *out, const struct table *table, bool titled)
{
    if (titled)
        markup_add_between(out, "<h3>", table->title, "</h3>");
    if (table->subtitle != NULL)
        markup_add_between(out, "<p class=\"subtitle\">", table->subtitle, "</p>");
    for (struct table_part part = {0}; table_next_part(table, &part);)
        put_columns(out, table, part.from, part.to);
    for (size_t i = 0; i < table->note_count; i++)
        markup_add_between(out, i == 0 ? "<ol class=\"notes\"><li>" : "<li>", table->notes[i],
                           i + 1 == table->note_count ? "</li></ol>\n" : "</li>");
}

void export_table_html(const struct table *table, struct buffer *out)
{
    page_open(out, table->title);
    put_table(out, table, true);
    page_close(out);
}

static void put_findings(struct buffer *out, const struct section *section)
{
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct finding *finding = &section->findings[i];
        if (section_opens_findings(section, i))
            markup_add_between(out,
                               i > 0 ? "</ul><h3>Findings: " : "<h3>Findings: ", finding->title,
                               "</h3><ul class=\"findings\">\n");
        buffer_add_text(out, "<li>");
        put_swatch(out, finding->run);
        markup_add_between(out, "<strong>", finding->run->label, ":</strong> ");
        markup_add_between(out, "", finding->text,
                           i + 1 < section->finding_count ? "</li>\n" : "</li></ul>\n");
    }
}

static void put_statements(struct buffer *out, const struct report *report, const char *sort,
                           const struct statements *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct statement *statement = &list->items[i];
        const struct chart *chart = statement_find_chart(report, statement);
        const struct section *section = statement_find_section(report, statement);
        buffer_format(out, "<li class=\"%s\">", sort);
        if (chart != NULL)
            markup_add_between(out, "<a href=\"#chart-", chart->id, "\">");
        else if (section != NULL)
            markup_add_between(out, "<a href=\"#", section->id, "\">");
        else
            buffer_add_text(out, "<a>");
        markup_add_between(out, "", statement->text, "</a></li>\n");
    }
}

static void put_assessments(struct buffer *out, const struct report *report,
                            const struct section *section)
{
    if (section->assessment_count == 0)
        return;
    buffer_add_text(out, "<div class=\"assessments\">");
    for (size_t i = 0; i < section->assessment_count; i++) {
        const struct assessment *assessment = &section->assessments[i];
        buffer_add_text(out, "<article><h3>");
        put_swatch(out, assessment->run);
        markup_add_between(out, "", assessment->run->label, "</h3>");
        markup_add_between(out, "<p>", assessment->text, "</p><ul>\n");
        put_statements(out, report, "strength", &assessment->strengths);
        put_statements(out, report, "weakness", &assessment->weaknesses);
        buffer_add_text(out, "</ul></article>\n");
    }
    buffer_add_text(out, "</div>\n");
}

static void put_charts(struct buffer *out, const struct section *section, struct spill *spill)
{
    if (section->chart_count == 0)
        return;
    buffer_add_text(out, "<div class=\"charts\">");
    for (size_t i = 0; i < section->chart_count; i++) {
        const struct chart *chart = section->charts[i];
        struct picture_options options = chart->report->options.pictures;
        options.compact = !chart_is_crowded(chart);
        markup_add_between(out, "<figure id=\"chart-", chart->id,
                           options.compact ? "\">" : "\" class=\"wide\">");
        picture_add_svg(chart, options, out);
        buffer_add_text(out, "</figure>");
        spill_if_large(spill, out);
    }
    buffer_add_text(out, "</div>");
}

static void put_section(struct buffer *out, const struct report *report,
                        const struct section *section, struct spill *spill)
{
    markup_add_between(out, "<section id=\"", section->id, "\">");
    markup_add_between(out, "<h2>", section->title, "</h2>\n");
    for (size_t i = 0; i < section->summary_count; i++)
        markup_add_between(out, i == 0 ? "<p class=\"verdict\">" : "<p class=\"subtitle\">",
                           section->summary[i], "</p>\n");
    for (size_t i = 0; i < section->table_count; i++)
        put_table(out, section->tables[i], !section_names_table(section, i));
    put_findings(out, section);
    put_charts(out, section, spill);
    put_assessments(out, report, section);
    buffer_add_text(out, "</section>\n");
}

static void put_opening(struct buffer *out, const struct report *report)
{
    const struct comparison *comparison = report->comparison;
    markup_add_between(out, "<header><h1>", report->title, "</h1><ul class=\"drives\">\n");
    for (size_t run = 0; run < comparison->run_count; run++) {
        buffer_add_text(out, "<li>");
        put_swatch(out, &comparison->runs[run]);
        markup_add_between(out, "", comparison->runs[run].label, "</li>");
    }
    buffer_add_text(out, "</ul>\n");
    for (size_t i = 0; i < json_array_size(comparison->notes); i++)
        markup_add_between(out, "<p class=\"notice\">",
                           json_get_text_or_empty(json_array_get(comparison->notes, i), "message"),
                           "</p>\n");
    if (report_explain_standing(report) != NULL)
        markup_add_between(out, "<p class=\"subtitle\">", report_explain_standing(report), "</p>");
    const char *intervals = report_explain_intervals(report);
    if (intervals != NULL)
        markup_add_between(out, "<p class=\"subtitle\">", intervals, "</p>");
    buffer_add_text(out, "<nav>");
    for (size_t i = 0; i < report->section_count; i++) {
        if (!section_is_empty(report->sections[i])) {
            markup_add_between(out, "<a href=\"#", report->sections[i]->id, "\">");
            markup_add_between(out, "", report->sections[i]->title, "</a>");
        }
    }
    buffer_add_text(out, "</nav></header>\n");
}

void export_html(const struct report *report, struct buffer *out, struct spill *spill)
{
    page_open(out, report->title);
    put_opening(out, report);
    for (size_t i = 0; i < report->section_count; i++)
        if (!section_is_empty(report->sections[i]))
            put_section(out, report, report->sections[i], spill);
    page_close(out);
}
