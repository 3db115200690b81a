/* The tables and findings of each test, and the headline figures. */
#include "daemon/report/layout/tables.h"

#include <math.h>

#include "daemon/report/layout/details.h"
#include "daemon/report/layout/headlines.h"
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

static void add_point_columns(struct table *table, const struct sweep *sweep, const char *metric)
{
    for (size_t i = 0; i < sweep->count; i++) {
        const struct row *row = line_find_row(sweep->lines[i], metric);
        if (has_column(table, row, metric == sweep->lead))
            table_add_row_of(table, sweep->labels[i], sweep->lines[i], row, sweep->units);
    }
}

static bool restates_speed(const struct row *row)
{
    return text_equal(row->metric.name, "read_bytes") ||
           text_equal(row->metric.name, "write_bytes");
}

static void add_line_columns(struct table *table, const struct sweep *sweep, bool verdicts)
{
    const struct line *line = sweep->lines[0];
    for (size_t i = 0; i < line->row_count; i++)
        if (line->rows[i].is_verdict == verdicts && !restates_speed(&line->rows[i]) &&
            has_column(table, &line->rows[i], line->rows[i].metric.main))
            table_add_row_of(table, line->rows[i].metric.title, line, &line->rows[i], sweep->units);
}

static void add_detail_column(struct table *table, const struct sweep *sweep,
                              const struct detail *detail)
{
    const struct row *row = detail_row(table->report, sweep->lines[0], detail);
    if (row != NULL)
        table_add_row_of(table, row->metric.title, sweep->lines[0], row, sweep->units);
}

/* What only some kinds have beside their metrics. */
static void add_detail_columns(struct table *table, const struct sweep *sweep)
{
    static const struct metric_spec specs[] = {
        {"low_bytes_per_s", "After the cache, from", METRIC_BYTES_PER_S, HIGHER_IS_BETTER},
        {"high_bytes_per_s", "After the cache, up to", METRIC_BYTES_PER_S, HIGHER_IS_BETTER},
        {"floor_bytes_per_s", "Floor of dips", METRIC_BYTES_PER_S, NOT_RANKED},
        {"idle_loss_percent", "Lost by idling", METRIC_PERCENT, NOT_RANKED},
        {"evicted_loss_percent", "Lost by eviction", METRIC_PERCENT, NOT_RANKED},
        {"throttle_c", "Throttles at", METRIC_CELSIUS, NOT_RANKED},
    };
    for (size_t i = 0; i < COUNT_OF(specs); i++)
        add_detail_column(table, sweep, &(struct detail){specs[i], specs[i].name});
}

static void add_sweep_tables(struct report *report, const struct sweep *sweep,
                             struct section *section)
{
    struct table *table = new_sweep_table(report, sweep, NULL, NULL);
    add_line_columns(table, sweep, true);
    if (sweep->count == 1) {
        add_line_columns(table, sweep, false);
        add_detail_columns(table, sweep);
        table_finish(table, section);
        return;
    }
    add_point_columns(table, sweep, sweep->lead);
    table_finish(table, section);
    if (text_equal(sweep->kind, "crystal") || text_equal(sweep->setting, "Block size"))
        return;
    table = new_sweep_table(report, sweep, "latency", "99th percentile latency");
    add_point_columns(table, sweep, "latency_p99_ns");
    table_finish(table, section);
}

/* How even each phase of a degradation test was. */
static void add_consistency_table(struct report *report, const struct sweep *sweep,
                                  struct section *section)
{
    static const char *const phases[][2] = {
        {"cache", "Cache"}, {"direct", "Direct write"}, {"steady", "Steady state"}};
    static const struct metric_spec figures[] = {
        {"variation_percent", "variation", METRIC_PERCENT, LOWER_IS_BETTER},
        {"p1_iops", "1st percentile", METRIC_IOPS, HIGHER_IS_BETTER},
        {"zero_s", "at zero", METRIC_SECONDS, NOT_RANKED},
    };
    struct table *table = new_sweep_table(report, sweep, "consistency", "consistency");
    for (size_t phase = 0; phase < COUNT_OF(phases); phase++) {
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            struct detail detail = {figures[i], figures[i].name, "consistency", "phase",
                                    phases[phase][0]};
            detail.metric.title =
                arena_format(report->arena, "%s: %s", phases[phase][1], figures[i].title);
            add_detail_column(table, sweep, &detail);
        }
    }
    table_finish(table, section);
}

static const char *word_finding(struct report *report, const struct line *line, size_t run)
{
    const struct compared_result *result = &line->results[run];
    const char *text = result->sentence;
    for (size_t i = 0; result->corrections != NULL && i < line->row_count; i++) {
        const struct row *row = &line->rows[i];
        const json_t *correction = cell_correction(line, row, run);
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

/* A test with a verdict has something to tell; the sentence of any other repeats its table. */
static void add_findings(struct report *report, const struct sweep *sweep, struct section *section)
{
    const struct line *line = sweep->lines[0];
    if (method_kind_verdicts(line->kind)->name == NULL ||
        (sweep->lead != NULL && section->finding_count > 0 &&
         text_equal(section->findings[section->finding_count - 1].title, line->test)))
        return;
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        if (line->results[run].sentence == NULL)
            continue;
        struct finding finding = {&report->comparison->runs[run], line->results[run].id,
                                  sweep->lead != NULL ? line->test : line->title,
                                  word_finding(report, line, run)};
        if (sweep->lead == NULL || !is_said(section, &finding))
            *ARENA_APPEND(report->arena, section->findings, section->finding_count) = finding;
    }
}

void report_add_tables(struct report *report)
{
    add_headline_table(report);
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        struct section *section = report_shown_section(report, sweep->lines[0]->section);
        if (section == NULL)
            continue;
        add_sweep_tables(report, sweep, section);
        if (text_equal(sweep->kind, "degradation"))
            add_consistency_table(report, sweep, section);
        add_findings(report, sweep, section);
    }
    tables_add_burst_against_sustained(report);
    tables_add_specs(report);
    tables_add_participants(report);
    tables_add_method(report);
}
