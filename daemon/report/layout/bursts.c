/* The table that holds short bursts against their counterparts, which results_finish chose. */
#include "daemon/method/load_metrics.h"
#include "daemon/report/layout/tables.h"
#include "daemon/report/table.h"

static const struct counterpart *find_counterpart(const struct comparison *comparison,
                                                  const struct line *burst,
                                                  const struct line *other,
                                                  enum counterpart_role role)
{
    for (size_t run = 0; run < comparison->run_count; run++) {
        if (!burst->results[run].done || other->results[run].source == NULL)
            continue;
        const struct counterpart *counterpart = &burst->results[run].source->counterparts[role];
        if (counterpart->result == other->results[run].source)
            return counterpart;
    }
    return NULL;
}

/* The burst's own column comes first, in the unit of its first counterpart. */
static void add_columns(struct table *table, const struct line *burst, const char *label)
{
    const struct comparison *comparison = table->report->comparison;
    struct arena *arena = table->report->arena;
    size_t first = table->column_count;
    for (enum counterpart_role role = 0; role < COUNTERPART_ROLES; role++) {
        for (size_t i = 0; i < comparison->line_count; i++) {
            const struct line *other = comparison->lines[i];
            const struct counterpart *found = other->kind->offer != NULL
                                                  ? find_counterpart(comparison, burst, other, role)
                                                  : NULL;
            if (found == NULL)
                continue;
            const struct metric_spec *own =
                found->metric->unit == METRIC_IOPS ? &metric_iops : &metric_bytes_per_s;
            if (table->column_count == first)
                table_add_row_of(table, arena_format(arena, "%s: burst", label), burst,
                                 line_find_row(burst, own->name), UNITS_DECIMAL);
            const char *title = arena_format(arena, "%s: %s, in the test %s", label,
                                             counterpart_role_words[role], other->test);
            table_add_row_of(table, title, other, line_find_row(other, found->metric->name),
                             UNITS_DECIMAL);
        }
    }
}

static const char *label_burst(struct arena *arena, const struct sweep *sweep, size_t line)
{
    int percent = (int)sweep->lines[line]->point->occupied_percent;
    if (percent == 0)
        return sweep->labels[line];
    return arena_format(arena, "%s, %d%% full", sweep->labels[line], percent);
}

void tables_add_burst_against_sustained(struct report *report)
{
    struct section *section = NULL;
    struct table *table = table_new(report, "burst-against-sustained", "Burst against sustained");
    table->subtitle = "A burst is the best of a few short passes over a freshly written file";
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        struct section *own = report_shown_section(report, sweep->lines[0]->section);
        if (!sweep->kind->layout.bursts || own == NULL)
            continue;
        section = own;
        for (size_t line = 0; line < sweep->count; line++)
            add_columns(table, sweep->lines[line], label_burst(report->arena, sweep, line));
    }
    if (section != NULL)
        table_finish(table, section);
}
