#include <math.h>
#include <stdio.h>

#include "daemon/report/numbers.h"
#include "tests/unit/unit.h"

static struct figure put(double value, int digits)
{
    struct figure figure = {{0}};
    number_put(figure.text, value, digits);
    return figure;
}

static void stored_numbers_come_out_as_they_went_in(void **state)
{
    srand48(1);
    for (int i = 0; i < 100000; i++) {
        char stored[48];
        snprintf(stored, sizeof stored, "%.*g,", 1 + i % EXACT_DIGITS,
                 (drand48() - 0.1) * pow(10, i % 26 - 6));
        double value = strtod(stored, NULL);
        assert_true(value == strtod(put(value, EXACT_DIGITS).text, NULL));
    }
}

static void rounding_carries_and_keeps_whole_digits(void **state)
{
    assert_string_equal(put(99.99996, 5).text, "100");
    assert_string_equal(put(1234567.8, 4).text, "1234568");
    assert_string_equal(put(-0.012345, 3).text, "-0.0123");
    assert_string_equal(number_format_fixed(1234567.891, 2).text, "1,234,567.89");
    assert_string_equal(number_format_fixed(-0.04, 1).text, "0.0");
    assert_string_equal(number_format_change(87.6).text, "−12%");
    assert_string_equal(number_format_share(0.4).text, "under 1%");
}

static void a_scale_suits_its_values(void **state)
{
    struct spread speeds = {24.87 * MIB, 500.0 * MIB};
    struct scale scale = scale_choose(METRIC_BYTES_PER_S, UNITS_BINARY, speeds);
    assert_string_equal(scale.unit, "MiB/s");
    assert_int_equal(scale.decimals, 1);
    assert_near(scale_choose(METRIC_BYTES_PER_S, UNITS_DECIMAL, speeds).divisor, 1e6, 0);
    scale = scale_choose(METRIC_BYTES, UNITS_BINARY, (struct spread){20.0 * MIB, 900.0 * GIB});
    assert_string_equal(number_format_fixed(20.0 * MIB / scale.divisor, scale.decimals).text,
                        "0.02");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_numbers_come_out_as_they_went_in),
        cmocka_unit_test(rounding_carries_and_keeps_whole_digits),
        cmocka_unit_test(a_scale_suits_its_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
