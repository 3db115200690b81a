#include <string.h>

#include "agent/link/roster.h"
#include "proto/clock.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

struct fixture {
    char *state, *drive;
    struct bench bench;
    struct roster *roster;
};

static void ignore(void *context)
{
}

static int set_up(void **state)
{
    static const char *profiles[] = {"deep-dips"};
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    struct error error;
    fixture->state = unit_make_folder();
    struct drive_settings real = {.root = fixture->state, .state = fixture->state, .bench = "b"};
    struct sim_settings simulated = {.bench = "b", .profiles = {profiles, 1}};
    assert_ok(bench_open(&fixture->bench, &real, &simulated, &error), error);
    json_auto_t *drives = bench_describe_drives(&fixture->bench);
    fixture->drive = memory_copy_text(json_get_text_or_empty(json_array_get(drives, 0), "key"));
    struct roster_settings settings = {.state = fixture->state,
                                       .spool_limit_bytes = GIB,
                                       .bench = &fixture->bench,
                                       .wake = ignore};
    assert_ok(fixture->roster = roster_open(&settings, &error), error);
    return 0;
}

static void await_threads(struct fixture *fixture)
{
    while (roster_count_running(fixture->roster, true) > 0)
        usleep(1000);
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    roster_interrupt_all(fixture->roster, "the test is over");
    await_threads(fixture);
    roster_close(fixture->roster);
    bench_close(&fixture->bench);
    unit_remove_folder(fixture->state);
    free(fixture->drive);
    free(fixture);
    return 0;
}

/* A job that idles for so many hours, with a sample a second. */
static bool offer(struct fixture *fixture, int job, const char *drive, uint64_t hours)
{
    struct step step = {
        .kind = STEP_IDLE, .duration_ns = hours * NS_PER_HOUR, .sample_interval_ns = NS_PER_S};
    json_auto_t *order =
        json_pack("{s:i, s:s, s:[o]}", "job", job, "drive", drive, "steps", step_to_json(&step));
    bool is_new = roster_start(fixture->roster, order);
    roster_advance(fixture->roster);
    return is_new;
}

static void decline(struct fixture *fixture, int job)
{
    json_auto_t *acks = json_pack("[{s:i, s:b}]", "job", job, "wanted", false);
    roster_acknowledge(fixture->roster, acks);
    await_threads(fixture);
    roster_advance(fixture->roster);
}

static bool would_report(struct fixture *fixture, const char *part)
{
    AUTO_BUFFER struct buffer records = {0};
    roster_read_records(fixture->roster, &records);
    return strstr(buffer_text(&records), part) != NULL;
}

static void a_job_that_is_offered_again_runs_once(void **state)
{
    struct fixture *fixture = *state;
    assert_true(offer(fixture, 1, fixture->drive, 0));
    assert_false(offer(fixture, 1, fixture->drive, 0));
    await_threads(fixture);
    assert_true(would_report(fixture, "\"outcome\":\"done\""));
    decline(fixture, 1);
    assert_false(offer(fixture, 1, fixture->drive, 0));
    json_auto_t *ids = roster_list_ids(fixture->roster);
    assert_int_equal(json_array_size(ids), 0);
}

static void a_simulation_waits_for_the_daemon_and_a_drive_has_one_job(void **state)
{
    struct fixture *fixture = *state;
    offer(fixture, 1, fixture->drive, 100000);
    while (roster_waiting_bytes(fixture->roster) <= 128 * KIB)
        usleep(1000);
    offer(fixture, 2, fixture->drive, 0);
    usleep(200000);
    assert_true(roster_waiting_bytes(fixture->roster) < 256 * KIB);
    assert_false(would_report(fixture, "\"job\":2,"));

    decline(fixture, 1);
    await_threads(fixture);
    assert_true(would_report(fixture, "\"job\":2,\"type\":\"job-end\",\"outcome\":\"done\""));
    assert_false(would_report(fixture, "\"job\":1,"));
}

static void a_job_for_a_drive_that_is_gone_fails(void **state)
{
    offer(*state, 1, "unplugged", 0);
    assert_true(would_report(*state, "no longer on the bench"));
}

#define ROSTER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ROSTER_TEST(a_job_that_is_offered_again_runs_once),
        ROSTER_TEST(a_simulation_waits_for_the_daemon_and_a_drive_has_one_job),
        ROSTER_TEST(a_job_for_a_drive_that_is_gone_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
