#include "daemon/report/conclusions/merits.h"

#include <math.h>

#include "daemon/report/conclusions/contest.h"
#include "daemon/report/layout/claims.h"
#include "daemon/report/layout/ids.h"
#include "proto/text.h"

/* Makers claim their best case, so a small shortfall is no news. */
#define CLAIM_MET 0.9

enum { MOST_FIGURES = 3 };

struct candidate {
    const struct headline *figure;
    struct standing standing;
};

static void add_statement(struct report *report, struct statements *list,
                          struct statement statement)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i].text, statement.text))
            return;
    *ARENA_APPEND(report->arena, list->items, list->count) = statement;
}

static int order_by_margin(const void *a, const void *b)
{
    const struct candidate *first = a, *second = b;
    double difference = fabs(second->standing.margin) - fabs(first->standing.margin);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    return first->figure > second->figure ? 1 : -1;
}

/* The other depths of a test, or a second test of heat, would tell the same story again. */
static bool tell_one_story(const struct headline *a, const struct headline *b)
{
    bool is_one_figure = a->row->metric == b->row->metric && a->row->metric->phrase != NULL;
    return a->sweep == b->sweep || is_one_figure;
}

static bool repeats_earlier(const struct candidate *candidates, size_t place)
{
    const struct candidate *own = &candidates[place];
    for (const struct candidate *other = candidates; other < own; other++)
        if (tell_one_story(other->figure, own->figure) &&
            (other->standing.margin > 0) == (own->standing.margin > 0))
            return true;
    return false;
}

/* A test whose verdict is a fault earns no praise. */
static bool has_fault(const struct headline *figure, size_t run)
{
    const struct line *line = figure->sweep->lines[figure->line];
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        const struct verdict_word *word = row->cells[run].word;
        if (word != NULL && (word->weakness != NULL || word->fails))
            return true;
    }
    return false;
}

static void add_figures(const struct contest *contests, size_t count, size_t run,
                        struct assessment *assessment)
{
    AUTO_FREE struct candidate *candidates = memory_new(count + 1, sizeof *candidates);
    size_t found = 0, strengths = 0, weaknesses = 0;
    for (size_t i = 0; i < count; i++) {
        struct standing standing = contest_judge(&contests[i], run);
        if (standing.text == NULL || (standing.margin > 0 && has_fault(contests[i].figure, run)))
            continue;
        candidates[found++] = (struct candidate){contests[i].figure, standing};
    }
    qsort(candidates, found, sizeof *candidates, order_by_margin);

    for (size_t i = 0; i < found; i++) {
        bool is_strength = candidates[i].standing.margin > 0;
        size_t *taken = is_strength ? &strengths : &weaknesses;
        if (*taken == MOST_FIGURES || repeats_earlier(candidates, i))
            continue;
        ++*taken;
        struct report *report = contests[0].report;
        const struct headline *figure = candidates[i].figure;
        const struct line *line = figure->sweep->lines[figure->line];
        add_statement(report, is_strength ? &assessment->strengths : &assessment->weaknesses,
                      (struct statement){candidates[i].standing.text, line->results[run].source,
                                         "headline",
                                         ids_name_row(report->arena, line, figure->row)});
    }
}

static const char *word_verdict(struct report *report, const struct line *line,
                                const struct row *row, size_t run, bool failures)
{
    const struct verdict_word *word = row->cells[run].word;
    if (word == NULL || word->fails != failures || line->results[run].excluded)
        return NULL;
    if (failures)
        return arena_format(report->arena, "%s: %s.", line->title, word->title);
    return compared_result_is_doubtful(&line->results[run]) ? NULL : word->weakness;
}

static void add_verdicts(struct report *report, size_t run, bool failures,
                         struct statements *weaknesses)
{
    const struct comparison *comparison = report->comparison;
    for (size_t i = 0; i < comparison->line_count; i++) {
        const struct line *line = comparison->lines[i];
        for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
            const char *text = word_verdict(report, line, row, run, failures);
            if (text != NULL)
                add_statement(report, weaknesses,
                              (struct statement){text, line->results[run].source, line->section});
        }
    }
}

static void add_missed_claims(struct report *report, size_t run, struct statements *weaknesses)
{
    if (json_object_size(report->comparison->runs[run].spec) == 0)
        return;
    for (const struct claim *claim = claims; claim->key != NULL; claim++) {
        struct claim_test test = claim_test_run(report->comparison, claim, run);
        double share = test.measured / test.claimed;
        if (!(share < CLAIM_MET) || compared_result_is_doubtful(test.source))
            continue;
        const char *text =
            arena_format(report->arena, "%s reaches %.0f%% of the maker's claim: %s of %s.",
                         claim->title, floor(100 * share),
                         finding_format(test.measured, claim->metric->unit, UNITS_DECIMAL).text,
                         finding_format(test.claimed, claim->metric->unit, UNITS_DECIMAL).text);
        add_statement(report, weaknesses, (struct statement){text, test.source->source, "specs"});
    }
}

void merits_find(struct report *report, struct assessment *assessments)
{
    struct headline *figures;
    size_t count = headlines_list(report, &figures);
    struct contest *contests = arena_new(report->arena, count + 1, sizeof *contests);
    for (size_t i = 0; i < count; i++)
        contests[i] = contest_new(report, &figures[i], figures, count);
    for (size_t run = 0; run < report->comparison->run_count; run++) {
        struct assessment *assessment = &assessments[run];
        add_verdicts(report, run, true, &assessment->weaknesses);
        add_figures(contests, count, run, assessment);
        add_verdicts(report, run, false, &assessment->weaknesses);
        add_missed_claims(report, run, &assessment->weaknesses);
    }
}
