/* The tables and findings of each test, and the headline figures. */
#include "daemon/report/layout/tables.h"

#include <ctype.h>
#include <math.h>

#include "daemon/report/conclusions/conclusions.h"
#include "daemon/report/layout/abridged.h"
#include "daemon/report/layout/claims.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/headlines.h"
#include "daemon/report/layout/occupancy.h"
#include "daemon/report/table.h"
#include "proto/text.h"

static void add_headline_table(struct report *report)
{
    struct section *section = report_shown_section(report, "headline");
    if (section == NULL)
        return;
    struct headline *headlines;
    size_t count = headlines_list(report, &headlines);
    struct table *table = table_new(report, "headline", "Headline figures");
    for (size_t i = 0; i < count; i++) {
        const struct sweep *sweep = headlines[i].sweep;
        table_add_row_of(table, headlines[i].title, sweep->lines[headlines[i].line],
                         headlines[i].row, sweep->units);
    }
    table_finish(table, section);
}

static struct table *new_sweep_table(struct report *report, const struct sweep *sweep,
                                     const char *ending, const char *detail)
{
    struct table *table = table_new(report, sweep->id, sweep->title);
    table->subtitle = sweep->subtitle;
    if (ending != NULL) {
        table->id = arena_format(report->arena, "%s-%s", sweep->id, ending);
        table->title = arena_format(report->arena, "%s: %s", sweep->title, detail);
    }
    return table;
}

/* A lesser figure that no run has would only be a column of dashes. */
static bool has_column(const struct table *table, const struct row *row, bool essential)
{
    for (size_t run = 0; row != NULL && run < table->row_count; run++)
        if (essential || !isnan(row->cells[run].value))
            return true;
    return false;
}

static void add_point_columns(struct table *table, const struct sweep *sweep,
                              const struct metric_spec *metric)
{
    for (size_t i = 0; i < sweep->count; i++) {
        const struct row *row = line_find_row(sweep->lines[i], metric->name);
        if (has_column(table, row, metric == sweep->lead))
            table_add_row_of(table, sweep->labels[i], sweep->lines[i], row, sweep->units);
    }
}

static void add_line_columns(struct table *table, const struct sweep *sweep, bool verdicts)
{
    const struct line *line = sweep->lines[0];
    for (size_t i = 0; i < line->row_count; i++)
        if (line->rows[i].is_verdict == verdicts && !line->rows[i].metric->aside &&
            has_column(table, &line->rows[i], line->rows[i].metric->main))
            table_add_row_of(table, line->rows[i].metric->title, line, &line->rows[i],
                             sweep->units);
}

static void add_sweep_tables(struct report *report, const struct sweep *sweep,
                             struct section *section)
{
    struct table *table = new_sweep_table(report, sweep, NULL, NULL);
    add_line_columns(table, sweep, true);
    if (sweep->count == 1) {
        add_line_columns(table, sweep, false);

        table_finish(table, section);
        return;
    }
    add_point_columns(table, sweep, sweep->lead);
    table_finish(table, section);
    const struct metric_spec *second = sweep->kind->layout.second_lead;
    /* Requests of different sizes have no latency in common. */
    if (second == NULL || (sweep->axis != NULL && text_equal(sweep->axis->key, "block_bytes")))
        return;
    char *detail = arena_format(report->arena, "%s", second->title);
    detail[0] = (char)tolower((unsigned char)detail[0]);
    table = new_sweep_table(report, sweep, second->unit == METRIC_NS ? "latency" : "more", detail);
    add_point_columns(table, sweep, second);
    table_finish(table, section);
}

static void add_declared_table(struct report *report, const struct sweep *sweep,
                               const struct table_spec *spec, struct section *section)
{
    if (spec->of_sweeps && sweep->count == 1)
        return;
    struct table *table = new_sweep_table(report, sweep, spec->ending, spec->detail);
    for (size_t i = 0; i < sweep->count; i++) {
        if (spec->of_mixes && sweep->lines[i]->point->access.read_percent % 100 == 0)
            continue;
        for (const struct metric_spec *const *metric = spec->metrics; *metric != NULL; metric++) {
            const struct row *row = line_find_row(sweep->lines[i], (*metric)->name);
            const char *title = (*metric)->title;
            if (sweep->count > 1)
                title = arena_format(report->arena, "%s: %s", sweep->labels[i], title);
            if (has_column(table, row, false))
                table_add_row_of(table, title, sweep->lines[i], row, sweep->units);
        }
    }
    table_finish(table, section);
}

/* NULL if the result has none. */
static const char *word_finding(struct report *report, const struct line *line, size_t run)
{
    const struct compared_result *result = &line->results[run];
    const char *text =
        result->done ? result_finding(result->source, line->units, report->arena) : NULL;
    if (text == NULL)
        return NULL;
    if (result->reading_count > 1)
        return arena_format(report->arena, "%s [One of %zu results, from run %lld]", text,
                            result->reading_count, (long long)result->source->run);
    for (size_t i = 0; i < line->row_count; i++) {
        const struct row *row = &line->rows[i];
        const struct correction *correction = cell_correction(line, row, run);
        if (correction != NULL)
            text = arena_format(report->arena, "%s [%s]", text,
                                correction_describe(report, row, correction));
    }
    return result->excluded ? arena_format(report->arena, "%s [%s]", text, result->reason) : text;
}

static bool is_said(const struct section *section, const struct finding *finding)
{
    for (size_t i = 0; i < section->finding_count; i++)
        if (section->findings[i].run == finding->run &&
            text_equal(section->findings[i].text, finding->text))
            return true;
    return false;
}

static void add_line_findings(struct report *report, const struct line *line, const char *title,
                              struct section *section)
{
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        struct finding finding = {&report->comparison->runs[run], line->results[run].id, title,
                                  word_finding(report, line, run)};
        if (finding.text != NULL && (title == line->title || !is_said(section, &finding)))
            *ARENA_APPEND(report->arena, section->findings, section->finding_count) = finding;
    }
}

/* A test with a verdict has something to tell; the sentence of most others repeats their table.
 * Where points share a verdict, the first tells it. */
static void add_findings(struct report *report, const struct sweep *sweep, struct section *section)
{
    const struct line *first = sweep->lines[0];
    if (sweep->kind->layout.tells) {
        for (size_t i = 0; i < sweep->count; i++)
            add_line_findings(report, sweep->lines[i], sweep->lines[i]->title, section);
        return;
    }
    bool told = sweep->lead != NULL && section->finding_count > 0 &&
                text_equal(section->findings[section->finding_count - 1].title, first->test);
    if (sweep->kind->verdicts != NULL && !told)
        add_line_findings(report, first, sweep->lead != NULL ? first->test : first->title, section);
}

static void add_occupancy_tables(struct report *report)
{
    struct sweep *sweeps;
    size_t count = occupancy_list_sweeps(report, &sweeps);
    for (const struct sweep *sweep = sweeps; count > 0; sweep++, count--) {
        struct section *section = report_shown_section(report, sweep->lines[0]->section);
        if (section == NULL)
            continue;
        struct table *table = new_sweep_table(report, sweep, NULL, NULL);
        add_point_columns(table, sweep, sweep->lead);
        table_finish(table, section);
    }
}

void report_add_tables(struct report *report)
{
    conclusions_add_text(report);
    tables_add_acceptance(report);
    tables_add_changes(report);
    tables_add_lots(report);
    add_headline_table(report);
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        struct section *section = report_shown_section(report, sweep->lines[0]->section);
        if (section == NULL)
            continue;
        add_sweep_tables(report, sweep, section);
        const struct table_spec *spec = sweep->kind->layout.tables;
        for (; spec != NULL && spec->ending != NULL; spec++)
            add_declared_table(report, sweep, spec, section);
        add_findings(report, sweep, section);
    }
    add_occupancy_tables(report);
    tables_add_burst_against_sustained(report);
    tables_add_specs(report);
    tables_add_participants(report);
    tables_add_method(report);
    if (report->options.abridged)
        abridge_tables(report);
}
