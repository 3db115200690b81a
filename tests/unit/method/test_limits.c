/* Limits as they are written, and how runs come out against them. */
#include <math.h>
#include <string.h>

#include "daemon/method/kind.h"
#include "daemon/method/limits/checks.h"
#include "daemon/method/load_metrics.h"
#include "daemon/method/suite.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

#define TESTS                                                                                      \
    "tests:\n"                                                                                     \
    "- {id: w, kind: io, read_percent: 0, depth: [1, 32]}\n"                                       \
    "- {id: trim, kind: trim-stall}\n"                                                             \
    "- {id: burst, kind: crystal}\n"

static struct suite *parse(const char *limit, struct error *error)
{
    AUTO_FREE char *text = text_format(TESTS "limits:\n- %s\n", limit);
    return suite_parse(text, strlen(text), error);
}

static void bounds_are_read_in_their_units(void **state)
{
    static const struct {
        const char *limit;
        double amount;
    } cases[] = {
        {"{test: w, metric: iops, min: 5e4}", 50000},
        {"{test: w, metric: iops, min: 50000 IOPS}", 50000},
        {"{test: w, metric: bytes_per_s, min: 400 MB/s}", 4e8},
        {"{test: w, metric: latency_p99_ns, min: 2ms}", 2e6},
        {"{test: trim, metric: stalled_s, min: 500ms}", 0.5},
        {"{test: burst, at: {block: 4KiB, depth: [1, 32]}, metric: iops, min: 90 % of claimed}",
         90},
        {"{health: temperature_c, min: 20°C}", 20},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        AUTO_SUITE struct suite *suite = parse(cases[i].limit, &error);
        assert_ok(suite, error);
        assert_near(suite->limits.items[0].bounds[LIMIT_MIN].amount, cases[i].amount, 1e-12);
    }
}

static void a_limit_that_could_never_be_checked_is_a_mistake(void **state)
{
    static const char *const cases[][2] = {
        {"{test: x, metric: iops, min: 1}", "write w, trim or burst"},
        {"{metric: iops, min: 1}", "needs a test"},
        {"{test: w, metric: ipos, min: 1}", "\"ipos\" is not a metric"},
        {"{test: w, metric: iops}", "needs min or max"},
        {"{test: w, metric: iops, min: 2ms}", "such as 50000"},
        {"{test: w, metric: iops, min: \"50,000\"}", "such as 50000"},
        {"{test: w, metric: iops, min: nan}", "such as 50000"},
        {"{test: w, metric: iops, min: 2, max: 1}", "above max"},
        {"{test: w, metric: iops, max_rise: 0}", "unknown key"},
        {"{test: w, at: {depth: 4}, metric: iops, min: 1}", "write 1 or 32"},
        {"{test: w, at: {deep: 1}, metric: iops, min: 1}", "no setting \"deep\""},
        {"{test: burst, at: {pattern: sequential, block: 4KiB}, metric: iops, min: 1}", "no point"},
        {"{test: w, metric: latency_p99_ns, max: 90% of claimed}", "claims no latency_p99_ns"},
        {"{test: w, verdict: trim, allow: [none]}", "it has none"},
        {"{test: trim, verdict: trim, allow: [slow]}", "slowdown"},
        {"{test: trim, verdict: trim}", "words that pass"},
        {"{health: errors, max: 0}", "media_errors"},
        {"{health: media_errors, max: 5% of baseline}", "not a share"},
        {"iops", "each names a metric"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_null(parse(cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 6);
    }
}

static void repeats_follow_one_another_and_are_no_part_of_a_definition(void **state)
{
    static const char text[] = "method: {repeats: 2}\ntests: [{id: a, kind: io}, {id: b, kind: io, "
                               "repeats: 1}, {id: c, kind: io, repeats: 3}]";
    struct error error;
    AUTO_SUITE struct suite *suite = suite_parse(text, strlen(text), &error);
    assert_ok(suite, error);
    AUTO_RUN_PLAN struct run_plan *plan = plan_run(
        suite, &(struct plan_inputs){.drive = {.capacity_bytes = TIB, .sector_bytes = 512}},
        &error);
    assert_ok(plan, error);
    AUTO_BUFFER struct buffer order = {0};
    for (size_t i = 0; i < plan->trial_count; i++)
        buffer_format(&order, "%s%d ", plan->trials[i].test, (int)plan->trials[i].repeat);
    assert_string_equal(order.data, "fill0 a1 b1 c1 a2 c2 c3 ");
    assert_true(
        json_equal(plan->trials[1].results[0].definition, plan->trials[2].results[0].definition));
}

/* A run of the test w at depth 32, with a repeat for each figure. */
struct rig {
    struct arena arena;
    struct point point;
    struct result items[3];
    struct run_results results;
    struct run_evidence evidence;
};

static void rig_free(struct rig *rig)
{
    arena_free(&rig->arena);
}

static void measure(struct rig *rig, size_t count, const double *figures)
{
    rig->point.members =
        arena_parse(&rig->arena, "{\"pattern\":\"random\",\"read_percent\":0,\"depth\":32}");
    for (size_t i = 0; i < count; i++) {
        rig->items[i] = (struct result){.repeat = (int64_t)i + 1,
                                        .test = "w",
                                        .title = "Write",
                                        .point = &rig->point,
                                        .definition = &rig->point,
                                        .state = RESULT_DONE,
                                        .outcome = outcome_new(&rig->arena, kind_of("io"))};
        outcome_metric(&rig->items[i].outcome, &metric_iops, figures[i]);
    }
    rig->results = (struct run_results){rig->items, count};
    results_finish(&rig->results);
    rig->evidence = (struct run_evidence){RUN_IS_DONE, &rig->results};
}

/* "fail: MESSAGE" of the last check, through the form in which a run keeps its limits. */
static const char *judge(struct rig *rig, const char *limit)
{
    struct error error;
    AUTO_SUITE struct suite *suite = parse(limit, &error);
    assert_ok(suite, error);
    json_auto_t *kept = limits_to_json(&suite->limits);
    struct limits limits = limits_from_json(&rig->arena, kept);
    struct checks checks = checks_make(&rig->arena, &limits, &rig->evidence);
    json_auto_t *stored = checks_to_json(&checks);
    checks_put_in_words(stored, UNITS_BINARY);
    return arena_format(&rig->arena, "%s: %s", acceptance_names[checks_sum_up(&checks)],
                        json_get_text(json_array_get(stored, checks.count - 1), "message"));
}

#define AT_LEAST(bound) "{test: w, metric: iops, min: " bound "}"

static void the_whole_interval_must_be_on_one_side(void **state)
{
    CLEANUP(rig_free) struct rig rig = {0};
    measure(&rig, 3, (double[]){990, 1000, 1010});
    assert_string_equal(
        judge(&rig, AT_LEAST("975")),
        "pass: Write: IOPS: 1,000 IOPS ± 24.8 IOPS over 3 repeats; required: at least 975 IOPS.");
    assert_contains(judge(&rig, AT_LEAST("976")), "undecided: ");
    assert_contains(judge(&rig, AT_LEAST("1024")), "undecided: ");
    assert_contains(judge(&rig, AT_LEAST("1025")), "fail: ");
    assert_contains(judge(&rig, "{test: w, metric: iops, max: 975}"), "fail: ");
    measure(&rig, 3, (double[]){1000, 1000, 1000});
    assert_contains(judge(&rig, AT_LEAST("1000")), "1,000 IOPS in each of 3 repeats");
    measure(&rig, 1, (double[]){1000});
    assert_contains(judge(&rig, AT_LEAST("1000")), "pass: ");
}

static void what_is_missing_or_doubtful_never_passes(void **state)
{
    CLEANUP(rig_free) struct rig rig = {0};
    measure(&rig, 2, (double[]){1000, NAN});
    assert_contains(judge(&rig, AT_LEAST("1")), "undecided: ");
    measure(&rig, 1, (double[]){1000});
    assert_contains(judge(&rig, "{test: w, at: {depth: 1}, metric: iops, min: 1}"), "undecided: ");
    outcome_flag(&rig.items[0].outcome, "shared-preparation", "Shared.");
    assert_contains(judge(&rig, AT_LEAST("1")), "pass: ");
    rig.evidence.course = RUN_GOES_ON;
    assert_contains(judge(&rig, AT_LEAST("1")), "pending: ");
    assert_contains(judge(&rig, AT_LEAST("2000")), "fail: ");
    rig.evidence.course = RUN_WAS_CUT_SHORT;
    assert_contains(judge(&rig, AT_LEAST("1")), "undecided: The run: cut short");
    outcome_flag(&rig.items[0].outcome, "page-cache", "Cached.");
    assert_contains(judge(&rig, AT_LEAST("1")), "It is flagged: Cached.");
    rig.items[0].excluded = true;
    assert_contains(judge(&rig, AT_LEAST("1")), "excluded");
    outcome_flag(&rig.items[0].outcome, "wrong-data", "Wrong.");
    assert_contains(judge(&rig, AT_LEAST("1")), "fail: ");
    outcome_flag(&rig.items[0].outcome, "foreign-write", "Another program wrote.");
    assert_null(strstr(judge(&rig, AT_LEAST("1")), "fail: "));
}

static void shares_follow_the_claim_and_the_baseline(void **state)
{
    CLEANUP(rig_free) struct rig rig = {0}, base = {0};
    measure(&rig, 1, (double[]){1000});
    assert_contains(judge(&rig, AT_LEAST("90% of claimed")), "has no claimed_write_iops");
    rig.evidence.spec = arena_parse(&rig.arena, "{\"claimed_write_iops\":1200}");
    assert_string_equal(
        judge(&rig, AT_LEAST("90% of claimed")),
        "fail: Write: IOPS: 1,000 IOPS; required: at least 1,080 IOPS (90% of claimed).");
    measure(&base, 1, (double[]){1040});
    rig.evidence.baseline = &base.results;
    assert_contains(judge(&rig, AT_LEAST("95% of baseline")), "no test with these settings");
    base.items[0].point = base.items[0].definition = &rig.point;
    assert_contains(judge(&rig, AT_LEAST("95% of baseline")), "pass: ");
    assert_contains(judge(&rig, AT_LEAST("97% of baseline")), "fail: ");
}

static void health_is_held_against_its_rise(void **state)
{
    CLEANUP(rig_free) struct rig rig = {0};
    measure(&rig, 1, (double[]){1000});
    assert_contains(judge(&rig, "{health: media_errors, max_rise: 0}"), "undecided: ");
    rig.evidence.health_before = arena_parse(&rig.arena, "{\"media_errors\":5}");
    rig.evidence.health_after = arena_parse(&rig.arena, "{\"media_errors\":7}");
    assert_contains(judge(&rig, "{health: media_errors, max_rise: 1}"), "fail: ");
    assert_contains(judge(&rig, "{health: media_errors, max_rise: 2}"), "pass: ");
    assert_contains(judge(&rig, "{health: media_errors, max: 6}"), "fail: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_read_in_their_units),
        cmocka_unit_test(a_limit_that_could_never_be_checked_is_a_mistake),
        cmocka_unit_test(repeats_follow_one_another_and_are_no_part_of_a_definition),
        cmocka_unit_test(the_whole_interval_must_be_on_one_side),
        cmocka_unit_test(what_is_missing_or_doubtful_never_passes),
        cmocka_unit_test(shares_follow_the_claim_and_the_baseline),
        cmocka_unit_test(health_is_held_against_its_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
