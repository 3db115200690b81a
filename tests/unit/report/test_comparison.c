#include "tests/unit/report/fixture.h"

#define ADD(run, ...) add_result(comparison, run, (struct literal_result){__VA_ARGS__})
#define assert_cells(name, member, want)                                                           \
    assert_string_equal(list_cells(comparison, name, member), want)

static void ranks_both_directions_and_shares_ties(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{},{}]", 0);
    ADD(0, .metrics = "{\"iops\":50,\"latency_mean_ns\":400,\"read_bytes\":1}");
    ADD(1, .metrics = "{\"iops\":200,\"latency_mean_ns\":100,\"read_bytes\":2}");
    ADD(2, .metrics = "{\"iops\":200,\"latency_mean_ns\":125}");
    ADD(3, .metrics = "{\"iops\":1e2, \"latency_mean_ns\": null}");
    assert_cells("iops", "rank", "[4,1,1,3]");
    assert_cells("iops", "percent_of_best", "[25,100,100,50]");
    assert_cells("latency_mean_ns", "rank", "[3,1,2,null]");
    assert_cells("latency_mean_ns", "percent_of_best", "[25,100,80,null]");
    assert_cells("latency_mean_ns", "reason",
                 "[null,null,null,\"The result does not have this figure\"]");
    assert_cells("read_bytes", "rank", "[null,null,null,null]");
}

static void a_best_of_zero_gives_no_percentages(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 1);
    ADD(0, .kind = "trim-stall", .metrics = "{\"stalled_s\":0}");
    ADD(1, .kind = "trim-stall", .metrics = "{\"stalled_s\":2.5}");
    assert_cells("stalled_s", "rank", "[1,2]");
    assert_cells("stalled_s", "percent_of_best", "[null,null]");
    assert_cells("stalled_s", "percent_of_reference", "[null,null]");
}

static void only_the_largest_comparable_group_is_ranked(void **state)
{
    AUTO_COMPARISON struct comparison *comparison =
        make_comparison("[{},{\"target\":\"simulated\"},{},{\"bench\":\"west\"}]", 3);
    ADD(0, .metrics = "{\"iops\":900}", .definition = "{\"pause\":\"5s\"}");
    ADD(1, .metrics = "{\"iops\":800}");
    ADD(2, .metrics = "{\"iops\":100}");
    ADD(3, .metrics = "{\"iops\":150}");
    assert_cells("iops", "value", "[900,800,100,150]");
    assert_cells("iops", "rank", "[null,null,2,1]");
    assert_cells("iops", "comparable", "[false,false,true,true]");
    assert_cells("iops", "percent_of_reference", "[null,null,100,150]");
    assert_cells("iops", "reason",
                 "[\"Not comparable: pause is 5s, not 15m\","
                 "\"Not comparable: its target is simulated, not real\",null,null]");
    AUTO_FREE char *notes = json_canonical(comparison->notes);
    assert_contains(notes, "different benches (east, west)");
    assert_contains(notes, "mixed-targets");
}

static void a_tie_goes_to_the_reference_or_else_the_first_run(void **state)
{
    for (int64_t reference = 0; reference <= 2; reference += 2) {
        AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", reference);
        ADD(0, .metrics = "{\"iops\":1}");
        ADD(1, .metrics = "{\"iops\":2}", .definition = "{}");
        assert_cells("iops", "rank", reference == 0 ? "[1,null]" : "[null,1]");
    }
}

static void every_gap_has_its_reason(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{},{}]", 0);
    ADD(1, .state = "skipped", .reason = "too small");
    ADD(2, .state = "failed", .reason = "read error", .metrics = "{\"iops\":5}");
    ADD(3, .state = "pending");
    assert_cells("iops", "value", "[null,null,null,null]");
    assert_cells("iops", "reason",
                 "[\"This run does not have this test\",\"Skipped: too small\","
                 "\"Failed: read error\",\"Not run yet\"]");
}

static void corrections_count_and_exclusions_do_not(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{}]", 0);
    ADD(0, .kind = "linear-write", .metrics = "{\"slc_bytes\":9}", .excluded = true, .note = "hot");
    ADD(1, .kind = "linear-write", .metrics = "{\"slc_bytes\":5}");
    ADD(2, .kind = "linear-write", .metrics = "{\"slc_bytes\":0}", .sentence = "No cache.",
        .verdicts = "{\"cache\":\"none\"}",
        .corrections =
            "{\"cache\":{\"value\":\"single\"},\"slc_bytes\":{\"note\":\"seen\",\"value\":7}}");
    assert_cells("slc_bytes", "value", "[9,5,7]");
    assert_cells("slc_bytes", "rank", "[null,2,1]");
    assert_cells("slc_bytes", "reason", "[\"Excluded: hot\",null,null]");
    assert_cells("slc_bytes", "corrected", "[null,null,{\"computed\":0,\"note\":\"seen\"}]");
    assert_cells("cache", "value", "[null,null,\"single\"]");
    const struct section *section = report_find_section(make_report(comparison), "linear-write");
    assert_contains(section->findings[0].text, "corrected from none shows to one stage");
}

static void unknown_kinds_and_outside_results_are_shown(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 0);
    const char *point = "{\"better\":\"lower\",\"unit\":\"s\"}";
    ADD(0, .kind = "external", .point = point, .metrics = "{\"value\":12.5}");
    ADD(1, .kind = "external", .point = point, .metrics = "{\"value\":10}");
    ADD(1, .kind = "future", .test = "new", .point = "{}", .metrics = "{\"wear\":3}");
    assert_cells("value", "rank", "[2,1]");
    assert_cells("wear", "value", "[null,3]");
    assert_cells("wear", "rank", "[null,null]");
    struct report *report = make_report(comparison);
    assert_string_equal(report_find_section(report, "external")->tables[0]->columns[0]->scale.unit,
                        "s");
    assert_string_equal(report_find_section(report, "future")->tables[0]->columns[0]->title,
                        "wear");
}

static void labels_and_colours_tell_runs_apart(void **state)
{
    AUTO_COMPARISON struct comparison *comparison =
        make_comparison("[{\"label\":\"A\",\"drive\":3,\"firmware\":\"1.0\"},"
                        " {\"label\":\"A\",\"drive\":3,\"firmware\":\"2.0\"},"
                        " {\"label\":\"A\",\"drive\":16,\"firmware\":\"2.0\"}]",
                        0);
    assert_string_equal(comparison->runs[0].label, "A (1.0)");
    assert_string_equal(comparison->runs[1].label, "A (run 2)");
    assert_int_equal(comparison->runs[0].colour, 2);
    assert_int_equal(comparison->runs[1].colour, 4);
    assert_int_equal(comparison->runs[2].colour, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_both_directions_and_shares_ties),
        cmocka_unit_test(a_best_of_zero_gives_no_percentages),
        cmocka_unit_test(only_the_largest_comparable_group_is_ranked),
        cmocka_unit_test(a_tie_goes_to_the_reference_or_else_the_first_run),
        cmocka_unit_test(every_gap_has_its_reason),
        cmocka_unit_test(corrections_count_and_exclusions_do_not),
        cmocka_unit_test(unknown_kinds_and_outside_results_are_shown),
        cmocka_unit_test(labels_and_colours_tell_runs_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
