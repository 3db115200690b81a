#include "daemon/method/results/reader.h"

#include <math.h>
#include <search.h>
#include <string.h>

#include "daemon/method/kind.h"
#include "daemon/method/results/documents.h"
#include "daemon/method/results/stored_json.h"
#include "proto/text.h"

/* Like struct point, it starts with the text by which it is found. */
struct known_remarks {
    const char *text;
    struct remarks remarks;
};

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const void *find_known(void *const *tree, const char *text)
{
    void *const *node = tfind(&text, tree, compare_texts);
    return node != NULL ? *node : NULL;
}

static void add_known(void **tree, const void *item)
{
    if (tsearch(item, tree, compare_texts) == NULL)
        abort();
}

static void leave_to_arena(void *item)
{
}

void result_reader_free(struct result_reader *reader)
{
    tdestroy(TAKE(reader->points), leave_to_arena);
    tdestroy(TAKE(reader->remark_lists), leave_to_arena);
}

static struct arena *get_shared(const struct result_reader *reader)
{
    return reader->shared != NULL ? reader->shared : reader->arena;
}

/* NULL if the text is damaged. */
static const struct point *read_point(struct result_reader *reader, const char *text)
{
    const struct point *known = find_known(&reader->points, text);
    if (known != NULL)
        return known;
    const json_t *members = arena_parse(get_shared(reader), text);
    if (!json_is_object(members))
        return NULL;
    struct point *point = arena_new(get_shared(reader), 1, sizeof *point);
    *point = (struct point){
        .text = arena_copy(get_shared(reader), text),
        .members = members,
        .occupied_percent = json_get_count(members, "occupied_percent"),
        .has_access = json_get_text(members, "pattern") != NULL,
        .access = {.pattern = setting_pattern(members),
                   .read_percent = json_get_count(members, "read_percent"),
                   .block_bytes = json_get_count(members, "block_bytes"),
                   .depth = json_get_count(members, "depth"),
                   .threads = json_get_count(members, "threads")},
    };
    add_known(&reader->points, point);
    return point;
}

static bool read_remarks(struct result_reader *reader, const char *text, struct remarks *remarks)
{
    const struct known_remarks *known = find_known(&reader->remark_lists, text);
    if (known != NULL) {
        *remarks = known->remarks;
        return true;
    }
    json_auto_t *list = json_loads(text, 0, NULL);
    if (list == NULL)
        return false;
    *remarks = remarks_from_json(get_shared(reader), list);
    struct known_remarks *added = arena_new(get_shared(reader), 1, sizeof *added);
    *added = (struct known_remarks){arena_copy(get_shared(reader), text), *remarks};
    add_known(&reader->remark_lists, added);
    return true;
}

/* What the kind does not declare is kept under its own name, and not ranked. */
static struct metric_value *find_or_add_value(struct outcome *outcome, const char *name)
{
    struct metric_value *found = outcome_find(outcome, name);
    if (found != NULL)
        return found;
    struct metric_spec *metric = arena_new(outcome->arena, 1, sizeof *metric);
    name = arena_copy(outcome->arena, name);
    *metric = (struct metric_spec){name, name, METRIC_COUNT, NOT_RANKED, .main = true};
    struct metric_value *values =
        arena_new(outcome->arena, outcome->value_count + 1, sizeof *values);
    outcome->values = memcpy(values, outcome->values, outcome->value_count * sizeof *values);
    values[outcome->value_count] = (struct metric_value){metric, NAN};
    return &values[outcome->value_count++];
}

static struct verdict_value *find_or_add_verdict(struct outcome *outcome, const char *name)
{
    static const struct verdict_word no_words[] = {{0}};
    struct verdict_value *found = outcome_find_verdict(outcome, name);
    if (found != NULL)
        return found;
    struct verdict_spec *verdict = arena_new(outcome->arena, 1, sizeof *verdict);
    name = arena_copy(outcome->arena, name);
    *verdict = (struct verdict_spec){name, name, no_words};
    struct verdict_value *verdicts =
        arena_new(outcome->arena, outcome->verdict_count + 1, sizeof *verdicts);
    outcome->verdicts =
        memcpy(verdicts, outcome->verdicts, outcome->verdict_count * sizeof *verdicts);
    verdicts[outcome->verdict_count].verdict = verdict;
    return &verdicts[outcome->verdict_count++];
}

static const struct verdict_word *read_word(struct arena *arena, const struct verdict_spec *verdict,
                                            const char *name)
{
    const struct verdict_word *known = verdict_find_word(verdict, name);
    if (known != NULL || name == NULL)
        return known;
    struct verdict_word *word = arena_new(arena, 1, sizeof *word);
    word->name = word->title = arena_copy(arena, name);
    return word;
}

static void take_metric(void *outcome, const char *name, double value)
{
    find_or_add_value(outcome, name)->value = value;
}

static bool read_verdicts(struct outcome *outcome, const char *text)
{
    if (strcmp(text, "{}") == 0)
        return true;
    json_auto_t *verdicts = stored_json_parse(text);
    const char *name;
    const json_t *word;
    json_object_foreach (verdicts, name, word) {
        struct verdict_value *found = find_or_add_verdict(outcome, name);
        found->word = read_word(outcome->arena, found->verdict, json_string_value(word));
    }
    return verdicts != NULL;
}

static bool read_corrections(struct result *result, const char *text)
{
    if (strcmp(text, "{}") == 0)
        return true;
    struct outcome *outcome = &result->outcome;
    json_t *corrections = arena_parse(outcome->arena, text);
    const char *name;
    const json_t *stored;
    json_object_foreach (corrections, name, stored) {
        struct correction correction = {name, json_get_text(stored, "note"),
                                        json_get_number(stored, "value"), NAN};
        const char *word = json_get_text(stored, "value");
        if (word != NULL)
            correction.word =
                read_word(outcome->arena, find_or_add_verdict(outcome, name)->verdict, word);
        else
            find_or_add_value(outcome, name);
        *ARENA_APPEND(outcome->arena, result->corrections, result->correction_count) = correction;
    }
    return corrections != NULL;
}

static bool read_findings(struct outcome *outcome, const char *text)
{
    if (text == NULL)
        return true;
    json_t *findings = arena_keep(outcome->arena, stored_json_parse(text));
    outcome_take_findings(outcome, findings);
    return findings != NULL;
}

static bool read_documents(struct result_reader *reader, const struct stored_result *stored,
                           struct result *result)
{
    struct outcome *outcome = &result->outcome;
    result->point = read_point(reader, stored->point);
    result->definition = read_point(reader, stored->definition);
    if (result->point == NULL || result->definition == NULL)
        return false;
    if (!read_remarks(reader, stored->deviations, &result->deviations))
        return false;
    if (!read_remarks(reader, stored->flags, &outcome->flags))
        return false;
    if (!stored_json_visit_numbers(stored->metrics, take_metric, outcome))
        return false;
    if (!read_verdicts(outcome, stored->verdicts))
        return false;
    if (!read_findings(outcome, stored->findings))
        return false;
    return read_corrections(result, stored->corrections);
}

bool result_read(struct result_reader *reader, const struct stored_result *stored,
                 struct run_results *results, struct error *error)
{
    struct arena *arena = reader->arena;
    int state = text_find_word(result_state_names, stored->state);
    struct result result = {
        .id = stored->id,
        .run = stored->run,
        .attempt = stored->attempt,
        .repeat = stored->repeat,
        .test = arena_copy(arena, stored->test),
        .title = arena_copy(arena, stored->title),
        .kind_name = arena_copy(arena, stored->kind),
        .state = (enum result_state)state,
        .reason = arena_copy(arena, stored->reason),
        .note = arena_copy(arena, stored->note),
        .headline = stored->headline,
        .excluded = stored->excluded,
        .outcome = outcome_new(arena, kind_of(stored->kind)),
    };
    result.outcome.version = stored->version;
    result.outcome.pause_ns = stored->pause_ns;
    result.outcome.finding = arena_copy(arena, stored->finding);
    if (state < 0 || !read_documents(reader, stored, &result))
        return error_set(error, ERROR_SYSTEM, "the store holds a damaged document in result %lld",
                         (long long)stored->id);
    *ARENA_APPEND(arena, results->items, results->count) = result;
    return true;
}
