/* A comparison, a table and samples as CSV. */
#include <math.h>

#include "daemon/report/export/csv_text.h"
#include "daemon/report/export/export.h"
#include "daemon/report/export/samples_csv.h"
#include "daemon/report/pooling.h"
#include "daemon/report/settings.h"
#include "proto/clock.h"

enum { SHOWN_DIGITS = 7, PERCENT_DIGITS = 4 };

static void put_count(struct buffer *out, uint64_t count)
{
    csv_put_number(out, (double)count, EXACT_DIGITS);
}

static void put_count_or_nothing(struct buffer *out, uint64_t count)
{
    csv_put_number(out, count > 0 ? (double)count : NAN, EXACT_DIGITS);
}

static void add_remark(struct buffer *text, const char *remark)
{
    if (remark != NULL)
        buffer_format(text, "%s%s", text->size > 0 ? " | " : "", remark);
}

static void add_notes(struct buffer *text, const struct table *table, const struct footnotes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        add_remark(text, table->notes[notes->numbers[i] - 1]);
}

static void put_remarks(struct buffer *out, const struct report *report, const struct line *line,
                        const struct row *row, size_t run)
{
    const struct compared_result *result = &line->results[run];
    const struct correction *correction = cell_correction(line, row, run);
    AUTO_BUFFER struct buffer text = {0};
    add_remark(&text, result->deviations != NULL ? result->deviations->summary : NULL);
    add_remark(&text, result->flags != NULL ? result->flags->summary : NULL);
    add_remark(&text, correction != NULL ? correction_describe(report, row, correction) : NULL);
    add_remark(&text, result->note);
    add_remark(&text, cell_word_pooling(report->arena, line, row, run));
    csv_put_text(out, text.data);
}

static void put_point(struct buffer *out, const json_t *point)
{
    static const char *const numbers[] = {"read_percent", "block_bytes", "depth", "threads"};
    csv_put_text(out, json_get_text(point, "pattern"));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        csv_put_number(out, json_get_number(point, numbers[i]), EXACT_DIGITS);
    json_auto_t *said = json_pack("{s:n,s:n,s:n,s:n,s:n}", "pattern", numbers[0], numbers[1],
                                  numbers[2], numbers[3]);
    AUTO_BUFFER struct buffer others = {0};
    settings_add_all(&others, point, said);
    csv_put_text(out, others.data);
}

static void put_statistics(struct buffer *out, const struct comparison *comparison,
                           const struct line *line, const struct row *row, size_t run)
{
    const struct cell *cell = &row->cells[run];
    struct summary summary = cell_summary(cell);
    double figures[] = {summary.low, summary.high, summary.median, summary.least, summary.most};
    put_count_or_nothing(out, cell->place);
    put_count_or_nothing(out, summary.count);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        csv_put_number(out, cell->spread != NULL ? figures[i] : NAN, EXACT_DIGITS);
    csv_put_text(out, change_word(cell_contrast(comparison, line, row, run).change));
}

static void put_row(struct buffer *out, const struct report *report, const struct line *line,
                    const struct row *row)
{
    const struct comparison *comparison = report->comparison;
    struct scale scale = row_scale(row, comparison->run_count, line->units);
    AUTO_BUFFER struct buffer point = {0};
    put_point(&point, line->point->members);
    for (size_t run = 0; run < comparison->run_count; run++) {
        const struct cell *cell = &row->cells[run];
        csv_put_text(out, line->section);
        csv_put_text(out, line->test);
        csv_put_text(out, line->title);
        csv_put_text(out, row->metric->name);
        put_count(out, (uint64_t)comparison->runs[run].id);
        csv_put_text(out, comparison->runs[run].label);
        csv_put_number(out, cell->value, EXACT_DIGITS);
        csv_put_text(out, row_base_unit(row));
        csv_put_number(out, cell->value / scale.divisor, SHOWN_DIGITS);
        csv_put_text(out, scale.unit);
        csv_put_text(out, cell->word != NULL ? cell->word->name : NULL);
        put_count_or_nothing(out, cell->rank);
        csv_put_number(out, cell_percent_of_best(row, run), PERCENT_DIGITS);
        csv_put_number(out, cell_percent_of_reference(comparison, line, row, run), PERCENT_DIGITS);
        csv_put_text(out, line->results[run].ranked ? "true" : "false");
        csv_put_text(out, cell_reason(line, row, run));
        const struct compared_result *result = &line->results[run];
        csv_put_text(out, result->id != 0 ? line->variants[result->variant].target
                                          : comparison->runs[run].target);
        csv_put_text(out, json_get_text(comparison->runs[run].document, "bench"));
        put_remarks(out, report, line, row, run);
        put_count_or_nothing(out, (uint64_t)result->id);
        csv_put_text(out, json_get_text(comparison->runs[run].document, "serial"));
        csv_put_text(out, json_get_text(comparison->runs[run].document, "firmware"));
        buffer_add(out, point.data, point.size);
        put_statistics(out, comparison, line, row, run);
        csv_end_line(out);
    }
}

static void put_blanks(struct buffer *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_add_char(out, ',');
}

/* In the columns of put_row: the table's id stands for the test, and its column for the metric. */
static void put_table_cell(struct buffer *out, const struct table *table,
                           const struct table_column *column, size_t row)
{
    const struct table_row *subject = &table->rows[row];
    const struct table_cell *cell = &column->cells[row];
    const json_t *owner = subject->run != NULL ? subject->run->document : NULL;
    if (subject->member != NULL)
        owner = subject->member->document;
    AUTO_BUFFER struct buffer notes = {0};
    add_notes(&notes, table, &subject->notes);
    add_notes(&notes, table, &cell->notes);
    csv_put_text(out, table->section);
    csv_put_text(out, table->id);
    csv_put_text(out, table->title);
    csv_put_text(out, column->title);
    put_count_or_nothing(out, json_get_count(owner, "id"));
    csv_put_text(out, subject->title);
    put_blanks(out, 2);
    csv_put_number(out, cell->value, SHOWN_DIGITS);
    csv_put_text(out, column->scale.unit);
    csv_put_text(out, column->numeric ? NULL : cell->text);
    put_count_or_nothing(out, cell->rank);
    put_blanks(out, 4);
    csv_put_text(out, json_get_text(owner, "target"));
    csv_put_text(out, json_get_text(owner, "bench"));
    csv_put_text(out, notes.data);
    put_count_or_nothing(out, (uint64_t)cell->result);
    csv_put_text(out, json_get_text(owner, "serial"));
    csv_put_text(out, json_get_text(owner, "firmware"));
    put_blanks(out, 6);
    put_count_or_nothing(out, cell->place);
    put_blanks(out, 7);
    csv_end_line(out);
}

/* What the table has that is no row of the comparison, such as prices. */
static void put_own_cells(struct buffer *out, const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        for (size_t row = 0; !table->columns[i]->shows_row && row < table->row_count; row++)
            if (!table_cell_is_gap(&table->columns[i]->cells[row]))
                put_table_cell(out, table, table->columns[i], row);
}

/* A sentence stands where a verdict would. The run and the result may be NULL. */
static void put_sentence(struct buffer *out, const char *title, const struct compared_run *run,
                         const char *text, const struct result *result)
{
    csv_put_text(out, "conclusions");
    put_blanks(out, 1);
    csv_put_text(out, title);
    put_blanks(out, 1);
    put_count_or_nothing(out, run != NULL ? (uint64_t)run->id : 0);
    csv_put_text(out, run != NULL ? run->label : NULL);
    put_blanks(out, 4);
    csv_put_text(out, text);
    put_blanks(out, 8);
    put_count_or_nothing(out, result != NULL ? (uint64_t)result->id : 0);
    put_blanks(out, 16);
    csv_end_line(out);
}

static void put_statements(struct buffer *out, const char *title, const struct compared_run *run,
                           const struct statements *list)
{
    for (size_t i = 0; i < list->count; i++)
        put_sentence(out, title, run, list->items[i].text, list->items[i].result);
}

static void put_section(struct buffer *out, const struct section *section)
{
    for (size_t i = 0; i < section->summary_count; i++)
        put_sentence(out, "Summary", NULL, section->summary[i], NULL);
    for (size_t i = 0; i < section->table_count; i++)
        put_own_cells(out, section->tables[i]);
    for (size_t i = 0; i < section->assessment_count; i++) {
        const struct assessment *assessment = &section->assessments[i];
        if (assessment->text[0] != '\0')
            put_sentence(out, "Assessment", assessment->run, assessment->text, NULL);
        put_statements(out, "Strength", assessment->run, &assessment->strengths);
        put_statements(out, "Weakness", assessment->run, &assessment->weaknesses);
    }
}

void export_csv(const struct report *report, struct buffer *out)
{
    buffer_add_text(out, CSV_BOM
                    "section,test,title,metric,run,label,value,unit,shown_value,shown_unit,"
                    "verdict,rank,percent_of_best,percent_of_reference,comparable,reason,"
                    "target,bench,remarks,result,serial,firmware,pattern,read_percent,block_bytes,"
                    "depth,threads,settings,place,n,low,high,median,min,max,change\r\n");
    put_section(out, report->sections[0]);
    for (size_t i = 0; i < report->comparison->line_count; i++) {
        const struct line *line = report->comparison->lines[i];
        for (size_t row = 0; report_shows_line(report, line) && row < line->row_count; row++)
            put_row(out, report, line, &line->rows[row]);
    }
    for (size_t i = 1; i < report->section_count; i++)
        put_section(out, report->sections[i]);
}

static void put_row_notes(struct buffer *out, const struct table *table, size_t row)
{
    AUTO_BUFFER struct buffer text = {0};
    add_remark(&text, table_row_marks(table, &table->rows[row]));
    add_notes(&text, table, &table->rows[row].notes);
    for (size_t column = 0; column < table->column_count; column++) {
        const struct footnotes *notes = &table->columns[column]->cells[row].notes;
        for (size_t i = 0; i < notes->count; i++) {
            add_remark(&text, table->columns[column]->title);
            buffer_format(&text, ": %s", table->notes[notes->numbers[i] - 1]);
        }
    }
    csv_put_text(out, text.data);
}

static bool has_margins(const struct table *table, const struct table_column *column)
{
    for (size_t row = 0; row < table->row_count; row++)
        if (column->cells[row].margin != NULL)
            return true;
    return false;
}

void export_table_csv(const struct table *table, struct buffer *out)
{
    buffer_add_text(out, CSV_BOM);
    csv_put_text(out, table->heading);
    for (size_t column = 0; column < table->column_count; column++) {
        csv_put_text(out, table_column_heading(table, table->columns[column]));
        if (has_margins(table, table->columns[column]))
            csv_put_text(out,
                         arena_format(table->report->arena, "%s ±", table->columns[column]->title));
    }
    csv_put_text(out, "Notes");
    csv_end_line(out);
    for (size_t row = 0; row < table->row_count; row++) {
        csv_put_text(out, table->rows[row].title);
        for (size_t i = 0; i < table->column_count; i++) {
            const struct table_cell *cell = &table->columns[i]->cells[row];
            if (table->columns[i]->numeric || table_cell_is_gap(cell))
                csv_put_number(out, cell->value, SHOWN_DIGITS);
            else
                csv_put_text(out, cell->text);
            if (has_margins(table, table->columns[i]))
                csv_put_number(out, cell->margin != NULL ? cell->high - cell->value : NAN,
                               SHOWN_DIGITS);
        }
        put_row_notes(out, table, row);
        csv_end_line(out);
    }
}

int64_t sample_wall_ms(const struct sample_origin *origin, const struct sample *sample)
{
    return origin->started_ms != 0 ? origin->started_ms + (int64_t)(sample->end_ns / NS_PER_MS) : 0;
}

void export_sample_csv(const struct sample_origin *origin, const struct sample *sample,
                       bool of_several, struct buffer *out)
{
    if (of_several) {
        put_count(out, (uint64_t)origin->result);
        csv_put_text(out, origin->test);
        csv_put_text(out, origin->title);
    }
    csv_put_text(out, origin->step);
    csv_put_number(out, (double)sample->end_ns / NS_PER_MS, EXACT_DIGITS);
    csv_put_number(out, (double)sample->interval_ns / NS_PER_MS, EXACT_DIGITS);
    put_count(out, sample->read_ios);
    put_count(out, sample->write_ios);
    put_count(out, sample->read_bytes);
    put_count(out, sample->write_bytes);
    csv_put_number(out, sample_iops(sample), SHOWN_DIGITS);
    csv_put_number(out, sample_bytes_per_s(sample), SHOWN_DIGITS);
    csv_put_number(out, sample_latency_mean_ns(sample), SHOWN_DIGITS);
    put_count_or_nothing(out, sample->latency_p99_ns);
    put_count_or_nothing(out, sample->latency_max_ns);
    csv_put_number(out, sample_temperature_c(sample), SHOWN_DIGITS);
    int64_t wall_ms = sample_wall_ms(origin, sample);
    csv_put_text(out, wall_ms != 0 ? clock_format(wall_ms).text : NULL);
    csv_end_line(out);
}

void export_samples_csv_head(bool of_several, struct buffer *out)
{
    if (of_several)
        buffer_add_text(out, CSV_BOM "result,test,title,");
    buffer_add_text(out, "step,t_ms,interval_ms,read_ios,write_ios,read_bytes,write_bytes,iops,"
                         "bytes_per_s,latency_mean_ns,latency_p99_ns,latency_max_ns,"
                         "temperature_c,time\r\n");
}
