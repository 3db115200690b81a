/* Matches the runs' results into lines and takes their figures in. */
#include "daemon/report/comparison.h"

#include <math.h>
#include <string.h>

#include "daemon/report/participants.h"
#include "proto/text.h"

struct comparison *comparison_new(const json_t *runs, int64_t reference)
{
    struct comparison *comparison = memory_new(1, sizeof *comparison);
    comparison->notes = arena_keep(&comparison->arena, json_array());

    participants_add(comparison, runs);
    for (size_t run = 0; run < comparison->run_count; run++)
        if (comparison->runs[run].id == reference)
            comparison->reference = &comparison->runs[run];
    return comparison;
}

void comparison_release(struct comparison **comparison)
{
    if (*comparison != NULL)
        arena_free(&(*comparison)->arena);
    free(TAKE(*comparison));
}

struct row *line_find_row(const struct line *line, const char *name)
{
    for (size_t i = 0; i < line->row_count; i++)
        if (line->rows[i].metric->name[0] == name[0] &&
            strcmp(line->rows[i].metric->name, name) == 0)
            return &line->rows[i];
    return NULL;
}

const struct point *line_definition(const struct line *line)
{
    return line->variants[line->ranked_variant].definition;
}

const struct result *line_example(const struct line *line)
{
    const struct compared_result *result = line->results;
    while (result->source == NULL || result->variant != line->ranked_variant)
        result++;
    return result->source;
}

const char *row_base_unit(const struct row *row)
{
    return row->own_unit != NULL ? row->own_unit : metric_base_unit(row->metric->unit);
}

static struct row *add_row(struct comparison *comparison, struct line *line,
                           const struct metric_spec *metric, bool is_verdict)
{
    struct cell *cells = arena_new(&comparison->arena, comparison->run_count, sizeof *cells);
    for (size_t run = 0; run < comparison->run_count; run++)
        cells[run].value = NAN;
    struct row *row = ARENA_APPEND(&comparison->arena, line->rows, line->row_count);
    *row = (struct row){.metric = metric, .is_verdict = is_verdict, .best = NAN, .cells = cells};
    return row;
}

/* An outside result's point says what its figure is. */
static void describe_by_point(struct arena *arena, struct row *row, const struct point *point)
{
    const char *better = json_get_text(point->members, "better");
    struct metric_spec *metric = arena_new(arena, 1, sizeof *metric);
    *metric = *row->metric;
    if (text_equal(better, "higher"))
        metric->direction = HIGHER_IS_BETTER;
    else if (text_equal(better, "lower"))
        metric->direction = LOWER_IS_BETTER;
    row->metric = metric;
    row->own_unit = json_get_text_or_empty(point->members, "unit");
}

static struct line *add_line(struct comparison *comparison, const struct result *result)
{
    struct arena *arena = &comparison->arena;
    struct line *line = arena_new(arena, 1, sizeof *line);
    *ARENA_APPEND(arena, comparison->lines, comparison->line_count) = line;
    *line = (struct line){
        .test = result->test,
        .title = result->title,
        .kind_name = result->kind_name,
        .kind = result->outcome.kind,
        .point = result->point,
        .results = arena_new(arena, comparison->run_count, sizeof *line->results),
    };
    for (const struct metric_spec *const *metric = line->kind->metrics; *metric != NULL; metric++)
        add_row(comparison, line, *metric, false);
    if (line->kind->layout.unit_in_point)
        describe_by_point(arena, &line->rows[0], line->point);
    return line;
}

static bool are_same(const struct point *a, const struct point *b)
{
    return a == b || strcmp(a->text, b->text) == 0;
}

/* Runs of one suite list their results alike, so the search starts after the last match. */
static struct line *find_line(struct comparison *comparison, size_t run,
                              const struct result *result)
{
    for (size_t tried = 0; tried < comparison->line_count; tried++) {
        size_t place = (comparison->likely_line + tried) % comparison->line_count;
        struct line *line = comparison->lines[place];
        if (line->results[run].id == 0 && strcmp(line->test, result->test) == 0 &&
            are_same(line->point, result->point) &&
            strcmp(line->kind_name, result->kind_name) == 0) {
            comparison->likely_line = place + 1;
            return line;
        }
    }
    comparison->likely_line = 0;
    return add_line(comparison, result);
}

static size_t find_variant(struct arena *arena, struct line *line, const struct point *definition,
                           const char *target)
{
    for (size_t i = 0; i < line->variant_count; i++)
        if (are_same(line->variants[i].definition, definition) &&
            strcmp(line->variants[i].target, target) == 0)
            return i;
    *ARENA_APPEND(arena, line->variants, line->variant_count) =
        (struct variant){definition, target};
    return line->variant_count - 1;
}

/* `likely` may be the same list, already in words. */
static const struct worded_remarks *word_remarks(struct arena *arena, const struct remarks *list,
                                                 const char *heading,
                                                 const struct worded_remarks *likely)
{
    if (list->count == 0)
        return NULL;
    if (likely != NULL && likely->list.items == list->items)
        return likely;
    json_auto_t *codes = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(codes, json_text(list->items[i].code));
    AUTO_FREE char *codes_text = json_canonical(codes);
    AUTO_BUFFER struct buffer summary = {0};
    buffer_format(&summary, "%s:", heading);
    remarks_join(list, &summary);
    struct worded_remarks *worded = arena_new(arena, 1, sizeof *worded);
    *worded = (struct worded_remarks){*list, arena_copy(arena, codes_text),
                                      arena_copy(arena, summary.data)};
    return worded;
}

static void set_metric_cells(struct comparison *comparison, struct line *line, size_t run,
                             const struct outcome *outcome)
{
    size_t declared = kind_count_metrics(line->kind);
    for (size_t i = 0; i < outcome->value_count; i++) {
        const struct metric_value *value = &outcome->values[i];
        struct row *row = i < declared ? &line->rows[i] : line_find_row(line, value->metric->name);
        if (row == NULL)
            row = add_row(comparison, line, value->metric, false);
        row->cells[run] =
            (struct cell){.value = value->value, .reason = metric_value_reason(value)};
    }
}

static struct row *find_verdict_row(struct comparison *comparison, struct line *line,
                                    const struct verdict_spec *verdict)
{
    struct row *row = line_find_row(line, verdict->name);
    if (row != NULL)
        return row;
    struct metric_spec *metric = arena_new(&comparison->arena, 1, sizeof *metric);
    *metric =
        (struct metric_spec){verdict->name, verdict->title, METRIC_COUNT, NOT_RANKED, .main = true};
    return add_row(comparison, line, metric, true);
}

static const char *explain_state(struct comparison *comparison, size_t run,
                                 const struct result *result)
{
    bool skipped = result->state == RESULT_SKIPPED;
    if (skipped || result->state == RESULT_FAILED)
        return arena_format(&comparison->arena, "%s: %s", skipped ? "Skipped" : "Failed",
                            result->reason != NULL ? result->reason : "no reason was recorded");
    const char *run_state = json_get_text(comparison->runs[run].document, "state");
    if (text_equal(run_state, "cancelled"))
        return "Not run: the run was cancelled";
    if (text_equal(run_state, "failed"))
        return "Not run: the run failed";
    return result->state == RESULT_RUNNING ? "Still running" : "Not run yet";
}

void comparison_add_result(struct comparison *comparison, size_t run, const struct result *result)
{
    struct arena *arena = &comparison->arena;
    const struct outcome *outcome = &result->outcome;
    struct line *line = find_line(comparison, run, result);
    const struct compared_result *neighbour = &line->results[run > 0 ? run - 1 : 0];
    bool done = result->state == RESULT_DONE;
    line->headline |= result->headline;
    line->results[run] = (struct compared_result){
        .source = result,
        .id = result->id,
        .done = done,
        .excluded = result->excluded,
        .reason = done ? NULL : explain_state(comparison, run, result),
        .deviations =
            word_remarks(arena, &result->deviations, "Nonstandard", neighbour->deviations),
        .flags = word_remarks(arena, &outcome->flags, "Flagged", neighbour->flags),
        .variant = find_variant(arena, line, result->definition, comparison->runs[run].target),
    };
    if (done)
        set_metric_cells(comparison, line, run, outcome);
    for (size_t i = 0; i < outcome->verdict_count; i++) {
        struct row *row = find_verdict_row(comparison, line, outcome->verdicts[i].verdict);
        row->cells[run].word = done ? outcome->verdicts[i].word : NULL;
    }
}
