/* Holds a cell against its base. */
#include <math.h>

#include "daemon/report/pooling.h"

static bool is_over_drives(const struct cell *cell)
{
    return cell->spread != NULL && cell->spread->basis == OVER_DRIVES;
}

/* Drives differ more from each other than from themselves, so pairs show a smaller change. They are
 * used if they take in at least half the drives of each side. */
static bool contrast_pairs(const struct line *line, const struct row *row, size_t run, size_t base,
                           struct contrast *contrast)
{
    AUTO_ARENA struct arena arena = {0};
    struct pooled_values own = cell_list_values(&arena, line, row, run);
    struct pooled_values theirs = cell_list_values(&arena, line, row, base);
    double *after = arena_new(&arena, own.count, sizeof *after);
    double *before = arena_new(&arena, own.count, sizeof *before);
    size_t pairs = 0, partner = 0;
    for (size_t i = 0; i < own.count; i++) {
        int64_t drive = own.items[i].member->drive;
        while (partner < theirs.count && theirs.items[partner].member->drive < drive)
            partner++;
        if (partner == theirs.count || theirs.items[partner].member->drive != drive)
            continue;
        after[pairs] = own.items[i].value;
        before[pairs++] = theirs.items[partner].value;
    }
    if (pairs < 2 || 2 * pairs < own.count || 2 * pairs < theirs.count)
        return false;
    contrast->pairs = pairs;
    contrast->difference = difference_of_pairs(after, before, pairs);
    return true;
}

struct contrast cell_contrast(const struct comparison *comparison, const struct line *line,
                              const struct row *row, size_t run)
{
    struct contrast contrast = {CHANGE_NONE};
    if (comparison->runs[run].base == NULL || row->metric->direction == NOT_RANKED)
        return contrast;
    size_t base = (size_t)(comparison->runs[run].base - comparison->runs);
    if (!cells_are_comparable(line, row, run, base))
        return contrast;
    bool may_pair = is_over_drives(&row->cells[run]) && is_over_drives(&row->cells[base]);
    if (!may_pair || !contrast_pairs(line, row, run, base, &contrast)) {
        struct summary own = cell_summary(&row->cells[run]),
                       theirs = cell_summary(&row->cells[base]);
        contrast.difference = difference_between(&own, &theirs);
    }
    contrast.change =
        difference_judge(&contrast.difference, row->metric->direction == LOWER_IS_BETTER);
    return contrast;
}
