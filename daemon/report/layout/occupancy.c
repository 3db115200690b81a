#include "daemon/report/layout/occupancy.h"

#include "daemon/report/layout/headlines.h"
#include "daemon/report/layout/ids.h"

static const struct axis_spec occupancy_axis = {"occupied_percent", "How full the drive is"};

static bool is_same_test(const struct line *a, const struct line *b)
{
    if (a->kind != b->kind || !points_match_but_occupancy(a->point, b->point))
        return false;
    return points_match_but_occupancy(line_definition(a), line_definition(b));
}

/* The same test at the next level above this line's, or NULL. */
static struct line *find_fuller(const struct comparison *comparison, const struct line *line)
{
    struct line *found = NULL;
    for (size_t i = 0; i < comparison->line_count; i++) {
        struct line *other = comparison->lines[i];
        uint64_t percent = other->point->occupied_percent;
        if (percent <= line->point->occupied_percent ||
            (found != NULL && percent >= found->point->occupied_percent))
            continue;
        if (is_same_test(line, other))
            found = other;
    }
    return found;
}

static bool has_emptier(const struct comparison *comparison, const struct line *line)
{
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *other = comparison->lines[i];
        if (other->point->occupied_percent < line->point->occupied_percent &&
            is_same_test(line, other))
            return true;
    }
    return false;
}

static struct sweep make_sweep(struct report *report, const struct headline *figure)
{
    struct arena *arena = report->arena;
    const struct metric_spec *metric = figure->row->metric;
    struct sweep sweep = {
        .id = arena_format(arena, "%s-occupied",
                           ids_name_line(report, figure->sweep, figure->line, metric->name)),
        .title = arena_format(arena, "%s, as the drive fills", figure->title),
        .kind = figure->sweep->kind,
        .axis = &occupancy_axis,
        .lead = metric,
        .units = figure->sweep->units,
    };
    for (struct line *line = figure->sweep->lines[figure->line]; line != NULL;
         line = find_fuller(report->comparison, line))
        *ARENA_APPEND(arena, sweep.lines, sweep.count) = line;
    sweep.labels = arena_new(arena, sweep.count, sizeof *sweep.labels);
    for (size_t i = 0; i < sweep.count; i++) {
        int percent = (int)sweep.lines[i]->point->occupied_percent;
        sweep.labels[i] = percent > 0 ? arena_format(arena, "%d%% full", percent) : "Empty";
    }
    return sweep;
}

size_t occupancy_list_sweeps(struct report *report, struct sweep **sweeps)
{
    struct headline *figures = NULL;
    size_t figure_count = 0, count = 0;
    for (size_t i = 0; i < report->sweep_count; i++) {
        const struct sweep *sweep = report->sweeps[i];
        for (size_t place = 0; place < sweep->count; place++) {
            const struct line *line = sweep->lines[place];
            bool stands =
                sweep->axis == NULL || sweep_is_headline(sweep, place) || place + 1 == sweep->count;
            if (stands && find_fuller(report->comparison, line) != NULL &&
                !has_emptier(report->comparison, line))
                headlines_add_line(report, sweep, place, &figures, &figure_count);
        }
    }
    *sweeps = NULL;
    for (size_t i = 0; i < figure_count; i++)
        *ARENA_APPEND(report->arena, *sweeps, count) = make_sweep(report, &figures[i]);
    return count;
}
