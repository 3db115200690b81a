#include "daemon/method/suite.h"

#include <string.h>

#include "daemon/method/kind.h"
#include "daemon/method/occupancy.h"
#include "proto/text.h"

enum {
    MAX_TESTS = 200,
    MAX_TEST_POINTS = 512,
    MAX_SUITE_POINTS = 2048,
    MAX_TITLE_BYTES = 200,
    MAX_DESCRIPTION_BYTES = 4000,
    MAX_KEYS = 32,
};

static const struct setting_spec preparation_settings[] = {
    {"fills", SETTING_COUNT, "1", 0, 10, .inherited = true},
    {"trim", SETTING_FLAG, "true", .inherited = true},
    {"pause", SETTING_DURATION, "15m", 0, LONGEST_STEP_NS, .inherited = true},
    {0},
};

static const struct setting_spec repeat_settings[] = {
    {"repeats", SETTING_COUNT, NULL, 1, MAX_REPEATS, .inherited = true},
    {0},
};

static const struct setting_spec load_settings[] = {
    {SIZE_SETTING("region", "32GiB")},
    {TIME_SETTING("duration", "40s")},
    {INTERVAL_SETTING("1s")},
    {0},
};

struct key_list {
    const char *keys[MAX_KEYS + 1];
    size_t count;
};

static void list_keys(struct key_list *list, const struct setting_spec *specs)
{
    for (; specs->key != NULL && list->count < MAX_KEYS; specs++)
        list->keys[list->count++] = specs->key;
}

/* Leaves the text NULL if the key is absent. */
static bool parse_prose(const struct node *map, const char *key, size_t most_bytes, char **text,
                        struct error *error)
{
    const struct node *node = node_find(map, key);
    if (node == NULL)
        return true;
    if (node_text(node, error) == NULL)
        return false;
    if (strlen(node->text) > most_bytes)
        return error_at_line(error, node->line, "%s: write at most %zu bytes", key, most_bytes);
    AUTO_FREE char *copy = memory_copy_text(node->text);
    *text = memory_copy_text(text_trim(copy));
    return true;
}

static bool parse_method(const struct node *map, json_t *method, struct error *error)
{
    struct key_list allowed = {0};
    list_keys(&allowed, preparation_settings);
    list_keys(&allowed, occupancy_settings);
    list_keys(&allowed, load_settings);
    list_keys(&allowed, repeat_settings);
    if (map != NULL && !node_check_keys(map, allowed.keys, error))
        return false;
    if (!settings_parse(preparation_settings, map, NULL, method, error))
        return false;
    if (!settings_parse(occupancy_settings, map, NULL, method, error))
        return false;
    if (!settings_parse(repeat_settings, map, NULL, method, error))
        return false;
    return settings_parse(load_settings, map, NULL, method, error);
}

static bool parse_kind(const struct node *map, struct test *test, struct error *error)
{
    if (map->type != NODE_MAP)
        return error_at_line(error, map->line,
                             "tests: each is a group of keys, such as {id: read, kind: io}");
    const struct node *node = node_find(map, "kind");
    if (node == NULL) {
        AUTO_FREE char *kinds = text_join_words(method_kind_names());
        return error_at_line(error, map->line, "kind: a test needs one: %s", kinds);
    }
    const struct setting_spec spec = {"kind", SETTING_WORD, .words = method_kind_names()};
    json_auto_t *name = setting_parse(&spec, node, error);
    if (name == NULL)
        return false;
    test->kind = memory_copy_text(json_string_value(name));
    return true;
}

static bool parse_id(const struct node *map, const struct suite *suite, struct test *test,
                     struct error *error)
{
    const struct node *node = node_find(map, "id");
    if (node == NULL)
        return error_at_line(error, map->line, "id: a test needs one, such as random-read");
    if (node_text(node, error) == NULL)
        return false;
    if (!text_check_name(node->text, "a test's id", error))
        return node_blame(node, error);
    for (size_t i = 0; i < suite->test_count; i++)
        if (text_equal(suite->tests[i].id, node->text))
            return error_at_line(error, node->line, "id: another test is called \"%s\" already",
                                 node->text);
    test->id = memory_copy_text(node->text);
    return true;
}

static bool parse_headline_values(const struct setting_spec *spec, const struct node *node,
                                  struct test *test, struct error *error)
{
    json_t *values = setting_parse(spec, node, error);
    if (values == NULL)
        return false;
    json_object_set_new(test->headline, spec->key, values);
    const json_t *swept = json_object_get(test->settings, spec->key);
    bool known = json_is_array(values) || setting_includes(swept, values);
    for (size_t i = 0; i < json_array_size(values); i++)
        known = known && setting_includes(swept, json_array_get(values, i));
    if (known)
        return true;
    return error_at_line(error, node->line, "%s: a headline can only pick values that the test has",
                         spec->key);
}

static bool pick_headlines(const struct setting_spec *specs, const struct node *map,
                           struct test *test, struct error *error)
{
    for (; specs->key != NULL; specs++) {
        const struct node *values = node_find(map, specs->key);
        if (values != NULL && !parse_headline_values(specs, values, test, error))
            return false;
    }
    return true;
}

static bool parse_headline(const struct node *node, struct test *test, struct error *error)
{
    const struct setting_spec *specs = kind_find(test->kind)->settings;
    if (node == NULL || node->type != NODE_MAP) {
        static const struct setting_spec flag = {"headline", SETTING_FLAG};
        test->headline = node == NULL ? json_true() : setting_parse(&flag, node, error);
        return test->headline != NULL;
    }
    struct key_list allowed = {0};
    list_keys(&allowed, specs);
    list_keys(&allowed, occupancy_settings);
    test->headline = json_object();
    if (!node_check_keys(node, allowed.keys, error))
        return false;
    if (!pick_headlines(specs, node, test, error))
        return false;
    return pick_headlines(occupancy_settings, node, test, error);
}

static bool check_limits(const struct node *map, const json_t *settings, struct error *error)
{
    if (settings_count_points(settings) > MAX_TEST_POINTS)
        return error_at_line(error, map->line,
                             "tests: this one's lists combine to more than %d points",
                             MAX_TEST_POINTS);
    uint64_t threads = setting_number(settings, "threads");
    uint64_t in_flight_bytes = setting_number(settings, "block") *
                               setting_number(settings, "depth") * (threads > 0 ? threads : 1);
    return settings_check_buffers(map->line, in_flight_bytes, error);
}

static bool check_kind_rules(const struct node *map, const struct test *test, struct error *error)
{
    const struct kind *kind = kind_find(test->kind);
    struct error cause;
    json_auto_t *settings = occupancy_pick_level(test->settings, 0);
    if (kind->check != NULL && !kind->check(settings, &cause))
        return error_at_line(error, map->line, "%s", cause.message);
    return true;
}

static bool parse_occupancy(const struct node *map, const json_t *method, struct test *test,
                            struct error *error)
{
    if (!kind_find(test->kind)->needs_whole_drive)
        return settings_parse(occupancy_settings, map, method, test->settings, error);
    const struct node *node = node_find(map, "occupied");
    if (node != NULL)
        return error_at_line(error, node->line,
                             "occupied: a test of the kind %s needs the whole drive", test->kind);
    return true;
}

static bool parse_repeats(const struct node *map, const json_t *method, struct test *test,
                          struct error *error)
{
    json_auto_t *own = json_pack("{s:i}", "repeats", 1);
    if (!settings_parse(repeat_settings, map, method, own, error))
        return false;
    test->repeats = setting_number(own, "repeats");
    return true;
}

static bool parse_test(const struct node *map, struct suite *suite, struct error *error)
{
    struct test *test = ARRAY_APPEND(suite->tests, suite->test_count);
    test->settings = json_object();
    if (!parse_kind(map, test, error))
        return false;
    const struct setting_spec *specs = kind_find(test->kind)->settings;
    struct key_list allowed = {{"id", "kind", "title", "headline"}, 4};
    list_keys(&allowed, specs);
    list_keys(&allowed, preparation_settings);
    list_keys(&allowed, occupancy_settings);
    list_keys(&allowed, repeat_settings);
    if (!node_check_keys(map, allowed.keys, error))
        return false;
    if (!parse_id(map, suite, test, error))
        return false;
    if (!parse_prose(map, "title", MAX_TITLE_BYTES, &test->title, error))
        return false;
    if (!settings_parse(specs, map, suite->method, test->settings, error))
        return false;
    if (!settings_parse(preparation_settings, map, suite->method, test->settings, error))
        return false;
    if (!parse_occupancy(map, suite->method, test, error))
        return false;
    if (!parse_repeats(map, suite->method, test, error))
        return false;
    if (!check_limits(map, test->settings, error))
        return false;
    if (!check_kind_rules(map, test, error))
        return false;
    return parse_headline(node_find(map, "headline"), test, error);
}

static bool parse_tests(const struct node *root, struct suite *suite, struct error *error)
{
    const struct node *list = node_find(root, "tests");
    if (list == NULL || list->type != NODE_LIST || list->count == 0 || list->count > MAX_TESTS)
        return error_at_line(error, list != NULL ? list->line : 1,
                             "tests: a suite needs a list of 1 to %d tests", MAX_TESTS);
    size_t points = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (!parse_test(&list->children[i], suite, error))
            return false;
        points += settings_count_points(suite->tests[i].settings);
        if (points > MAX_SUITE_POINTS)
            return error_at_line(error, list->children[i].line,
                                 "tests: with this one the suite has more than %d points",
                                 MAX_SUITE_POINTS);
    }
    return true;
}

/* Which points a test has shows only in a plan, and does not depend on the drive. */
static bool parse_limits(const struct node *root, struct suite *suite, struct error *error)
{
    static const struct setting_spec baseline_setting[] = {
        {"baseline", SETTING_COUNT, NULL, 1, INT64_MAX}, {0}};
    static const struct plan_inputs any_drive = {
        .drive = {.capacity_bytes = TIB, .sector_bytes = 512}};
    json_auto_t *named = json_object();
    if (!settings_parse(baseline_setting, root, NULL, named, error))
        return false;
    suite->baseline = json_get_integer(named, "baseline");
    const struct node *list = node_find(root, "limits");
    if (list == NULL)
        return true;
    AUTO_RUN_PLAN struct run_plan *plan = plan_run(suite, &any_drive, error);
    if (plan == NULL)
        return false;
    return limits_parse(list, plan, &suite->arena, &suite->limits, error);
}

struct suite *suite_parse(const char *text, size_t size, struct error *error)
{
    static const char *const keys[] = {"title",  "description", "method", "tests",
                                       "limits", "baseline",    NULL};
    AUTO_DOCUMENT struct node *root = document_parse(text, size, error);
    if (root == NULL)
        return NULL;
    AUTO_SUITE struct suite *suite = memory_new(1, sizeof *suite);
    suite->method = json_object();
    bool parsed =
        node_check_keys(root, keys, error) &&
        parse_prose(root, "title", MAX_TITLE_BYTES, &suite->title, error) &&
        parse_prose(root, "description", MAX_DESCRIPTION_BYTES, &suite->description, error) &&
        parse_method(node_find(root, "method"), suite->method, error) &&
        parse_tests(root, suite, error);
    if (!parsed)
        return NULL;
    if (!parse_limits(root, suite, error))
        return NULL;
    return TAKE(suite);
}

void suite_release(struct suite **suite)
{
    struct suite *released = memory_take(suite);
    if (released == NULL)
        return;
    for (size_t i = 0; i < released->test_count; i++) {
        struct test *test = &released->tests[i];
        free(test->id);
        free(test->title);
        free(test->kind);
        json_decref(test->settings);
        json_decref(test->headline);
    }
    arena_free(&released->arena);
    free(released->tests);
    free(released->title);
    free(released->description);
    json_decref(released->method);
    free(released);
}

static json_t *describe_test(const struct test *test)
{
    json_t *described = json_pack("{s:s, s:s}", "id", test->id, "kind", test->kind);
    if (test->title != NULL)
        json_set_text(described, "title", test->title);
    json_object_update_new(described, json_deep_copy(test->settings));
    if (test->repeats > 1)
        json_set_count(described, "repeats", test->repeats);
    json_object_set_new(described, "headline", json_deep_copy(test->headline));
    return described;
}

json_t *suite_describe(const struct suite *suite)
{
    json_t *tests = json_array();
    for (size_t i = 0; i < suite->test_count; i++)
        json_array_append_new(tests, describe_test(&suite->tests[i]));
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o}", "title", json_text(suite->title != NULL ? suite->title : ""),
        "description", json_text(suite->description != NULL ? suite->description : ""), "method",
        json_deep_copy(suite->method), "tests", tests, "limits", limits_to_json(&suite->limits));
}
