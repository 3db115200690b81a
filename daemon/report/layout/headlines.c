#include "daemon/report/layout/headlines.h"

enum { MOST_STAND_INS = 8 };

static bool stands_for_line(const struct sweep *sweep, size_t line, const struct row *row)
{
    const struct metric_spec *const *chosen = sweep->kind->layout.headlines;
    if (sweep->lead != NULL)
        return row == sweep_lead_row(sweep, line);
    if (chosen == NULL)
        return row->metric->main && !row->is_verdict;
    while (*chosen != NULL && *chosen != row->metric)
        chosen++;
    return *chosen != NULL;
}

void headlines_add_line(struct report *report, const struct sweep *sweep, size_t place,
                        struct headline **headlines, size_t *count)
{
    const struct line *line = sweep->lines[place];
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        if (!stands_for_line(sweep, place, row))
            continue;
        const char *title = line->title;
        if (sweep->ambiguous)
            title = arena_format(report->arena, "%s (%s)", title, line->test);
        /* A speed explains itself; a time does not. */
        if (sweep->lead == NULL ? row->own_unit == NULL : sweep->lead->unit == METRIC_NS)
            title = arena_format(report->arena, "%s: %s", title, row->metric->title);
        *ARENA_APPEND(report->arena, *headlines, *count) =
            (struct headline){sweep, place, row, title};
    }
}

/* Bursts flatter a drive, so they open a report only if it has nothing else. */
static bool opens_report(const struct sweep *sweep, size_t line)
{
    const struct layout *layout = &sweep->kind->layout;
    if (!sweep_is_headline(sweep, line) || layout->bursts)
        return false;
    if (layout->stands_for_list == NULL || sweep->count == 1)
        return true;
    return layout->stands_for_list(sweep->lines[line]->point);
}

size_t headlines_list(struct report *report, struct headline **headlines)
{
    size_t count = 0;
    *headlines = NULL;
    for (size_t i = 0; i < report->sweep_count; i++)
        for (size_t line = 0; line < report->sweeps[i]->count; line++)
            if (opens_report(report->sweeps[i], line))
                headlines_add_line(report, report->sweeps[i], line, headlines, &count);
    if (count > 0)
        return count;
    for (size_t i = 0; i < report->sweep_count && count < MOST_STAND_INS; i++)
        headlines_add_line(report, report->sweeps[i], 0, headlines, &count);
    return count;
}
