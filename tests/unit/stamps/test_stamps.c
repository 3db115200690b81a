#include <sodium.h>
#include <string.h>

#include "agent/stamps/stamps.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

enum { PAGE = STAMP_PAGE_BYTES, PAGES = 1024 };

struct fixture {
    struct stamps stamps;
    char drive[PAGES][PAGE];
};

static void run_step(struct fixture *fixture, struct step step)
{
    stamps_begin_step(&fixture->stamps, &step);
    struct step_report report = {0};
    if (step.kind == STEP_LOAD && step.load.read_percent == 0) {
        stamps_put(&fixture->stamps, fixture->drive[step.offset_bytes / PAGE], step.offset_bytes,
                   step.length_bytes);
        report.write_bytes = step.length_bytes;
    }
    stamps_end_step(&fixture->stamps, &step, &report);
}

static struct step fill(uint64_t first_page, uint64_t pages)
{
    return (struct step){.offset_bytes = first_page * PAGE,
                         .length_bytes = pages * PAGE,
                         .load.limit_bytes = pages * PAGE};
}

static struct spot_checks read_each_page(struct fixture *fixture)
{
    struct spot_checks checks = {0};
    run_step(fixture, (struct step){.load.read_percent = 100});
    for (uint64_t page = 0; page < PAGES; page++)
        stamps_check(&fixture->stamps, fixture->drive[page], page * PAGE, PAGE, &checks);
    return checks;
}

static void zeroed_misplaced_and_stale_pages_are_found(void **state)
{
    struct fixture *fixture = *state;
    char old[PAGE];
    run_step(fixture, fill(0, PAGES));
    memcpy(old, fixture->drive[30], PAGE);
    run_step(fixture, fill(0, PAGES));
    assert_int_equal(read_each_page(fixture).wrong, 0);

    memset(fixture->drive[10], 0, PAGE);
    memcpy(fixture->drive[20], fixture->drive[21], PAGE);
    memcpy(fixture->drive[30], old, PAGE);
    struct spot_checks checks = read_each_page(fixture);
    assert_int_equal(checks.checked, PAGES);
    assert_int_equal(checks.wrong, 3);
    assert_int_equal(checks.stale, 1);

    AUTO_STEP_REPORT struct step_report report = step_report_new();
    spot_checks_report(&checks, &(struct step){0}, &report);
    const json_t *flag = json_array_get(report.flags, 0);
    assert_string_equal(json_get_text_or_empty(flag, "code"), "wrong-data");
    assert_contains(json_get_text_or_empty(flag, "message"), "3 of 1024 checked reads");
    assert_contains(json_get_text_or_empty(flag, "message"), "offset 40960");
}

static void only_what_is_known_to_be_written_is_checked(void **state)
{
    struct fixture *fixture = *state;
    struct step scattered = fill(0, PAGES);
    scattered.load.pattern = PATTERN_RANDOM;
    run_step(fixture, scattered);
    assert_int_equal(read_each_page(fixture).checked, 0);

    run_step(fixture, fill(100, 200));
    run_step(fixture, scattered);
    struct step discard = fill(150, 50);
    discard.kind = STEP_DISCARD;
    run_step(fixture, discard);
    memset(fixture->drive[150], 0, 50 * sizeof *fixture->drive);
    struct spot_checks checks = read_each_page(fixture);
    assert_int_equal(checks.checked, 150);
    assert_int_equal(checks.wrong, 0);
}

static void a_step_that_writes_other_data_ends_the_checks(void **state)
{
    struct fixture *fixture = *state;
    const struct step others[] = {{.kind = STEP_PURGE},
                                  {.kind = STEP_WRITE_PAGES},
                                  {.kind = STEP_MAKE_FILESYSTEM, .filesystem = "ext4"}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        run_step(fixture, fill(0, PAGES));
        run_step(fixture, others[i]);
        assert_int_equal(read_each_page(fixture).checked, 0);
    }
}

static void long_reads_are_checked_all_along_their_length(void **state)
{
    enum { READ_PAGES = 8, READS = 800 };
    struct fixture *fixture = *state;
    run_step(fixture, fill(0, PAGES));
    memset(fixture->drive[READ_PAGES - 1], 0, PAGE);
    struct spot_checks checks = {0};
    for (int i = 0; i < READS; i++)
        stamps_check(&fixture->stamps, fixture->drive[0], 0, READ_PAGES * sizeof *fixture->drive,
                     &checks);
    assert_near(checks.wrong, (double)READS / READ_PAGES, 0.3);
}

static void with_too_many_ranges_the_shortest_go_unchecked(void **state)
{
    struct fixture *fixture = *state;
    run_step(fixture, fill(800, 200));
    for (uint64_t page = 0; page < 800; page += 2)
        run_step(fixture, fill(page, 1));
    struct spot_checks checks = read_each_page(fixture);
    assert_int_equal(checks.checked, 200 + STAMPS_MOST_RANGES - 1);
    assert_int_equal(checks.wrong, 0);
}

static int set_up(void **state)
{
    *state = memory_new(1, sizeof(struct fixture));
    return 0;
}

static int tear_down(void **state)
{
    free(*state);
    return 0;
}

#define STAMP_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAMP_TEST(zeroed_misplaced_and_stale_pages_are_found),
        STAMP_TEST(only_what_is_known_to_be_written_is_checked),
        STAMP_TEST(a_step_that_writes_other_data_ends_the_checks),
        STAMP_TEST(long_reads_are_checked_all_along_their_length),
        STAMP_TEST(with_too_many_ranges_the_shortest_go_unchecked),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
