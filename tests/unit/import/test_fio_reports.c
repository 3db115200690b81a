#include <string.h>

#include "tests/unit/import/reading.h"

#define SIDE(name, iops, speed, ms)                                                                \
    "\"" name "\": {\"iops\": " #iops ", \"bw_bytes\": " #speed ", \"io_bytes\": " #speed #ms      \
    ", \"runtime\": " #ms "}"
#define SMALL_READS SIDE("read", 1000, 4096000, 1000)
#define LARGE_READS SIDE("read", 1000, 131072000, 1000)
#define JOB(name, group, options, rest)                                                            \
    "{\"jobname\": \"" name "\", \"groupid\": " #group ", \"job options\": {" options "}, " rest "}"
#define DOCUMENT(list, globals, jobs)                                                              \
    "{\"fio version\": \"fio-3.33\", \"global options\": {\"direct\": \"1\", \"ioengine\": "       \
    "\"libaio\"" globals "}, \"" list "\": [" jobs "]}\n"
#define REPORT(globals, jobs) DOCUMENT("jobs", globals, jobs)
#define RANDOM_READS "\"rw\": \"randread\""

static void finds_the_global_section_that_fits(void **state)
{
    assert_gives(
        REPORT(", \"rw\": \"randread\", \"bs\": \"4k\", \"rw\": \"read\", \"bs\": \"128k\"",
               JOB("a", 0, "", SMALL_READS) "," JOB("b", 1, "", LARGE_READS)),
        RESULTS,
        "Random read, 4 KiB, depth 1: 1000 IOPS, 4.096 MB/s [inferred-load]; "
        "Sequential read, 128 KiB, depth 1: 1000 IOPS, 131.072 MB/s");
    assert_gives(REPORT(", \"rw\": \"randread\", \"rw\": \"read\"",
                        JOB("a", 0, "", SMALL_READS) "," JOB("b", 1, "", SMALL_READS)),
                 RESULTS,
                 "fio job a: 1000 IOPS, 4.096 MB/s [unknown-load]; "
                 "Sequential read, 4 KiB, depth 1: 1000 IOPS, 4.096 MB/s");
}

static void holds_figures_against_their_options(void **state)
{
    assert_says(REPORT("", JOB("a", 0, "\"bs\": \"1m\"", SMALL_READS)), RESULTS,
                "make requests of 4 KiB, where its options say 1 MiB");
    assert_says(REPORT("", JOB("a", 0, "\"rw\": \"write\"", SMALL_READS)), RESULTS,
                "it has reads, which its options do not make");
    assert_says(REPORT("", JOB("a", 0, "", SMALL_READS ", \"iodepth_level\": {\"32\": 99}")),
                RESULTS, "it ran deeper than the depth 1");
}

static void does_not_file_a_group_under_its_last_job(void **state)
{
    assert_gives(REPORT("", JOB("a", 0, "\"name\": \"b\", " RANDOM_READS, SMALL_READS)), RESULTS,
                 "fio job a: 1000 IOPS, 4.096 MB/s [unknown-load] [merged-jobs]");
    assert_gives(REPORT(", " RANDOM_READS, JOB("a", 0, "", SMALL_READS ", \"job_runtime\": 3000")),
                 RESULTS,
                 "Random read, 4 KiB, depth 1, 3 threads: 1000 IOPS, 4.096 MB/s [merged-jobs]");
    assert_gives(
        REPORT("", JOB("a", 0, "\"numjobs\": \"3\"", SMALL_READS ", \"job_runtime\": 3000")),
        RESULTS, "Sequential read, 4 KiB, depth 1, 3 threads: 1000 IOPS, 4.096 MB/s");
}

static void reads_options_as_fio_does(void **state)
{
    assert_gives(REPORT(", \"rwmixread\": \"10\"",
                        JOB("a", 0, "\"readwrite\": \"randrw\", \"rwmixwrite\": \"30\"",
                            SIDE("mixed", 1000, 4096000, 1000))),
                 RESULTS, "Random 70% read, 4 KiB, depth 1: 1000 IOPS, 4.096 MB/s");
    assert_says(REPORT("", JOB("a", 0, "\"rw\": \"write\", \"bs\": \"4k,128k\"",
                               SIDE("write", 1000, 131072000, 1000))),
                RESULTS, "Sequential write, 128 KiB");
    assert_says(REPORT("", JOB("a", 0, RANDOM_READS ", \"percentage_random\": \"0\"", SMALL_READS)),
                RESULTS, "Sequential read");
    assert_says(
        REPORT("", JOB("a", 0, RANDOM_READS ", \"percentage_random\": \"20\"", SMALL_READS)),
        RESULTS, "20% random, 100% read");
    assert_gives(REPORT("", JOB("a", 0, "\"rw\": \"randtrim\"", SIDE("trim", 1000, 4096000, 1000))),
                 RESULTS, "Random trim, 4 KiB, depth 1: 1000 IOPS, 4.096 MB/s");
    assert_says(REPORT("", JOB("a", 0, "\"ioengine\": \"null\"", SMALL_READS)), RESULTS,
                "[no-drive]");
}

static void takes_the_last_report_of_one_run_only(void **state)
{
    assert_says(REPORT("", JOB("a", 0, "", SMALL_READS))
                    REPORT("", JOB("a", 0, "", SIDE("read", 2000, 8192000, 2000))),
                RESULTS, "2000 IOPS, 8.192 MB/s | Of 2 reports");
    assert_says(REPORT("", JOB("a", 0, "", SMALL_READS))
                    REPORT("", JOB("a", 0, "", SIDE("read", 2000, 8192000, 1000))),
                RESULTS, "line 2: the report of a second run");
}

static void keeps_the_hosts_of_a_client_apart(void **state)
{
    assert_says(
        DOCUMENT("client_stats", "",
                 JOB("a", 0, "", SMALL_READS ", \"hostname\": \"x\"") "," JOB(
                     "a", 0, "", SMALL_READS ", \"hostname\": \"y\"") "," JOB("All clients", 0, "",
                                                                              SMALL_READS)),
        RESULTS,
        "1000 IOPS, 4.096 MB/s [several-drives]; Sequential read, 4 KiB, depth 1: 1000 IOPS, "
        "4.096 MB/s [several-drives] | \"All clients\"");
}

#define ANNOUNCE(name, mode, size)                                                                 \
    name ": (g=0): rw=" mode ", bs=(R) " size "-" size ", (W) " size "-" size ", (T) " size        \
         "-" size ", ioengine=libaio, iodepth=4\n"
#define BLOCK(jobs) "a: (groupid=0, jobs=" #jobs "): err= 0: pid=7: Fri Dec 25 19:44:09 2026\n"
#define READ_LINE "  read: IOPS=39.8k, BW=156MiB/s (163MB/s)(46.8MiB/301msec)\n"

static void reads_the_text_of_version_3(void **state)
{
    assert_gives(
        ANNOUNCE("a", "randread", "4096B") BLOCK(2) READ_LINE
        "    clat (usec): min=24, max=2906, avg=90.75, stdev=92.32\n"
        "     lat (usec): min=31, max=2916, avg=99.67, stdev=92.15\n"
        "    clat percentiles (usec):\n"
        "     | 99.00th=[  192], 99.50th=[  363], 99.90th=[ 1942],\n"
        "  lat (usec)   : 50=0.95%, 100=86.01%\n"
        "     issued rwts: total=11989,0,0,0 short=0,0,0,0 dropped=0,0,0,0\n",
        RESULTS,
        "Random read, 4 KiB, depth 4, 2 threads: 39830.6 IOPS, 163.034 MB/s, mean 99.67 us, "
        "p99 192 us [unstated-options]");
    assert_says(ANNOUNCE("a", "randrw", "4096B") BLOCK(1) READ_LINE
                "  write: IOPS=10.0k, BW=39.1MiB/s (41.0MB/s)(11.8MiB/301msec); 0 zone resets\n",
                RESULTS, "Random 80% read, 4 KiB, depth 4: 49800 IOPS");
    assert_says(ANNOUNCE("a", "read", "4096B") ANNOUNCE("b", "randread", "4096B") BLOCK(2)
                    READ_LINE,
                RESULTS, "fio job a: 39800 IOPS, 163.034 MB/s [unknown-load]");
    assert_says(BLOCK(1) READ_LINE, RESULTS, "[unknown-load]");
    assert_says(ANNOUNCE("a", "read", "4096B"), RESULTS, "ends before the figures");
    assert_says(BLOCK(1) "  read: IOPS=10, BW=328kbit/s (328kbit/s)(40KiB/1000msec)\n", RESULTS,
                "line 2: these figures are not");
}

static void takes_the_last_block_of_a_job(void **state)
{
    assert_gives(
        ANNOUNCE("a", "read", "4096B") BLOCK(1)
            READ_LINE BLOCK(1) "  read: IOPS=1000, BW=4000KiB/s (4096kB/s)(4000KiB/1000msec)\n",
        RESULTS, "Sequential read, 4 KiB, depth 4: 1000 IOPS, 4.096 MB/s [unstated-options]");
}

static void reads_the_text_of_version_2(void **state)
{
    assert_gives("a: (g=0): rw=write, bs=1M-1M/1M-1M/1M-1M, ioengine=sync, iodepth=8\n" BLOCK(
                     1) "  write: io=1000.0MB, bw=102400KB/s, iops=100, runt= 10000msec\n"
                        "     lat (msec): min=1, max=20, avg= 9.90, stdev= 1.00\n"
                        "     issued    : total=r=0/w=1000/d=0, short=r=0/w=0/d=0\n",
                 RESULTS,
                 "Sequential write, 1 MiB, depth 1: 100 IOPS, 104.858 MB/s, mean 9900 us "
                 "[unstated-options]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_global_section_that_fits),
        cmocka_unit_test(holds_figures_against_their_options),
        cmocka_unit_test(does_not_file_a_group_under_its_last_job),
        cmocka_unit_test(reads_options_as_fio_does),
        cmocka_unit_test(takes_the_last_report_of_one_run_only),
        cmocka_unit_test(keeps_the_hosts_of_a_client_apart),
        cmocka_unit_test(reads_the_text_of_version_3),
        cmocka_unit_test(takes_the_last_block_of_a_job),
        cmocka_unit_test(reads_the_text_of_version_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
