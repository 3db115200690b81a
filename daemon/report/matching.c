/* Matches the runs' results into lines and takes their figures in. */
#include <math.h>
#include <string.h>

#include "daemon/report/pooling.h"
#include "proto/text.h"

static struct row *add_row(struct comparison *comparison, struct line *line,
                           const struct metric_spec *metric, bool is_verdict)
{
    struct cell *cells = arena_new(&comparison->arena, comparison->run_count, sizeof *cells);
    for (size_t run = 0; run < comparison->run_count; run++)
        cells[run].value = NAN;
    size_t slot = line->row_count;
    struct row *row = ARENA_APPEND(&comparison->arena, line->rows, line->row_count);
    *row = (struct row){
        .metric = metric, .is_verdict = is_verdict, .slot = slot, .best = NAN, .cells = cells};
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
    if (line->kind->layout.unit_in_point && line->row_count > 0)
        describe_by_point(arena, &line->rows[0], line->point);
    return line;
}

static bool are_same(const struct point *a, const struct point *b)
{
    return a == b || strcmp(a->text, b->text) == 0;
}

/* The count of the line's variants if it has no such one. */
static size_t find_variant(const struct line *line, const struct result *result, const char *target)
{
    size_t place = 0;
    while (place < line->variant_count &&
           !(are_same(line->variants[place].definition, result->definition) &&
             strcmp(line->variants[place].target, target) == 0))
        place++;
    return place;
}

/* In the order in which they are tried, so that a test with two equals takes its namesake. */
enum likeness { SAME_ID_AND_DEFINITION, SAME_DEFINITION, SAME_ID, LIKENESSES };

static bool is_like(const struct line *line, const struct member *member,
                    const struct result *result, enum likeness likeness)
{
    const struct compared_result *own = &line->results[member->column];
    if (own->reading_count > 0 && own->readings[own->reading_count - 1].member == member)
        return false;
    /* Nothing but its name defines an outside result. */
    bool needs_id = likeness != SAME_DEFINITION || line->kind->plan == NULL;
    if (needs_id && strcmp(line->test, result->test) != 0)
        return false;
    if (!are_same(line->point, result->point) || strcmp(line->kind_name, result->kind_name) != 0)
        return false;
    return likeness == SAME_ID || find_variant(line, result, member->target) < line->variant_count;
}

/* Runs of one suite list their results alike, so the search starts after the last match. */
static struct line *find_line(struct comparison *comparison, const struct member *member,
                              const struct result *result, enum likeness likeness)
{
    for (size_t tried = 0; tried < comparison->line_count; tried++) {
        size_t place = (comparison->likely_line + tried) % comparison->line_count;
        if (is_like(comparison->lines[place], member, result, likeness)) {
            comparison->likely_line = place + 1;
            return comparison->lines[place];
        }
    }
    return NULL;
}

/* Two suites of one drive may mean different tests by one id, and neither may hide the other. */
static struct line *find_or_add_line(struct comparison *comparison, const struct member *member,
                                     const struct result *result)
{
    struct line *namesake = find_line(comparison, member, result, SAME_ID);
    if (namesake == NULL)
        return add_line(comparison, result);
    const struct compared_result *own = &namesake->results[member->column];
    if (own->reading_count == 0 || text_equal(own->readings[0].member->suite, member->suite))
        return namesake;
    struct line *line = add_line(comparison, result);
    line->test = arena_format(&comparison->arena, "%s-%s", result->test, member->suite);
    return line;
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

/* A copy that all equal texts share. */
static const char *keep_text(struct comparison *comparison, const char *text)
{
    if (json_object_get(comparison->kept_texts, text) == NULL)
        json_object_set_new_nocheck(comparison->kept_texts, text, json_text(text));
    return json_get_text(comparison->kept_texts, text);
}

static struct row *find_metric_row(struct comparison *comparison, struct line *line,
                                   const struct metric_spec *metric, size_t likely)
{
    if (likely < line->row_count && line->rows[likely].metric == metric)
        return &line->rows[likely];
    struct row *row = line_find_row(line, metric->name);
    return row != NULL ? row : add_row(comparison, line, metric, false);
}

static void take_values(struct comparison *comparison, struct line *line, struct reading *reading)
{
    const struct outcome *outcome = &reading->source->outcome;
    for (size_t i = 0; i < outcome->value_count; i++)
        find_metric_row(comparison, line, outcome->values[i].metric, i);
    for (size_t i = 0; i < outcome->verdict_count; i++)
        find_verdict_row(comparison, line, outcome->verdicts[i].verdict);
    /* A test that lasts for weeks has figures while it runs, though they are not ranked. */
    if (!reading->done && reading->source->state != RESULT_RUNNING)
        return;
    reading->value_count = line->row_count;
    reading->values = arena_new(&comparison->arena, line->row_count, sizeof *reading->values);
    for (size_t i = 0; i < line->row_count; i++)
        reading->values[i].value = NAN;
    for (size_t i = 0; i < outcome->value_count; i++) {
        const struct metric_value *value = &outcome->values[i];
        const char *reason = metric_value_reason(value);
        size_t slot = find_metric_row(comparison, line, value->metric, i)->slot;
        reading->values[slot].value = value->value;
        reading->values[slot].reason =
            value->reason != NULL ? keep_text(comparison, reason) : reason;
    }
    for (size_t i = 0; i < outcome->verdict_count; i++) {
        size_t slot = find_verdict_row(comparison, line, outcome->verdicts[i].verdict)->slot;
        reading->values[slot].word = outcome->verdicts[i].word;
    }
}

/* An operator's words, or a metric or verdict that this release does not know. */
static bool has_texts_of_its_own(const struct result *result)
{
    const struct outcome *outcome = &result->outcome;
    if (result->note != NULL || result->correction_count > 0)
        return true;
    if (outcome->value_count > kind_count_metrics(outcome->kind))
        return true;
    for (size_t i = 0; i < outcome->verdict_count; i++) {
        const struct verdict_value *verdict = &outcome->verdicts[i];
        if (verdict->word != NULL &&
            verdict_find_word(verdict->verdict, verdict->word->name) == NULL)
            return true;
    }
    return outcome->verdict_count > kind_count_verdicts(outcome->kind);
}

static bool is_first_of_its_sort(const struct compared_result *own, const struct reading *reading)
{
    const struct reading *first = own->readings;
    while (first->variant != reading->variant || first->done != reading->done ||
           first->counts != reading->counts)
        first++;
    return first == reading;
}

static void note_version(struct comparison *comparison, struct line *line, int version)
{
    if (line->version == 0)
        line->version = version;
    if (version != 0 && version != line->version)
        json_add_remark(comparison->notes, "mixed-analyses",
                        "Some results were analysed by different versions of their analysis, first "
                        "in \"%s\". Analyse the older runs again to judge all by the same rules.",
                        line->title);
}

/* Returns whether the result itself is needed later. */
static bool add_reading(struct comparison *comparison, struct line *line,
                        const struct member *member, const struct result *result)
{
    struct arena *arena = &comparison->arena;
    struct compared_result *own = &line->results[member->column];
    size_t variant = find_variant(line, result, member->target);
    if (variant == line->variant_count)
        *ARENA_APPEND(arena, line->variants, line->variant_count) =
            (struct variant){result->definition, member->target, result};
    struct reading *reading = ARENA_APPEND(arena, own->readings, own->reading_count);
    *reading = (struct reading){.member = member,
                                .source = result,
                                .id = result->id,
                                .variant = variant,
                                .done = result->state == RESULT_DONE,
                                .counts = result_counts(result),
                                .deviations = result->deviations,
                                .flags = result->outcome.flags};
    line->headline |= result->headline;
    take_values(comparison, line, reading);
    if (reading->counts)
        note_version(comparison, line, result->outcome.version);
    if (!is_first_of_its_sort(own, reading) && !has_texts_of_its_own(result))
        reading->source = NULL;
    return reading->source != NULL;
}

bool comparison_add_results(struct comparison *comparison, const struct member *member,
                            const struct run_results *results)
{
    AUTO_FREE bool *placed = memory_new(results->count, sizeof *placed);
    bool needed = false;
    for (enum likeness likeness = 0; likeness < LIKENESSES; likeness++) {
        for (size_t i = 0; i < results->count; i++) {
            const struct result *result = &results->items[i];
            if (placed[i] || result->repeat > 1)
                continue;
            struct line *line = likeness == SAME_ID
                                    ? find_or_add_line(comparison, member, result)
                                    : find_line(comparison, member, result, likeness);
            placed[i] = line != NULL;
            for (; line != NULL && result != NULL; result = result->next_repeat)
                needed |= add_reading(comparison, line, member, result);
        }
    }
    return needed;
}
