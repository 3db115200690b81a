#include "daemon/cli/comparison_view.h"

#include <math.h>

#include "daemon/cli/describe.h"
#include "daemon/cli/terminal.h"
#include "proto/text.h"

enum { WIDTH_WITHOUT_TERMINAL = 120 };

static enum alignment column_alignment(const json_t *columns, size_t index)
{
    return json_get_flag(json_array_get(columns, index), "numeric") ? ALIGN_RIGHT : ALIGN_LEFT;
}

static void add_heading(struct table *table, const char *first, const json_t *columns,
                        const char *key)
{
    bool any = false;
    for (size_t i = 0; i < json_array_size(columns); i++)
        any |= json_get_text_or_empty(json_array_get(columns, i), key)[0] != '\0';
    if (!any)
        return;
    table_add(table, ALIGN_LEFT, first);
    for (size_t i = 0; i < json_array_size(columns); i++)
        table_add(table, column_alignment(columns, i),
                  json_get_text_or_empty(json_array_get(columns, i), key));
    table_end_row(table);
}

static void describe_notes(struct buffer *out, const json_t *noted)
{
    const json_t *notes = json_object_get(noted, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        buffer_format(out, " [%.0f]", json_number_value(json_array_get(notes, i)));
}

static void describe_cell(struct buffer *out, const json_t *cell, bool has_losers)
{
    double percent = json_get_number(cell, "percent_of_reference");
    if (has_losers && json_get_integer(cell, "place") == 1)
        buffer_add_char(out, '*');
    buffer_add_text(out, json_get_text_or_empty(cell, "text"));
    if (json_get_text(cell, "margin") != NULL)
        buffer_format(out, " %s", json_get_text(cell, "margin"));
    if (!isnan(percent))
        buffer_format(out, " (%.0f%%)", percent);
    describe_notes(out, cell);
}

static void add_row_title(struct table *table, enum alignment alignment, const json_t *row)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_add_text(&text, json_get_text_or_empty(row, "title"));
    describe_notes(&text, row);
    table_add(table, alignment, buffer_text(&text));
}

static bool has_losers(const json_t *rows, size_t column)
{
    for (size_t row = 0; row < json_array_size(rows); row++) {
        const json_t *cells = json_object_get(json_array_get(rows, row), "cells");
        if (json_get_integer(json_array_get(cells, column), "place") > 1)
            return true;
    }
    return false;
}

static void add_cell(struct table *table, const json_t *source, size_t row, size_t column)
{
    const json_t *rows = json_object_get(source, "rows");
    const json_t *cells = json_object_get(json_array_get(rows, row), "cells");
    AUTO_BUFFER struct buffer text = {0};
    describe_cell(&text, json_array_get(cells, column), has_losers(rows, column));
    table_add(table, column_alignment(json_object_get(source, "columns"), column),
              buffer_text(&text));
}

static void lay_out_upright(struct table *table, const json_t *source)
{
    const json_t *columns = json_object_get(source, "columns");
    const json_t *rows = json_object_get(source, "rows");
    add_heading(table, json_get_text_or_empty(source, "heading"), columns, "title");
    add_heading(table, "", columns, "unit");
    for (size_t row = 0; row < json_array_size(rows); row++) {
        add_row_title(table, ALIGN_LEFT, json_array_get(rows, row));
        for (size_t column = 0; column < json_array_size(columns); column++)
            add_cell(table, source, row, column);
        table_end_row(table);
    }
}

/* A line for each of the source's columns, led by its title and unit. */
static void lay_out_turned(struct table *table, const json_t *source)
{
    const json_t *columns = json_object_get(source, "columns");
    const json_t *rows = json_object_get(source, "rows");
    table_add(table, ALIGN_LEFT, "");
    table_add(table, ALIGN_LEFT, "");
    for (size_t row = 0; row < json_array_size(rows); row++)
        add_row_title(table, column_alignment(columns, json_array_size(columns) - 1),
                      json_array_get(rows, row));
    for (size_t column = 0; column < json_array_size(columns); column++) {
        table_end_row(table);
        table_add(table, ALIGN_LEFT,
                  json_get_text_or_empty(json_array_get(columns, column), "title"));
        table_add(table, ALIGN_LEFT,
                  json_get_text_or_empty(json_array_get(columns, column), "unit"));
        for (size_t row = 0; row < json_array_size(rows); row++)
            add_cell(table, source, row, column);
    }
}

static void print_to_fit(const json_t *source)
{
    size_t width =
        terminal_size(STDOUT_FILENO, (struct winsize){.ws_col = WIDTH_WITHOUT_TERMINAL}).ws_col;
    AUTO_TABLE struct table upright = {0};
    AUTO_TABLE struct table turned = {0};
    lay_out_upright(&upright, source);
    lay_out_turned(&turned, source);
    if (table_width(&upright) > width && table_width(&turned) <= width)
        table_print(&turned);
    else
        table_print_within(&upright, width);
}

void comparison_view_print_table(const json_t *source)
{
    const json_t *notes = json_object_get(source, "notes");
    const char *subtitle = json_get_text_or_empty(source, "subtitle");
    terminal_say(stdout, "%s", json_get_text_or_empty(source, "title"));
    if (subtitle[0] != '\0')
        terminal_say(stdout, "%s", subtitle);
    print_to_fit(source);
    for (size_t i = 0; i < json_array_size(notes); i++)
        terminal_say(stdout, "[%zu] %s", i + 1, json_string_value(json_array_get(notes, i)));
}

static const char *run_label(const json_t *runs, int64_t id)
{
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (json_get_integer(json_array_get(runs, i), "id") == id)
            return drive_name(json_array_get(runs, i));
    return "";
}

static void print_summary(const json_t *section)
{
    const json_t *paragraphs = json_object_get(section, "summary");
    for (size_t i = 0; i < json_array_size(paragraphs); i++) {
        putchar('\n');
        terminal_say(stdout, "%s", json_string_value(json_array_get(paragraphs, i)));
    }
}

static void print_statements(char sign, const json_t *statements)
{
    for (size_t i = 0; i < json_array_size(statements); i++)
        terminal_say(stdout, "  %c %s", sign,
                     json_get_text_or_empty(json_array_get(statements, i), "text"));
}

static void print_assessments(const json_t *section, const json_t *runs)
{
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(section, "assessments"), index, item) {
        putchar('\n');
        terminal_say(stdout, "%s. %s", run_label(runs, json_get_integer(item, "run")),
                     json_get_text_or_empty(item, "text"));
        print_statements('+', json_object_get(item, "strengths"));
        print_statements('-', json_object_get(item, "weaknesses"));
    }
}

static void print_section(const json_t *section, const json_t *runs)
{
    size_t index;
    const json_t *item;
    putchar('\n');
    terminal_say(stdout, "== %s (%s) ==", json_get_text_or_empty(section, "title"),
                 json_get_text_or_empty(section, "id"));
    print_summary(section);
    json_array_foreach (json_object_get(section, "tables"), index, item) {
        putchar('\n');
        comparison_view_print_table(item);
    }
    json_array_foreach (json_object_get(section, "findings"), index, item) {
        if (index == 0)
            putchar('\n');
        terminal_say(stdout, "%s. %s: %s", run_label(runs, json_get_integer(item, "run")),
                     json_get_text_or_empty(item, "title"), json_get_text_or_empty(item, "text"));
    }
    print_assessments(section, runs);
}

static void name_other_sections(const json_t *sections)
{
    AUTO_BUFFER struct buffer ids = {0};
    for (size_t i = 0; i < json_array_size(sections); i++)
        if (!json_get_flag(json_array_get(sections, i), "shown"))
            buffer_format(&ids, "%s%s", ids.size > 0 ? "," : "",
                          json_get_text_or_empty(json_array_get(sections, i), "id"));
    if (ids.size == 0)
        return;
    putchar('\n');
    terminal_say(stdout, "There is more with --sections %s", ids.data);
}

static bool share_marks(const json_t *runs)
{
    const json_t *first = json_object_get(json_array_get(runs, 0), "marks");
    for (size_t i = 1; i < json_array_size(runs); i++)
        if (!json_equal(first, json_object_get(json_array_get(runs, i), "marks")))
            return false;
    return json_array_size(runs) > 1;
}

static void print_run_marks(const char *name, const json_t *run)
{
    AUTO_BUFFER struct buffer marks = {0};
    const json_t *words = json_object_get(run, "marks");
    for (size_t i = 0; i < json_array_size(words); i++)
        buffer_format(&marks, "%s%s", i > 0 ? ", " : "",
                      json_string_value(json_array_get(words, i)));
    if (marks.size > 0)
        terminal_say(stdout, "%s: %s", name, marks.data);
}

static void print_marks(const json_t *runs)
{
    if (share_marks(runs)) {
        print_run_marks("Each of them", json_array_get(runs, 0));
        return;
    }
    for (size_t i = 0; i < json_array_size(runs); i++)
        print_run_marks(drive_name(json_array_get(runs, i)), json_array_get(runs, i));
}

/* Of a lot that was compared drive by drive. */
static void suggest_grouping(const json_t *runs)
{
    enum { MANY_OF_A_MODEL = 13 };
    const char *model = json_get_text(json_array_get(runs, 0), "model");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        count += text_equal(json_get_text(json_array_get(runs, i), "model"), model);
    if (count >= MANY_OF_A_MODEL)
        terminal_say(stdout,
                     "With --group model they stand as one lot, and its odd drives are named.");
}

void comparison_view_print(const json_t *comparison)
{
    const json_t *runs = json_object_get(comparison, "runs");
    terminal_say(stdout, "%s%s", json_get_text_or_empty(comparison, "title"),
                 json_array_size(runs) > 1 ? " (* marks first places)" : "");
    size_t index;
    const json_t *item;
    print_marks(runs);
    if (json_get_text(comparison, "intervals") != NULL)
        terminal_say(stdout, "%s", json_get_text(comparison, "intervals"));
    describe_print_remarks("", json_object_get(comparison, "notes"));
    json_array_foreach (json_object_get(comparison, "sections"), index, item)
        if (json_get_flag(item, "shown"))
            print_section(item, runs);
    name_other_sections(json_object_get(comparison, "sections"));
    suggest_grouping(runs);
}

void comparison_view_print_league(const json_t *league)
{
    const json_t *runs = json_object_get(league, "runs");
    const json_t *conclusions = json_array_get(json_object_get(league, "sections"), 0);
    const json_t *table = json_array_get(json_object_get(conclusions, "tables"), 0);
    terminal_say(stdout, "%s (%s drives)", json_get_text_or_empty(league, "title"),
                 json_get_text_or_empty(json_array_get(runs, 0), "target"));
    describe_print_remarks("", json_object_get(league, "notes"));
    print_summary(conclusions);
    putchar('\n');
    if (table != NULL)
        comparison_view_print_table(table);
    else if (json_array_size(runs) == 1)
        terminal_say(stdout, "Only %s has finished it.", drive_name(json_array_get(runs, 0)));
}
