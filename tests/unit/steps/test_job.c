#include "agent/steps/job.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

/* A drive whose steps do what their names say, and all that came of its job. */
struct fixture {
    atomic_bool has_slept;
    struct job *job;
    enum engine_start start;
    atomic_bool is_in_step, may_answer;
    bool writes, ended_run;
    size_t room;
    struct buffer types;
    json_t *end;
};

static enum engine_start begin_job(void *drive, const struct engine_job *job,
                                   struct control *control, json_t *record, struct error *error)
{
    struct fixture *fixture = drive;
    fixture->writes = job->writes;
    if (fixture->start != ENGINE_STARTED)
        error_write(error, ERROR_CONFLICT, "someone wrote to it");
    return fixture->start;
}

static void take_readings(struct control *control, const char *step)
{
    static const int glitches[] = {9100, 9100, 8900, 9100, 9100, 8900};
    if (text_equal(step, "hot-but-not-critical"))
        control_note_critical_temperature(control, 95);
    bool stays_hot = text_equal(step, "overheat") || text_equal(step, "hot-but-not-critical");
    for (size_t i = 0; i < COUNT_OF(glitches); i++)
        control_note_temperature(control, stays_hot ? 9100 : glitches[i]);
}

static bool check_undisturbed(void *drive, const struct engine_job *job, struct error *error)
{
    const struct fixture *fixture = drive;
    if (!fixture->has_slept)
        return true;
    return error_set(error, ERROR_CONFLICT, "the bench slept");
}

static bool run_step(void *drive, const struct step *step, struct control *control,
                     struct step_report *report, struct error *error)
{
    struct fixture *fixture = drive;
    take_readings(control, step->name);
    control_take_sample(control, &(struct sample){.end_ns = 1, .interval_ns = 1});
    control_note_progress(control);
    atomic_store(&fixture->is_in_step, true);
    if (text_equal(step->name, "linger"))
        control_sleep_until(control, UINT64_MAX);
    while (text_equal(step->name, "hang") && !atomic_load(&fixture->may_answer))
        usleep(1000);
    if (!text_equal(step->name, "fail"))
        return true;
    return error_set(error, ERROR_SYSTEM, "bad sector");
}

static void end_job(void *drive, bool ends_run, json_t *record)
{
    ((struct fixture *)drive)->ended_run = ends_run;
}

static bool add_record(void *context, json_t *record, struct error *error)
{
    struct fixture *fixture = context;
    buffer_format(&fixture->types, "%s ", json_get_text_or_empty(record, "type"));
    if (json_get_text(record, "outcome") != NULL)
        fixture->end = json_deep_copy(record);
    if (fixture->types.size < fixture->room)
        return true;
    return error_set(error, ERROR_TOO_LARGE, "it is full");
}

static void ignore(void *context)
{
}

static void prepare(struct fixture *fixture, const char *kind, const char *first_name)
{
    json_auto_t *order = json_pack("{s:i, s:[{s:s, s:s}, {s:s, s:s}]}", "job", 1, "steps", "kind",
                                   kind, "name", first_name, "kind", "idle", "name", "second");
    fixture->job = job_new(order, (struct job_outlet){add_record, NULL, ignore, fixture});
}

static void start(struct fixture *fixture, const char *kind, const char *first_name)
{
    prepare(fixture, kind, first_name);
    job_start(
        fixture->job, (struct engine){fixture, begin_job, run_step, end_job, check_undisturbed},
        (struct control_limits){.hang_timeout_ns = 1, .temperature_c = 90, .follows_drive = true},
        NULL);
}

static void assert_ends(struct fixture *fixture, const char *types, const char *outcome,
                        const char *cause)
{
    while (job_is_running(fixture->job))
        usleep(1000);
    assert_string_equal(buffer_text(&fixture->types), types);
    assert_string_equal(json_get_text_or_empty(fixture->end, "outcome"), outcome);
    assert_contains(json_get_text_or_empty(fixture->end, "error"), cause);
}

#define STEP "step-start samples step-end "

static void a_job_gives_its_records_in_order(void **state)
{
    struct fixture *fixture = *state;
    start(fixture, "idle", "first");
    assert_ends(fixture, "job-start " STEP STEP "job-end ", "done", "");
    assert_false(fixture->writes || fixture->ended_run);
}

static void a_failed_step_keeps_its_samples_and_ends_the_job(void **state)
{
    struct fixture *fixture = *state;
    start(fixture, "discard", "fail");
    assert_ends(fixture, "job-start " STEP "job-end ", "failed", "step \"fail\": bad sector");
    assert_true(fixture->writes && fixture->ended_run);
}

static void the_first_order_to_stop_gives_the_outcome(void **state)
{
    struct fixture *fixture = *state;
    start(fixture, "idle", "linger");
    while (!atomic_load(&fixture->is_in_step))
        usleep(1000);
    job_stop(fixture->job, JOB_DONE, NULL);
    job_stop(fixture->job, JOB_INTERRUPTED, "too late");
    assert_ends(fixture, "job-start " STEP "job-end ", "done", "");
}

static void a_job_that_is_stopped_before_its_start_just_ends(void **state)
{
    struct fixture *fixture = *state;
    prepare(fixture, "idle", "first");
    job_stop(fixture->job, JOB_CANCELLED, NULL);
    assert_ends(fixture, "job-end ", "cancelled", "");
}

static void a_spoiled_job_runs_no_step(void **state)
{
    struct fixture *fixture = *state;
    fixture->start = ENGINE_SPOILED;
    start(fixture, "idle", "first");
    assert_ends(fixture, "job-end ", "spoiled", "someone wrote to it");
}

static void a_job_with_an_unknown_step_runs_none(void **state)
{
    start(*state, "levitate", "first");
    assert_ends(*state, "job-end ", "failed", "cannot read the job");
}

static void a_drive_at_the_temperature_limit_fails(void **state)
{
    start(*state, "idle", "overheat");
    assert_ends(*state, "job-start " STEP "job-end ", "failed", "reached 91 °C");
}

static void the_limit_is_the_drives_critical_temperature_if_it_names_one(void **state)
{
    start(*state, "idle", "hot-but-not-critical");
    assert_ends(*state, "job-start " STEP STEP "job-end ", "done", "");
}

static void a_job_that_was_disturbed_is_stopped_as_spoiled(void **state)
{
    struct fixture *fixture = *state;
    start(fixture, "idle", "linger");
    while (!atomic_load(&fixture->is_in_step))
        usleep(1000);
    fixture->has_slept = true;
    job_tick(fixture->job);
    assert_ends(fixture, "job-start " STEP "job-end ", "spoiled", "the bench slept");
}

static void a_full_spool_interrupts_the_job_and_still_gets_its_end(void **state)
{
    struct fixture *fixture = *state;
    fixture->room = sizeof "job-start ";
    start(fixture, "idle", "linger");
    assert_ends(fixture, "job-start " STEP "job-end ", "interrupted", "it is full");
}

static void a_hung_drive_fails_its_job_which_adds_nothing_when_it_wakes(void **state)
{
    struct fixture *fixture = *state;
    start(fixture, "idle", "hang");
    while (!job_is_hung(fixture->job))
        job_tick(fixture->job);
    assert_true(job_has_ended(fixture->job) && job_is_running(fixture->job));
    atomic_store(&fixture->may_answer, true);
    assert_ends(fixture, "job-start step-start samples job-end ", "failed", "the drive hangs");
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->room = SIZE_MAX;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    job_free(fixture->job);
    buffer_free(&fixture->types);
    json_decref(fixture->end);
    free(fixture);
    return 0;
}

#define JOB_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_job_gives_its_records_in_order),
        JOB_TEST(a_failed_step_keeps_its_samples_and_ends_the_job),
        JOB_TEST(the_first_order_to_stop_gives_the_outcome),
        JOB_TEST(a_job_that_is_stopped_before_its_start_just_ends),
        JOB_TEST(a_spoiled_job_runs_no_step),
        JOB_TEST(a_job_with_an_unknown_step_runs_none),
        JOB_TEST(a_drive_at_the_temperature_limit_fails),
        JOB_TEST(the_limit_is_the_drives_critical_temperature_if_it_names_one),
        JOB_TEST(a_job_that_was_disturbed_is_stopped_as_spoiled),
        JOB_TEST(a_full_spool_interrupts_the_job_and_still_gets_its_end),
        JOB_TEST(a_hung_drive_fails_its_job_which_adds_nothing_when_it_wakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
