/* What follows from corrections, units and a run's other results, and how absent figures show. */
#include <math.h>

#include "proto/text.h"
#include "tests/unit/report/fixture.h"

#define ADD(run, ...) add_result(comparison, run, (struct literal_result){__VA_ARGS__})
#define ADD_RUN(run, results) add_results(comparison, run, results, COUNT_OF(results))
#define POINT(pattern, read_percent)                                                               \
    "{\"block_bytes\":1048576,\"depth\":8,\"pattern\":\"" pattern                                  \
    "\",\"read_percent\":" read_percent ",\"threads\":1}"

static const struct literal_result linear = {
    .test = "linear",
    .kind = "linear-write",
    .title = "Linear write",
    .point = "{}",
    .definition = "{}",
    .metrics = "{\"slc_bytes\":5e9,\"slc_percent\":1,\"slc_percent_of_free\":1,\"sustained_bytes_"
               "per_s\":4e8}",
    .verdicts = "{\"cache\":\"single\"}",
    .sentence = "Writes {slc_bytes}, {slc_percent} of the drive, then {sustained_bytes_per_s}.",
};

static const struct result *first_run_result(struct comparison *comparison, size_t line)
{
    make_report(comparison);
    return comparison->lines[line]->results[0].source;
}

static void assert_finding(struct literal_result literal, enum unit_system units, const char *text)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    add_result(comparison, 0, literal);
    assert_string_equal(result_finding(first_run_result(comparison, 0), units, &comparison->arena),
                        text);
}

static void a_finding_follows_units_and_corrections(void **state)
{
    struct literal_result result = linear;
    assert_finding(result, UNITS_BINARY, "Writes 4.66 GiB, 1% of the drive, then 381 MiB/s.");
    result.corrections =
        "{\"slc_bytes\":{\"value\":2e10},\"sustained_bytes_per_s\":{\"value\":3e8}}";
    assert_finding(result, UNITS_DECIMAL, "Writes 20 GB, 4% of the drive, then 300 MB/s.");
}

static void a_story_that_a_correction_outdates_gives_way_to_the_figures(void **state)
{
    struct literal_result result = linear;
    result.corrections = "{\"cache\":{\"value\":\"two-stage\"}}";
    assert_finding(result, UNITS_DECIMAL,
                   "Cache: two stages. Cache size: 5 GB. Sustained speed: 400 MB/s.");
    result.sentence = "Writes 4.66 GiB, then 381 MiB/s.";
    result.corrections = "{\"sustained_bytes_per_s\":{\"value\":3e8}}";
    assert_finding(result, UNITS_DECIMAL,
                   "Cache: one stage. Cache size: 5 GB. Sustained speed: 300 MB/s.");
}

static void a_ratio_follows_its_figures_unless_it_is_corrected_itself(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 0);
    struct literal_result results[] = {linear,
                                       {"burst", "crystal", .point = POINT("sequential", "0"),
                                        .metrics = "{\"bytes_per_s\":1.2e9}"}};
    results[0].corrections = "{\"sustained_bytes_per_s\":{\"value\":3e8}}";
    ADD_RUN(0, results);
    results[1].corrections = "{\"sustained_ratio\":{\"value\":7}}";
    ADD_RUN(1, results);
    assert_string_equal(list_cells(comparison, "sustained_ratio", "value"), "[4,7]");
}

static void an_evicted_figure_is_not_called_sustained(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    const struct literal_result results[] = {
        {"cold", "io", .point = POINT("sequential", "100"), .definition = "{\"evict\":\"40%\"}",
         .metrics = "{\"bytes_per_s\":4e8}"},
        {"burst", "crystal", "Sequential read", POINT("sequential", "100"),
         .metrics = "{\"bytes_per_s\":5e8}"},
    };
    ADD_RUN(0, results);
    struct error error;
    const struct table *table =
        report_find_table(make_report(comparison), "burst-against-sustained", &error);
    assert_ok(table, error);
    assert_int_equal(table->column_count, 2);
    assert_string_equal(table->columns[1]->title, "Sequential read: evicted, in the test cold");
}

static bool load_nothing(void *context, int64_t result, bool in_outline,
                         const struct step_record **steps, size_t *count, struct error *error)
{
    *count = 0;
    return true;
}

static const struct chart *draw(struct comparison *comparison, const char *id)
{
    struct error error;
    struct report *report = make_report(comparison);
    assert_ok(report_add_charts(report, &(struct sample_source){load_nothing}, id, &error), error);
    const struct chart *chart = report_find_chart(report, id, &error);
    assert_ok(chart, error);
    return chart;
}

static void a_drive_that_never_saturated_has_its_reason_for_a_bar(void **state)
{
    static const char *const ids[] = {"wear-recovery", "wear-steady-iops"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 0);
        ADD(0, "wear", "degradation", .point = "{}",
            .findings = "{\"details\":{\"states\":[{\"name\":\"saturated\",\"iops\":9000}]}}");
        ADD(1, "wear", "degradation", .point = "{}", .metrics = "{\"steady_iops\":3000}");
        const struct chart *chart = draw(comparison, ids[i]);
        assert_int_equal(chart->plot_count, 2);
        assert_true(isnan(chart->plots[1]->y[0]));
        assert_string_equal(chart->plots[1]->texts[0], "Did not reach steady state");
    }
}

static void a_cache_that_does_not_show_is_not_ranked(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 1);
    struct literal_result hidden = linear;
    hidden.metrics = "{\"slc_bytes\":0}";
    add_result(comparison, 0, linear);
    add_result(comparison, 1, hidden);
    const struct chart *chart = draw(comparison, "linear-slc-bytes");
    const struct cell *cell = &line_find_row(comparison->lines[0], "slc_bytes")->cells[1];
    assert_int_equal(cell->rank, 0);
    assert_true(isnan(chart->plots[1]->y[0]));
    assert_string_equal(chart->plots[1]->texts[0], "No cache shows");
}

static void add_half_full(struct comparison *comparison, const char *metrics)
{
    struct literal_result results[] = {linear, linear};
    results[1].point = "{\"occupied_percent\":50}";
    results[1].definition = "{\"occupied\":\"50%\"}";
    results[1].metrics = metrics;
    ADD_RUN(0, results);
}

static void a_fuller_drive_tells_a_static_cache_from_a_dynamic_one(void **state)
{
    static const char *const cases[][2] = {
        {"{\"slc_bytes\":4.9e9}", "The cache was 5 GB with the drive empty, so it is static."},
        {"{\"slc_bytes\":3.7e9}", "so it is partly static and partly dynamic."},
        {"{\"slc_bytes\":2.6e9}", "so it is dynamic"},
        {"{\"slc_bytes\":0}", "either shrunk away or was not freed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
        add_half_full(comparison, cases[i][0]);
        assert_contains(
            result_finding(first_run_result(comparison, 1), UNITS_DECIMAL, &comparison->arena),
            cases[i][1]);
    }
}

static void every_level_is_judged_by_the_fullest(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    struct literal_result results[] = {linear, linear, linear};
    results[1].point = "{\"occupied_percent\":50}";
    results[1].definition = "{\"occupied\":\"50%\"}";
    results[1].metrics = "{\"slc_bytes\":2.75e9}";
    results[2].point = "{\"occupied_percent\":80}";
    results[2].definition = "{\"occupied\":\"80%\"}";
    results[2].metrics = "{\"slc_bytes\":1.4e9}";
    ADD_RUN(0, results);
    assert_contains(
        result_finding(first_run_result(comparison, 1), UNITS_DECIMAL, &comparison->arena),
        "5 GB with the drive empty and 1.4 GB with the drive 80% full, so it is partly static");
}

static void a_figure_is_charted_against_how_full_the_drive_is(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{}]", 0);
    add_half_full(comparison, "{\"slc_bytes\":2.5e9}");
    const struct chart *chart = draw(comparison, "linear-slc-bytes-occupied");
    assert_string_equal(chart->categories[0], "Empty");
    assert_string_equal(chart->categories[1], "50% full");
    assert_near(chart->plots[0]->y[1], 2.5e9 / GIB, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_follows_units_and_corrections),
        cmocka_unit_test(a_story_that_a_correction_outdates_gives_way_to_the_figures),
        cmocka_unit_test(a_ratio_follows_its_figures_unless_it_is_corrected_itself),
        cmocka_unit_test(an_evicted_figure_is_not_called_sustained),
        cmocka_unit_test(a_drive_that_never_saturated_has_its_reason_for_a_bar),
        cmocka_unit_test(a_cache_that_does_not_show_is_not_ranked),
        cmocka_unit_test(a_fuller_drive_tells_a_static_cache_from_a_dynamic_one),
        cmocka_unit_test(every_level_is_judged_by_the_fullest),
        cmocka_unit_test(a_figure_is_charted_against_how_full_the_drive_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
