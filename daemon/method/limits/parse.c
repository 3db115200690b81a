/* Reads a suite's limits. One that could never be checked is a mistake now, and not an undecided
 * run days later. */
#include "daemon/method/kind.h"
#include "daemon/method/limits/limits.h"
#include "daemon/method/limits/points.h"
#include "proto/health.h"
#include "proto/text.h"

enum { MAX_LIMITS = 500 };

/* One limit while it is read. */
struct draft {
    const struct node *map;
    const struct run_plan *plan;
    struct arena *arena;
    struct limit limit;
    const struct kind *kind;
    const struct planned_result **points; /* of its test; later only those that `at` picks */
    size_t point_count;
};

/* What could have been written, for a message. It is always ended by NULL. */
struct choices {
    const char **words;
    size_t count;
};

static void add_choice(struct arena *arena, struct choices *choices, const char *word)
{
    if (choices->count == 0)
        *ARENA_APPEND(arena, choices->words, choices->count) = NULL;
    if (text_find_word(choices->words, word) >= 0)
        return;
    choices->words[choices->count - 1] = word;
    *ARENA_APPEND(arena, choices->words, choices->count) = NULL;
}

/* The place of the node's word among the choices, or -1. `what` follows "is not". */
static int find_choice(const struct node *node, const struct choices *choices, const char *what,
                       struct error *error)
{
    if (node_text(node, error) == NULL)
        return -1;
    if (choices->count == 0) {
        error_write_line(error, node->line, "%s: \"%.60s\" is not %s: it has none", node->key,
                         node->text, what);
        return -1;
    }
    int place = text_find_word(choices->words, node->text);
    if (place < 0) {
        AUTO_FREE char *words = text_join_words(choices->words);
        error_write_line(error, node->line, "%s: \"%.60s\" is not %s: write %s", node->key,
                         node->text, what, words);
    }
    return place;
}

/* A single value counts as a list of one. */
static size_t count_items(const struct node *node)
{
    return node->type == NODE_LIST ? node->count : 1;
}

static const struct node *get_item(const struct node *node, size_t index)
{
    return node->type == NODE_LIST ? &node->children[index] : node;
}

static bool parse_test(struct draft *draft, struct error *error)
{
    const struct node *node = node_find(draft->map, "test");
    if (node == NULL)
        return error_at_line(error, draft->map->line, "test: this limit needs a test's id");
    struct choices tests = {0};
    for (size_t i = 0; i < draft->plan->trial_count; i++) {
        const struct planned_trial *trial = &draft->plan->trials[i];
        if (trial->result_count > 0)
            add_choice(draft->arena, &tests, trial->test);
        if (!text_equal(trial->test, node->text) || trial->result_count == 0)
            continue;
        draft->kind = kind_of(trial->kind);
        for (size_t result = 0; result < trial->result_count; result++)
            *ARENA_APPEND(draft->arena, draft->points, draft->point_count) =
                &trial->results[result];
    }
    draft->limit.test = arena_copy(draft->arena, node->text);
    return find_choice(node, &tests, "a test of this suite", error) >= 0;
}

static const char *spell_value(struct arena *arena, const json_t *value)
{
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_number(value))
        return arena_format(arena, "%.15g", json_number_value(value));
    return json_is_true(value) ? "true" : "false";
}

static bool refuse_setting(const struct draft *draft, const struct node *node, struct error *error)
{
    struct choices keys = {0};
    const char *key;
    const json_t *value;
    json_object_foreach (draft->points[0]->point, key, value)
        add_choice(draft->arena, &keys, key);
    if (keys.count == 0)
        return error_at_line(error, node->line, "at: the test \"%s\" has no \"%.60s\" to choose by",
                             draft->limit.test, node->key);
    AUTO_FREE char *words = text_join_words(keys.words);
    return error_at_line(error, node->line,
                         "at: the test \"%s\" has no setting \"%.60s\": write %s",
                         draft->limit.test, node->key, words);
}

static bool check_point_value(const struct draft *draft, const struct node *item,
                              struct error *error)
{
    if (node_text(item, error) == NULL)
        return false;
    struct choices values = {0};
    bool found = false;
    for (size_t i = 0; i < draft->point_count; i++) {
        const struct planned_result *point = draft->points[i];
        const json_t *value = point_find_setting(point->point, point->definition, item->key);
        found |= point_value_is(value, item->text);
        if (value != NULL)
            add_choice(draft->arena, &values, spell_value(draft->arena, value));
    }
    if (values.count == 0)
        return refuse_setting(draft, item, error);
    if (found)
        return true;
    return find_choice(item, &values, "a value that the test has", error) >= 0;
}

static bool parse_at(struct draft *draft, struct error *error)
{
    const struct node *map = node_find(draft->map, "at");
    if (map == NULL)
        return true;
    if (map->type != NODE_MAP)
        return error_at_line(error, map->line, "at: write a group of keys, such as {depth: 32}");
    draft->limit.at = arena_keep(draft->arena, json_object());
    for (const struct node *node = map->children; node < map->children + map->count; node++) {
        json_t *values = json_array();
        json_object_set_new(draft->limit.at, node->key, values);
        for (size_t i = 0; i < count_items(node); i++) {
            if (!check_point_value(draft, get_item(node, i), error))
                return false;
            json_array_append_new(values, json_text(get_item(node, i)->text));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < draft->point_count; i++)
        if (point_is_at(draft->points[i]->point, draft->points[i]->definition, draft->limit.at))
            draft->points[kept++] = draft->points[i];
    draft->point_count = kept;
    if (kept == 0)
        return error_at_line(error, map->line, "at: no point of the test has all of these");
    return true;
}

static bool check_share(const struct draft *draft, const struct node *node, struct bound bound,
                        struct error *error)
{
    if (bound.base != BOUND_ABSOLUTE && draft->limit.subject == LIMIT_HEALTH)
        return error_at_line(error, node->line, "%s: a health value takes a number, not a share",
                             node->key);
    for (size_t i = 0; bound.base == BOUND_OF_CLAIM && i < draft->point_count; i++)
        if (point_find_claim(draft->points[i]->point, draft->limit.name) == NULL)
            return error_at_line(
                error, node->line,
                "%s: a spec sheet claims no %s for \"%s\". It has the speed of sequential reads or "
                "writes, the IOPS of random ones, and the endurance",
                node->key, draft->limit.name, draft->points[i]->title);
    return true;
}

static bool parse_bounds(struct draft *draft, enum metric_unit unit, struct error *error)
{
    struct bound *bounds = draft->limit.bounds;
    bool any = false;
    for (enum limit_side side = 0; side < LIMIT_SIDES; side++) {
        const struct node *node = node_find(draft->map, limit_side_keys[side]);
        if (node == NULL)
            continue;
        if (node_text(node, error) == NULL)
            return false;
        if (!bound_parse(node->text, unit, &bounds[side], error))
            return node_blame(node, error);
        if (!check_share(draft, node, bounds[side], error))
            return false;
        any = true;
    }
    if (!any)
        return error_at_line(error, draft->map->line, "limits: this one needs %s",
                             draft->limit.subject == LIMIT_HEALTH ? "min, max or max_rise"
                                                                  : "min or max");
    if (bounds[LIMIT_MIN].base == bounds[LIMIT_MAX].base &&
        bounds[LIMIT_MIN].amount > bounds[LIMIT_MAX].amount)
        return error_at_line(error, draft->map->line, "min: it is above max, so nothing can pass");
    return true;
}

static bool parse_metric(struct draft *draft, const struct node *node, struct error *error)
{
    struct choices names = {0};
    for (size_t i = 0; i < kind_count_metrics(draft->kind); i++)
        add_choice(draft->arena, &names, draft->kind->metrics[i]->name);
    int place = find_choice(node, &names, "a metric of this test", error);
    if (place < 0)
        return false;
    return parse_bounds(draft, draft->kind->metrics[place]->unit, error);
}

static bool parse_verdict(struct draft *draft, const struct node *node, struct error *error)
{
    struct choices names = {0}, words = {0};
    for (size_t i = 0; i < kind_count_verdicts(draft->kind); i++)
        add_choice(draft->arena, &names, draft->kind->verdicts[i]->name);
    int place = find_choice(node, &names, "a verdict of this test", error);
    if (place < 0)
        return false;
    for (const struct verdict_word *word = draft->kind->verdicts[place]->words; word->name != NULL;
         word++)
        add_choice(draft->arena, &words, word->name);
    const struct node *allow = node_find(draft->map, "allow");
    if (allow == NULL || count_items(allow) == 0)
        return error_at_line(error, draft->map->line,
                             "allow: this limit needs the words that pass, such as [%s]",
                             words.count > 0 ? words.words[0] : "");
    draft->limit.allow = arena_keep(draft->arena, json_array());
    for (size_t i = 0; i < count_items(allow); i++) {
        if (find_choice(get_item(allow, i), &words, "a word of this verdict", error) < 0)
            return false;
        json_array_append_new(draft->limit.allow, json_text(get_item(allow, i)->text));
    }
    return true;
}

static bool parse_health(struct draft *draft, const struct node *node, struct error *error)
{
    struct choices names = {0};
    for (const struct health_spec *spec = health_specs; spec->name != NULL; spec++)
        add_choice(draft->arena, &names, spec->name);
    bool is_attribute = text_starts_with(draft->limit.name, "ata_");
    if (!is_attribute && find_choice(node, &names, "a health value", error) < 0)
        return false;
    return parse_bounds(draft, bound_unit_of_health(draft->limit.name), error);
}

static bool parse_subject(struct draft *draft, const struct node *node, struct error *error)
{
    static const char *const keys[LIMIT_SUBJECTS][6] = {
        [LIMIT_METRIC] = {"test", "at", "metric", "min", "max"},
        [LIMIT_VERDICT] = {"test", "at", "verdict", "allow"},
        [LIMIT_HEALTH] = {"health", "min", "max", "max_rise"},
    };
    if (!node_check_keys(draft->map, keys[draft->limit.subject], error))
        return false;
    if (node_text(node, error) == NULL)
        return false;
    draft->limit.name = arena_copy(draft->arena, node->text);
    if (draft->limit.subject == LIMIT_HEALTH)
        return parse_health(draft, node, error);
    if (!parse_test(draft, error))
        return false;
    if (!parse_at(draft, error))
        return false;
    if (draft->limit.subject == LIMIT_VERDICT)
        return parse_verdict(draft, node, error);
    return parse_metric(draft, node, error);
}

static bool parse_limit(struct draft *draft, struct error *error)
{
    for (enum limit_subject subject = 0; subject < LIMIT_SUBJECTS; subject++) {
        const struct node *node = node_find(draft->map, limit_subject_keys[subject]);
        draft->limit.subject = subject;
        if (draft->map->type == NODE_MAP && node != NULL)
            return parse_subject(draft, node, error);
    }
    return error_at_line(error, draft->map->line,
                         "limits: each names a metric, a verdict or a health value, such as "
                         "{test: random-read, metric: iops, min: 50000}");
}

bool limits_parse(const struct node *list, const struct run_plan *plan, struct arena *arena,
                  struct limits *limits, struct error *error)
{
    if (list->type != NODE_LIST || list->count > MAX_LIMITS)
        return error_at_line(error, list->line, "limits: write a list of at most %d", MAX_LIMITS);
    for (size_t i = 0; i < list->count; i++) {
        struct draft draft = {&list->children[i], plan, arena};
        if (!parse_limit(&draft, error))
            return false;
        *ARENA_APPEND(arena, limits->items, limits->count) = draft.limit;
    }
    return true;
}
