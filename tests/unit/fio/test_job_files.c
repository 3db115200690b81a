#include <string.h>

#include "daemon/fio/job_file.h"
#include "daemon/fio/suite.h"
#include "proto/text.h"
#include "tests/unit/unit.h"

#define TIMED "[global]\ndirect=1\nioengine=libaio\nfilename=/dev/x\ntime_based\nruntime=1m\n"
#define ONCE "[global]\ndirect=1\nioengine=libaio\nfilename=/dev/x\n"

/* The YAML on one line, with single spaces, or the refusal. */
static void check_job(const char *job, const char *part, int line)
{
    struct error error;
    AUTO_SUITE_YAML struct suite_yaml yaml = {0};
    json_auto_t *notes = json_array();
    bool is_made = fio_suite_make(job, NULL, &yaml, notes, &error);
    AUTO_BUFFER struct buffer flat = {0};
    for (const char *at = is_made ? yaml.text.data : error.message; *at != '\0'; at++) {
        buffer_add(&flat, *at == '\n' ? " " : at, 1);
        at += *at == '\n' ? strspn(at + 1, " ") : 0;
    }
    unit_check_contains(buffer_text(&flat), part, __FILE__, line);
}

#define assert_becomes(job, part) check_job(job, part, __LINE__)

static void tells_a_job_file_from_yaml(void **state)
{
    assert_true(fio_job_file_fits("; a comment\r\n\r\n[global]\r\n"));
    assert_true(fio_job_file_fits("rw=read\n[a]\n"));
    assert_false(fio_job_file_fits("# [a]\ntitle: a=b\n"));
    assert_false(fio_job_file_fits("[{\"id\": 1}]"));
}

static void applies_global_sections_in_order(void **state)
{
    assert_becomes(
        TIMED
        "rw=randread\n[a]\n[global]\nreadwrite=write ; why\nblocksize=1m\n[b]\n[c]\nstonewall\n",
        "tests: - id: \"a\" kind: workload streams: "
        "- name: \"a\" pattern: random read_percent: 100 block: 4KiB depth: 1 region: 100% "
        "duration: 1m "
        "- name: \"b\" pattern: sequential read_percent: 0 block: 1MiB depth: 1 region: 100% "
        "duration: 1m "
        "- id: \"c\"");
    assert_becomes(TIMED "stonewall\n[a b]\n[a b]\n", "- id: \"a-b-2\"");
}

static void has_the_units_of_fio(void **state)
{
    assert_becomes(TIMED "[a]\nbs=0x2000\nsize=2G\noffset=1MiB\nruntime=1500ms\n",
                   "block: 8KiB depth: 1 offset: 1MB region: 2GiB duration: 1500ms");
    assert_becomes(TIMED "[a]\nkb_base=1000\nbs=4KiB\nsize=2g\n",
                   "block: 4KiB depth: 1 region: 2GB");
    assert_becomes(TIMED "[a]\nbs=4KiB\n",
                   "line 8: bs: 4000 bytes are not whole sectors: to fio 4k");
    assert_becomes(TIMED "[a]\nsize=1.5g\n", "line 8: size: fio takes no fractions");
    assert_becomes(TIMED "[a]\nbs=${BS}\n", "line 8: bs: \"${BS}\" holds a variable");
}

static void mixes_blocks_for_each_direction(void **state)
{
    assert_becomes(TIMED "[a]\nrw=rw\nrwmixread=10\nrwmixwrite=30\nbs=4k,64k\n",
                   "read_percent: 70 block: 4KiB write_block: 64KiB own_positions: true");
    assert_becomes(TIMED "[a]\nrw=write\nbs=8k,\n", "block: 4KiB");
    assert_becomes(TIMED "[a]\nbssplit=4k/50:8k/:16k/\nbs=1m\n",
                   "block: {4KiB: 50%, 8KiB: 25%, 16KiB: 25%}");
    assert_becomes(TIMED "[a]\nrw=randread\nbsrange=1k-2k\n",
                   "block: {1KiB: 50%, 2KiB: 50%} align: 1KiB");
    assert_becomes(TIMED "[a]\nrw=randread\nbs=64k\nblockalign=4k\n", "block: 64KiB align: 4KiB");
    assert_becomes(TIMED "[a]\nbsrange=4k-1m\n",
                   "line 8: bsrange: a stream may have 16 block sizes");
}

static void spreads_requests_as_fio_does(void **state)
{
    assert_becomes(
        TIMED "[a]\nrw=randread\npercentage_random=80\nrandom_distribution=zoned:50/5:30/15:20/\n",
        "sequential_percent: 20 hot: [{space: 5%, requests: 50%}, {space: 15%, requests: 30%}] "
        "depth");
    assert_becomes(TIMED "[a]\nrw=randread\nsize=4g\nrandom_distribution=zoned_abs:90/1g:10/3g\n",
                   "hot: [{space: 25%, requests: 90%}] depth");
    assert_becomes(TIMED "[a]\nrw=randread\nrandom_distribution=zipf:1.2\n",
                   "line 9: random_distribution: the lab has no zipf");
}

static void places_clones_and_files(void **state)
{
    assert_becomes(TIMED "[a]\nnumjobs=2\nsize=1g\n", "threads: 2 region: 1GiB share_region: true");
    assert_becomes(TIMED "[a]\nnumjobs=4\nsize=25%\noffset_increment=25%\n",
                   "threads: 4 region: 100% duration");
    assert_becomes(TIMED "[a]\nnumjobs=2\nsize=1g\noffset=1g\noffset_increment=4g\n",
                   "\"a-2\" pattern: sequential read_percent: 100 block: 4KiB depth: 1 offset: "
                   "5GiB region: 1GiB");
    assert_becomes("[global]\nsize=1g\n[a]\nnumjobs=2\n[b]\n",
                   "\"b\" pattern: sequential read_percent: 100 block: 4KiB depth: 1 offset: 2GiB "
                   "region: 1GiB");
}

static void ends_by_volume_or_time(void **state)
{
    assert_becomes(ONCE "[a]\nsize=1g\nloops=3\nnumjobs=2\nruntime=30\n",
                   "volume: 6GiB duration: 30s");
    assert_becomes(ONCE "[a]\nsize=95%\nloops=2\nnumjobs=2\n", "volume: 95% loops: 4");
    assert_becomes(ONCE "[a]\nsize=1g\nio_limit=200%\n", "region: 1GiB volume: 2GiB");
    assert_becomes(ONCE "[a]\nnumber_ios=256\nramp_time=5\n", "warm_up: 5s");
    assert_becomes(ONCE "[a]\nnumber_ios=256\n", "volume: 1MiB");
    assert_becomes(TIMED "[a]\nramp_time=5\n[b]\n", "line 8: ramp_time: jobs that run at once");
}

static void keeps_rates_and_flushes(void **state)
{
    assert_becomes(TIMED "[a]\nrw=write\nrate=1m,5m\nnumjobs=2\nfdatasync=8\n",
                   "rate: 10MiB/s duration: 1m flush_every: 8");
    assert_becomes(TIMED "[a]\nrw=randrw\nrate_iops=300,100\n",
                   "read_percent: 75 block: 4KiB depth: 1 region: 100% rate: 400iops");
    assert_becomes(TIMED "[a]\nrw=randrw\nrate_iops=,100\n",
                   "\"a-writes\" pattern: random read_percent: 0 block: 4KiB depth: 1 region: 100% "
                   "rate: 100iops");
}

static void drops_with_a_note_or_refuses_by_line(void **state)
{
    assert_becomes(TIMED "[a]\n", "# - Dropped filename: the order chooses the drive");
    assert_becomes(TIMED "[a]\nioengine=psync\niodepth=32\n", "means depth 1");
    assert_becomes(TIMED "[a]\nioengine=psync\niodepth=32\n", "depth: 1 ");
    assert_becomes(TIMED "[a]\nverify=crc32c\ndo_verify=0\nthinktime=0\n", "tests:");
    static const char *const refused[] = {
        "zonemode=zbd", "thinktime=1ms", "verify=md5",           "sync=1",
        "direct=0",     "rw=randtrim",   "rw=read:4k",           "nonsense=1",
        "zero_buffers", "ioengine=net",  "rate_process=poisson", "direct=${DIRECT}",
        "direct=false", "stonewall=no",  "kb_base=$BASE",        "kb_base=10"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        AUTO_FREE char *job = text_format(TIMED "[a]\n%s\n", refused[i]);
        AUTO_FREE char *blame =
            text_format("line 8: %.*s: ", (int)strcspn(refused[i], "="), refused[i]);
        assert_becomes(job, blame);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_a_job_file_from_yaml),
        cmocka_unit_test(applies_global_sections_in_order),
        cmocka_unit_test(has_the_units_of_fio),
        cmocka_unit_test(mixes_blocks_for_each_direction),
        cmocka_unit_test(spreads_requests_as_fio_does),
        cmocka_unit_test(places_clones_and_files),
        cmocka_unit_test(ends_by_volume_or_time),
        cmocka_unit_test(keeps_rates_and_flushes),
        cmocka_unit_test(drops_with_a_note_or_refuses_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
