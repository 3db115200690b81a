/* Joins the tests' trials and the fills into the plan of a run. */
#include "daemon/method/kind.h"
#include "daemon/method/suite.h"

enum { MAX_RUN_STEPS = 50000 };

/* Returns how many steps are left in the trial. */
static size_t finish_trial(json_t *trial, json_t *deviations)
{
    json_t *jobs = json_object_get(trial, "jobs"), *item;
    size_t index, steps = 0;
    bool wanted = false;
    json_array_foreach (json_object_get(trial, "results"), index, item) {
        json_merge_remarks(deviations, json_object_get(item, "deviations"));
        wanted = wanted || json_object_get(item, "skipped") == NULL;
    }
    if (!wanted)
        json_array_clear(jobs);
    json_array_foreach (jobs, index, item)
        steps += json_array_size(json_object_get(item, "steps"));
    return steps;
}

static void plan_fills(const struct plan_inputs *inputs, uint64_t count, json_t *trials)
{
    const struct test fill = {.id = "fill", .kind = "fill"};
    struct plan plan = {&inputs->drive, inputs, &fill, trials};
    json_auto_t *settings = json_pack("{s:i}", "fills", (int)count);
    plan_trial(&plan, settings);
    plan_job(&plan, 0, false);
    for (uint64_t i = 0; i < count; i++)
        plan_write(&plan, "fill", 0, inputs->drive.capacity_bytes);
}

static bool check_drive(const struct drive_traits *drive, struct error *error)
{
    return (drive->sector_bytes > 0 && drive->capacity_bytes >= MIB) ||
           error_set(error, ERROR_INVALID, "the drive holds %s; a test needs at least 1 MiB",
                     units_format_size((double)drive->capacity_bytes, UNITS_BINARY).text);
}

/* A mistyped name would otherwise show only as a skipped result, days later. */
static bool check_traces(const struct suite *suite, const json_t *library, struct error *error)
{
    for (const struct test *test = suite->tests; test < suite->tests + suite->test_count; test++) {
        const json_t *names = json_object_get(test->settings, "trace");
        for (size_t i = 0; names != NULL && i < settings_count_points(test->settings); i++) {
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

json_t *plan_run(const struct suite *suite, const struct plan_inputs *inputs, struct error *error)
{
    if (!check_drive(&inputs->drive, error) || !check_traces(suite, inputs->traces, error))
        return NULL;
    json_auto_t *deviations = json_array(), *trials = json_array();
    uint64_t fills_done = 0;
    size_t run_steps = 0;
    for (const struct test *test = suite->tests; test < suite->tests + suite->test_count; test++) {
        json_auto_t *test_trials = json_array();
        struct plan plan = {&inputs->drive, inputs, test, test_trials};
        kind_find(test->kind)->plan(&plan, test->settings);
        size_t steps = 0;
        for (size_t i = 0; i < json_array_size(test_trials); i++)
            steps += finish_trial(json_array_get(test_trials, i), deviations);

        /* A fill comes before the first test that asks for it and is not skipped. */
        uint64_t fills = setting_number(test->settings, "fills");
        if (steps > 0 && fills > fills_done) {
            plan_fills(inputs, fills - fills_done, trials);
            fills_done = fills;
        }
        json_array_extend(trials, test_trials);
        run_steps += steps;
        if (run_steps > MAX_RUN_STEPS) {
            error_write(error, ERROR_INVALID, "with the test \"%s\" the run has over %d steps",
                        test->id, MAX_RUN_STEPS);
            return NULL;
        }
    }
    return json_pack("{s:O, s:O}", "deviations", deviations, "trials", trials);
}
