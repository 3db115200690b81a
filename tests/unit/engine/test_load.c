#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/engine/load.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/unit/engine/gather.h"
#include "tests/unit/unit.h"

enum { FILE_BYTES = 4 << 20, SECTOR_BYTES = 512 };

struct fixture {
    struct load_target target;
    struct step step;
    struct control control;
    struct series series;
    struct step_report report;
    struct error error;
};

static int set_up(void **state)
{
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->target =
        (struct load_target){.descriptor = memfd_create("drive", MFD_CLOEXEC), .numa_node = -1};
    fixture->step = (struct step){.length_bytes = FILE_BYTES,
                                  .load.block_bytes = 4 * KIB,
                                  .load.depth = 8,
                                  .load.threads = 3,
                                  .sample_interval_ns = 20 * NS_PER_MS};
    fixture->report = step_report_new();
    gather_open(&fixture->control, &fixture->series);
    return ftruncate(fixture->target.descriptor, FILE_BYTES);
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    close(fixture->target.descriptor);
    series_free(&fixture->series);
    step_report_free(&fixture->report);
    free(fixture);
    return 0;
}

static bool run(struct fixture *fixture)
{
    return load_run(&fixture->target, &fixture->step, &fixture->control, &fixture->report,
                    &fixture->error);
}

static void assert_runs(struct fixture *fixture)
{
    assert_ok(run(fixture), fixture->error);
    gather_assert_consistent(&fixture->series, &fixture->step, &fixture->report);
}

static int compare_sectors(const void *a, const void *b)
{
    return memcmp(a, b, SECTOR_BYTES);
}

static void a_fill_writes_its_range_alone_and_no_sector_twice_alike(void **state)
{
    struct fixture *fixture = *state;
    const size_t offset_bytes = 8 * KIB, length_bytes = 3 * MIB + SECTOR_BYTES;
    fixture->step.offset_bytes = offset_bytes;
    fixture->step.load.limit_bytes = fixture->step.length_bytes = length_bytes;
    assert_runs(fixture);
    assert_int_equal(fixture->report.write_bytes, length_bytes);

    AUTO_FREE unsigned char *content = memory_new(FILE_BYTES, 1);
    assert_int_equal(pread(fixture->target.descriptor, content, FILE_BYTES, 0), FILE_BYTES);
    for (size_t at = 0; at < FILE_BYTES; at += SECTOR_BYTES)
        assert_int_equal(sodium_is_zero(content + at, SECTOR_BYTES),
                         at < offset_bytes || at >= offset_bytes + length_bytes);
    unsigned char *written = content + offset_bytes;
    qsort(written, length_bytes / SECTOR_BYTES, SECTOR_BYTES, compare_sectors);
    for (size_t at = SECTOR_BYTES; at < length_bytes; at += SECTOR_BYTES)
        assert_true(compare_sectors(written + at - SECTOR_BYTES, written + at) != 0);
}

/* The file starts as zeros, so a write from a buffer that a read has filled would leave zeros. */
static void a_mixed_load_never_writes_what_it_has_read(void **state)
{
    struct fixture *fixture = *state;
    fixture->step.load.limit_bytes = FILE_BYTES;
    fixture->step.load.read_percent = 50;
    assert_runs(fixture);
    uint64_t written_bytes = 0;
    for (off_t at = 0; at < FILE_BYTES; at += SECTOR_BYTES) {
        unsigned char sector[SECTOR_BYTES];
        assert_int_equal(pread(fixture->target.descriptor, sector, sizeof sector, at),
                         sizeof sector);
        written_bytes += sodium_is_zero(sector, sizeof sector) ? 0 : sizeof sector;
    }
    assert_int_equal(written_bytes, fixture->report.write_bytes);
    assert_near(written_bytes, FILE_BYTES / 2.0, 0.15);
}

static void a_timed_load_lasts_its_time_and_never_exceeds_its_depth(void **state)
{
    struct fixture *fixture = *state;
    fixture->step.load.pattern = PATTERN_RANDOM;
    fixture->step.load.read_percent = 70;
    fixture->step.duration_ns = 300 * NS_PER_MS;
    assert_runs(fixture);
    const struct step_report *report = &fixture->report;
    assert_true(report->elapsed_ns >= fixture->step.duration_ns);
    assert_true(fixture->series.count >= 15);
    assert_in_range(report->latency->sum_ns, 1, report->elapsed_ns * 8 * 3);
    assert_true(report->cpu_ns > 0);
}

static bool disturb_for_a_while(void *context, const struct step *step, struct control *control,
                                struct error *error)
{
    return control_sleep_until(control, clock_boot_ns() + 100 * NS_PER_MS);
}

static void a_load_outlasts_its_disturbance(void **state)
{
    struct fixture *fixture = *state;
    fixture->target.disturb = disturb_for_a_while;
    fixture->step.load.disturbance.kind = DISTURB_DISCARD;
    fixture->step.load.disturbance.after_ns = 10 * NS_PER_MS;
    fixture->step.duration_ns = 20 * NS_PER_MS;
    assert_runs(fixture);
    uint64_t began_ns = 0, ended_ns = 0;
    assert_true(step_report_find_event(&fixture->report, "trim-start", &began_ns));
    assert_true(step_report_find_event(&fixture->report, "trim-end", &ended_ns));
    assert_true(began_ns >= 10 * NS_PER_MS && ended_ns >= began_ns + 100 * NS_PER_MS);
    assert_true(fixture->report.elapsed_ns > began_ns + 20 * NS_PER_MS);
}

static void read_boiling(void *control, struct sample *sample)
{
    control_note_temperature(control, 10000);
}

static void the_temperature_limit_stops_a_load(void **state)
{
    struct fixture *fixture = *state;
    fixture->target.thermometer = (struct thermometer){read_boiling, &fixture->control};
    fixture->control.limits.temperature_c = 90;
    fixture->step.duration_ns = NS_PER_HOUR;
    assert_runs(fixture);
    assert_int_equal(fixture->control.overheated_centi_c, 10000);
}

static void a_short_transfer_fails_the_load_and_keeps_its_samples(void **state)
{
    struct fixture *fixture = *state;
    assert_int_equal(ftruncate(fixture->target.descriptor, FILE_BYTES - 512), 0);
    fixture->step.load.read_percent = 100;
    fixture->step.duration_ns = NS_PER_HOUR;
    assert_false(run(fixture));
    assert_contains(fixture->error.message, "cut a read short at offset 4190208: 3584 of 4096");
    gather_assert_consistent(&fixture->series, &fixture->step, &fixture->report);
}

static void an_error_names_the_request_and_the_cause(void **state)
{
    struct fixture *fixture = *state;
    close(fixture->target.descriptor);
    fixture->target.descriptor = memfd_create("sealed", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    assert_int_equal(fcntl(fixture->target.descriptor, F_ADD_SEALS, F_SEAL_WRITE), 0);
    fixture->step.load.threads = fixture->step.load.depth = 1;
    fixture->step.duration_ns = NS_PER_HOUR;
    assert_false(run(fixture));
    assert_contains(fixture->error.message,
                    "a write of 4096 bytes at offset 0: Operation not permitted");
    assert_int_equal(fixture->report.write_ios, 0);
}

static void buffers_beyond_the_benchs_memory_are_refused(void **state)
{
    struct fixture *fixture = *state;
    fixture->step.load.block_bytes = STEP_MAX_BLOCK_BYTES;
    fixture->step.load.depth = STEP_MAX_DEPTH;
    fixture->step.load.threads = STEP_MAX_THREADS;
    assert_false(run(fixture));
    assert_contains(fixture->error.message, "of buffers");
}

#define LOAD_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LOAD_TEST(a_fill_writes_its_range_alone_and_no_sector_twice_alike),
        LOAD_TEST(a_mixed_load_never_writes_what_it_has_read),
        LOAD_TEST(a_timed_load_lasts_its_time_and_never_exceeds_its_depth),
        LOAD_TEST(a_load_outlasts_its_disturbance),
        LOAD_TEST(the_temperature_limit_stops_a_load),
        LOAD_TEST(a_short_transfer_fails_the_load_and_keeps_its_samples),
        LOAD_TEST(an_error_names_the_request_and_the_cause),
        LOAD_TEST(buffers_beyond_the_benchs_memory_are_refused),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
