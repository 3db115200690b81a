#include <string.h>

#include "daemon/method/kind.h"
#include "proto/text.h"
#include "tests/unit/method/bench.h"

static json_t *describe(const char *text)
{
    struct error error;
    AUTO_SUITE struct suite *suite = suite_parse(text, strlen(text), &error);
    assert_ok(suite, error);
    return suite_describe(suite);
}

static void assert_refused(const char *text, int line, const char *key, const char *allowed)
{
    struct error error;
    assert_null(suite_parse(text, strlen(text), &error));
    assert_contains(error.message, key);
    assert_contains(error.message, allowed);
    assert_int_equal(error.line, line);
    assert_int_equal(error.kind, ERROR_INVALID);
}

static void mistakes_in_a_test_name_line_key_and_what_is_allowed(void **state)
{
    static const char *const cases[][3] = {
        {"io", "blocksize: 4KiB", "block, depth"},
        {"io", "block: 4096", "a number and a unit"},
        {"io", "block: 4kB", "multiple of 512B"},
        {"io", "block: 1%", "not a size"},
        {"io", "depth: 0", "from 1 to 1024"},
        {"io", "depth: [1, x]", "from 1 to 1024"},
        {"io", "depth: []", "1 to 128 values"},
        {"io", "depth: [[1]]", "a single value"},
        {"io", "block: [4KiB, 4096B]", "twice"},
        {"io", "read_percent: 101", "from 0 to 100"},
        {"io", "pattern: shuffled", "random or sequential"},
        {"io", "duration: 40", "a number and a unit"},
        {"io", "duration: 0s", "from 100ms to 48h"},
        {"io", "sample_interval: 10ms", "from 100ms to 1m"},
        {"io", "region: 0B", "at least 4KiB"},
        {"io", "region: 120%", "at most 100%"},
        {"io", "trim: maybe", "true"},
        {"io", "headline: first", "true"},
        {"linear-write", "depth: [1, 4]", "a single value"},
        {"steady-state", "rounds: 4", "from 5 to 25"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FREE char *text =
            text_format("tests:\n  - id: a\n    kind: %s\n    %s\n", cases[i][0], cases[i][1]);
        AUTO_FREE char *key =
            text_format("line 4: %.*s: ", (int)strcspn(cases[i][1], ":"), cases[i][1]);
        assert_refused(text, 4, key, cases[i][2]);
    }
}

static void mistakes_in_the_outline_are_named(void **state)
{
    assert_refused("", 1, "tests", "1 to 200");
    assert_refused("title: A\ntests: []", 2, "tests", "1 to 200");
    assert_refused("title: A\ntest: []", 2, "test:", "method, tests");
    assert_refused("method:\n  pause: 15\ntests: [{id: a, kind: io}]", 2, "pause", "15m");
    assert_refused("method:\n  depth: 1\ntests: [{id: a, kind: io}]", 2, "depth", "fills, trim");
    assert_refused("tests:\n- io", 2, "tests", "group of keys");
    assert_refused("tests:\n- {id: a}", 2, "kind", "linear-write");
    assert_refused("tests:\n- {id: a, kind: iops}", 2, "kind", "linear-write");
    assert_refused("tests:\n- {kind: io}", 2, "id", "needs one");
    assert_refused("tests:\n- {id: a/b, kind: io}", 2, "id", "a test's id");
    assert_refused("tests:\n- {id: a, kind: io}\n- {id: a, kind: io}", 3, "id", "already");
    assert_refused("tests:\n- {id: a, kind: io, depth: [1, 2],\n   headline: {depth: [1, 4]}}", 3,
                   "depth", "values that the test has");
}

static void sweeps_and_buffers_have_limits(void **state)
{
    static const char nine[] = "[1, 2, 3, 4, 5, 6, 7, 8, 9]";
    AUTO_FREE char *wide = text_format(
        "tests:\n- {id: a, kind: io, depth: %s, threads: %s, read_percent: %s}", nine, nine, nine);
    assert_refused(wide, 2, "tests", "512 points");
    AUTO_BUFFER struct buffer many = {0};
    buffer_add_text(&many, "tests:\n");
    for (int i = 0; i < 26; i++)
        buffer_format(&many, "- {id: t%d, kind: io, depth: %s, threads: %s}\n", i, nine, nine);
    assert_refused(many.data, 27, "tests", "2048 points");
    assert_refused("tests:\n- {id: a, kind: io, block: 64MiB, depth: [1, 64]}", 2, "4 GiB",
                   "2 GiB");
}

static void only_io_tests_inherit_the_load_settings(void **state)
{
    json_auto_t *suite = describe("method: {pause: 120s, duration: 2 s, region: 12.50%}\n"
                                  "tests:\n"
                                  "- {id: a, kind: io, block: [4096 B], fills: 0}\n"
                                  "- {id: b, kind: degradation}\n");
    assert_string_equal(text_at(suite, "method.sample_interval"), "1s");
    assert_string_equal(text_at(suite, "tests.0.duration"), "2s");
    assert_string_equal(text_at(suite, "tests.0.region"), "12.5%");
    assert_string_equal(text_at(suite, "tests.0.block"), "4KiB");
    assert_true(number_at(suite, "tests.0.fills") == 0);
    assert_string_equal(text_at(suite, "tests.1.duration"), "2h");
    assert_string_equal(text_at(suite, "tests.1.region"), "100%");
    assert_string_equal(text_at(suite, "tests.1.pause"), "2m");
    assert_true(number_at(suite, "tests.1.fills") == 1);
}

static void a_description_is_the_same_suite_again(void **state)
{
    assert_present(embedded_find(builtin_suites, "review-2018", ".yaml"));
    for (const struct embedded_file *file = builtin_suites; file->name != NULL; file++) {
        json_auto_t *described = describe(file->data);
        AUTO_FREE char *text = json_canonical(described);
        json_auto_t *again = describe(text);
        assert_true(json_equal(described, again));
    }
}

static void every_kind_has_a_title_and_metrics(void **state)
{
    for (const char *const *name = method_kind_names(); *name != NULL; name++) {
        assert_present(kind_of(*name)->title);
        assert_present(kind_of(*name)->metrics[0]);
    }
    assert_null(kind_of("fill")->title);
    assert_null(kind_of(NULL)->metrics[0]);
    assert_null(kind_of("io")->verdicts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_a_test_name_line_key_and_what_is_allowed),
        cmocka_unit_test(mistakes_in_the_outline_are_named),
        cmocka_unit_test(sweeps_and_buffers_have_limits),
        cmocka_unit_test(only_io_tests_inherit_the_load_settings),
        cmocka_unit_test(a_description_is_the_same_suite_again),
        cmocka_unit_test(every_kind_has_a_title_and_metrics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
