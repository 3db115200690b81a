/* Several results as one cell, and the answers that follow: places, changes and odd drives. */
#include <string.h>

#include "daemon/report/pooling.h"
#include "proto/text.h"
#include "tests/unit/report/fixture.h"

#define ADD(run, ...) add_result(comparison, run, (struct literal_result){__VA_ARGS__})
#define assert_cells(name, member, want)                                                           \
    assert_string_equal(list_cells(comparison, name, member), want)

static const char *iops(struct comparison *comparison, double value)
{
    return arena_format(&comparison->arena, "{\"iops\":%f}", value);
}

static void add_repeats(struct comparison *comparison, size_t run, const double values[3])
{
    struct literal_result results[3];
    for (int i = 0; i < 3; i++)
        results[i] =
            (struct literal_result){.metrics = iops(comparison, values[i]), .repeat = i + 1};
    add_results(comparison, run, results, 3);
}

static const char *write_markdown(struct comparison *comparison)
{
    AUTO_BUFFER struct buffer out = {0};
    export_markdown(make_report(comparison), &out);
    return arena_copy(&comparison->arena, out.data);
}

static void those_that_cannot_be_told_apart_share_a_place(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{},{},{}]", 0);
    add_repeats(comparison, 0, (double[]){900, 1000, 1100});
    add_repeats(comparison, 1, (double[]){949, 950, 951});
    ADD(2, .metrics = iops(comparison, 527.2));
    ADD(3, .metrics = iops(comparison, 527.1));
    add_repeats(comparison, 4, (double[]){899, 900, 901});
    assert_cells("iops", "rank", "[1,2,4,5,3]");
    assert_cells("iops", "place", "[1,1,4,4,2]");
    assert_cells("iops", "n", "[3,3,null,null,3]");
    assert_contains(write_markdown(comparison), "**1,000** ± 249 (#1)");
}

static void a_drive_counts_once_and_doubts_are_counted(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_grouped_comparison(
        "[{\"drive\":1},{\"drive\":2},{\"drive\":1},{\"drive\":3},{\"drive\":4}]", 0,
        GROUP_BY_MODEL);
    add_repeats(comparison, 0, (double[]){100, 100, 100});
    ADD(1, .metrics = iops(comparison, 300),
        .flags = "[{\"code\":\"throttled\",\"message\":\"Hot.\"}]");
    ADD(2, .metrics = iops(comparison, 100));
    ADD(3, .metrics = iops(comparison, 9000), .definition = "{\"pause\":\"1s\"}");
    ADD(4, .metrics = iops(comparison, 9000),
        .flags = "[{\"code\":\"wrong-data\",\"message\":\"Bad.\"}]");
    assert_cells("iops", "value", "[200]");
    assert_cells("iops", "n", "[2]");
    const char *text = write_markdown(comparison);
    assert_contains(text, "In 1 of 5 results: Hot.");
    assert_contains(text, "2 of 7 results are left out");
}

static void equal_tests_share_a_row_whatever_their_ids(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{},{}]", 0);
    ADD(0, .test = "mine", .metrics = iops(comparison, 1), .version = 1);
    ADD(1, .test = "yours", .metrics = iops(comparison, 2), .version = 2);
    const struct literal_result both[] = {{"again", .metrics = iops(comparison, 4)},
                                          {"mine", .metrics = iops(comparison, 3)}};
    add_results(comparison, 2, both, 2);
    assert_cells("iops", "value", "[1,2,3,null,null,4]");
    assert_contains(write_markdown(comparison), "different versions of their analysis");
}

static void a_drives_suites_and_imports_are_joined(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison(
        "[{\"drive\":1,\"suite\":\"import\",\"target\":\"imported\"},{\"drive\":1,\"suite\":\"a\"},"
        "{\"drive\":1,\"suite\":\"b\"},{\"drive\":1,\"suite\":\"a\"},{\"drive\":1,\"suite\":\"c\","
        "\"own_label\":\"cooled\"}]",
        0);
    assert_int_equal(comparison->run_count, 3);
    assert_string_equal(comparison->runs[0].marks, "partly imported");
    const struct literal_result outside[] = {
        {"PCMark", "external", .point = "{}", .metrics = "{\"value\":7}"}};
    add_results(comparison, 0, outside, 1);
    ADD(1, .metrics = iops(comparison, 1));
    ADD(2, .metrics = iops(comparison, 2), .definition = "{\"pause\":\"1s\"}");
    ADD(3, .metrics = iops(comparison, 3));
    ADD(4, "3DMark", "external", .point = "{}", .metrics = "{\"value\":8}");
    assert_cells("iops", "value", "[1,3,null,2,null,null]");
    assert_cells("value", "value", "[7,null,null,null,null,8]");
}

static void temperatures_have_no_percentages(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 1);
    ADD(0, .kind = "thermal", .metrics = "{\"peak_c\":40}");
    ADD(1, .kind = "thermal", .metrics = "{\"peak_c\":80}");
    assert_cells("peak_c", "percent_of_best", "[null,null]");
    assert_cells("peak_c", "percent_of_reference", "[null,null]");
}

/* The drives differ by far more than the 3% that each loses. */
static struct comparison *compare_firmwares(bool same_drives)
{
    AUTO_BUFFER struct buffer runs = {0};
    for (int i = 0; i < 10; i++)
        buffer_format(&runs, "%c{\"model\":\"M\",\"firmware\":\"%d\",\"drive\":%d}",
                      i == 0 ? '[' : ',', i / 5 + 1, same_drives ? i % 5 + 1 : i + 1);
    buffer_add_char(&runs, ']');
    struct comparison *comparison = make_grouped_comparison(runs.data, 0, GROUP_BY_FIRMWARE);
    for (size_t i = 0; i < 10; i++)
        ADD(i, .metrics = iops(comparison, (1000 + 50 * (double)(i % 5)) * (i < 5 ? 1 : 0.97)));
    return comparison;
}

static void pairs_show_a_change_that_other_drives_would_hide(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = compare_firmwares(true);
    assert_cells("iops", "change", "[null,\"worse\"]");
    const char *markdown = write_markdown(comparison);
    assert_contains(markdown, "1 worse, 0 better, 0 the same, 0 undecided.");
    assert_contains(markdown, "The runs are paired by the 5 drives");
    comparison_release(&comparison);
    comparison = compare_firmwares(false);
    assert_cells("iops", "change", "[null,\"undecided\"]");
}

static void the_summary_allows_for_many_tests(void **state)
{
    enum { TESTS = 20 };
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 1);
    for (size_t run = 0; run < 2; run++) {
        struct literal_result results[3 * TESTS];
        for (int i = 0; i < 3 * TESTS; i++) {
            int test = i % TESTS, repeat = i / TESTS + 1;
            double loss = run == 0 || test > 1 ? 0 : test == 0 ? 30 : 300;
            results[i] = (struct literal_result){
                arena_format(&comparison->arena, "t%d", test), .repeat = repeat,
                .metrics = iops(comparison, 1000 + 10 * repeat - loss)};
        }
        add_results(comparison, run, results, COUNT_OF(results));
    }
    const char *text = write_markdown(comparison);
    assert_contains(text, "Of 20 figures: 2 worse");
    assert_contains(text, "allowing for that, 1 worse and 0 better stand");
    assert_contains(text, "worse, perhaps by chance");
}

/* Of 40 drives on four benches, the last so many are slow, have another cache, and differ so. */
static struct comparison *make_lot_with(int slow, int cache_mib, const char *difference)
{
    AUTO_BUFFER struct buffer runs = {0};
    for (int i = 0; i < 40; i++)
        buffer_format(&runs,
                      "%c{\"model\":\"M\",\"serial\":\"S%d\",\"bay\":\"port-%d\",\"firmware\":"
                      "\"1\",\"bench\":\"b%d\"%s}",
                      i == 0 ? '[' : ',', i, i, i % 4, i < 40 - slow ? "" : difference);
    buffer_add_char(&runs, ']');
    struct comparison *comparison = make_grouped_comparison(runs.data, 0, GROUP_BY_MODEL);
    for (int i = 0; i < 40; i++) {
        bool sound = i < 40 - slow;
        ADD((size_t)i, "fill", "linear-write", "Linear write", "{}",
            .metrics = arena_format(
                &comparison->arena, "{\"sustained_bytes_per_s\":%d,\"slc_bytes\":%lld}",
                ((sound ? 400 : 100) + i % 3) << 20, (sound ? 1024LL : cache_mib) << 20));
    }
    return comparison;
}

static struct comparison *make_lot(int slow, const char *difference)
{
    return make_lot_with(slow, 256, difference);
}

static void odd_drives_are_listed_and_their_bench_is_blamed(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_lot(3, ",\"bench\":\"west\"");
    const char *text = write_markdown(comparison);
    assert_contains(text, "| S38    | 39  | west  | port-38 |");
    assert_contains(text, "3 of the 40 drives stand out: S39, S37, S38.");
    assert_contains(text, "on the bench west, so the bench is the suspect");
    assert_null(strstr(text, "populations"));
}

static void odd_drives_are_told_with_their_own_firmware(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_lot(3, ",\"firmware\":\"2\"");
    const char *text = write_markdown(comparison);
    assert_contains(text, "The slow ones differ from the rest in: firmware (2 against 1).");
    assert_null(strstr(text, "suspect"));
}

static void a_larger_cache_does_not_hide_that_drives_are_slow(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_lot_with(3, 16000, ",\"bench\":\"west\"");
    assert_contains(write_markdown(comparison), "on the bench west, so the bench is the suspect");
}

static void two_populations_are_told_with_what_else_differs(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_lot(20, ",\"firmware\":\"2\"");
    const char *text = write_markdown(comparison);
    assert_contains(text, "20 drives lie around 101 MiB/s and 20 around 401 MiB/s");
    assert_contains(text,
                    "firmware (2 against 1); Linear write: Cache size (256 MiB against 1,024 MiB)");
    assert_contains(text, "M: the weaker population");
    assert_null(strstr(text, "suspect"));
}

static void a_sample_more_or_a_single_request_makes_no_drive_odd(void **state)
{
    AUTO_COMPARISON struct comparison *comparison =
        make_grouped_comparison("[{},{},{},{},{},{},{},{},{},{},{},{}]", 0, GROUP_BY_MODEL);
    for (size_t i = 0; i < comparison->member_count; i++)
        ADD(i, "trim", "trim-stall", .point = "{}",
            .metrics = i < 4 ? "{\"disturbed_s\":1.5,\"worst_latency_ratio\":27}"
                             : "{\"disturbed_s\":1,\"worst_latency_ratio\":12}");
    const char *text = write_markdown(comparison);
    assert_contains(text, "No single one of the 12 drives stands out.");
    assert_null(strstr(text, "populations"));
}

static void too_many_rows_are_refused(void **state)
{
    json_auto_t *runs = json_array();
    for (int i = 1; i <= COMPARISON_MAX_RUNS + 1; i++)
        json_array_append_new(runs, json_pack("{s:i,s:i}", "id", i, "drive", i));
    struct error error;
    assert_null(comparison_new(runs, 0, GROUP_BY_DEFAULT, &error));
    assert_contains(error.message, "group them by model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_that_cannot_be_told_apart_share_a_place),
        cmocka_unit_test(a_drive_counts_once_and_doubts_are_counted),
        cmocka_unit_test(equal_tests_share_a_row_whatever_their_ids),
        cmocka_unit_test(a_drives_suites_and_imports_are_joined),
        cmocka_unit_test(temperatures_have_no_percentages),
        cmocka_unit_test(pairs_show_a_change_that_other_drives_would_hide),
        cmocka_unit_test(the_summary_allows_for_many_tests),
        cmocka_unit_test(odd_drives_are_listed_and_their_bench_is_blamed),
        cmocka_unit_test(odd_drives_are_told_with_their_own_firmware),
        cmocka_unit_test(a_larger_cache_does_not_hide_that_drives_are_slow),
        cmocka_unit_test(two_populations_are_told_with_what_else_differs),
        cmocka_unit_test(a_sample_more_or_a_single_request_makes_no_drive_odd),
        cmocka_unit_test(too_many_rows_are_refused),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
