#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/replay/cache.h"
#include "agent/replay/replay.h"
#include "proto/clock.h"
#include "proto/file.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

enum { SECTOR_BYTES = 4096 };

struct rig {
    char *folder;
    struct step step;
    struct feed feed;
    struct error error;
    uint64_t sampled_bytes, discarded_bytes;
};

static int set_up(void **state)
{
    struct rig *rig = *state = memory_new(1, sizeof *rig);
    rig->folder = unit_make_folder();
    rig->step = (struct step){
        STEP_REPLAY, .length_bytes = MIB, .sample_interval_ns = NS_PER_S, .trace = "name",
        .replay = {.block_bytes = 64 * KIB, .depth = 4, .keeps_discards = true}};
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    feed_close(&rig->feed);
    unit_remove_folder(rig->folder);
    free(rig);
    return 0;
}

static void open_feed(struct rig *rig, const struct trace_request *requests, size_t count)
{
    struct error *error = &rig->error;
    AUTO_FREE char *folder = trace_cache_path(rig->folder, "");
    AUTO_FREE char *path = trace_cache_path(rig->folder, rig->step.trace);
    assert_ok(file_make_folder(folder, 0700, error), *error);
    AUTO_CLOSE int file = open(path, O_RDWR | O_CREAT, 0600);
    AUTO_TRACE_WRITER struct trace_writer *writer = trace_writer_open(file, error);
    for (size_t i = 0; i < count; i++)
        assert_ok(trace_writer_add(writer, &requests[i], error), *error);
    assert_ok(trace_writer_finish(writer, &(struct hash){0}, error), *error);
    assert_ok(feed_open(&rig->feed, rig->folder, &rig->step, SECTOR_BYTES, error), *error);
}

static void aligns_wraps_and_splits(void **state)
{
    static const struct trace_request requests[] = {
        {TRACE_READ, 0, 8 * MIB + 4000, 100},         {TRACE_WRITE, 0, 10 * MIB - 4 * KIB, 8 * KIB},
        {TRACE_READ, 0, 11 * MIB, 100 * KIB},         {TRACE_FLUSH},
        {TRACE_DISCARD, 0, 8 * MIB + 512, 200 * KIB}, {TRACE_DISCARD, 0, 8 * MIB + 512, 512}};
    struct rig *rig = *state;
    rig->step.replay.first_byte = 8 * MIB;
    open_feed(rig, requests, COUNT_OF(requests));
    AUTO_BUFFER struct buffer kib = {0};
    for (struct trace_request at; feed_next(&rig->feed, &at, &rig->error) == TRACE_GOT;)
        buffer_format(&kib, "%c%g+%g ", "RWDF"[at.operation], (double)at.offset_bytes / KIB,
                      (double)at.length_bytes / KIB);
    assert_string_equal(buffer_text(&kib), "R0+8 W1020+4 W0+4 R0+64 R64+36 F0+0 D4+196 ");
}

static void take_sample(void *context, const struct sample *sample)
{
    ((struct rig *)context)->sampled_bytes += sample->read_bytes + sample->write_bytes;
}

static bool note_discard(void *context, uint64_t offset_bytes, uint64_t length_bytes,
                         struct error *error)
{
    ((struct rig *)context)->discarded_bytes += length_bytes;
    return true;
}

static bool replay(struct rig *rig, int drive, struct step_report *report)
{
    struct control control = {0};
    control_open(&control, take_sample, rig);
    struct replay_target target = {drive, .discard = note_discard, .context = rig};
    return replay_run(&target, &rig->feed, &control, report, &rig->error);
}

static void writes_fresh_data_and_keeps_time(void **state)
{
    enum { WRITES = 40 };
    struct trace_request requests[WRITES + 3] = {[WRITES] = {TRACE_FLUSH},
                                                 {TRACE_DISCARD, 0, 0, 8 * KIB},
                                                 {TRACE_READ, 300 * NS_PER_MS, 0, 64 * KIB}};
    for (size_t i = 0; i < WRITES; i++)
        requests[i] = (struct trace_request){TRACE_WRITE, 0, i * 8 * KIB, 8 * KIB};
    struct rig *rig = *state;
    rig->step.replay.keeps_timing = true;
    open_feed(rig, requests, COUNT_OF(requests));
    AUTO_CLOSE int drive = memfd_create("drive", 0);
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    assert_ok(replay(rig, drive, &report), rig->error);

    assert_int_equal(report.write_ios, WRITES);
    assert_int_equal(report.read_bytes, 64 * KIB);
    assert_int_equal(rig->sampled_bytes, (64 + 8 * WRITES) * KIB);
    assert_int_equal(rig->discarded_bytes, 8 * KIB);
    assert_true(report.elapsed_ns >= 300 * NS_PER_MS);
    assert_in_range(report.busy_ns, 1, report.elapsed_ns - 1);
    static char sectors[2 * WRITES][SECTOR_BYTES];
    assert_int_equal(pread(drive, sectors, sizeof sectors, 0), sizeof sectors);
    for (size_t i = 0; i < COUNT_OF(sectors); i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_memory_not_equal(sectors[i], sectors[earlier], SECTOR_BYTES);
}

static void fails_on_a_short_read(void **state)
{
    struct rig *rig = *state;
    open_feed(rig, &(struct trace_request){TRACE_READ, 0, 8 * KIB, 4 * KIB}, 1);
    AUTO_CLOSE int drive = memfd_create("drive", 0);
    AUTO_STEP_REPORT struct step_report report = step_report_new();
    assert_false(replay(rig, drive, &report));
    assert_contains(rig->error.message, "offset 8192");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(aligns_wraps_and_splits, set_up, tear_down),
        cmocka_unit_test_setup_teardown(writes_fresh_data_and_keeps_time, set_up, tear_down),
        cmocka_unit_test_setup_teardown(fails_on_a_short_read, set_up, tear_down),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
