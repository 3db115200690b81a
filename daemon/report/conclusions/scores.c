#include "daemon/report/conclusions/scores.h"

#include <math.h>

#include "daemon/report/conclusions/prices.h"
#include "daemon/report/pooling.h"
#include "proto/text.h"

struct figure_list {
    struct headline *items;
    size_t count;
};

/* A weighted geometric mean in the making. */
struct mean {
    double log_sum, weight;
    /* Errors add up in full, as if all figures erred together: a slow drive of a lot is slow in
     * many. NaN once a figure has only one value. */
    double error_sum;
    size_t least_count;
};

static const struct line *line_of(const struct headline *figure)
{
    return figure->sweep->lines[figure->line];
}

static enum score_part part_of(const struct headline *figure)
{
    const struct line *line = line_of(figure);
    return kind_score_part(line->kind, line->point, figure->row->metric);
}

static bool has_figure(const struct headline *figure, size_t run)
{
    const struct cell *cell = &figure->row->cells[run];
    return cell->rank > 0 && cell->value > 0;
}

static struct figure_list list_candidates(struct report *report)
{
    struct figure_list all, candidates = {0};
    all.count = headlines_list(report, &all.items);
    for (size_t i = 0; i < all.count; i++)
        if (part_of(&all.items[i]) != SCORE_NONE)
            *ARENA_APPEND(report->arena, candidates.items, candidates.count) = all.items[i];
    return candidates;
}

/* A run with no figure at all would otherwise take every figure from the others. */
static const char *explain_absence(const struct figure_list *candidates, size_t run)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (has_figure(&candidates->items[i], run))
            return NULL;
    return "None of its headline speeds is ranked with the others'.";
}

static bool all_have(const struct report *report, const struct scores *scores,
                     const struct headline *figure)
{
    for (size_t run = 0; run < report->comparison->run_count; run++)
        if (scores->items[run].reason == NULL && !has_figure(figure, run))
            return false;
    return true;
}

static struct figure_list choose_figures(struct report *report, struct scores *scores)
{
    struct figure_list candidates = list_candidates(report), counted = {0};
    for (size_t run = 0; run < report->comparison->run_count; run++)
        scores->items[run].reason = explain_absence(&candidates, run);
    for (size_t i = 0; i < candidates.count; i++) {
        const struct headline *figure = &candidates.items[i];
        struct titles *titles = &scores->left_out;
        if (all_have(report, scores, figure)) {
            *ARENA_APPEND(report->arena, counted.items, counted.count) = *figure;
            titles = &scores->counted[part_of(figure)];
        }
        *ARENA_APPEND(report->arena, titles->items, titles->count) = figure->title;
    }
    return counted;
}

static void mean_add(struct mean *mean, double share, double error, size_t count, double weight)
{
    if (mean->weight == 0 || count < mean->least_count)
        mean->least_count = count;
    mean->log_sum += weight * log(share);
    mean->error_sum += weight * error;
    mean->weight += weight;
}

static double mean_share(const struct mean *mean)
{
    return exp(mean->log_sum / mean->weight);
}

static struct summary mean_summarise(const struct mean *mean)
{
    if (mean->weight == 0)
        return (struct summary){.mean = NAN};
    struct summary summary = summary_of_one(100 * mean_share(mean));
    if (mean->least_count > 1) {
        double error = summary.mean * mean->error_sum / mean->weight;
        summary.count = mean->least_count;
        summary.deviation = error * sqrt((double)summary.count);
    }
    return summary;
}

static struct mean average_part(const struct figure_list *figures, enum score_part part, size_t run,
                                size_t base)
{
    struct mean mean = {0};
    for (size_t i = 0; i < figures->count; i++) {
        const struct row *row = figures->items[i].row;
        if (part_of(&figures->items[i]) != part)
            continue;
        const struct cell *cell = &row->cells[run];
        double share = cell->value / row->cells[base].value;
        if (row->metric->direction == LOWER_IS_BETTER)
            share = 1 / share;
        mean_add(&mean, share, cell_relative_error(cell), cell_summary(cell).count, 1);
    }
    return mean;
}

/* One for each part, and the overall one in the place of SCORE_NONE. */
struct summaries {
    struct summary of[SCORE_PARTS][COMPARISON_MAX_RUNS];
};

static void summarise_run(const struct report *report, const struct figure_list *figures,
                          size_t run, size_t base, struct summaries *summaries)
{
    struct mean overall = {0};
    for (enum score_part part = SCORE_READS; part < SCORE_PARTS; part++) {
        struct mean mean = average_part(figures, part, run, base);
        double weight = report->weights.of_part[part];
        summaries->of[part][run] = mean_summarise(&mean);
        if (mean.weight > 0 && weight > 0)
            mean_add(&overall, mean_share(&mean), mean.error_sum / mean.weight, mean.least_count,
                     weight);
    }
    summaries->of[SCORE_NONE][run] = mean_summarise(&overall);
}

static void take_places(struct scores *scores, size_t count, const struct summaries *summaries)
{
    for (enum score_part part = SCORE_NONE; part < SCORE_PARTS; part++) {
        unsigned places[COMPARISON_MAX_RUNS];
        places_find(summaries->of[part], count, false, places);
        for (size_t run = 0; run < count; run++) {
            struct score *score = &scores->items[run];
            const struct summary *summary = &summaries->of[part][run];
            struct score_figure *figure =
                part == SCORE_NONE ? &score->overall : &score->parts[part];
            *figure = (struct score_figure){summary->count > 0 ? summary->mean : NAN, places[run]};
        }
    }
}

/* The reference if it has a score, else the first run that has. */
static size_t choose_base(const struct comparison *comparison, const struct scores *scores)
{
    size_t base = 0;
    if (comparison->reference != NULL)
        base = (size_t)(comparison->reference - comparison->runs);
    if (scores->items[base].reason == NULL)
        return base;
    for (base = 0; base + 1 < comparison->run_count && scores->items[base].reason != NULL;)
        base++;
    return base;
}

static void note_doubts(struct report *report, const struct figure_list *figures, size_t run,
                        struct score *score)
{
    for (size_t i = 0; i < figures->count; i++)
        if (compared_result_is_doubtful(&line_of(&figures->items[i])->results[run]))
            *ARENA_APPEND(report->arena, score->doubts, score->doubt_count) =
                figures->items[i].title;
}

static void find_scores(struct report *report, struct scores *scores)
{
    const struct comparison *comparison = report->comparison;
    struct figure_list figures = choose_figures(report, scores);
    size_t base = choose_base(comparison, scores);
    AUTO_FREE struct summaries *summaries = memory_new(1, sizeof *summaries);
    for (size_t run = 0; run < comparison->run_count; run++)
        if (scores->items[run].reason == NULL)
            summarise_run(report, &figures, run, base, summaries);
    take_places(scores, comparison->run_count, summaries);

    for (size_t run = 0; run < comparison->run_count; run++) {
        struct score *score = &scores->items[run];
        score->run = &comparison->runs[run];
        if (!isnan(score->overall.value)) {
            note_doubts(report, &figures, run, score);
            scores->scored_count++;
        } else if (score->reason == NULL) {
            score->reason = "The drives have no headline speed in common that has a weight.";
        }
    }
    if (scores->scored_count > 0)
        scores->base = &scores->items[base];
}

const struct scores *scores_find(struct report *report)
{
    size_t count = report->comparison->run_count;
    struct scores *scores = arena_new(report->arena, 1, sizeof *scores);
    scores->items = arena_new(report->arena, count, sizeof *scores->items);
    find_scores(report, scores);
    prices_judge(scores->items, count);
    return scores;
}

static int order_by_score(const void *a, const void *b)
{
    const struct score *first = *(const struct score *const *)a;
    const struct score *second = *(const struct score *const *)b;
    double difference = fmax(second->overall.value, 0) - fmax(first->overall.value, 0);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    return first > second ? 1 : -1;
}

const struct score **scores_in_order(struct report *report)
{
    size_t count = report->comparison->run_count;
    const struct score **order = arena_new(report->arena, count, sizeof(struct score *));
    for (size_t run = 0; run < count; run++)
        order[run] = &report->scores->items[run];
    qsort(order, count, sizeof(struct score *), order_by_score);
    return order;
}
