/* Decides which results of a line are comparable, ranks them, and explains the rest. */
#include "daemon/report/comparison.h"

#include <math.h>
#include <string.h>

#include "daemon/report/pooling.h"
#include "daemon/report/settings.h"
#include "proto/text.h"

static bool takes_part(const struct compared_result *result)
{
    return result->reading_count > 0 && result->readings[0].counts;
}

/* The one that most runs have; on a tie the reference's, else the first run's. */
static size_t choose_variant(const struct comparison *comparison, const struct line *line)
{
    AUTO_FREE size_t *votes = memory_new(line->variant_count, sizeof *votes);
    for (size_t run = 0; run < comparison->run_count; run++) {
        const struct compared_result *own = &line->results[run];
        const struct member *voted = NULL;
        for (size_t i = 0; i < own->reading_count; i++) {
            const struct reading *reading = &own->readings[i];
            if (!reading->counts || reading->member == voted)
                continue;
            bool breaks_ties = voted == NULL && &comparison->runs[run] == comparison->reference;
            votes[reading->variant] += breaks_ties ? 3 : 2;
            voted = reading->member;
        }
    }
    size_t chosen = 0;
    for (size_t variant = 1; variant < line->variant_count; variant++)
        if (votes[variant] > votes[chosen])
            chosen = variant;
    return chosen;
}

static const char *explain_mismatch(struct arena *arena, const struct variant *variant,
                                    const struct variant *ranked)
{
    AUTO_BUFFER struct buffer text = {0};
    if (!text_equal(variant->target, ranked->target))
        buffer_format(&text, "its target is %s, not %s", variant->target, ranked->target);
    /* Another program's settings have nothing in common with ours to list. */
    bool one_imported = text.size > 0 && (text_equal(variant->target, "imported") ||
                                          text_equal(ranked->target, "imported"));
    if (!one_imported && !text_equal(variant->definition->text, ranked->definition->text))
        settings_add_differences(&text, variant->definition->members, ranked->definition->members);
    return arena_format(arena, "Not comparable: %s",
                        text.size > 0 ? buffer_text(&text) : "its test is defined differently");
}

static const char *explain_state(struct comparison *comparison, const char *run_state,
                                 const struct result *result)
{
    bool skipped = result->state == RESULT_SKIPPED;
    if (skipped || result->state == RESULT_FAILED)
        return arena_format(&comparison->arena, "%s: %s", skipped ? "Skipped" : "Failed",
                            result->reason != NULL ? result->reason : "no reason was recorded");
    if (text_equal(run_state, "cancelled"))
        return "Not run: the run was cancelled";
    if (text_equal(run_state, "failed"))
        return "Not run: the run failed";
    return result->state == RESULT_RUNNING ? "Still running" : "Not run yet";
}

static void judge_result(struct comparison *comparison, struct line *line,
                         struct compared_result *result)
{
    if (result->id == 0) {
        result->reason = "This run does not have this test";
    } else if (!result->done) {
        result->reason =
            explain_state(comparison, result->readings[0].member->state, result->source);
    } else if (result->excluded) {
        result->reason =
            result->source->note != NULL
                ? arena_format(&comparison->arena, "Excluded: %s", result->source->note)
                : "Excluded by an operator";
    } else if (!takes_part(result)) {
        result->reason = "Not ranked: the drive returned wrong data";
    } else if (result->variant == line->ranked_variant) {
        result->ranked = true;
    } else {
        struct variant *variant = &line->variants[result->variant];
        if (variant->mismatch == NULL)
            variant->mismatch = explain_mismatch(&comparison->arena, variant,
                                                 &line->variants[line->ranked_variant]);
        result->reason = variant->mismatch;
        json_add_remark(comparison->notes, "not-comparable",
                        "Some results differ in method or kind of target from the others. They "
                        "are shown, but not ranked.");
    }
}

struct entry {
    double score;
    struct cell *cell;
};

static void give_places(const struct entry *order, size_t count, bool lower_is_better)
{
    struct summary summaries[COMPARISON_MAX_RUNS];
    unsigned places[COMPARISON_MAX_RUNS];
    for (size_t i = 0; i < count; i++)
        summaries[i] = cell_summary(order[i].cell);
    places_find(summaries, count, lower_is_better, places);
    for (size_t i = 0; i < count; i++)
        order[i].cell->place = places[i];
}

static void rank_row(struct row *row, const struct line *line, size_t run_count)
{
    if (row->metric->direction == NOT_RANKED)
        return;

    double sign = row->metric->direction == LOWER_IS_BETTER ? -1 : 1;
    struct entry order[COMPARISON_MAX_RUNS];
    size_t count = 0;
    for (size_t run = 0; run < run_count; run++) {
        if (!line->results[run].ranked || isnan(row->cells[run].value) ||
            row->cells[run].reason != NULL)
            continue;
        struct entry entry = {sign * row->cells[run].value, &row->cells[run]};
        size_t place = count++;
        for (; place > 0 && order[place - 1].score < entry.score; place--)
            order[place] = order[place - 1];
        order[place] = entry;
    }
    unsigned rank = 1;
    for (size_t place = 0; place < count; place++) {
        if (place > 0 && order[place].score < order[place - 1].score)
            rank = (unsigned)place + 1;
        order[place].cell->rank = rank;
    }
    if (count == 0)
        return;
    row->best = sign * order[0].score;
    give_places(order, count, row->metric->direction == LOWER_IS_BETTER);
}

/* A row of a lesser figure that no run has would claim a gap that is none. */
static void drop_unused_asides(struct line *line, size_t run_count)
{
    size_t kept = 0;
    for (const struct row *row = line->rows; row < line->rows + line->row_count; row++) {
        const struct metric_spec *metric = row->metric;
        bool usual = !metric->occasional && !metric->detail;
        bool wanted = usual && (metric->main || metric->direction != NOT_RANKED);
        for (size_t run = 0; !wanted && run < run_count; run++)
            wanted = !isnan(row->cells[run].value);
        if (wanted)
            line->rows[kept++] = *row;
    }
    line->row_count = kept;
}

void comparison_rank(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->line_count; i++) {
        struct line *line = comparison->lines[i];
        line->ranked_variant = choose_variant(comparison, line);
        line_pool(comparison, line);
        drop_unused_asides(line, comparison->run_count);
        for (size_t run = 0; run < comparison->run_count; run++)
            judge_result(comparison, line, &line->results[run]);
        for (size_t row = 0; row < line->row_count; row++)
            rank_row(&line->rows[row], line, comparison->run_count);
    }
}

const char *cell_reason(const struct line *line, const struct row *row, size_t run)
{
    if (line->results[run].reason != NULL)
        return line->results[run].reason;
    const struct cell *cell = &row->cells[run];
    if (cell->reason != NULL)
        return cell->reason;
    return isnan(cell->value) && cell->word == NULL ? "The result does not have this figure" : NULL;
}

const struct correction *cell_correction(const struct line *line, const struct row *row, size_t run)
{
    const struct compared_result *result = &line->results[run];
    if (!result->done || result->reading_count > 1)
        return NULL;
    return result_correction(result->source, row->metric->name);
}

bool cells_are_comparable(const struct line *line, const struct row *row, size_t run, size_t other)
{
    const struct compared_result *own = &line->results[run], *theirs = &line->results[other];
    if (!takes_part(own) || !takes_part(theirs) || own->variant != theirs->variant)
        return false;
    if (isnan(row->cells[run].value) || isnan(row->cells[other].value))
        return false;
    return row->cells[run].reason == NULL && row->cells[other].reason == NULL;
}

bool row_has_ratios(const struct row *row)
{
    return row->metric->unit != METRIC_CELSIUS;
}

static double percent_of(double part, double whole)
{
    return part >= 0 && whole > 0 ? 100 * part / whole : NAN;
}

double cell_percent_of_best(const struct row *row, size_t run)
{
    const struct cell *cell = &row->cells[run];
    if (cell->rank == 0 || !row_has_ratios(row) || row->best <= 0)
        return NAN;
    return row->metric->direction == LOWER_IS_BETTER ? percent_of(row->best, cell->value)
                                                     : percent_of(cell->value, row->best);
}

double cell_percent_of_reference(const struct comparison *comparison, const struct line *line,
                                 const struct row *row, size_t run)
{
    if (comparison->reference == NULL || !row_has_ratios(row))
        return NAN;
    size_t reference = (size_t)(comparison->reference - comparison->runs);
    if (!cells_are_comparable(line, row, run, reference))
        return NAN;
    return percent_of(row->cells[run].value, row->cells[reference].value);
}

bool compared_result_is_doubtful(const struct compared_result *result)
{
    for (size_t i = 0; result->flags != NULL && i < result->flags->list.count; i++)
        if (result_flag_casts_doubt(result->source, result->flags->list.items[i].code))
            return true;
    return false;
}
