/* Matches the runs' results into lines and takes their figures in. */
#include "daemon/report/comparison.h"

#include <math.h>
#include <string.h>

#include "daemon/report/numbers.h"
#include "daemon/report/participants.h"
#include "proto/text.h"

struct comparison *comparison_new(const json_t *runs, int64_t reference)
{
    struct comparison *comparison = memory_new(1, sizeof *comparison);
    comparison->notes = arena_keep(&comparison->arena, json_array());
    comparison->known_remarks = arena_keep(&comparison->arena, json_object());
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
        if (line->rows[i].metric.name[0] == name[0] && strcmp(line->rows[i].metric.name, name) == 0)
            return &line->rows[i];
    return NULL;
}

const json_t *line_parse_definition(struct arena *arena, const struct line *line)
{
    return arena_parse(arena, line->variants[line->ranked_variant].definition);
}

const char *row_base_unit(const struct row *row)
{
    return row->own_unit != NULL ? row->own_unit : metric_base_unit(row->metric.unit);
}

static struct row *add_row(struct comparison *comparison, struct line *line,
                           struct metric_spec metric, bool is_verdict)
{
    struct cell *cells = arena_new(&comparison->arena, comparison->run_count, sizeof *cells);
    for (size_t run = 0; run < comparison->run_count; run++)
        cells[run].value = NAN;
    struct row *row = ARENA_APPEND(&comparison->arena, line->rows, line->row_count);
    *row = (struct row){.metric = metric, .is_verdict = is_verdict, .best = NAN, .cells = cells};
    return row;
}

/* What the method does not declare is shown under its own name, and ranked only if the point says
 * which way is better, as an outside result's does. */
static struct row *find_or_add_row(struct comparison *comparison, struct line *line,
                                   const char *name, bool is_verdict)
{
    struct row *row = line_find_row(line, name);
    if (row != NULL)
        return row;
    name = arena_copy(&comparison->arena, name);
    struct metric_spec metric = {name, name, METRIC_COUNT, NOT_RANKED, .main = true};
    return add_row(comparison, line, metric, is_verdict);
}

static void add_outside_row(struct comparison *comparison, struct line *line)
{
    const char *better = json_get_text(line->point, "better");
    struct row *row = find_or_add_row(comparison, line, "value", false);
    row->own_unit = json_get_text_or_empty(line->point, "unit");
    row->metric.title = "Result";
    row->metric.unit = METRIC_COUNT;
    row->metric.direction = text_equal(better, "higher")  ? HIGHER_IS_BETTER
                            : text_equal(better, "lower") ? LOWER_IS_BETTER
                                                          : NOT_RANKED;
}

static struct line *add_line(struct comparison *comparison, const struct stored_result *stored)
{
    struct arena *arena = &comparison->arena;
    struct line *line = arena_new(arena, 1, sizeof *line);
    *ARENA_APPEND(arena, comparison->lines, comparison->line_count) = line;
    line->test = arena_copy(arena, stored->test);
    line->kind = arena_copy(arena, stored->kind);
    line->title = arena_copy(arena, stored->title);
    line->point_text = arena_copy(arena, stored->point);
    line->point = arena_parse(arena, stored->point);
    line->results = arena_new(arena, comparison->run_count, sizeof *line->results);

    for (const struct metric_spec *spec = method_kind_metrics(line->kind); spec->name != NULL;
         spec++)
        add_row(comparison, line, *spec, false);
    if (text_equal(line->kind, "external"))
        add_outside_row(comparison, line);
    for (const struct verdict_spec *spec = method_kind_verdicts(line->kind); spec->name != NULL;
         spec++) {
        struct metric_spec metric = {spec->name, spec->title, METRIC_COUNT, NOT_RANKED, true};
        add_row(comparison, line, metric, true);
    }
    return line;
}

/* Runs of one suite list their results alike, so the search starts after the last match. */
static struct line *find_line(struct comparison *comparison, size_t run,
                              const struct stored_result *stored)
{
    for (size_t tried = 0; tried < comparison->line_count; tried++) {
        size_t place = (comparison->likely_line + tried) % comparison->line_count;
        struct line *line = comparison->lines[place];
        if (line->results[run].id == 0 && strcmp(line->test, stored->test) == 0 &&
            strcmp(line->point_text, stored->point) == 0 && strcmp(line->kind, stored->kind) == 0) {
            comparison->likely_line = place + 1;
            return line;
        }
    }
    comparison->likely_line = 0;
    return add_line(comparison, stored);
}

static size_t find_variant(struct arena *arena, struct line *line, const char *definition,
                           const char *target)
{
    for (size_t i = 0; i < line->variant_count; i++)
        if (strcmp(line->variants[i].definition, definition) == 0 &&
            strcmp(line->variants[i].target, target) == 0)
            return i;
    *ARENA_APPEND(arena, line->variants, line->variant_count) =
        (struct variant){arena_copy(arena, definition), target};
    return line->variant_count - 1;
}

static const struct remarks *parse_remarks(struct arena *arena, const char *text, const char *word)
{
    struct remarks *remarks = arena_new(arena, 1, sizeof *remarks);
    remarks->list = arena_parse(arena, text);
    json_auto_t *codes = json_array();
    AUTO_BUFFER struct buffer messages = {0};
    size_t index;
    const json_t *remark;
    json_array_foreach (remarks->list, index, remark) {
        json_array_append(codes, json_object_get(remark, "code"));
        buffer_format(&messages, "%s%s", index > 0 ? "; " : "",
                      json_get_text_or_empty(remark, "message"));
    }
    AUTO_FREE char *codes_text = json_canonical(codes);
    remarks->codes = arena_copy(arena, codes_text);
    remarks->summary = arena_format(arena, "%s: %s", word, buffer_text(&messages));
    return remarks;
}

static const struct remarks *find_remarks(struct comparison *comparison, const char *text,
                                          const char *word)
{
    if (strcmp(text, "[]") == 0)
        return NULL;
    const struct remarks *remarks =
        (const struct remarks *)(intptr_t)json_get_integer(comparison->known_remarks, text);
    if (remarks == NULL) {
        remarks = parse_remarks(&comparison->arena, text, word);
        json_object_set_new_nocheck(comparison->known_remarks, text,
                                    json_integer((intptr_t)remarks));
    }
    return remarks;
}

static void set_cell(struct comparison *comparison, struct line *line, size_t run, const char *name,
                     const json_t *value)
{
    if (!json_is_string(value) && !json_is_number(value))
        return;
    struct cell *cell = &find_or_add_row(comparison, line, name, json_is_string(value))->cells[run];
    if (json_is_string(value))
        cell->word = json_string_value(value);
    else
        cell->value = json_number_value(value);
}

static void set_cells(struct comparison *comparison, struct line *line, size_t run,
                      const char *document)
{
    if (strcmp(document, "{}") == 0)
        return;
    json_t *values = arena_parse(&comparison->arena, document);
    const char *name;
    const json_t *value;
    json_object_foreach (values, name, value)
        set_cell(comparison, line, run, name, value);
}

/* Reads {"name":1.5,...} in place, ten times as fast as a JSON parser. False for any other form. */
static bool scan_metrics(struct comparison *comparison, struct line *line, size_t run,
                         const char *at)
{
    while ((at[0] == '{' || at[0] == ',') && at[1] == '"') {
        char name[NAME_MAX_BYTES];
        size_t length = 0;
        for (at += 2; *at != '"'; at++) {
            if (*at == '\0' || *at == '\\' || length == sizeof name - 1)
                return false;
            name[length++] = *at;
        }
        name[length] = '\0';
        double value;
        if (at[1] != ':' || (at = number_scan(at + 2, &value)) == NULL)
            return false;
        find_or_add_row(comparison, line, name, false)->cells[run].value = value;
    }
    return *at == '}';
}

static const json_t *apply_corrections(struct comparison *comparison, struct line *line, size_t run,
                                       const char *document)
{
    if (strcmp(document, "{}") == 0)
        return NULL;
    json_t *corrections = arena_parse(&comparison->arena, document);
    const char *name;
    json_t *correction;
    json_object_foreach (corrections, name, correction) {
        const struct row *row = line_find_row(line, name);
        json_object_set_new(correction, "computed",
                            row == NULL       ? json_null()
                            : row->is_verdict ? json_text(row->cells[run].word)
                                              : json_number(row->cells[run].value));
        set_cell(comparison, line, run, name, json_object_get(correction, "value"));
    }
    return corrections;
}

static const char *explain_state(struct comparison *comparison, size_t run,
                                 const struct stored_result *stored)
{
    bool skipped = text_equal(stored->state, "skipped");
    if (skipped || text_equal(stored->state, "failed"))
        return arena_format(&comparison->arena, "%s: %s", skipped ? "Skipped" : "Failed",
                            stored->reason != NULL ? stored->reason : "no reason was recorded");
    const char *run_state = json_get_text(comparison->runs[run].document, "state");
    if (text_equal(run_state, "cancelled"))
        return "Not run: the run was cancelled";
    if (text_equal(run_state, "failed"))
        return "Not run: the run failed";
    return text_equal(stored->state, "running") ? "Still running" : "Not run yet";
}

void comparison_add_result(struct comparison *comparison, size_t run,
                           const struct stored_result *stored)
{
    struct arena *arena = &comparison->arena;
    struct line *line = find_line(comparison, run, stored);
    line->headline |= stored->headline;
    struct compared_result *result = &line->results[run];
    *result = (struct compared_result){
        .id = stored->id,
        .done = text_equal(stored->state, "done"),
        .excluded = stored->excluded,
        .note = arena_copy(arena, stored->note),
        .deviations = find_remarks(comparison, stored->deviations, "Nonstandard"),
        .flags = find_remarks(comparison, stored->flags, "Flagged"),
        .pause_ns = stored->pause_ns,
        .variant = find_variant(arena, line, stored->definition, comparison->runs[run].target),
    };
    if (!result->done) {
        result->reason = explain_state(comparison, run, stored);
        return;
    }
    result->sentence = arena_copy(arena, stored->sentence);
    result->findings_text = arena_copy(arena, stored->findings);
    if (!scan_metrics(comparison, line, run, stored->metrics))
        set_cells(comparison, line, run, stored->metrics);
    set_cells(comparison, line, run, stored->verdicts);
    result->corrections = apply_corrections(comparison, line, run, stored->corrections);
}
