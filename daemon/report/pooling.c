#include "daemon/report/pooling.h"

#include <math.h>
#include <string.h>

#include "daemon/report/pool_remarks.h"
#include "daemon/stats/lot.h"

const char *const pool_basis_words[] = {"repeats", "runs", "drives"};

static struct read_value get_value(const struct reading *reading, const struct row *row)
{
    return row->slot < reading->value_count ? reading->values[row->slot] : (struct read_value){NAN};
}

/* Equal for readings that are one repeat, run or drive. */
static int64_t identify(const struct reading *reading, enum pool_basis basis)
{
    const int64_t ids[] = {reading->id, reading->member->id, reading->member->drive};
    return ids[basis];
}

/* There must be room for the result's pooled_count. */
static size_t gather_values(const struct compared_result *own, const struct row *row,
                            struct pooled_value *values)
{
    size_t count = 0, terms = 0;
    int64_t last = 0;
    for (size_t i = 0; i < own->reading_count; i++) {
        const struct reading *reading = &own->readings[i];
        double value = get_value(reading, row).value;
        if (isnan(value))
            continue;
        if (count == 0 || identify(reading, own->basis) != last) {
            values[count++].value = 0;
            terms = 0;
        }
        last = identify(reading, own->basis);
        double mean = values[count - 1].value;
        terms++;
        mean = terms == 1 ? value : mean + (value - mean) / (double)terms;
        values[count - 1] = (struct pooled_value){mean, reading->member, reading->id};
    }
    return count;
}

struct pooled_values cell_list_values(struct arena *arena, const struct line *line,
                                      const struct row *row, size_t run)
{
    const struct compared_result *own = &line->results[run];
    struct pooled_value *items = arena_new(arena, own->pooled_count, sizeof *items);
    return (struct pooled_values){items, gather_values(own, row, items)};
}

static int compare_values(const void *left, const void *right)
{
    const struct pooled_value *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

void pooled_values_sort(struct pooled_values *values)
{
    if (values->count > 1)
        qsort(values->items, values->count, sizeof *values->items, compare_values);
}

static void find_oddities(struct arena *arena, struct cell_spread *spread, const double *sorted,
                          struct pooled_values values)
{
    struct fences fences = lot_find_fences(sorted, values.count, 1);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i].value < fences.low || values.items[i].value > fences.high)
            *ARENA_APPEND(arena, spread->outliers.items, spread->outliers.count) = values.items[i];
    size_t split = spread->basis == OVER_DRIVES ? lot_find_split(sorted, values.count) : 0;
    if (split == 0)
        return;
    spread->split = split;
    spread->lower_median = sorted_median(sorted, split);
    spread->upper_median = sorted_median(sorted + split, values.count - split);
}

/* The reason of a mean is that of most of its values; without any value, the first one's. */
static const char *pool_reason(const struct compared_result *own, const struct row *row)
{
    const char *first = NULL;
    size_t valued = 0, doubted = 0;
    for (size_t i = 0; i < own->reading_count; i++) {
        struct read_value read = get_value(&own->readings[i], row);
        if (isnan(read.value))
            continue;
        valued++;
        doubted += read.reason != NULL;
        first = first != NULL ? first : read.reason;
    }
    if (valued == 0)
        return get_value(own->readings, row).reason;
    return 2 * doubted > valued ? first : NULL;
}

static struct cell pool_figure(struct arena *arena, const struct compared_result *own,
                               const struct row *row)
{
    AUTO_FREE struct pooled_value *items = memory_new(own->pooled_count, sizeof *items);
    struct pooled_values values = {items, gather_values(own, row, items)};
    struct cell cell = {values.count > 0 ? items[0].value : NAN, .reason = pool_reason(own, row)};
    if (values.count < 2)
        return cell;
    AUTO_FREE double *sorted = memory_new(values.count, sizeof *sorted);
    for (size_t i = 0; i < values.count; i++)
        sorted[i] = items[i].value;
    struct cell_spread *spread = arena_new(arena, 1, sizeof *spread);
    *spread = (struct cell_spread){summary_of(sorted, values.count), own->basis};
    find_oddities(arena, spread, sorted, values);
    cell.value = spread->summary.mean;
    cell.spread = spread;
    return cell;
}

enum { MOST_WORDS = 16 };

struct word_counts {
    const struct verdict_word *words[MOST_WORDS];
    size_t counts[MOST_WORDS];
    size_t count;
};

static struct word_counts count_words(const struct compared_result *own, const struct row *row)
{
    struct word_counts found = {0};
    for (size_t i = 0; i < own->reading_count; i++) {
        const struct verdict_word *word = get_value(&own->readings[i], row).word;
        if (word == NULL)
            continue;
        size_t place = 0;
        while (place < found.count && strcmp(found.words[place]->name, word->name) != 0)
            place++;
        if (place == found.count && place < MOST_WORDS)
            found.words[found.count++] = word;
        if (place < found.count)
            found.counts[place]++;
    }
    return found;
}

/* The commonest word, unless one fails the drive: damage in one repeat of three is damage. */
static struct cell pool_verdict(const struct compared_result *own, const struct row *row)
{
    struct word_counts found = count_words(own, row);
    size_t chosen = 0;
    for (size_t i = 1; i < found.count; i++) {
        bool by_count =
            own->basis == OVER_DRIVES || found.words[i]->fails == found.words[chosen]->fails;
        if (by_count ? found.counts[i] > found.counts[chosen] : found.words[i]->fails)
            chosen = i;
    }
    return (struct cell){NAN, found.words[chosen]};
}

static struct cell pool_cell(struct arena *arena, const struct compared_result *own,
                             const struct row *row)
{
    if (own->reading_count > 1)
        return row->is_verdict ? pool_verdict(own, row) : pool_figure(arena, own, row);
    struct read_value read = get_value(own->readings, row);
    if (row->is_verdict)
        return (struct cell){NAN, read.word};
    return (struct cell){read.value, .reason = read.reason};
}

const char *cell_word_pooling(struct arena *arena, const struct line *line, const struct row *row,
                              size_t run)
{
    const struct compared_result *own = &line->results[run];
    if (own->reading_count < 2)
        return NULL;
    if (!row->is_verdict) {
        size_t count = cell_summary(&row->cells[run]).count;
        if (count == 0 || count == own->pooled_count)
            return NULL;
        return arena_format(arena, "Only %zu of %zu %s have this figure", count, own->pooled_count,
                            pool_basis_words[own->basis]);
    }
    struct word_counts found = count_words(own, row);
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; found.count > 1 && i < found.count; i++)
        buffer_format(&text, "%s%s (%zu)", i == 0 ? "The results differ: " : ", ",
                      found.words[i]->title, found.counts[i]);
    return arena_copy(arena, text.data);
}

/* One that is ranked; else one that counts, one that is done, or any. */
static struct reading choose_model(const struct compared_result *own, size_t ranked_variant)
{
    const struct reading *chosen = own->readings;
    int best = -1;
    for (const struct reading *reading = own->readings;
         reading < own->readings + own->reading_count; reading++) {
        int merit = 4 * reading->counts + 2 * reading->done + (reading->variant == ranked_variant);
        if (merit > best) {
            best = merit;
            chosen = reading;
        }
    }
    return *chosen;
}

static int compare_readings(const void *left, const void *right)
{
    for (int basis = OVER_DRIVES; basis >= OVER_REPEATS; basis--) {
        int64_t a = identify(left, (enum pool_basis)basis),
                b = identify(right, (enum pool_basis)basis);
        if (a != b)
            return a < b ? -1 : 1;
    }
    return 0;
}

/* Keeps those that are like the model, in the order of their drives. One that does not count is
 * shown alone. */
static void keep_readings(struct compared_result *own, struct reading model)
{
    size_t kept = 0;
    for (size_t i = 0; i < own->reading_count; i++) {
        const struct reading *reading = &own->readings[i];
        if (reading->id == model.id || (reading->counts && reading->variant == model.variant))
            own->readings[kept++] = *reading;
    }
    own->reading_count = kept;
    if (kept > 1)
        qsort(own->readings, kept, sizeof *own->readings, compare_readings);
}

static void choose_basis(struct compared_result *own)
{
    for (int basis = OVER_DRIVES; basis >= OVER_REPEATS && own->pooled_count < 2; basis--) {
        own->basis = (enum pool_basis)basis;
        own->pooled_count = 1;
        for (size_t i = 1; i < own->reading_count; i++)
            own->pooled_count += identify(&own->readings[i], own->basis) !=
                                 identify(&own->readings[i - 1], own->basis);
    }
}

void line_pool(struct comparison *comparison, struct line *line)
{
    for (size_t run = 0; run < comparison->run_count; run++) {
        struct compared_result *own = &line->results[run];
        size_t read_count = own->reading_count;
        if (read_count == 0)
            continue;
        struct reading model = choose_model(own, line->ranked_variant);
        own->source = model.source;
        own->id = model.id;
        own->done = model.done;
        own->excluded = model.source->excluded;
        own->variant = model.variant;
        keep_readings(own, model);
        choose_basis(own);
        pool_remarks(&comparison->arena, own, read_count - own->reading_count,
                     &line->results[run > 0 ? run - 1 : 0]);
        for (struct row *row = line->rows; row < line->rows + line->row_count; row++)
            row->cells[run] = pool_cell(&comparison->arena, own, row);
        comparison->runs[run].is_pooled |= own->pooled_count > 1;
    }
}

struct summary cell_summary(const struct cell *cell)
{
    return cell->spread != NULL ? cell->spread->summary : summary_of_one(cell->value);
}

double cell_relative_error(const struct cell *cell)
{
    struct summary summary = cell_summary(cell);
    return summary.deviation / sqrt((double)summary.count) / summary.mean;
}
