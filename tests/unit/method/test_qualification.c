#include <math.h>

#include "daemon/method/series/tally.h"
#include "proto/damage.h"
#include "tests/unit/method/bench.h"

#define REGION_BYTES (100 * GIB)

/* Of one pass over the whole drive that finds this. */
static json_t *analyse_damage(struct damage_range range, bool is_dropped)
{
    AUTO_BENCH struct bench bench = {"integrity", json_pack("{s:i}", "passes", 1),
                                     (double)REGION_BYTES / MIB};
    AUTO_FREE struct damage *damage = damage_new(0, REGION_BYTES);
    damage->checked_bytes = REGION_BYTES;
    damage->dropped_bytes = is_dropped ? range.length_bytes : 0;
    damage_add(damage, range);
    struct step_record *check = bench_step(&bench, "check", STEP_CHECK_PAGES);
    check->step.measured = true;
    check->step.length_bytes = REGION_BYTES;
    json_object_set_new(check->report.facts, "damage", damage_to_json(damage));
    return bench_analyse(&bench, 0);
}

static void tells_a_counterfeit_from_damage(void **state)
{
    static const struct {
        struct damage_range range;
        bool is_dropped;
        uint64_t real_bytes; /* 0 for a drive that is only damaged */
    } cases[] = {
        {{0, 93 * GIB, DAMAGE_MISPLACED}, false, 7 * GIB},
        {{97 * GIB, 3 * GIB, DAMAGE_MISPLACED}, false, 97 * GIB},
        {{30 * GIB, 40 * GIB, DAMAGE_MISPLACED}, false, 60 * GIB},
        {{15 * GIB + 4 * KIB, 85 * GIB - 4 * KIB, DAMAGE_CORRUPT}, true, 15 * GIB + 4 * KIB},
        {{50 * GIB, 50 * GIB, DAMAGE_CORRUPT}, false, 0},
        {{50 * GIB, 50 * GIB, DAMAGE_UNREADABLE}, false, 0},
        {{20 * GIB, 30 * GIB, DAMAGE_CORRUPT}, true, 0},
        {{0, REGION_BYTES, DAMAGE_CORRUPT}, true, 0},
        {{0, 8 * MIB, DAMAGE_MISPLACED}, false, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *outcome = analyse_damage(cases[i].range, cases[i].is_dropped);
        assert_string_equal(text_at(outcome, "verdicts.integrity"),
                            cases[i].real_bytes > 0 ? "counterfeit" : "damaged");
        if (cases[i].real_bytes > 0)
            assert_near(number_at(outcome, "metrics.real_capacity_bytes"), cases[i].real_bytes, 0);
    }
}

static void add_job(struct cycle_list *list, struct tallied_job job, double wear_percent)
{
    struct step_record write = {.step.measured = true,
                                .report = {.write_bytes = TIB, .elapsed_ns = NS_PER_HOUR}};
    json_auto_t *health = json_pack("{s:f}", "percent_used", wear_percent);
    job.steps = &write;
    job.step_count = 1;
    job.health = health;
    struct cycle previous = list->count > 0 ? list->items[list->count - 1] : cycle_start();
    *ARRAY_APPEND(list->items, list->count) = tally_job(&previous, &job);
}

/* A point of wear takes 10 TiB, and the figure stops at 100. */
static double project_life_tib(double start_percent, int cycles)
{
    AUTO_CYCLE_LIST struct cycle_list list = {0};
    for (int cycle = 1; cycle <= cycles; cycle++)
        add_job(&list, (struct tallied_job){CYCLE_DONE},
                fmin(100, floor(start_percent + cycle / 10.0)));
    AUTO_ARENA struct arena arena = {0};
    struct trial_record record = {.kind = "endurance", .result_count = 1, .cycles = list};
    return outcome_find(method_analyse(&record, &arena), "projected_life_bytes")->value / TIB;
}

static void projects_life_from_where_the_wear_figure_moved(void **state)
{
    assert_true(isnan(project_life_tib(0, 19)));
    assert_near(project_life_tib(0, 29), 1000, 1e-9);
    assert_near(project_life_tib(40.75, 15), 593, 1e-9);
    assert_near(project_life_tib(90, 400), 100, 1e-9);
    assert_true(isnan(project_life_tib(100, 400)));
}

static void counts_no_error_for_a_pulled_cable(void **state)
{
    AUTO_CYCLE_LIST struct cycle_list list = {0};
    add_job(&list, (struct tallied_job){CYCLE_FAILED}, 0);
    add_job(&list, (struct tallied_job){CYCLE_UNPLUGGED, .fault_stands = true}, 0);
    add_job(&list, (struct tallied_job){CYCLE_FAILED}, 0);
    add_job(&list, (struct tallied_job){CYCLE_DONE}, 0);
    assert_int_equal(list.items[3].errors, 0);
    add_job(&list, (struct tallied_job){CYCLE_FAILED}, 0);
    add_job(&list, (struct tallied_job){CYCLE_DONE, .fault_stands = true}, 0);
    assert_int_equal(list.items[5].errors, 1);
    assert_int_equal(list.items[5].first_error_bytes, 5 * TIB);
    assert_int_equal(list.items[5].cycles, 2);
}

static void plans_a_year_as_one_cycle(void **state)
{
    struct plan_inputs inputs = usual_inputs();
    json_auto_t *plan = plan_text("{title: T, method: {fills: 0},"
                                  " tests: [{id: a, kind: endurance, duration: 365d, static: 0%}]}",
                                  &inputs);
    assert_int_equal(json_array_size(at(plan, "trials.0.jobs")), 2);
    assert_int_equal(json_array_size(at(plan, "trials.0.jobs.1.steps")), 2);
    assert_near(number_at(plan, "trials.0.jobs.1.course.duration_ns"), 365 * 24 * NS_PER_HOUR, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_a_counterfeit_from_damage),
        cmocka_unit_test(projects_life_from_where_the_wear_figure_moved),
        cmocka_unit_test(counts_no_error_for_a_pulled_cable),
        cmocka_unit_test(plans_a_year_as_one_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
