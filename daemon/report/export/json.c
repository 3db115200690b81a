/* The comparison and its tables as JSON. */
#include <math.h>
#include <string.h>

#include "daemon/report/export/export.h"
#include "daemon/report/export/json_text.h"
#include "daemon/report/export/scores_json.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/pooling.h"

enum { PERCENT_DIGITS = 5, TABLE_DIGITS = 8 };

static void put_document(struct buffer *out, const char *before, const json_t *document)
{
    buffer_add_text(out, before);
    json_write(out, document);
}

static void put_optional(struct buffer *out, const char *before, double value, int digits)
{
    if (isfinite(value))
        json_put_number(out, before, value, digits);
}

static void put_footnotes(struct buffer *out, const struct footnotes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        json_put_id(out, i == 0 ? ",\"notes\":[" : ",", notes->numbers[i]);
    if (notes->count > 0)
        buffer_add_char(out, ']');
}

static void put_table_cell(struct buffer *out, const struct table_cell *cell)
{
    json_put_text(out, "{\"text\":", cell->text);
    put_optional(out, ",\"value\":", cell->value, TABLE_DIGITS);
    if (cell->result != 0)
        json_put_id(out, ",\"result\":", cell->result);
    if (cell->margin != NULL) {
        json_put_text(out, ",\"margin\":", cell->margin);
        json_put_id(out, ",\"n\":", (long long)cell->count);
        json_put_number(out, ",\"low\":", cell->low, TABLE_DIGITS);
        json_put_number(out, ",\"high\":", cell->high, TABLE_DIGITS);
    }
    if (cell->rank != 0) {
        json_put_id(out, ",\"rank\":", cell->rank);
        json_put_id(out, ",\"place\":", cell->place);
    }
    put_optional(out, ",\"percent_of_best\":", cell->percent_of_best, PERCENT_DIGITS);
    put_optional(out, ",\"percent_of_reference\":", cell->percent_of_reference, PERCENT_DIGITS);
    if (cell->incomparable)
        buffer_add_text(out, ",\"comparable\":false");
    put_footnotes(out, &cell->notes);
    buffer_add_char(out, '}');
}

static void put_table_row(struct buffer *out, const struct table *table, size_t place)
{
    const struct table_row *row = &table->rows[place];
    json_put_text(out, "{\"title\":", row->title);
    if (row->member != NULL)
        json_put_id(out, ",\"run\":", row->member->id);
    else
        json_put_id(out, ",\"run\":", row->run != NULL ? row->run->id : 0);
    put_footnotes(out, &row->notes);
    buffer_add_text(out, ",\"cells\":[");
    for (size_t column = 0; column < table->column_count; column++) {
        json_put_comma(out);
        put_table_cell(out, &table->columns[column]->cells[place]);
    }
    buffer_add_text(out, "]}");
}

void export_table_json(const struct table *table, struct buffer *out)
{
    json_put_text(out, "{\"id\":", table->id);
    json_put_text(out, ",\"section\":", table->section);
    json_put_text(out, ",\"title\":", table->title);
    json_put_text(out, ",\"subtitle\":", table->subtitle);
    json_put_text(out, ",\"heading\":", table->heading);
    buffer_add_text(out, ",\"columns\":[");
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *column = table->columns[i];
        json_put_comma(out);
        json_put_text(out, "{\"title\":", column->title);
        json_put_text(out, ",\"unit\":", column->scale.unit);
        json_put_text(out, ",\"better\":", metric_better_word(column->direction));
        json_put_flag(out, ",\"numeric\":", column->numeric);
        if (column->chart != NULL)
            json_put_text(out, ",\"chart\":", column->chart);
        buffer_add_char(out, '}');
    }
    buffer_add_text(out, "],\"rows\":[");
    for (size_t row = 0; row < table->row_count; row++) {
        json_put_comma(out);
        put_table_row(out, table, row);
    }
    json_put_texts(out, "],\"notes\":", table->notes, table->note_count);
    buffer_add_char(out, '}');
}

static void put_section(struct buffer *out, const struct section *section)
{
    json_put_text(out, "{\"id\":", section->id);
    json_put_text(out, ",\"title\":", section->title);
    json_put_flag(out, ",\"shown\":", section->shown);
    json_put_conclusions(out, section);
    buffer_add_text(out, ",\"tables\":[");
    for (size_t i = 0; i < section->table_count; i++) {
        json_put_comma(out);
        export_table_json(section->tables[i], out);
    }
    buffer_add_text(out, "],\"findings\":[");
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct finding *finding = &section->findings[i];
        json_put_comma(out);
        json_put_id(out, "{\"run\":", finding->run->id);
        json_put_id(out, ",\"result\":", finding->result);
        json_put_text(out, ",\"title\":", finding->title);
        json_put_text(out, ",\"text\":", finding->text);
        buffer_add_char(out, '}');
    }
    buffer_add_text(out, "]}");
}

/* What all the cells of one result end in, written once for all the rows of its line. */
static const char *word_cell_ending(struct arena *arena, const struct compared_result *result)
{
    AUTO_BUFFER struct buffer text = {0};
    json_put_id(&text, ",\"result\":", result->id);
    if (result->deviations != NULL)
        buffer_format(&text, ",\"deviations\":%s", result->deviations->codes);
    if (result->flags != NULL)
        buffer_format(&text, ",\"flags\":%s", result->flags->codes);
    buffer_add_text(&text, result->excluded ? ",\"excluded\":true}" : "}");
    return arena_copy(arena, text.data);
}

static void put_correction(struct buffer *out, const struct correction *correction)
{
    const char *opening = ",\"corrected\":{\"computed\":";
    if (correction->computed_word != NULL)
        json_put_text(out, opening, correction->computed_word->name);
    else
        json_put_number(out, opening, correction->computed, EXACT_DIGITS);
    json_put_text(out, ",\"note\":", correction->note);
    buffer_add_char(out, '}');
}

static void put_outliers(struct buffer *out, const struct cell_spread *spread)
{
    buffer_add_text(out, ",\"outliers\":[");
    for (size_t i = 0; spread != NULL && i < spread->outliers.count; i++) {
        const struct pooled_value *odd = &spread->outliers.items[i];
        json_put_comma(out);
        json_put_id(out, "{\"run\":", odd->member->id);
        json_put_id(out, ",\"result\":", odd->result);
        json_put_text(out, ",\"serial\":", odd->member->serial);
        json_put_text(out, ",\"bench\":", odd->member->bench);
        json_put_text(out, ",\"bay\":", odd->member->bay);
        json_put_number(out, ",\"value\":", odd->value, EXACT_DIGITS);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void put_spread(struct buffer *out, const struct cell *cell, enum pool_basis basis)
{
    struct summary summary = cell_summary(cell);
    json_put_id(out, ",\"n\":", (long long)summary.count);
    if (cell->spread != NULL)
        json_put_text(out, ",\"over\":", pool_basis_words[basis]);
    json_put_number(out, ",\"low\":", summary.low, EXACT_DIGITS);
    json_put_number(out, ",\"high\":", summary.high, EXACT_DIGITS);
    json_put_number(out, ",\"median\":", summary.median, EXACT_DIGITS);
    json_put_number(out, ",\"min\":", summary.least, EXACT_DIGITS);
    json_put_number(out, ",\"max\":", summary.most, EXACT_DIGITS);
    put_outliers(out, cell->spread);
}

static void put_statistics(struct buffer *out, const struct comparison *comparison,
                           const struct line *line, const struct row *row, size_t run)
{
    const struct cell *cell = &row->cells[run];
    json_put_id(out, ",\"place\":", cell->place);
    if (isnan(cell->value))
        return;
    if (line->results[run].pooled_count > 1 || comparison->grouping > GROUP_BY_RUN)
        put_spread(out, cell, line->results[run].basis);
    enum change change = cell_contrast(comparison, line, row, run).change;
    if (change != CHANGE_NONE)
        json_put_text(out, ",\"change\":", change_word(change));
}

static void put_cell(struct buffer *out, const struct comparison *comparison,
                     const struct line *line, const struct row *row, size_t run)
{
    const struct cell *cell = &row->cells[run];
    const char *opening = run > 0 ? ",{\"value\":" : "{\"value\":";
    if (row->is_verdict) {
        json_put_text(out, opening, cell->word != NULL ? cell->word->name : NULL);
    } else {
        json_put_number(out, opening, cell->value, EXACT_DIGITS);
        json_put_id(out, ",\"rank\":", cell->rank);
        put_statistics(out, comparison, line, row, run);
        json_put_number(out, ",\"percent_of_best\":", cell_percent_of_best(row, run),
                        PERCENT_DIGITS);
        put_optional(out, ",\"percent_of_reference\":",
                     cell_percent_of_reference(comparison, line, row, run), PERCENT_DIGITS);
    }
    const char *reason = cell_reason(line, row, run);
    if (reason == NULL) {
        buffer_add_text(out, ",\"comparable\":true,\"reason\":null");
    } else {
        json_put_flag(out, ",\"comparable\":", line->results[run].ranked);
        json_put_text(out, ",\"reason\":", reason);
    }
    const struct correction *correction = cell_correction(line, row, run);
    if (correction != NULL)
        put_correction(out, correction);
}

static void put_row_head(struct buffer *out, struct arena *arena, const struct line *line,
                         const struct row *row)
{
    json_put_comma(out);
    json_put_text(out, "{\"section\":", line->section);
    json_put_text(out, ",\"test\":", line->test);
    json_put_text(out, ",\"kind\":", line->kind_name);
    json_put_text(out, ",\"title\":", line->title);
    buffer_add_text(out, ",\"point\":");
    buffer_add_text(out, line->point->text);
    if (row->is_verdict) {
        json_put_text(out, ",\"verdict\":", row->metric->name);
        json_put_text(out, ",\"verdict_title\":", row->metric->title);
    } else {
        json_put_flag(out, ",\"headline\":", line->headline);
        json_put_text(out, ",\"metric\":", row->metric->name);
        json_put_text(out, ",\"metric_title\":", row->metric->title);
        json_put_text(out, ",\"unit\":", row_base_unit(row));
        json_put_text(out, ",\"better\":", metric_better_word(row->metric->direction));
        json_put_flag(out, ",\"main\":", row->metric->main);
        json_put_text(out, ",\"chart\":", ids_name_row(arena, line, row));
    }
}

static void put_line(struct buffer *out, const struct report *report, const struct line *line,
                     bool verdicts)
{
    const struct comparison *comparison = report->comparison;
    const char *endings[COMPARISON_MAX_RUNS] = {0};
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        if (row->is_verdict != verdicts)
            continue;
        put_row_head(out, report->arena, line, row);
        buffer_add_text(out, ",\"cells\":[");
        for (size_t run = 0; run < comparison->run_count; run++) {
            if (endings[run] == NULL)
                endings[run] = word_cell_ending(report->arena, &line->results[run]);
            put_cell(out, comparison, line, row, run);
            buffer_add_text(out, endings[run]);
        }
        buffer_add_text(out, "]}");
    }
}

static void put_rows(struct buffer *out, const struct report *report, bool verdicts)
{
    for (size_t i = 0; !report->options.without_rows && i < report->comparison->line_count; i++)
        if (report_shows_line(report, report->comparison->lines[i]))
            put_line(out, report, report->comparison->lines[i], verdicts);
}

void export_json(const struct report *report, struct buffer *out)
{
    const struct comparison *comparison = report->comparison;
    json_put_text(out, "{\"name\":", report->options.name);
    json_put_text(out, ",\"title\":", report->title);
    json_put_text(out, ",\"units\":", unit_system_names[report->options.units]);
    json_put_id(out,
                ",\"reference\":", comparison->reference != NULL ? comparison->reference->id : 0);
    const char *intervals = report_explain_intervals(report);
    if (intervals != NULL)
        json_put_text(out, ",\"intervals\":", intervals);
    if (comparison->grouping != GROUP_BY_DEFAULT)
        json_put_text(out, ",\"group\":", grouping_names[comparison->grouping]);
    put_document(out, ",\"notes\":", comparison->notes);
    buffer_add_text(out, ",\"runs\":[");
    for (size_t run = 0; run < comparison->run_count; run++)
        put_document(out, run > 0 ? "," : "", comparison->runs[run].document);
    buffer_add_char(out, ']');
    json_put_scores(out, report);
    buffer_add_text(out, ",\"sections\":[");
    for (size_t i = 0; i < report->section_count; i++) {
        json_put_comma(out);
        put_section(out, report->sections[i]);
    }
    buffer_add_text(out, "],\"rows\":[");
    put_rows(out, report, false);
    buffer_add_text(out, "],\"verdicts\":[");
    put_rows(out, report, true);
    buffer_add_text(out, "]}");
}
