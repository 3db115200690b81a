/* Against published tables and worked examples, and by seeded simulation. */
#include <math.h>
#include <stdlib.h>

#include "daemon/stats/distributions.h"
#include "daemon/stats/lot.h"
#include "daemon/stats/summary.h"
#include "proto/memory.h"
#include "tests/unit/unit.h"

enum { MOST_VALUES = 200 };

static unsigned short seed[3];

static int reset_seed(void **state)
{
    seed[0] = seed[1] = seed[2] = 17;
    return 0;
}

/* Normal values, by the transform of Box and Muller. */
static void draw(double *values, size_t count, double mean, double deviation)
{
    for (size_t i = 0; i < count; i++) {
        double radius = sqrt(-2 * log(1 - erand48(seed)));
        values[i] = mean + deviation * radius * cos(2 * M_PI * erand48(seed));
    }
}

static struct summary draw_summary(size_t count, double mean, double deviation)
{
    double values[MOST_VALUES];
    draw(values, count, mean, deviation);
    return summary_of(values, count);
}

static void agrees_with_the_tables(void **state)
{
    static const double critical[][2] = {{1, 12.706}, {2, 4.303},  {4, 2.776},
                                         {9, 2.262},  {30, 2.042}, {100, 1.984}};
    for (size_t i = 0; i < COUNT_OF(critical); i++) {
        assert_near(student_critical(0.05, critical[i][0]), critical[i][1], 3e-4);
        assert_near(student_tails(-critical[i][1], critical[i][0]), 0.05, 2e-3);
    }
    assert_near(normal_critical(0.05), 1.960, 1e-4);
    assert_near(normal_critical(0.001), 3.291, 2e-4);
    assert_true(isnan(student_critical(0.05, 0)));
}

/* Student's own data of 1908: hours of sleep that ten patients gained by each of two drugs. */
static void repeats_a_published_example(void **state)
{
    double first[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    double second[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    struct difference paired = difference_of_pairs(second, first, 10);
    assert_near(paired.low, 0.7001142, 1e-6);
    assert_near(paired.high, 2.4598858, 1e-6);
    assert_near(paired.chance, 0.002833, 1e-3);
    assert_int_equal(difference_judge(&paired, false), CHANGE_BETTER);
    assert_int_equal(difference_judge(&paired, true), CHANGE_WORSE);

    struct summary base = summary_of(first, 10), own = summary_of(second, 10);
    assert_near(base.median, 0.35, 1e-9);
    assert_near(own.most, 5.5, 0);
    struct difference welch = difference_between(&own, &base);
    assert_near(-welch.low, 0.2054832, 1e-6);
    assert_near(welch.high, 3.3654832, 1e-6);
    assert_near(welch.chance, 0.07939, 1e-3);
    assert_int_equal(difference_judge(&welch, false), CHANGE_UNDECIDED);
}

static enum change judge(struct summary own, struct summary base)
{
    struct difference difference = difference_between(&own, &base);
    assert_int_equal(summaries_clearly_differ(&own, &base), difference_is_clear(&difference));
    return difference_judge(&difference, false);
}

static void calls_a_change_only_what_it_can_show(void **state)
{
    struct summary base = summary_of((double[]){527, 527, 527}, 3);
    assert_true(base.low == 527 && base.high == 527);
    assert_int_equal(judge(base, base), CHANGE_SAME);
    assert_int_equal(judge(summary_of((double[]){530, 530}, 2), base), CHANGE_SAME);
    assert_int_equal(judge(summary_of((double[]){500, 500}, 2), base), CHANGE_WORSE);
    assert_int_equal(judge(summary_of((double[]){480, 540}, 2), base), CHANGE_UNDECIDED);
    assert_int_equal(judge(summary_of_one(540), base), CHANGE_BETTER);
    assert_int_equal(judge(summary_of_one(528), base), CHANGE_UNDECIDED);
}

static void covers_the_true_mean_19_times_in_20(void **state)
{
    enum { TRIES = 10000 };
    static const size_t counts[] = {2, 5, 30};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        int covered = 0;
        for (int try = 0; try < TRIES; try++) {
            struct summary summary = draw_summary(counts[i], 100, 5);
            covered += summary.low <= 100 && summary.high >= 100;
        }
        assert_near(covered, 0.95 * TRIES, 0.007);
    }
}

static void seldom_calls_equal_drives_different(void **state)
{
    enum { TRIES = 5000 };
    int different = 0, found = 0;
    for (int try = 0; try < TRIES; try++) {
        struct summary base = draw_summary(5, 100, 10);
        enum change change = judge(draw_summary(5, 100, 10), base);
        different += change == CHANGE_BETTER || change == CHANGE_WORSE;
        base = draw_summary(5, 100, 1);
        found += judge(draw_summary(5, 97, 1), base) == CHANGE_WORSE;
    }
    assert_in_range(different, TRIES / 50, TRIES / 20);
    assert_in_range(found, TRIES * 95 / 100, TRIES);
}

static void allows_for_many_tests(void **state)
{
    assert_near(chances_find_cutoff((double[]){0.01, 0.04, 0.03, 0.005}, 4), 0.01, 0);
    assert_true(chances_find_cutoff((double[]){0.03, 0.04}, 2) < 0);
}

static void seldom_finds_fault_with_a_sound_lot(void **state)
{
    enum { TRIES = 1000 };
    static const size_t counts[] = {8, 20, 200};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        int with_outlier = 0, with_split = 0;
        for (int try = 0; try < TRIES; try++) {
            double values[MOST_VALUES];
            draw(values, counts[i], 100, 5);
            values_sort(values, counts[i]);
            struct fences fences = lot_find_fences(values, counts[i], 1);
            with_outlier += values[0] < fences.low || values[counts[i] - 1] > fences.high;
            with_split += lot_find_split(values, counts[i]) > 0;
        }
        assert_in_range(with_split, 0, TRIES / 20);
        if (counts[i] == 200)
            assert_in_range(with_outlier, 0, TRIES / 20);
    }
}

static void finds_odd_drives_and_two_populations(void **state)
{
    double values[MOST_VALUES];
    draw(values, 197, 60000, 600);
    draw(values + 197, 3, 2000, 20);
    values_sort(values, 200);
    struct fences fences = lot_find_fences(values, 200, 1);
    assert_true(values[2] < fences.low && values[3] > fences.low && values[199] < fences.high);
    assert_int_equal(lot_find_split(values, 200), 0);
    assert_true(isinf(lot_find_fences(values, 7, 1).low));

    draw(values + 3, 60, 50000, 500);
    values_sort(values, 200);
    assert_int_equal(lot_find_split(values, 200), 63);
    assert_near(lot_chance_of_sharing(10, 5, 3), 10.0 / 120, 1e-9);
    assert_true(lot_chance_of_sharing(10, 2, 3) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_tables),
        cmocka_unit_test(repeats_a_published_example),
        cmocka_unit_test(calls_a_change_only_what_it_can_show),
        cmocka_unit_test_setup(covers_the_true_mean_19_times_in_20, reset_seed),
        cmocka_unit_test_setup(seldom_calls_equal_drives_different, reset_seed),
        cmocka_unit_test(allows_for_many_tests),
        cmocka_unit_test_setup(seldom_finds_fault_with_a_sound_lot, reset_seed),
        cmocka_unit_test_setup(finds_odd_drives_and_two_populations, reset_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
