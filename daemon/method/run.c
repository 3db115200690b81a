/* Joins the tests' trials and the fills into the plan of a run. */
#include <string.h>
#include <sys/param.h>

#include "daemon/method/kind.h"
#include "daemon/method/occupancy.h"
#include "daemon/method/pace.h"
#include "daemon/method/page_plan.h"
#include "daemon/method/suite.h"

enum { MAX_RUN_STEPS = 50000, MAX_RUN_RESULTS = 20000 };

static bool is_wanted(const struct planned_trial *trial)
{
    for (size_t i = 0; i < trial->result_count; i++)
        if (trial->results[i].skipped == NULL)
            return true;
    return false;
}

/* Returns how many steps are left in the trial. */
static size_t finish_trial(struct run_plan *run, struct planned_trial *trial)
{
    size_t steps = 0;
    for (size_t i = 0; i < trial->result_count; i++)
        remarks_merge(&run->arena, &run->deviations, &trial->results[i].deviations);
    if (!is_wanted(trial))
        planned_trial_clear(trial);
    for (size_t i = 0; i < trial->job_count; i++)
        steps += trial->jobs[i].step_count;
    return steps;
}

/* The test that follows it outlasts restarts and failed writes, so this must too. */
static void plan_lasting_fill(struct plan *plan, uint64_t pass)
{
    struct step write = page_plan_write(plan, 0, plan->drive->capacity_bytes, pass);
    write.pages.survives_errors = true;
    page_plan_expect(plan, &write);
    plan_step(plan, "fill", write);
}

static void insert_fills(struct run_plan *run, const struct plan_inputs *inputs, uint64_t count,
                         size_t place)
{
    const struct planned_trial *test = &run->trials[place];
    bool is_lasting = test->job_count > 0 && test->jobs[0].course.lasting;
    const struct test fill = {.id = "fill", .kind = "fill"};
    struct plan plan = {&inputs->drive, inputs, &fill, run};
    json_auto_t *settings = json_pack("{s:i}", "fills", (int)count);
    plan_trial(&plan, settings);
    plan.trial->title = "Fill the drive";
    plan_job(&plan, 0, false);
    plan.job->course.lasting = is_lasting;
    for (uint64_t i = 0; i < count; i++) {
        if (is_lasting)
            plan_lasting_fill(&plan, i);
        else
            plan_write(&plan, "fill", 0, inputs->drive.capacity_bytes);
    }
    struct planned_trial trial = *plan.trial;
    memmove(&run->trials[place + 1], &run->trials[place],
            (run->trial_count - 1 - place) * sizeof trial);
    run->trials[place] = trial;
}

static bool check_step(const struct step *step, uint64_t capacity_bytes, struct error *error)
{
    if (step->length_bytes > capacity_bytes ||
        step->offset_bytes > capacity_bytes - step->length_bytes)
        return error_set(error, ERROR_INVALID, "its range is not on the drive");
    return step_check(step, error);
}

/* A step that an agent would refuse must never be queued. */
static bool check_trial(const struct planned_trial *trial, uint64_t capacity_bytes,
                        struct error *error)
{
    for (const struct planned_job *job = trial->jobs; job < trial->jobs + trial->job_count; job++)
        for (size_t i = 0; i < job->step_count; i++)
            if (!check_step(&job->steps[i], capacity_bytes, error))
                return error_prefix(error, "the test \"%s\": the step \"%s\"", trial->test,
                                    job->steps[i].name);
    return true;
}

static void add_estimates(struct run_plan *run, const struct planned_trial *trial,
                          const struct drive_pace *pace)
{
    for (size_t i = 0; i < trial->job_count; i++) {
        pace_recall_job(pace, &trial->jobs[i]);
        const struct planned_job *job = &trial->jobs[i];
        double times = planned_job_times(job);
        run->expected_ns += job->pause_ns + (uint64_t)(times * (double)job->expected_ns);
        run->write_bytes += (uint64_t)(times * (double)job->write_bytes);
        run->wears_out |= job->course.cycles;
        run->open_ended |= job_course_is_endless(&job->course);
    }
}

static bool check_drive(const struct drive_traits *drive, struct error *error)
{
    if (drive->sector_bytes > 0 && drive->capacity_bytes >= MIB)
        return true;
    return error_set(error, ERROR_INVALID, "the drive holds %s; a test needs at least 1 MiB",
                     units_format_size((double)drive->capacity_bytes, UNITS_BINARY).text);
}

/* A mistyped name would otherwise show only as a skipped result, days later. */
static bool check_traces(const struct suite *suite, const json_t *library, struct error *error)
{
    for (const struct test *test = suite->tests; test < suite->tests + suite->test_count; test++) {
        const json_t *names = json_object_get(test->settings, "trace");
        for (size_t i = 0; names != NULL && i < MAX(1, json_array_size(names)); i++) {
            const char *name =
                json_string_value(json_is_array(names) ? json_array_get(names, i) : names);
            if (library != NULL && json_object_get(library, name) == NULL)
                return error_set(error, ERROR_INVALID,
                                 "the test \"%s\": the library has no trace called %s", test->id,
                                 name);
        }
    }
    return true;
}

/* To a kind, the drive ends where the data that occupies it begins. */
static void plan_levels(struct run_plan *run, const struct test *test,
                        const struct plan_inputs *inputs)
{
    for (size_t level = 0; level < occupancy_count_levels(test->settings); level++) {
        json_auto_t *settings = occupancy_pick_level(test->settings, level);
        struct drive_traits rest = inputs->drive;
        rest.capacity_bytes = occupancy_free_bytes(settings, rest.capacity_bytes);
        struct plan plan = {&rest, inputs, test, run};
        kind_find(test->kind)->plan(&plan, settings);
    }
}

/* What the tests so far have come to. */
struct totals {
    uint64_t fills;
    size_t steps, results;
};

static bool plan_test(struct run_plan *run, const struct test *test,
                      const struct plan_inputs *inputs, uint64_t repeat, struct totals *totals,
                      struct error *error)
{
    size_t first = run->trial_count, steps = 0;
    plan_levels(run, test, inputs);
    for (struct planned_trial *trial = &run->trials[first]; trial < run->trials + run->trial_count;
         trial++) {
        steps += finish_trial(run, trial);
        totals->results += trial->result_count;
        trial->repeat = repeat;
        if (test->repeats > 1)
            trial->title = arena_format(&run->arena, "%s (repeat %d of %d)", trial->title,
                                        (int)repeat, (int)test->repeats);
    }

    /* A fill comes before the first test that asks for it and is not skipped. */
    uint64_t fills = setting_number(test->settings, "fills");
    if (steps > 0 && fills > totals->fills) {
        insert_fills(run, inputs, fills - totals->fills, first);
        totals->fills = fills;
    }
    totals->steps += steps;
    if (totals->steps > MAX_RUN_STEPS)
        return error_set(error, ERROR_INVALID, "with the test \"%s\" the run has over %d steps",
                         test->id, MAX_RUN_STEPS);
    if (totals->results > MAX_RUN_RESULTS)
        return error_set(error, ERROR_INVALID, "with its repeats the run has over %d results",
                         MAX_RUN_RESULTS);
    return true;
}

/* All the tests run before any is repeated, so that drift does not pass for precision. */
static bool plan_tests(struct run_plan *run, const struct suite *suite,
                       const struct plan_inputs *inputs, struct error *error)
{
    struct totals totals = {0};
    for (uint64_t repeat = 1; repeat <= MAX_REPEATS; repeat++) {
        for (const struct test *test = suite->tests; test < suite->tests + suite->test_count;
             test++) {
            if (repeat <= MAX(test->repeats, 1) &&
                !plan_test(run, test, inputs, repeat, &totals, error))
                return false;
        }
    }
    return true;
}

struct run_plan *plan_run(const struct suite *suite, const struct plan_inputs *inputs,
                          struct error *error)
{
    if (!check_drive(&inputs->drive, error))
        return NULL;
    if (!check_traces(suite, inputs->traces, error))
        return NULL;
    AUTO_RUN_PLAN struct run_plan *run = memory_new(1, sizeof *run);
    if (!plan_tests(run, suite, inputs, error))
        return NULL;
    for (size_t i = 0; i < run->trial_count; i++) {
        if (!check_trial(&run->trials[i], inputs->drive.capacity_bytes, error))
            return NULL;
        add_estimates(run, &run->trials[i], inputs->pace);
    }
    return TAKE(run);
}
