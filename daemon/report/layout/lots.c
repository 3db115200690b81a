/* Groups of many drives: how each figure is distributed, which drives are odd, and whether a lot is
 * really two. */
#include <math.h>

#include "daemon/report/chart.h"
#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/figures.h"
#include "daemon/report/layout/ids.h"
#include "daemon/report/layout/suspects.h"
#include "daemon/stats/lot.h"
#include "daemon/stats/thresholds.h"

struct lot {
    struct report *report;
    struct section *section;
    const struct compared_run *run;
    size_t column;
    struct figures figures; /* those that several of its drives have */
};

static const struct cell_spread *find_spread(const struct headline *figure, size_t column)
{
    const struct cell_spread *spread = figure->row->cells[column].spread;
    return spread != NULL && spread->basis == OVER_DRIVES ? spread : NULL;
}

bool lots_are_wanted(const struct comparison *comparison)
{
    for (size_t run = 0; run < comparison->run_count; run++)
        if (comparison->runs[run].drive_count > 1)
            return true;
    return false;
}

static struct pooled_values list_sorted(struct arena *arena, const struct headline *figure,
                                        size_t column)
{
    struct pooled_values values = cell_list_values(arena, figure_line(figure), figure->row, column);
    pooled_values_sort(&values);
    return values;
}

static void add_distribution_table(const struct lot *lot)
{
    enum { DRIVES, UNIT, LOWEST, MEDIAN, HIGHEST, MEAN, DEVIATION, OUTLIERS, COLUMNS };
    static const char *const titles[COLUMNS] = {"Drives",  "Unit", "Lowest",    "Median",
                                                "Highest", "Mean", "Deviation", "Outliers"};
    static const struct scale counted = {"", 1, 0};
    struct arena *arena = lot->report->arena;
    struct table *table = table_new_list(
        lot->report, arena_format(arena, "lot-run-%lld", (long long)lot->run->id),
        arena_format(arena, "%s: distribution", lot->run->label), "Figure", lot->figures.count);
    for (size_t i = 0; i < COLUMNS; i++)
        table_add_column(table, titles[i])->numeric = i != UNIT;
    struct table_column **columns = table->columns;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct headline *figure = &lot->figures.items[row];
        const struct cell_spread *spread = find_spread(figure, lot->column);
        const struct summary *summary = &spread->summary;
        struct scale scale = figure_scale(lot->report, figure);
        table->rows[row].title = figure->title;
        table_set_text(columns[UNIT], row, scale.unit);
        table_set_value(table, columns[DRIVES], row, (double)summary->count, counted);
        table_set_value(table, columns[LOWEST], row, summary->least, scale);
        table_set_value(table, columns[MEDIAN], row, summary->median, scale);
        table_set_value(table, columns[HIGHEST], row, summary->most, scale);
        table_set_value(table, columns[MEAN], row, summary->mean, scale);
        table_set_value(table, columns[DEVIATION], row, summary->deviation, scale);
        table_note_result(table, columns[MEAN], row, &figure_line(figure)->results[lot->column]);
        if (summary->count >= LEAST_LOT)
            table_set_value(table, columns[OUTLIERS], row, (double)spread->outliers.count, counted);
    }
    table_finish(table, lot->section);
}

/* A drive, with the figure in which it lies furthest from its lot. */
struct oddity {
    const struct headline *figure;
    struct pooled_value own;
    double median, distance;
    size_t figure_count;
};

struct oddities {
    struct oddity *items;
    size_t count;
};

/* From 0 to 1, whichever is the larger. */
static double measure_distance(double one, double other)
{
    return fabs(one - other) / fmax(fabs(one), fabs(other));
}

static void add_oddity(struct arena *arena, struct oddities *oddities, struct oddity found)
{
    size_t place = 0;
    while (place < oddities->count &&
           oddities->items[place].own.member->drive != found.own.member->drive)
        place++;
    if (place == oddities->count)
        *ARENA_APPEND(arena, oddities->items, oddities->count) = found;
    struct oddity *known = &oddities->items[place];
    found.figure_count = ++known->figure_count;
    if (found.distance > known->distance)
        *known = found;
}

static int compare_oddities(const void *left, const void *right)
{
    const struct oddity *a = left, *b = right;
    return (a->distance < b->distance) - (a->distance > b->distance);
}

static struct oddities find_oddities(const struct lot *lot)
{
    struct oddities oddities = {0};
    for (size_t i = 0; i < lot->figures.count; i++) {
        const struct cell_spread *spread = find_spread(&lot->figures.items[i], lot->column);
        double median = spread->summary.median;
        for (size_t odd = 0; odd < spread->outliers.count; odd++) {
            struct pooled_value own = spread->outliers.items[odd];
            add_oddity(lot->report->arena, &oddities,
                       (struct oddity){&lot->figures.items[i], own, median,
                                       measure_distance(own.value, median)});
        }
    }
    if (oddities.count > 1)
        qsort(oddities.items, oddities.count, sizeof *oddities.items, compare_oddities);
    return oddities;
}

static void add_outliers_table(const struct lot *lot, const struct oddities *oddities)
{
    enum { COUNT, FIGURE, OWN, MEDIAN, UNIT, COLUMNS };
    static const char *const titles[COLUMNS] = {"Odd figures", "The oddest", "This drive", "Median",
                                                "Unit"};
    struct arena *arena = lot->report->arena;
    const struct member **members = arena_new(arena, oddities->count, sizeof(struct member *));
    for (size_t row = 0; row < oddities->count; row++)
        members[row] = oddities->items[row].own.member;
    struct table *table = table_new_of_members(
        lot->report, arena_format(arena, "outliers-run-%lld", (long long)lot->run->id),
        arena_format(arena, "%s: outliers", lot->run->label), members, oddities->count);
    struct table_column *columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++) {
        columns[i] = table_add_column(table, titles[i]);
        columns[i]->numeric = i != FIGURE && i != UNIT;
    }
    for (size_t row = 0; row < oddities->count; row++) {
        const struct oddity *oddity = &oddities->items[row];
        struct scale scale = figure_scale(lot->report, oddity->figure);
        table_set_value(table, columns[COUNT], row, (double)oddity->figure_count,
                        (struct scale){"", 1, 0});
        table_set_text(columns[FIGURE], row, oddity->figure->title);
        table_set_value(table, columns[OWN], row, oddity->own.value, scale);
        table_set_value(table, columns[MEDIAN], row, oddity->median, scale);
        table_set_text(columns[UNIT], row, scale.unit);
        columns[OWN]->cells[row].result = oddity->own.result;
    }
    table_finish(table, lot->section);
}

static bool wants_less(const struct headline *figure)
{
    return figure->row->metric->direction == LOWER_IS_BETTER;
}

/* The figure's outliers on its worse side. */
static struct lot_part find_slow_outliers(const struct pooled_values *values,
                                          const struct headline *figure, size_t column)
{
    const struct cell_spread *spread = find_spread(figure, column);
    size_t count = 0;
    for (size_t i = 0; i < spread->outliers.count; i++)
        count += (spread->outliers.items[i].value > spread->summary.median) == wants_less(figure);
    if (wants_less(figure))
        return (struct lot_part){values, values->count - count, values->count};
    return (struct lot_part){values, 0, count};
}

static void tell(const struct lot *lot, const char *title, const char *text)
{
    if (text != NULL)
        section_add_finding(lot->report, lot->section, lot->run, title, text);
}

/* Returns what there is to say of the bench, or NULL. */
static const char *tell_outliers(const struct lot *lot, const struct oddities *oddities)
{
    struct arena *arena = lot->report->arena;
    size_t drives = lot->run->drive_count;
    if (drives < LEAST_LOT) {
        tell(lot, "Outliers",
             arena_format(arena, "%zu drives are too few to call one odd; that takes %d.", drives,
                          LEAST_LOT));
        return NULL;
    }
    if (oddities->count == 0) {
        tell(lot, "Outliers",
             arena_format(arena, "No single one of the %zu drives stands out.", drives));
        return NULL;
    }
    tell(lot, "Outliers",
         arena_format(arena, "%zu of the %zu drives stand%s out.", oddities->count, drives,
                      oddities->count == 1 ? "s" : ""));
    const struct headline *figure = oddities->items[0].figure;
    struct pooled_values values = list_sorted(arena, figure, lot->column);
    return suspects_blame_bench(arena, find_slow_outliers(&values, figure, lot->column));
}

struct division {
    const struct headline *figure; /* the one that parts them most; NULL if none does */
    size_t figure_count;
};

static bool is_size(const struct headline *figure)
{
    return figure->row->metric->unit == METRIC_BYTES;
}

/* A speed tells better than a size which of the two is the slow one. */
static struct division find_division(const struct lot *lot)
{
    struct division division = {0};
    double widest = -1;
    for (size_t i = 0; i < lot->figures.count; i++) {
        const struct headline *figure = &lot->figures.items[i];
        const struct cell_spread *spread = find_spread(figure, lot->column);
        if (spread->split == 0)
            continue;
        division.figure_count++;
        double distance = measure_distance(spread->lower_median, spread->upper_median);
        double weight = is_size(figure) ? distance - 1 : distance;
        if (weight >= widest) {
            widest = weight;
            division.figure = figure;
        }
    }
    return division;
}

/* Of another figure, over the drives of this part; NaN if none has it. */
static double find_median_of(const struct pooled_values *values, struct lot_part part)
{
    AUTO_FREE double *found = memory_new(values->count, sizeof *found);
    size_t count = 0;
    for (size_t i = 0; i < values->count; i++) {
        size_t place = part.from;
        while (place < part.to &&
               part.lot->items[place].member->drive != values->items[i].member->drive)
            place++;
        if (place < part.to)
            found[count++] = values->items[i].value;
    }
    return summary_of(found, count).median;
}

/* Such as that of the cache, which tells of other flash. */
static void add_size_differences(struct buffer *text, const struct lot *lot,
                                 const struct headline *dividing, const struct lot_part parts[2])
{
    for (size_t i = 0; i < lot->figures.count; i++) {
        const struct headline *figure = &lot->figures.items[i];
        if (!is_size(figure) || figure == dividing)
            continue;
        struct pooled_values values = list_sorted(lot->report->arena, figure, lot->column);
        double one = find_median_of(&values, parts[0]), other = find_median_of(&values, parts[1]);
        if (measure_distance(one, other) > SIZE_DIFFERENCE)
            buffer_format(text, "%s%s (%s against %s)", text->size > 0 ? "; " : "", figure->title,
                          figure_word_value(lot->report, figure, one),
                          figure_word_value(lot->report, figure, other));
    }
}

/* Half a lot is no outlier, and its drives must still be found. */
static void add_population_table(const struct lot *lot, const struct headline *figure,
                                 struct lot_part part)
{
    struct arena *arena = lot->report->arena;
    size_t count = part.to - part.from;
    const struct member **members = arena_new(arena, count, sizeof(struct member *));
    double *values = arena_new(arena, count, sizeof *values);
    for (size_t row = 0; row < count; row++) {
        members[row] = part.lot->items[part.from + row].member;
        values[row] = part.lot->items[part.from + row].value;
    }
    struct table *table = table_new_of_members(
        lot->report, arena_format(arena, "population-run-%lld", (long long)lot->run->id),
        arena_format(arena, "%s: the weaker population", lot->run->label), members, count);
    table_add_scaled(table, figure->title, values, figure_scale(lot->report, figure));
    table_finish(table, lot->section);
}

/* Returns what there is to say of the bench, or NULL. */
static const char *tell_populations(const struct lot *lot)
{
    struct report *report = lot->report;
    struct division division = find_division(lot);
    const struct headline *figure = division.figure;
    if (figure == NULL)
        return NULL;
    const struct cell_spread *spread = find_spread(figure, lot->column);
    struct pooled_values values = list_sorted(report->arena, figure, lot->column);
    struct lot_part parts[] = {{&values, 0, spread->split}, {&values, spread->split, values.count}};
    AUTO_BUFFER struct buffer text = {0}, differences = {0};
    buffer_format(
        &text,
        "The lot falls into two populations. In \"%s\", %zu drives lie around %s and %zu "
        "around %s",
        figure->title, spread->split, figure_word_value(report, figure, spread->lower_median),
        values.count - spread->split, figure_word_value(report, figure, spread->upper_median));
    if (division.figure_count > 1)
        buffer_format(&text, "; it also divides in %zu other figure%s", division.figure_count - 1,
                      division.figure_count > 2 ? "s" : "");
    suspects_add_differences(&differences, parts[0], parts[1]);
    add_size_differences(&differences, lot, figure, parts);
    if (differences.size > 0)
        buffer_format(&text, ". They also differ in: %s.", differences.data);
    else
        buffer_add_text(&text, ". Firmware, capacity and bench do not tell them apart, so their "
                               "controllers or flash may differ.");
    tell(lot, "Populations", arena_copy(report->arena, text.data));
    struct lot_part weaker = parts[wants_less(figure)];
    struct lot_part listed = find_slow_outliers(&values, figure, lot->column);
    if (listed.to - listed.from < weaker.to - weaker.from)
        add_population_table(lot, figure, weaker);
    return suspects_blame_bench(report->arena, weaker);
}

static void add_lot(struct report *report, struct section *section, const struct figures *all,
                    size_t column)
{
    struct lot lot = {report, section, &report->comparison->runs[column], column};
    for (size_t i = 0; i < all->count; i++)
        if (find_spread(&all->items[i], column) != NULL)
            *ARENA_APPEND(report->arena, lot.figures.items, lot.figures.count) = all->items[i];
    if (lot.figures.count == 0)
        return;
    struct oddities oddities = find_oddities(&lot);
    add_outliers_table(&lot, &oddities);
    add_distribution_table(&lot);
    const char *of_outliers = tell_outliers(&lot, &oddities);
    const char *of_populations = tell_populations(&lot);
    tell(&lot, "Bench", of_populations != NULL ? of_populations : of_outliers);
}

void tables_add_lots(struct report *report)
{
    struct section *section = report_shown_section(report, "lots");
    if (section == NULL)
        return;
    struct figures figures = figures_list(report, false);
    for (size_t column = 0; column < report->comparison->run_count; column++)
        add_lot(report, section, &figures, column);
}

/* A dot for each drive, in rising order: an outlier falls off an end, and two populations make a
 * step. */
static void add_distribution_plot(struct chart *chart, const struct headline *figure, size_t column)
{
    struct arena *arena = chart->report->arena;
    struct pooled_values values = list_sorted(arena, figure, column);
    struct plot *plot = chart_add_plot(chart, column, values.count);
    double divisor = figure_scale(chart->report, figure).divisor;
    double *x = arena_new(arena, values.count, sizeof *x);
    double *y = arena_new(arena, values.count, sizeof *y);
    for (size_t i = 0; i < values.count; i++) {
        x[i] = 100 * ((double)i + 0.5) / (double)values.count;
        y[i] = values.items[i].value / divisor;
    }
    plot->style = PLOT_DOTS;
    plot_note_result(chart, plot, &figure_line(figure)->results[column]);
    plot_set_thinned(chart, plot, x, y, values.count);
}

static void add_distribution_chart(struct report *report, struct section *section,
                                   const struct headline *figure)
{
    const char *ending = arena_format(report->arena, "%s-lot", figure->row->metric->name);
    struct chart *chart =
        chart_new(report, CHART_SERIES, ids_name_line(report, figure->sweep, figure->line, ending),
                  figure->title);
    if (chart == NULL)
        return;
    chart->pools = true;
    chart->subtitle = "A dot for each drive";
    chart->direction = figure->row->metric->direction;
    chart->x = (struct axis){"Drives, from the lowest figure to the highest", "%"};
    chart->y = (struct axis){figure->row->metric->title, figure_scale(report, figure).unit};
    for (size_t column = 0; column < report->comparison->run_count; column++)
        if (find_spread(figure, column) != NULL)
            add_distribution_plot(chart, figure, column);
    chart_finish(chart, section);
}

static bool is_remarkable(const struct report *report, const struct headline *figure)
{
    for (size_t column = 0; column < report->comparison->run_count; column++) {
        const struct cell_spread *spread = find_spread(figure, column);
        if (spread != NULL && (spread->outliers.count > 0 || spread->split > 0))
            return true;
    }
    return false;
}

/* The headline figures and those with something to see; any other is drawn when it is asked for. */
void charts_add_lots(struct report *report)
{
    struct section *section = report_shown_section(report, "lots");
    if (section == NULL)
        return;
    struct figures figures = figures_list(report, false);
    for (const struct headline *figure = figures.items; figure < figures.items + figures.count;
         figure++)
        if (report->only_chart != NULL || sweep_is_headline(figure->sweep, figure->line) ||
            is_remarkable(report, figure))
            add_distribution_chart(report, section, figure);
}
