#include "daemon/report/table.h"

#include <math.h>
#include <stdio.h>

#include "daemon/report/layout/ids.h"
#include "daemon/report/pooling.h"
#include "proto/text.h"

static const char gap_text[] = "–";

struct table *table_new_list(struct report *report, const char *id, const char *title,
                             const char *heading, size_t row_count)
{
    struct table *table = arena_new(report->arena, 1, sizeof *table);
    *table = (struct table){
        .report = report,
        .id = id,
        .title = title,
        .heading = heading,
        .rows = arena_new(report->arena, row_count, sizeof *table->rows),
        .row_count = row_count,
        .note_numbers = arena_keep(report->arena, json_object()),
    };
    return table;
}

struct table *table_new(struct report *report, const char *id, const char *title)
{
    const struct comparison *comparison = report->comparison;
    struct table *table = table_new_list(report, id, title, "Drive", comparison->run_count);
    for (size_t run = 0; run < comparison->run_count; run++)
        table->rows[run] = (struct table_row){comparison->runs[run].label, &comparison->runs[run]};
    return table;
}

struct table *table_new_of_members(struct report *report, const char *id, const char *title,
                                   const struct member *const *members, size_t count)
{
    struct table *table = table_new_list(report, id, title, "Serial", count);
    struct table_column *run = table_add_column(table, "Run");
    struct table_column *bench = table_add_column(table, "Bench");
    struct table_column *bay = table_add_column(table, "Bay");
    for (size_t row = 0; row < count; row++) {
        const struct member *member = members[row];
        table->rows[row].title = member->serial != NULL
                                     ? member->serial
                                     : json_get_text_or_empty(member->document, "label");
        table->rows[row].member = member;
        table_set_text(run, row, arena_format(report->arena, "%lld", (long long)member->id));
        table_set_text(bench, row, member->bench);
        table_set_text(bay, row, member->bay);
    }
    return table;
}

struct table_column *table_add_column(struct table *table, const char *title)
{
    struct arena *arena = table->report->arena;
    struct table_column *column = arena_new(arena, 1, sizeof *column);
    *column = (struct table_column){title, {"", 1}, NOT_RANKED};
    column->cells = arena_new(arena, table->row_count, sizeof *column->cells);
    for (size_t row = 0; row < table->row_count; row++)
        column->cells[row] = (struct table_cell){gap_text, .value = NAN, .percent_of_best = NAN,
                                                 .percent_of_reference = NAN};
    *ARENA_APPEND(arena, table->columns, table->column_count) = column;
    return column;
}

void table_set_text(struct table_column *column, size_t row, const char *text)
{
    if (text != NULL && text[0] != '\0')
        column->cells[row].text = text;
}

void table_set_value(struct table *table, struct table_column *column, size_t row, double value,
                     struct scale scale)
{
    if (isnan(value))
        return;
    struct table_cell *cell = &column->cells[row];
    cell->value = value / scale.divisor;
    cell->decimals = scale.decimals;
    cell->text =
        arena_copy(table->report->arena, number_format_fixed(cell->value, scale.decimals).text);
}

static void set_interval(struct table *table, struct table_cell *cell,
                         const struct cell_spread *spread, struct scale scale)
{
    cell->low = spread->summary.low / scale.divisor;
    cell->high = spread->summary.high / scale.divisor;
    cell->count = spread->summary.count;
    cell->margin = arena_copy(table->report->arena, margin_format(spread, scale).text);
}

struct figure margin_format(const struct cell_spread *spread, struct scale scale)
{
    /* Rounded up: "± 0" would claim more than is known. */
    double step = pow(10, -scale.decimals);
    double margin = (spread->summary.high - spread->summary.mean) / scale.divisor;
    struct figure figure;
    snprintf(figure.text, sizeof figure.text, "± %.40s",
             number_format_fixed(ceil(margin / step) * step, scale.decimals).text);
    return figure;
}

bool footnotes_have(const struct footnotes *notes, unsigned number)
{
    for (size_t i = 0; i < notes->count; i++)
        if (notes->numbers[i] == number)
            return true;
    return false;
}

static void add_note_number(struct table *table, struct footnotes *notes, unsigned number)
{
    if (footnotes_have(notes, number))
        return;
    unsigned *place = ARENA_APPEND(table->report->arena, notes->numbers, notes->count);
    for (; place > notes->numbers && place[-1] > number; place--)
        place[0] = place[-1];
    *place = number;
}

void table_add_note(struct table *table, struct footnotes *notes, const char *text)
{
    unsigned number = (unsigned)json_get_integer(table->note_numbers, text);
    if (number == 0) {
        struct arena *arena = table->report->arena;
        *ARENA_APPEND(arena, table->notes, table->note_count) = arena_copy(arena, text);
        number = (unsigned)table->note_count;
        json_object_set_new_nocheck(table->note_numbers, text, json_integer(number));
    }
    add_note_number(table, notes, number);
}

void table_note_result(struct table *table, struct table_column *column, size_t row,
                       const struct compared_result *result)
{
    struct table_cell *cell = &column->cells[row];
    cell->result = result->id;
    if (result->deviations != NULL)
        table_add_note(table, &cell->notes, result->deviations->summary);
    for (size_t i = 0; result->flags != NULL && i < result->flags->list.count; i++)
        table_add_note(table, &cell->notes, result->flags->list.items[i].message);
    if (result->note != NULL)
        table_add_note(table, &cell->notes,
                       arena_format(table->report->arena, "Note: %s", result->note));
}

struct scale row_scale(const struct row *row, size_t run_count, enum unit_system units)
{
    struct spread spread = {0};
    bool whole = true;
    for (size_t run = 0; run < run_count; run++) {
        spread_add(&spread, row->cells[run].value);
        whole = whole && !(row->cells[run].value > floor(row->cells[run].value));
    }
    struct scale scale = scale_choose(row->metric->unit, units, spread);
    if (row->own_unit != NULL)
        scale.unit = row->own_unit;
    if (whole && scale.divisor == 1)
        scale.decimals = 0;
    return scale;
}

static const char *word_value(const struct report *report, const struct row *row, double number,
                              const struct verdict_word *word)
{
    if (isnan(number))
        return word != NULL ? word->title : "nothing";
    struct scale scale =
        scale_choose(row->metric->unit, report->options.units, (struct spread){number, number});
    return arena_format(report->arena, "%s%s%s", units_format_number(number / scale.divisor).text,
                        scale.unit[0] != '\0' ? " " : "", scale.unit);
}

const char *correction_describe(const struct report *report, const struct row *row,
                                const struct correction *correction)
{
    const char *note = correction->note != NULL ? correction->note : "";
    return arena_format(report->arena, "%s corrected from %s to %s%s%s", row->metric->title,
                        word_value(report, row, correction->computed, correction->computed_word),
                        word_value(report, row, correction->value, correction->word),
                        note[0] != '\0' ? ": " : "", note);
}

void table_add_row_of(struct table *table, const char *title, const struct line *line,
                      const struct row *row, enum unit_system units)
{
    struct table_column *column = table_add_column(table, title);
    column->numeric = !row->is_verdict;
    column->shows_row = true;
    if (!row->is_verdict && row == line_find_row(line, row->metric->name))
        column->chart = ids_name_row(table->report->arena, line, row);
    column->direction = row->metric->direction;
    column->scale = row_scale(row, table->row_count, units);
    for (size_t run = 0; run < table->row_count; run++) {
        struct table_cell *cell = &column->cells[run];
        table_set_value(table, column, run, row->cells[run].value, column->scale);
        if (row->cells[run].spread != NULL)
            set_interval(table, cell, row->cells[run].spread, column->scale);
        if (row->cells[run].word != NULL)
            table_set_text(column, run, row->cells[run].word->title);
        cell->rank = row->cells[run].rank;
        cell->place = row->cells[run].place;
        cell->percent_of_best = cell_percent_of_best(row, run);
        cell->percent_of_reference =
            cell_percent_of_reference(table->report->comparison, line, row, run);
        cell->incomparable = line->results[run].done && !line->results[run].ranked;

        const char *reason = cell_reason(line, row, run);
        const struct correction *correction = cell_correction(line, row, run);
        const char *pooling = cell_word_pooling(table->report->arena, line, row, run);
        if (pooling != NULL)
            table_add_note(table, &cell->notes, pooling);
        if (reason != NULL)
            table_add_note(table, &cell->notes, reason);
        if (correction != NULL)
            table_add_note(table, &cell->notes,
                           correction_describe(table->report, row, correction));
        table_note_result(table, column, run, &line->results[run]);
    }
}

struct table_column *table_add_scaled(struct table *table, const char *title, const double *values,
                                      struct scale scale)
{
    bool any = false, whole = true;
    for (size_t row = 0; row < table->row_count; row++) {
        double shown = values[row] / scale.divisor;
        any = any || !isnan(shown);
        whole = whole && !(shown > floor(shown));
    }
    if (!any)
        return NULL;
    struct table_column *column = table_add_column(table, title);
    column->numeric = true;
    column->scale = scale;
    if (whole)
        column->scale.decimals = 0;
    for (size_t row = 0; row < table->row_count; row++)
        table_set_value(table, column, row, values[row], column->scale);
    return column;
}

struct table_column *table_add_values(struct table *table, const char *title, const double *values,
                                      enum metric_unit unit, enum unit_system units)
{
    struct spread spread = {0};
    for (size_t row = 0; row < table->row_count; row++)
        spread_add(&spread, values[row]);
    return table_add_scaled(table, title, values, scale_choose(unit, units, spread));
}

static bool all_cells_have_note(const struct table *table, size_t row, unsigned number)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (!footnotes_have(&table->columns[column]->cells[row].notes, number))
            return false;
    return true;
}

/* What holds for a whole row is said once, beside its title. */
static void hoist_notes(struct table *table, size_t row)
{
    struct footnotes *shared = &table->rows[row].notes;
    const struct footnotes *first = &table->columns[0]->cells[row].notes;
    for (size_t i = 0; i < first->count; i++)
        if (all_cells_have_note(table, row, first->numbers[i]))
            add_note_number(table, shared, first->numbers[i]);
    for (size_t column = 0; shared->count > 0 && column < table->column_count; column++) {
        struct footnotes *notes = &table->columns[column]->cells[row].notes;
        size_t kept = 0;
        for (size_t i = 0; i < notes->count; i++)
            if (!footnotes_have(shared, notes->numbers[i]))
                notes->numbers[kept++] = notes->numbers[i];
        notes->count = kept;
    }
}

static bool is_empty(const struct table *table, const struct table_column *column)
{
    for (size_t row = 0; row < table->row_count; row++)
        if (column->cells[row].text != gap_text || column->cells[row].notes.count > 0)
            return false;
    return true;
}

void table_finish(struct table *table, struct section *section)
{
    size_t kept = 0;
    for (size_t column = 0; column < table->column_count; column++)
        if (!is_empty(table, table->columns[column]))
            table->columns[kept++] = table->columns[column];
    table->column_count = kept;
    if (kept == 0)
        return;
    for (size_t row = 0; row < table->row_count; row++)
        hoist_notes(table, row);
    table->section = section->id;
    *ARENA_APPEND(table->report->arena, section->tables, section->table_count) = table;
}

bool table_next_part(const struct table *table, struct table_part *part)
{
    enum { MOST_COLUMNS = 10 };
    size_t left = table->column_count - part->to, parts = (left + MOST_COLUMNS - 1) / MOST_COLUMNS;
    if (left > 0)
        *part = (struct table_part){part->to, part->to + (left + parts - 1) / parts};
    return left > 0;
}

const char *table_column_heading(const struct table *table, const struct table_column *column)
{
    if (column->scale.unit[0] == '\0' || text_equal(column->scale.unit, column->title))
        return column->title;
    return arena_format(table->report->arena, "%s (%s)", column->title, column->scale.unit);
}

const char *table_row_marks(const struct table *table, const struct table_row *row)
{
    if (row->run == NULL)
        return NULL;
    if (row->run != table->report->comparison->reference)
        return row->run->marks;
    return row->run->marks == NULL
               ? "reference"
               : arena_format(table->report->arena, "%s, reference", row->run->marks);
}

const char *table_row_heading(const struct table *table, const struct table_row *row)
{
    const char *marks = table_row_marks(table, row);
    return marks != NULL ? arena_format(table->report->arena, "%s (%s)", row->title, marks)
                         : row->title;
}

static bool has_rival(const struct table *table, const struct table_column *column, size_t row)
{
    for (size_t other = 0; other < table->row_count; other++)
        if (other != row && column->cells[other].rank > 0)
            return true;
    return false;
}

struct figure table_cell_standing(const struct table *table, const struct table_column *column,
                                  size_t row)
{
    const struct table_cell *cell = &column->cells[row];
    const struct compared_run *reference = table->report->comparison->reference;
    struct figure share = {{0}}, standing = {{0}};
    bool is_ranked = column->direction != NOT_RANKED;
    if (is_ranked && reference != NULL && table->rows[row].run != reference)
        share = number_format_change(cell->percent_of_reference);
    else if (is_ranked && reference == NULL && cell->place > 1 && !isnan(cell->percent_of_best))
        share = number_format_share(cell->percent_of_best);
    if (cell->rank == 0 || !has_rival(table, column, row))
        return share;
    snprintf(standing.text, sizeof standing.text, "#%u%s%.32s", cell->place,
             share.text[0] != '\0' ? ", " : "", share.text);
    return standing;
}

bool table_cell_is_gap(const struct table_cell *cell)
{
    return cell->text == gap_text;
}

bool table_cell_is_best(const struct table *table, const struct table_column *column, size_t row)
{
    for (size_t other = 0; column->cells[row].place == 1 && other < table->row_count; other++)
        if (column->cells[other].place > 1)
            return true;
    return false;
}

const struct table *report_find_table(const struct report *report, const char *id,
                                      struct error *error)
{
    for (size_t i = 0; i < report->section_count; i++)
        for (size_t table = 0; table < report->sections[i]->table_count; table++)
            if (text_equal(report->sections[i]->tables[table]->id, id))
                return report->sections[i]->tables[table];
    error_write(error, ERROR_NOT_FOUND, "this comparison has no table \"%.100s\"", id);
    return NULL;
}

bool section_names_table(const struct section *section, size_t table)
{
    return table == 0 && text_equal(section->title, section->tables[0]->title);
}
