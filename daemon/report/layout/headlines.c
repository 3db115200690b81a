#include "daemon/report/layout/headlines.h"

#include "proto/text.h"

enum { MOST_STAND_INS = 8 };

/* Of a kind with many main metrics, the ones that tell most. Other kinds show them all. */
static const char *const telling_metrics[][4] = {
    {"linear-write", "slc_bytes", "sustained_bytes_per_s"},
    {"degradation", "steady_iops"},
    {"slc-read", "evicted_bytes_per_s"},
    {"trim-stall", "disturbed_s"},
    {"thermal", "peak_c"},
    {"files", "copy_bytes_per_s"},
};

static bool stands_for_line(const struct sweep *sweep, const struct row *row)
{
    if (sweep->lead != NULL)
        return text_equal(row->metric.name, sweep->lead);
    for (size_t i = 0; i < COUNT_OF(telling_metrics); i++)
        if (text_equal(telling_metrics[i][0], sweep->kind))
            return text_find_word(telling_metrics[i] + 1, row->metric.name) >= 0;
    return row->metric.main && !row->is_verdict;
}

void headlines_add_line(struct report *report, const struct sweep *sweep, size_t place,
                        struct headline **headlines, size_t *count)
{
    const struct line *line = sweep->lines[place];
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        if (!stands_for_line(sweep, row))
            continue;
        const char *title = line->title;
        if (sweep->ambiguous)
            title = arena_format(report->arena, "%s (%s)", title, line->test);
        if (sweep->lead == NULL && row->own_unit == NULL)
            title = arena_format(report->arena, "%s: %s", title, row->metric.title);
        *ARENA_APPEND(report->arena, *headlines, *count) =
            (struct headline){sweep, place, row, title};
    }
}

/* Bursts flatter a drive, so they open a report only if it has nothing else. */
static bool opens_report(const struct sweep *sweep, size_t line)
{
    if (!sweep_is_headline(sweep, line) || text_equal(sweep->kind, "crystal"))
        return false;
    /* The mean of a set of traces stands for them. */
    return !text_equal(sweep->kind, "replay") || sweep->count == 1 ||
           text_equal(sweep->labels[line], "geometric mean");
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
