#include <math.h>

#include "daemon/report/conclusions/phrases.h"
#include "daemon/report/conclusions/scores.h"
#include "proto/text.h"
#include "tests/unit/report/fixture.h"

#define WRITES "{\"block_bytes\":4096,\"depth\":1,\"pattern\":\"random\",\"read_percent\":0}"
#define PAGE_CACHE "[{\"code\":\"page-cache\",\"message\":\"The page cache answered.\"}]"
#define PRICED(price) "{\"spec\":{\"price\":" #price ",\"currency\":\"EUR\"}}"

/* A figure of 0 leaves its test out. */
struct drive {
    double read_iops, write_iops, sustained_mib;
    const char *read_flags;
};

static void add_drive(struct comparison *comparison, size_t run, struct drive drive)
{
    struct arena *arena = &comparison->arena;
    struct literal_result results[3];
    size_t count = 0;
    if (drive.read_iops > 0)
        results[count++] = (struct literal_result){
            .metrics = arena_format(arena, "{\"iops\":%f}", drive.read_iops),
            .flags = drive.read_flags,
            .headline = true};
    if (drive.write_iops > 0)
        results[count++] = (struct literal_result){
            "write",
            .title = "Random write",
            .point = WRITES,
            .definition = WRITES,
            .metrics = arena_format(arena, "{\"iops\":%f}", drive.write_iops),
            .headline = true};
    if (drive.sustained_mib > 0)
        results[count++] =
            (struct literal_result){"linear",
                                    "linear-write",
                                    "Linear write",
                                    "{}",
                                    .metrics = arena_format(arena, "{\"sustained_bytes_per_s\":%f}",
                                                            drive.sustained_mib * MIB),
                                    .headline = true};
    add_results(comparison, run, results, count);
}

static struct comparison *compare(const char *runs, int64_t reference, const struct drive *drives)
{
    struct comparison *comparison = make_comparison(runs, reference);
    for (size_t run = 0; run < comparison->run_count; run++)
        add_drive(comparison, run, drives[run]);
    return comparison;
}

static const struct assessment *assess(const struct report *report, int64_t run)
{
    const struct section *section = report->sections[0];
    for (size_t i = 0; i < section->assessment_count; i++)
        if (section->assessments[i].run->id == run)
            return &section->assessments[i];
    unit_fail(__FILE__, __LINE__, "the run", "has no assessment");
}

static void scores_parts_alike_however_many_drives_there_are(void **state)
{
    static const struct drive drives[] = {{1000, 1000, 100}, {8000, 1000, 100}, {10, 9000, 700}};
    AUTO_COMPARISON struct comparison *two = compare("[{},{}]", 0, drives);
    AUTO_COMPARISON struct comparison *three = compare("[{},{},{}]", 0, drives);
    const struct score *pair = make_report(two)->scores->items;
    assert_near(pair[0].overall.value, 100, 1e-12);
    assert_near(pair[1].overall.value, 200, 1e-12);
    assert_near(pair[1].parts[SCORE_READS].value, 800, 1e-12);
    assert_near(make_report(three)->scores->items[1].overall.value, 200, 1e-12);
}

static void follows_the_reference_and_the_weights(void **state)
{
    static const struct drive drives[] = {{1000, 1000, 900}, {8000, 1000, 100}};
    AUTO_COMPARISON struct comparison *comparison = compare("[{},{}]", 2, drives);
    struct error error;
    comparison_rank(comparison);
    struct report_options options = {.weights = "reads:2, sustained-writes:0"};
    const struct report *report = report_new(comparison, &options, &error);
    assert_ok(report, error);
    assert_near(report->scores->items[0].overall.value, 25, 1e-12);
    assert_near(report->scores->items[1].overall.value, 100, 1e-12);
}

static void refuses_weights_that_mean_nothing(void **state)
{
    static const char *const cases[][2] = {
        {"speed:2", "is not one of reads"},
        {"reads", "give reads"},
        {"reads:-1", "give reads"},
        {"reads:nan", "give reads"},
        {"reads:1,5", "\"5\" is not"},
        {"reads:1,reads:2", "twice"},
        {"reads:0,writes:0,mixed:0,sustained-writes:0,files:0,applications:0", "above 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct weights weights;
        struct error error;
        assert_false(weights_parse(cases[i][0], &weights, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

static void counts_only_what_all_have_and_names_the_rest(void **state)
{
    static const struct drive drives[] = {{1000, 1000, 100}, {4000, 0, 100}, {0}};
    AUTO_COMPARISON struct comparison *comparison = compare("[{},{},{}]", 0, drives);
    const struct report *report = make_report(comparison);
    assert_near(report->scores->items[1].overall.value, 200, 1e-12);
    assert_true(isnan(report->scores->items[2].overall.value));
    assert_contains(report->sections[0]->summary[1], "figure: “Random write”.");
    assert_contains(assess(report, 3)->text, "It has no score.");
}

static void words_a_figure_against_the_others(void **state)
{
    static const struct drive drives[] = {{1000, 0, 700}, {1000, 0, 350}, {1000, 0, 100}};
    AUTO_COMPARISON struct comparison *comparison = compare("[{},{},{}]", 0, drives);
    const struct report *report = make_report(comparison);
    const struct statements *weaknesses = &assess(report, 3)->weaknesses;
    assert_int_equal(weaknesses->count, 1);
    assert_string_equal(weaknesses->items[0].text,
                        "The slowest after its cache: 100 MiB/s, a seventh of the leader's speed.");
    assert_string_equal(weaknesses->items[0].result->test, "linear");
    assert_string_equal(assess(report, 1)->strengths.items[0].text,
                        "The fastest after its cache: 700 MiB/s, 2.0 times the runner-up's speed.");
}

static void praises_nothing_within_the_noise(void **state)
{
    static const struct drive drives[] = {{1000, 1020, 100}, {1020, 1000, 100.5}};
    AUTO_COMPARISON struct comparison *comparison = compare("[{},{}]", 0, drives);
    const struct report *report = make_report(comparison);
    assert_string_equal(report->sections[0]->summary[0],
                        "No drive is clearly better than another overall.");
    for (int64_t run = 1; run <= 2; run++)
        assert_int_equal(
            assess(report, run)->strengths.count + assess(report, run)->weaknesses.count, 0);
}

static void lets_scattered_repeats_share_a_place(void **state)
{
    AUTO_COMPARISON struct comparison *comparison = make_comparison("[{},{}]", 0);
    static const char *const metrics[2][3] = {
        {"{\"iops\":700}", "{\"iops\":1000}", "{\"iops\":1300}"},
        {"{\"iops\":900}", "{\"iops\":1200}", "{\"iops\":1500}"}};
    for (size_t run = 0; run < 2; run++) {
        struct literal_result repeats[3];
        for (int i = 0; i < 3; i++)
            repeats[i] = (struct literal_result){
                .metrics = metrics[run][i], .repeat = i + 1, .headline = true};
        add_results(comparison, run, repeats, 3);
    }
    const struct report *report = make_report(comparison);
    assert_near(report->scores->items[1].overall.value, 120, 1e-12);
    assert_int_equal(report->scores->items[0].overall.place, 1);
    assert_int_equal(assess(report, 2)->strengths.count, 0);
}

static void makes_no_claim_of_a_flagged_figure(void **state)
{
    static const struct drive drives[] = {{756000, .read_flags = PAGE_CACHE}, {2000}, {1000}};
    AUTO_COMPARISON struct comparison *comparison = compare("[{},{},{}]", 0, drives);
    const struct report *report = make_report(comparison);
    assert_int_equal(assess(report, 1)->strengths.count, 0);
    assert_contains(assess(report, 1)->text, "counts flagged figures: “Random read”");
    assert_contains(report->sections[0]->summary[0], "Drive 1 (with flagged figures)");
    assert_contains(assess(report, 3)->weaknesses.items[0].text,
                    "half the other's speed (flagged figures aside).");
}

static void finds_the_best_buy_of_each_currency_among_drives_that_passed(void **state)
{
    static const struct drive drives[] = {{1000}, {500}, {400}, {2000}, {100}};
    AUTO_COMPARISON struct comparison *comparison =
        compare("[" PRICED(90) "," PRICED(30) "," PRICED(
                    40) ","
                        "{\"acceptance\":\"fail\",\"spec\":{\"price\":5,\"currency\":\"EUR\"}},"
                        "{\"spec\":{\"price\":1,\"currency\":\"USD\"}}]",
                0, drives);
    const struct report *report = make_report(comparison);
    assert_near(report->scores->items[1].per_price, 50.0 / 60, 1e-12);
    for (size_t run = 0; run < comparison->run_count; run++)
        assert_int_equal(report->scores->items[run].best_buy, run == 1);
    assert_contains(assess(report, 3)->text, "Drive 2 scores higher, and its terabyte costs less");
    assert_contains(assess(report, 4)->text, "It failed its acceptance");
}

static void holds_a_missed_claim_against_the_drive(void **state)
{
    static const struct drive drives[] = {{60000, 58000}};
    AUTO_COMPARISON struct comparison *comparison = compare(
        "[{\"spec\":{\"claimed_read_iops\":90000,\"claimed_write_iops\":60000}}]", 0, drives);
    const struct statements *weaknesses = &assess(make_report(comparison), 1)->weaknesses;
    assert_int_equal(weaknesses->count, 1);
    assert_string_equal(
        weaknesses->items[0].text,
        "Random read reaches 66% of the maker's claim: 60,000 IOPS of 90,000 IOPS.");
}

static void words_shares_and_places(void **state)
{
    assert_string_equal(phrase_share(0.37).text, "37% of");
    assert_string_equal(phrase_share(0.004).text, "under 1% of");
    assert_string_equal(phrase_share(1.26).text, "26% above");
    assert_string_equal(phrase_ordinal(2).text, "second");
    assert_string_equal(phrase_ordinal(112).text, "112th");
    assert_string_equal(phrase_ordinal(23).text, "23rd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_parts_alike_however_many_drives_there_are),
        cmocka_unit_test(follows_the_reference_and_the_weights),
        cmocka_unit_test(refuses_weights_that_mean_nothing),
        cmocka_unit_test(counts_only_what_all_have_and_names_the_rest),
        cmocka_unit_test(words_a_figure_against_the_others),
        cmocka_unit_test(praises_nothing_within_the_noise),
        cmocka_unit_test(lets_scattered_repeats_share_a_place),
        cmocka_unit_test(makes_no_claim_of_a_flagged_figure),
        cmocka_unit_test(finds_the_best_buy_of_each_currency_among_drives_that_passed),
        cmocka_unit_test(holds_a_missed_claim_against_the_drive),
        cmocka_unit_test(words_shares_and_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
