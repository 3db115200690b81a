#include <string.h>

#include "proto/clock.h"
#include "proto/json.h"
#include "proto/memory.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

static void reads_sizes_as_people_write_them(void **state)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } sizes[] = {{"512B", 512},           {"4KiB", 4096},         {"4 KiB", 4096},
                 {"4\xc2\xa0KiB", 4096},  {"32gib", 32 * GIB},    {"500GB", 500000000000},
                 {"1.5 MiB", 1536 * KIB}, {"0.1TB", 100000000000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct error error;
        uint64_t bytes = 0;
        assert_ok(units_parse_size(sizes[i].text, &bytes, &error), error);
        assert_int_equal(bytes, sizes[i].bytes);
    }
}

static void refuses_what_is_not_a_size(void **state)
{
    static const char *const texts[] = {"4096",   "",   "KiB",   "-1B",         "1e3B",
                                        "1,5GiB", "4K", "0x10B", "99999999PiB", "4KiB x"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct error error;
        uint64_t bytes = 0;
        assert_false(units_parse_size(texts[i], &bytes, &error));
        assert_contains(error.message, "a number and a unit");
    }
}

static void reads_shares_times_and_counts(void **state)
{
    struct error error;
    struct extent extent;
    uint64_t value = 0;
    assert_ok(units_parse_extent("40 %", &extent, &error), error);
    assert_int_equal(units_resolve_extent(extent, 1000), 400);
    assert_false(units_parse_extent("101%", &extent, &error));
    assert_false(units_parse_extent("0%", &extent, &error));
    assert_ok(units_parse_duration("15m", &value, &error), error);
    assert_int_equal(value, 900 * NS_PER_S);
    assert_ok(units_parse_duration("0.1 s", &value, &error), error);
    assert_int_equal(value, 100 * NS_PER_MS);
    assert_false(units_parse_duration("900", &value, &error));
    assert_false(units_parse_count("1.5", 1, 32, &value, &error));
    assert_false(units_parse_count("33", 1, 32, &value, &error));
    assert_contains(error.message, "from 1 to 32");
}

static struct figure print_as(const char *form, double value)
{
    enum unit_system system = text_starts_with(form, "binary") ? UNITS_BINARY : UNITS_DECIMAL;
    if (strstr(form, "size") != NULL)
        return units_format_size(value, system);
    if (strstr(form, "speed") != NULL)
        return units_format_speed(value, system);
    return text_equal(form, "duration") ? units_format_duration(value) : units_format_number(value);
}

static void prints_the_cases_shared_with_the_dashboard(void **state)
{
    json_auto_t *forms = json_load_file(SOURCE_DIR "/tests/fixtures/figures.json", 0, NULL);
    assert_int_equal(json_object_size(forms), 6);
    const char *form = NULL;
    json_t *cases = NULL;
    json_object_foreach (forms, form, cases) {
        for (size_t i = 0; i < json_array_size(cases); i++) {
            const json_t *pair = json_array_get(cases, i);
            struct figure printed = print_as(form, json_number_value(json_array_get(pair, 0)));
            assert_string_equal(printed.text, json_string_value(json_array_get(pair, 1)));
        }
    }
}

static void writes_times_of_day(void **state)
{
    assert_string_equal(clock_format(1700000000007).text, "2023-11-14T22:13:20.007Z");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_sizes_as_people_write_them),
        cmocka_unit_test(refuses_what_is_not_a_size),
        cmocka_unit_test(reads_shares_times_and_counts),
        cmocka_unit_test(prints_the_cases_shared_with_the_dashboard),
        cmocka_unit_test(writes_times_of_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
