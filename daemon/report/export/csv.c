/* CSV as in RFC 4180. A BOM makes spreadsheets read it as UTF-8. */
#include <math.h>
#include <string.h>

#include "daemon/report/export/export.h"
#include "proto/clock.h"

#define BOM "\xEF\xBB\xBF"
enum { SHOWN_DIGITS = 7, PERCENT_DIGITS = 4 };

/* A leading apostrophe keeps a spreadsheet from running the text as a formula. Semicolons and tabs
 * are quoted too, because some locales split cells on them. */
static void put_text(struct buffer *out, const char *text)
{
    if (text == NULL)
        text = "";
    char first = text[strspn(text, " \n")];
    bool formula = first != '\0' && strchr("=+-@\t\r", first) != NULL;
    bool quoted = formula || strpbrk(text, ",;\"\t\r\n") != NULL;
    buffer_add_text(out, formula ? "\"'" : quoted ? "\"" : "");
    for (const char *quote; (quote = strchr(text, '"')) != NULL; text = quote + 1) {
        buffer_add(out, text, (size_t)(quote + 1 - text));
        buffer_add_char(out, '"');
    }
    buffer_add_text(out, text);
    buffer_add_text(out, quoted ? "\"," : ",");
}

static void put_number(struct buffer *out, double value, int digits)
{
    if (isfinite(value))
        number_add(out, value, digits);
    buffer_add_char(out, ',');
}

static void put_count(struct buffer *out, uint64_t count)
{
    put_number(out, (double)count, EXACT_DIGITS);
}

static void put_count_or_nothing(struct buffer *out, uint64_t count)
{
    put_number(out, count > 0 ? (double)count : NAN, EXACT_DIGITS);
}

static void end_line(struct buffer *out)
{
    buffer_truncate(out, out->size - 1);
    buffer_add_text(out, "\r\n");
}

static void add_remark(struct buffer *text, const char *remark)
{
    if (remark != NULL)
        buffer_format(text, "%s%s", text->size > 0 ? " | " : "", remark);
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
    add_remark(&text, result->source == NULL || result->excluded ? NULL : result->source->note);
    put_text(out, text.data);
}

static void put_row(struct buffer *out, const struct report *report, const struct line *line,
                    const struct row *row)
{
    const struct comparison *comparison = report->comparison;
    struct scale scale = row_scale(row, comparison->run_count, line->units);
    for (size_t run = 0; run < comparison->run_count; run++) {
        const struct cell *cell = &row->cells[run];
        put_text(out, line->section);
        put_text(out, line->test);
        put_text(out, line->title);
        put_text(out, row->metric->name);
        put_count(out, (uint64_t)comparison->runs[run].id);
        put_text(out, comparison->runs[run].label);
        put_number(out, cell->value, EXACT_DIGITS);
        put_text(out, row_base_unit(row));
        put_number(out, cell->value / scale.divisor, SHOWN_DIGITS);
        put_text(out, scale.unit);
        put_text(out, cell->word != NULL ? cell->word->name : NULL);
        put_count_or_nothing(out, cell->rank);
        put_number(out, cell_percent_of_best(row, run), PERCENT_DIGITS);
        put_number(out, cell_percent_of_reference(comparison, line, row, run), PERCENT_DIGITS);
        put_text(out, line->results[run].ranked ? "true" : "false");
        put_text(out, cell_reason(line, row, run));
        put_text(out, comparison->runs[run].target);
        put_text(out, json_get_text(comparison->runs[run].document, "bench"));
        put_remarks(out, report, line, row, run);
        end_line(out);
    }
}

void export_csv(const struct report *report, struct buffer *out)
{
    buffer_add_text(out,
                    BOM "section,test,title,metric,run,label,value,unit,shown_value,shown_unit,"
                        "verdict,rank,percent_of_best,percent_of_reference,comparable,reason,"
                        "target,bench,remarks\r\n");
    for (size_t i = 0; i < report->comparison->line_count; i++) {
        const struct line *line = report->comparison->lines[i];
        for (size_t row = 0; report_shows_line(report, line) && row < line->row_count; row++)
            put_row(out, report, line, &line->rows[row]);
    }
}

static void put_row_notes(struct buffer *out, const struct table *table, size_t row)
{
    AUTO_BUFFER struct buffer text = {0};
    add_remark(&text, table_row_marks(table, &table->rows[row]));
    for (size_t i = 0; i < table->rows[row].notes.count; i++)
        add_remark(&text, table->notes[table->rows[row].notes.numbers[i] - 1]);
    for (size_t column = 0; column < table->column_count; column++) {
        const struct footnotes *notes = &table->columns[column]->cells[row].notes;
        for (size_t i = 0; i < notes->count; i++) {
            add_remark(&text, table->columns[column]->title);
            buffer_format(&text, ": %s", table->notes[notes->numbers[i] - 1]);
        }
    }
    put_text(out, text.data);
}

void export_table_csv(const struct table *table, struct buffer *out)
{
    buffer_add_text(out, BOM);
    put_text(out, table->heading);
    for (size_t column = 0; column < table->column_count; column++)
        put_text(out, table_column_heading(table, table->columns[column]));
    put_text(out, "Notes");
    end_line(out);
    for (size_t row = 0; row < table->row_count; row++) {
        put_text(out, table->rows[row].title);
        for (size_t i = 0; i < table->column_count; i++) {
            const struct table_cell *cell = &table->columns[i]->cells[row];
            if (table->columns[i]->numeric || table_cell_is_gap(cell))
                put_number(out, cell->value, SHOWN_DIGITS);
            else
                put_text(out, cell->text);
        }
        put_row_notes(out, table, row);
        end_line(out);
    }
}

static void put_sample(struct buffer *out, const char *step, const struct sample *sample)
{
    put_text(out, step);
    put_number(out, (double)sample->end_ns / NS_PER_MS, EXACT_DIGITS);
    put_number(out, (double)sample->interval_ns / NS_PER_MS, EXACT_DIGITS);
    put_count(out, sample->read_ios);
    put_count(out, sample->write_ios);
    put_count(out, sample->read_bytes);
    put_count(out, sample->write_bytes);
    put_number(out, sample_iops(sample), SHOWN_DIGITS);
    put_number(out, sample_bytes_per_s(sample), SHOWN_DIGITS);
    put_number(out, sample_latency_mean_ns(sample), SHOWN_DIGITS);
    put_count_or_nothing(out, sample->latency_p99_ns);
    put_count_or_nothing(out, sample->latency_max_ns);
    put_number(out, sample_temperature_c(sample), SHOWN_DIGITS);
    end_line(out);
}

void export_samples_csv(const struct step_record *steps, size_t count, struct buffer *out)
{
    buffer_add_text(out, "step,t_ms,interval_ms,read_ios,write_ios,read_bytes,write_bytes,iops,"
                         "bytes_per_s,latency_mean_ns,latency_p99_ns,latency_max_ns,"
                         "temperature_c\r\n");
    for (size_t step = 0; step < count; step++)
        for (size_t i = 0; i < steps[step].samples.count; i++)
            put_sample(out, steps[step].step.name, &steps[step].samples.items[i]);
}
