#include <string.h>

#include "proto/clock.h"
#include "proto/file.h"
#include "proto/json.h"
#include "proto/options.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

struct settings {
    const char *token_file;
    struct text_list drives;
    uint64_t slots, pause_ns;
    bool trim;
};

static const struct option_spec options[] = {
    {"token-file", OPTION_TEXT, offsetof(struct settings, token_file), "FILE", "",
     .required = true},
    {"drive", OPTION_TEXTS, offsetof(struct settings, drives), "PATH", ""},
    {"slots", OPTION_COUNT, offsetof(struct settings, slots), "N", "", "1", .least = 1, .most = 8},
    {"pause", OPTION_DURATION, offsetof(struct settings, pause_ns), "TIME", "", "15m"},
    {"trim", OPTION_FLAG, offsetof(struct settings, trim), NULL, "", "true"},
    {0},
};
static const struct command_spec command = {.name = "bench", .options = options};

static bool parse_config(const char *text, size_t size, struct settings *settings,
                         struct command_line *line, struct error *error)
{
    char *folder = unit_make_folder();
    AUTO_FREE char *path = text_format("%s/bench.yaml", folder);
    assert_ok(file_replace(path, text, size, 0600, error), *error);
    char *words[] = {"--slots=3", "--config", path};
    bool parsed = options_parse(&command, COUNT_OF(words), words, settings, line, error);
    unit_remove_folder(folder);
    return parsed;
}

static void lets_the_command_line_win_over_a_windows_config(void **state)
{
    static const char config[] = "\xef\xbb\xbftoken_file: a.token\r\nslots: 2\r\ntrim: no\r\n"
                                 "drive:\r\n  - one\r\n  - two\r\n";
    struct error error;
    struct settings settings = {0};
    AUTO_COMMAND_LINE struct command_line line = {0};
    assert_ok(parse_config(config, strlen(config), &settings, &line, &error), error);
    assert_string_equal(settings.token_file, "a.token");
    assert_int_equal(settings.slots, 3);
    assert_int_equal(settings.pause_ns, 15 * NS_PER_MINUTE);
    assert_false(settings.trim);
    assert_int_equal(settings.drives.count, 2);
    assert_string_equal(settings.drives.items[1], "two");
}

static void names_the_line_and_key_of_a_mistake(void **state)
{
    static const char *const mistakes[][2] = {
        {"token-file: a\npause: 900\n", "line 2: pause: \"900\" is not a time"},
        {"token-file: a\n\nslot: 2\n",
         "line 3: slot: unknown key; allowed here: token-file, drive,"},
        {"token-file: a\ntoken_file: b\n", "line 2: token-file: given twice"},
        {"token-file: [a]\n", "line 1: token-file: expected a single value"},
        {"drive:\n\t- one\n", "line 2: not valid YAML"},
        {"# \u0434\u0438\u0441\u043a\ndrive:\n\t- one\n", "indent with spaces"},
        {"token-file:\u00a0a\n", "no-break space"},
        {"```yaml\ntoken-file: a\n```\n", "remove the ``` lines"},
        {"a: &x 1\nb: *x\n", "line 2: aliases"},
        {"token-file: a\ndrive: \xe4\xe8\n", "line 2: "},
        {"token-file:\n", "line 1: token-file: the value is missing"},
        {"a: [[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]\n", "nested deeper"},
        {"", "--token-file FILE is required"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct error error;
        struct settings settings = {0};
        AUTO_COMMAND_LINE struct command_line line = {0};
        assert_false(
            parse_config(mistakes[i][0], strlen(mistakes[i][0]), &settings, &line, &error));
        assert_contains(error.message, mistakes[i][1]);
    }
}

static void reads_json_and_utf16_configs(void **state)
{
    static const char json[] = "{\"token-file\": \"\\ud83d\\ude80\\\\ud83d\"}";
    static const char utf16[] = "\xff\xfet\0o\0k\0e\0n\0-\0f\0i\0l\0e\0:\0 \0\x14\x04";
    struct error error;
    struct settings settings = {0};
    AUTO_COMMAND_LINE struct command_line first = {0};
    AUTO_COMMAND_LINE struct command_line second = {0};
    assert_ok(parse_config(json, strlen(json), &settings, &first, &error), error);
    assert_string_equal(settings.token_file, "🚀\\ud83d");
    assert_ok(parse_config(utf16, sizeof utf16 - 1, &settings, &second, &error), error);
    assert_string_equal(settings.token_file, "Д");
}

static void keeps_text_that_is_not_utf8(void **state)
{
    json_auto_t *text = json_text("A\xff\xc0\x80Диск");
    assert_string_equal(json_string_value(text), "A\uFFFD\uFFFD\uFFFDДиск");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lets_the_command_line_win_over_a_windows_config),
        cmocka_unit_test(names_the_line_and_key_of_a_mistake),
        cmocka_unit_test(reads_json_and_utf16_configs),
        cmocka_unit_test(keeps_text_that_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
