#include "daemon/report/conclusions/contest.h"

#include <math.h>

#include "daemon/report/conclusions/phrases.h"
#include "daemon/report/pooling.h"
#include "proto/text.h"

/* As factors over the other drive's figure. */
#define WORTH_A_WORD 1.05     /* for the first and the last, against the median of the rest */
#define WELL_APART 1.5        /* for those between */
#define ALONE_UNREPEATED 1.03 /* a smaller lead in a single measurement is called shared */
/* Temperatures have no ratios: this many degrees count as much as a factor of e. */
#define DEGREES_PER_UNIT 60.0

enum { LEAST_FIELD_WITH_A_MIDDLE = 4 };

struct superlatives {
    const char *best, *worst, *better, *worse;
};

static bool is_speed(const struct row *row)
{
    enum metric_unit unit = row->metric->unit;
    return row->own_unit == NULL && (unit == METRIC_IOPS || unit == METRIC_BYTES_PER_S);
}

static struct superlatives choose_words(const struct row *row)
{
    if (is_speed(row))
        return (struct superlatives){"fastest", "slowest", "faster", "slower"};
    if (row->metric->phrase == NULL)
        return (struct superlatives){"best", "worst", "better", "worse"};
    if (row->metric->unit == METRIC_CELSIUS)
        return (struct superlatives){"coolest", "hottest", "cooler", "hotter"};
    if (row->metric->direction == HIGHER_IS_BETTER)
        return (struct superlatives){"largest", "smallest", "larger", "smaller"};
    return (struct superlatives){"shortest", "longest", "shorter", "longer"};
}

static const char *choose_phrase(struct report *report, const struct headline *figure,
                                 const struct headline *list, size_t count)
{
    const char *phrase = figure->row->metric->phrase;
    if (phrase == NULL)
        return arena_format(report->arena, "in “%s”", figure->title);
    for (const struct headline *other = list; other < list + count; other++)
        if (other != figure && other->row->metric == figure->row->metric)
            return arena_format(report->arena, "%s in “%s”", phrase,
                                figure->sweep->lines[figure->line]->title);
    return phrase;
}

static int order_by_rank(const void *a, const void *b)
{
    const struct cell *const *first = a, *const *second = b;
    return (int)(*first)->rank - (int)(*second)->rank;
}

struct contest contest_new(struct report *report, const struct headline *figure,
                           const struct headline *list, size_t count)
{
    struct contest contest = {report, figure, choose_phrase(report, figure, list, count)};
    const struct line *line = figure->sweep->lines[figure->line];
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        const struct cell *cell = &figure->row->cells[run];
        if (cell->rank == 0)
            continue;
        if (compared_result_is_doubtful(&line->results[run]))
            contest.has_flagged = true;
        else
            *ARENA_APPEND(report->arena, contest.field, contest.count) = cell;
    }
    if (contest.count > 0)
        qsort(contest.field, contest.count, sizeof(struct cell *), order_by_rank);
    return contest;
}

/* How much better the value is than the other, as a logarithm. */
static double advantage(const struct contest *contest, double value, double other)
{
    const struct metric_spec *metric = contest->figure->row->metric;
    double sign = metric->direction == LOWER_IS_BETTER ? -1 : 1;
    if (metric->unit == METRIC_CELSIUS)
        return sign * (value - other) / DEGREES_PER_UNIT;
    if (value > 0 && other > 0)
        return sign * log(value / other);
    return sign * (log1p(fmax(value, 0)) - log1p(fmax(other, 0)));
}

static const struct cell *find_median_rival(const struct contest *contest, size_t position)
{
    /* Of two middle ones the nearer, so that no margin is overstated. */
    size_t rivals = contest->count - 1;
    size_t middle = position < contest->count / 2 ? (rivals - 1) / 2 : rivals / 2;
    return contest->field[middle >= position ? middle + 1 : middle];
}

static bool are_apart(const struct contest *contest, const struct cell *ahead,
                      const struct cell *behind)
{
    struct summary first = cell_summary(ahead), second = cell_summary(behind);
    if (!summaries_clearly_differ(&first, &second))
        return false;
    bool is_repeated = first.count > 1 && second.count > 1;
    return is_repeated || advantage(contest, ahead->value, behind->value) > log(ALONE_UNREPEATED);
}

static const char *word_figure(const struct contest *contest, const struct cell *cell)
{
    const struct headline *figure = contest->figure;
    struct arena *arena = contest->report->arena;
    if (figure->row->own_unit != NULL)
        return arena_format(arena, "%s %s", units_format_number(cell->value).text,
                            figure->row->own_unit);
    return arena_copy(
        arena, finding_format(cell->value, figure->row->metric->unit, figure->sweep->units).text);
}

/* ", a seventh of the leader's speed" */
static const char *word_against(const struct contest *contest, const struct cell *own,
                                const struct cell *other, const char *whose)
{
    struct arena *arena = contest->report->arena;
    if (!is_speed(contest->figure->row) || other->value <= 0)
        return arena_format(arena, ", against %s's %s", whose, word_figure(contest, other));
    return arena_format(arena, ", %s %s's speed", phrase_share(own->value / other->value).text,
                        whose);
}

static const char *word_opening(const struct contest *contest, bool is_good, bool is_extreme,
                                bool is_alone)
{
    struct superlatives words = choose_words(contest->figure->row);
    struct arena *arena = contest->report->arena;
    const char *superlative = is_good ? words.best : words.worst;
    if (!is_extreme)
        return is_good ? "Fast" : "Slow";
    if (!is_alone)
        return arena_format(arena, "Jointly the %s", superlative);
    if (contest->count == 2)
        return arena_format(arena, "The %s", is_good ? words.better : words.worse);
    return arena_format(arena, "The %s", superlative);
}

static const char *word_standing(const struct contest *contest, const struct cell *own,
                                 const char *opening, const char *ending)
{
    return arena_format(contest->report->arena, "%s %s: %s%s%s.", opening, contest->phrase,
                        word_figure(contest, own), ending,
                        contest->has_flagged ? " (flagged figures aside)" : "");
}

/* Only a speed is worth a word in the middle of the field. */
static bool stands_out_between(const struct contest *contest, double margin)
{
    if (!is_speed(contest->figure->row) || contest->count < LEAST_FIELD_WITH_A_MIDDLE)
        return false;
    return fabs(margin) >= log(WELL_APART);
}

static const char *praise(const struct contest *contest, size_t position, double margin)
{
    const struct cell *const *field = contest->field;
    const struct cell *own = field[position], *median = find_median_rival(contest, position);
    bool leads = position == 0 || !are_apart(contest, field[0], own);
    bool is_alone = position == 0 && are_apart(contest, own, field[1]);
    if (!are_apart(contest, own, median))
        return NULL;
    if (!leads && !stands_out_between(contest, margin))
        return NULL;
    const char *next = contest->count == 2 ? "the other" : "the runner-up";
    const char *ending = is_alone ? word_against(contest, own, field[1], next)
                                  : word_against(contest, own, median, "the middle drive");
    return word_standing(contest, own, word_opening(contest, true, leads, is_alone), ending);
}

static const char *blame(const struct contest *contest, size_t position, double margin)
{
    const struct cell *const *field = contest->field;
    const struct cell *own = field[position];
    size_t last = contest->count - 1;
    bool trails = position == last || !are_apart(contest, own, field[last]);
    bool is_alone = position == last && are_apart(contest, field[last - 1], own);
    if (!are_apart(contest, find_median_rival(contest, position), own))
        return NULL;
    if (!trails && !stands_out_between(contest, margin))
        return NULL;
    const char *leader = contest->count == 2 ? "the other" : "the leader";
    return word_standing(contest, own, word_opening(contest, false, trails, is_alone),
                         word_against(contest, own, field[0], leader));
}

struct standing contest_judge(const struct contest *contest, size_t run)
{
    const struct cell *own = &contest->figure->row->cells[run];
    size_t position = 0;
    while (position < contest->count && contest->field[position] != own)
        position++;
    if (position == contest->count || contest->count < 2)
        return (struct standing){0};
    double margin = advantage(contest, own->value, find_median_rival(contest, position)->value);
    if (fabs(margin) < log(WORTH_A_WORD))
        return (struct standing){0};
    if (margin > 0)
        return (struct standing){praise(contest, position, margin), margin};
    return (struct standing){blame(contest, position, margin), margin};
}
