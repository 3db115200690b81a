/* Groups of many drives: how each figure is distributed, which drives are odd, and whether a lot is
 * really two. */
#include <math.h>

#include "daemon/report/layout/decisions.h"
#include "daemon/report/layout/figures.h"
#include "daemon/report/layout/suspects.h"
#include "daemon/stats/lot.h"
#include "daemon/stats/thresholds.h"

struct lot {
    struct report *report;
    struct section *section;
    const struct compared_run *run;
    size_t column;
    struct figures figures;         /* those that several of its drives have */
    struct pooled_values *outliers; /* for each of those */
};

bool lots_are_wanted(const struct comparison *comparison)
{
    for (size_t run = 0; run < comparison->run_count; run++)
        if (comparison->runs[run].drive_count > 1)
            return true;
    return false;
}

/* From 0 to 1, whichever is the larger. */
static double measure_distance(double one, double other)
{
    return fabs(one - other) / fmax(fabs(one), fabs(other));
}

static bool is_size(const struct headline *figure)
{
    return figure->row->metric->unit == METRIC_BYTES;
}

/* For choosing the figure to speak of: a speed tells better than a size which drives are slow. */
static double weigh_distance(const struct headline *figure, double one, double other)
{
    double distance = measure_distance(one, other);
    return is_size(figure) ? distance - 1 : distance;
}

/* Some figures jump between equal drives: a ratio may rest on one request, and a size or a time is
 * a whole number of samples. */
static bool tells_drives_apart(const struct headline *figure, double one, double other)
{
    enum metric_unit unit = figure->row->metric->unit;
    if (unit == METRIC_RATIO ||
        (unit == METRIC_SECONDS && fabs(one - other) <= SAMPLED_DIFFERENCE_S))
        return false;
    return (unit != METRIC_BYTES && unit != METRIC_SECONDS) ||
           measure_distance(one, other) > SAMPLED_DIFFERENCE;
}

/* Those of its cell's outliers that remain when all the lot's figures are allowed for. */
static struct pooled_values confirm_outliers(const struct lot *lot, const struct headline *figure)
{
    const struct cell_spread *spread = figure_find_lot(figure, lot->column);
    struct pooled_values confirmed = {0};
    if (spread->outliers.count == 0)
        return confirmed;
    AUTO_ARENA struct arena scratch = {0};
    struct pooled_values values = figure_list_sorted(&scratch, figure, lot->column);
    double *sorted = arena_new(&scratch, values.count, sizeof *sorted);
    for (size_t i = 0; i < values.count; i++)
        sorted[i] = values.items[i].value;
    struct fences fences = lot_find_fences(sorted, values.count, lot->figures.count);
    for (size_t i = 0; i < values.count; i++)
        if ((sorted[i] < fences.low || sorted[i] > fences.high) &&
            tells_drives_apart(figure, sorted[i], spread->summary.median))
            *ARENA_APPEND(lot->report->arena, confirmed.items, confirmed.count) = values.items[i];
    return confirmed;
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
        const struct cell_spread *spread = figure_find_lot(figure, lot->column);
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
            table_set_value(table, columns[OUTLIERS], row, (double)lot->outliers[row].count,
                            counted);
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
        const struct cell_spread *spread = figure_find_lot(&lot->figures.items[i], lot->column);
        double median = spread->summary.median;
        for (size_t odd = 0; odd < lot->outliers[i].count; odd++) {
            struct pooled_value own = lot->outliers[i].items[odd];
            add_oddity(lot->report->arena, &oddities,
                       (struct oddity){&lot->figures.items[i], own, median,
                                       weigh_distance(&lot->figures.items[i], own.value, median)});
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
static struct lot_part find_slow_outliers(const struct lot *lot, const struct pooled_values *values,
                                          const struct headline *figure)
{
    const struct pooled_values *outliers = &lot->outliers[figure - lot->figures.items];
    double median = figure_find_lot(figure, lot->column)->summary.median;
    size_t count = 0;
    for (size_t i = 0; i < outliers->count; i++)
        count += (outliers->items[i].value > median) == wants_less(figure);
    if (wants_less(figure))
        return (struct lot_part){values, values->count - count, values->count};
    return (struct lot_part){values, 0, count};
}

static void tell(const struct lot *lot, const char *title, const char *text)
{
    if (text != NULL)
        section_add_finding(lot->report, lot->section, lot->run, title, text);
}

static const char *word_oddities(struct arena *arena, const struct oddities *oddities,
                                 size_t drives)
{
    enum { MOST_NAMED = 8 };
    AUTO_BUFFER struct buffer text = {0};
    buffer_format(&text, "%zu of the %zu drives stand%s out", oddities->count, drives,
                  oddities->count == 1 ? "s" : "");
    for (size_t i = 0; oddities->count <= MOST_NAMED && i < oddities->count; i++) {
        const struct member *member = oddities->items[i].own.member;
        buffer_add_text(&text, i == 0 ? ": " : ", ");
        if (member->serial != NULL)
            buffer_add_text(&text, member->serial);
        else
            buffer_format(&text, "run %lld", (long long)member->id);
    }
    return arena_format(arena, "%s.", text.data);
}

/* That of the oddest drive that is worse than its lot, or else of the oddest. */
static const struct headline *find_telling_figure(const struct oddities *oddities)
{
    for (size_t i = 0; i < oddities->count; i++) {
        const struct oddity *oddity = &oddities->items[i];
        if ((oddity->own.value > oddity->median) == wants_less(oddity->figure))
            return oddity->figure;
    }
    return oddities->items[0].figure;
}

/* The slow ones lie at one end of the lot. */
static const char *word_own_traits(struct arena *arena, struct lot_part slow)
{
    if (slow.from == slow.to)
        return "";
    struct lot_part rest = {slow.lot, 0, slow.from};
    if (slow.from == 0)
        rest = (struct lot_part){slow.lot, slow.to, slow.lot->count};
    AUTO_BUFFER struct buffer differences = {0};
    suspects_add_differences(&differences, slow, rest);
    if (differences.size == 0)
        return "";
    return arena_format(arena, " The slow one%s from the rest in: %s.",
                        slow.to - slow.from == 1 ? " differs" : "s differ", differences.data);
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
    const struct headline *figure = find_telling_figure(oddities);
    struct pooled_values values = figure_list_sorted(arena, figure, lot->column);
    struct lot_part slow = find_slow_outliers(lot, &values, figure);
    const char *named = word_oddities(arena, oddities, drives);
    tell(lot, "Outliers", arena_format(arena, "%s%s", named, word_own_traits(arena, slow)));
    return suspects_blame_bench(arena, slow);
}

struct division {
    const struct headline *figure; /* the one that parts them most; NULL if none does */
    size_t figure_count;
};

static struct division find_division(const struct lot *lot)
{
    struct division division = {0};
    double widest = -1;
    for (size_t i = 0; i < lot->figures.count; i++) {
        const struct headline *figure = &lot->figures.items[i];
        const struct cell_spread *spread = figure_find_lot(figure, lot->column);
        if (spread->split == 0 ||
            !tells_drives_apart(figure, spread->lower_median, spread->upper_median))
            continue;
        division.figure_count++;
        double weight = weigh_distance(figure, spread->lower_median, spread->upper_median);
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
        struct pooled_values values = figure_list_sorted(lot->report->arena, figure, lot->column);
        double one = find_median_of(&values, parts[0]), other = find_median_of(&values, parts[1]);
        if (tells_drives_apart(figure, one, other))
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
    const struct cell_spread *spread = figure_find_lot(figure, lot->column);
    struct pooled_values values = figure_list_sorted(report->arena, figure, lot->column);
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
    struct lot_part listed = find_slow_outliers(lot, &values, figure);
    if (listed.to - listed.from < weaker.to - weaker.from)
        add_population_table(lot, figure, weaker);
    return suspects_blame_bench(report->arena, weaker);
}

static void add_lot(struct report *report, struct section *section, const struct figures *all,
                    size_t column)
{
    struct lot lot = {report, section, &report->comparison->runs[column], column};
    for (size_t i = 0; i < all->count; i++)
        if (figure_find_lot(&all->items[i], column) != NULL)
            *ARENA_APPEND(report->arena, lot.figures.items, lot.figures.count) = all->items[i];
    if (lot.figures.count == 0)
        return;
    lot.outliers = arena_new(report->arena, lot.figures.count, sizeof *lot.outliers);
    for (size_t i = 0; i < lot.figures.count; i++)
        lot.outliers[i] = confirm_outliers(&lot, &lot.figures.items[i]);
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
