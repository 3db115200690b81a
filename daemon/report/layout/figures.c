#include "daemon/report/layout/figures.h"

#include "daemon/method/kind.h"

static bool is_listed(const struct figures *figures, size_t from, const struct row *row)
{
    for (size_t i = from; i < figures->count; i++)
        if (figures->items[i].row == row)
            return true;
    return false;
}

static void add_line(struct report *report, struct figures *figures, const struct sweep *sweep,
                     size_t place, bool with_tail_latencies)
{
    const struct line *line = sweep->lines[place];
    const struct layout *layout = &line->kind->layout;
    size_t from = figures->count;
    headlines_add_line(report, sweep, place, &figures->items, &figures->count);
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        bool wanted = layout->points == POINTS_APART
                          ? row->metric->main
                          : with_tail_latencies && row->metric == layout->second_lead;
        if (!wanted || is_listed(figures, from, row))
            continue;
        const char *title = arena_format(report->arena, "%s: %s", line->title, row->metric->title);
        *ARENA_APPEND(report->arena, figures->items, figures->count) =
            (struct headline){sweep, place, row, title};
    }
}

struct figures figures_list(struct report *report, bool with_tail_latencies)
{
    struct figures figures = {0};
    for (size_t i = 0; i < report->sweep_count; i++)
        for (size_t place = 0; place < report->sweeps[i]->count; place++)
            add_line(report, &figures, report->sweeps[i], place, with_tail_latencies);
    size_t kept = 0;
    for (size_t i = 0; i < figures.count; i++)
        if (figures.items[i].row->metric->direction != NOT_RANKED)
            figures.items[kept++] = figures.items[i];
    figures.count = kept;
    return figures;
}

const struct line *figure_line(const struct headline *figure)
{
    return figure->sweep->lines[figure->line];
}

struct scale figure_scale(const struct report *report, const struct headline *figure)
{
    return row_scale(figure->row, report->comparison->run_count, figure->sweep->units);
}

const char *figure_word_value(const struct report *report, const struct headline *figure,
                              double value)
{
    struct scale scale = figure_scale(report, figure);
    return arena_format(report->arena, "%s%s%s", units_format_number(value / scale.divisor).text,
                        scale.unit[0] != '\0' ? " " : "", scale.unit);
}

const struct cell_spread *figure_find_lot(const struct headline *figure, size_t column)
{
    const struct cell_spread *spread = figure->row->cells[column].spread;
    if (spread == NULL || spread->basis != OVER_DRIVES)
        return NULL;
    /* Such as the size of a cache that none of them shows. */
    bool is_void = figure->row->cells[column].reason != NULL && spread->summary.most == 0;
    return is_void ? NULL : spread;
}

struct pooled_values figure_list_sorted(struct arena *arena, const struct headline *figure,
                                        size_t column)
{
    struct pooled_values values = cell_list_values(arena, figure_line(figure), figure->row, column);
    pooled_values_sort(&values);
    return values;
}
