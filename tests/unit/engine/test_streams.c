#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/engine/load.h"
#include "proto/clock.h"
#include "proto/units.h"
#include "tests/unit/engine/gather.h"
#include "tests/unit/unit.h"

enum { HALF_BYTES = 1 << 20, STREAMS = 2 };

struct fixture {
    struct load_target target;
    struct stamps stamps;
    struct step steps[STREAMS];
    struct series series[STREAMS];
    struct step_report reports[STREAMS];
};

static void keep_sample(void *context, const struct sample *sample)
{
    struct series *series = &((struct fixture *)context)->series[sample->stream];
    *ARRAY_APPEND(series->items, series->count) = *sample;
}

static void clear_results(struct fixture *fixture)
{
    for (size_t i = 0; i < STREAMS; i++) {
        series_free(&fixture->series[i]);
        step_report_free(&fixture->reports[i]);
    }
}

/* Each stream writes its own half once, unless the test says otherwise. */
static void run(struct fixture *fixture)
{
    struct control control;
    struct error error;
    control_open(&control, keep_sample, fixture);
    clear_results(fixture);
    for (size_t i = 0; i < STREAMS; i++)
        fixture->reports[i] = step_report_new();
    stamps_begin_step(&fixture->stamps, fixture->steps);
    assert_ok(load_run(&fixture->target, fixture->steps, &control, fixture->reports, &error),
              error);
    stamps_end_step(&fixture->stamps, fixture->steps, fixture->reports);
    for (size_t i = 0; i < STREAMS; i++)
        gather_assert_consistent(&fixture->series[i], &fixture->steps[i], &fixture->reports[i]);
}

static void each_stream_has_its_own_rate_flushes_and_end(void **state)
{
    struct fixture *fixture = *state;
    fixture->steps[0].load.flush_every = 4;
    fixture->steps[1].load.read_percent = 50;
    fixture->steps[1].load.limit_bytes = 0;
    fixture->steps[1].load.rate_ios_per_s = 1000;
    fixture->steps[1].duration_ns = 200 * NS_PER_MS;
    run(fixture);
    const struct step_report *log = &fixture->reports[0], *paced = &fixture->reports[1];
    assert_int_equal(log->write_bytes, HALF_BYTES);
    assert_present(log->flush_latency);
    assert_int_equal(log->flush_latency->count, log->write_ios / 4);
    assert_null(log->response);
    assert_null(log->read_latency);

    /* However slow the machine, all that fell due is counted, and no more is made. */
    assert_present(paced->response);
    assert_in_range(paced->response->count, 200, 202);
    assert_in_range(paced->read_ios + paced->write_ios, 1, 200);
    assert_true(paced->response->sum_ns >= paced->latency->sum_ns);
    assert_true(paced->elapsed_ns >= 200 * NS_PER_MS);
    assert_null(paced->flush_latency);
}

static void a_mix_times_its_reads_and_writes_apart(void **state)
{
    struct fixture *fixture = *state;
    fixture->steps[0].load.read_percent = 50;
    run(fixture);
    const struct step_report *report = &fixture->reports[0];
    assert_present(report->read_latency);
    assert_present(report->write_latency);
    assert_int_equal(report->read_latency->count, report->read_ios);
    assert_int_equal(report->write_latency->count, report->write_ios);
}

static void only_the_stream_that_reads_wrong_data_is_flagged(void **state)
{
    struct fixture *fixture = *state;
    run(fixture);
    assert_int_equal(fallocate(fixture->target.descriptor,
                               FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, HALF_BYTES + 8192, 8192),
                     0);
    load_make_jesd219(&fixture->steps[0].load, 512);
    fixture->steps[0].load.limit_bytes *= 8;
    fixture->steps[1].load.read_percent = 100;
    run(fixture);
    const json_t *sound = fixture->reports[0].facts, *damaged = fixture->reports[1].facts;
    assert_int_equal(json_get_count(sound, "checked_reads"), fixture->reports[0].read_ios);
    assert_int_equal(json_get_count(sound, "wrong_reads"), 0);
    assert_int_equal(json_get_count(damaged, "wrong_reads"), 2);
    assert_int_equal(json_get_count(damaged, "wrong_offset_bytes"), HALF_BYTES + 8192);
}

static int compare_sectors(const void *a, const void *b)
{
    return memcmp(a, b, 512);
}

/* Buffers are made fresh only as far as they were used. */
static void mixed_sizes_never_write_a_sector_twice_alike(void **state)
{
    struct fixture *fixture = *state;
    struct step_load *load = &fixture->steps[0].load;
    load_make_jesd219(load, 512);
    load->limit_bytes *= 8;
    load->zones.count = 0;
    run(fixture);
    AUTO_FREE unsigned char *content = memory_new(HALF_BYTES, 1);
    assert_int_equal(pread(fixture->target.descriptor, content, HALF_BYTES, 0), HALF_BYTES);
    qsort(content, HALF_BYTES / 512, 512, compare_sectors);
    for (size_t at = 512; at < HALF_BYTES; at += 512)
        assert_true(sodium_is_zero(content + at, 512) ||
                    compare_sectors(content + at - 512, content + at) != 0);
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->target = (struct load_target){.descriptor = memfd_create("drive", MFD_CLOEXEC),
                                           .numa_node = -1,
                                           .stamps = &fixture->stamps};
    for (size_t i = 0; i < STREAMS; i++)
        fixture->steps[i] = (struct step){.offset_bytes = i * HALF_BYTES,
                                          .length_bytes = HALF_BYTES,
                                          .sample_interval_ns = 20 * NS_PER_MS,
                                          .load = {.block_bytes = 4 * KIB,
                                                   .depth = 8,
                                                   .threads = 2,
                                                   .limit_bytes = HALF_BYTES,
                                                   .with_next = i + 1 < STREAMS}};
    return ftruncate(fixture->target.descriptor, (off_t)STREAMS * HALF_BYTES);
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    close(fixture->target.descriptor);
    clear_results(fixture);
    free(fixture);
    return 0;
}

#define STREAM_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STREAM_TEST(each_stream_has_its_own_rate_flushes_and_end),
        STREAM_TEST(a_mix_times_its_reads_and_writes_apart),
        STREAM_TEST(only_the_stream_that_reads_wrong_data_is_flagged),
        STREAM_TEST(mixed_sizes_never_write_a_sector_twice_alike),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
