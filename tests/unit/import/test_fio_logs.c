#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "tests/unit/import/reading.h"

#define BANDWIDTH SERIES(.file_name = "w_bw.1.log", .jobs = 1)
#define STEADY "1000, 1000, 1, 0\n2000, 1000, 1, 0\n3000, 1000, 1, 0\n"

/* Names and contents take turns, and NULL ends them. */
static void check_zip(const char *const files[], const char *want, int line)
{
    static char packed[1 << 16];
    size_t size = 0;
    struct archive *writer = archive_write_new();
    archive_write_set_format_zip(writer);
    archive_write_open_memory(writer, packed, sizeof packed, &size);
    for (; files[0] != NULL; files += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, files[0]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_write_header(writer, entry);
        archive_write_data(writer, files[1], strlen(files[1]));
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    check_import(packed, size, SERIES(), want, false, __FILE__, line);
}

#define assert_zip_says(want, ...)                                                                 \
    check_zip((const char *const[]){__VA_ARGS__, NULL}, want, __LINE__)

static void counts_single_requests_by_their_size(void **state)
{
    assert_gives("50, 11000000, 1, 1000000\n100, 11000000, 1, 1000000\n100, 9, 0, 4096\n"
                 "150, 11000000, 1, 1000000\n150, 11000000, 1, 1000000\n",
                 BANDWIDTH, "1 samples, 4 MB in 0.15 s");
    assert_gives("500, 1000, 1, 4096\n1000, 1000, 1, 4096\n", BANDWIDTH,
                 "2 samples, 1.024 MB in 1 s [assumed-averages]");
}

static void keeps_stalls_however_many_they_are(void **state)
{
    assert_gives("1000, 1000, 1, 0\n5000, 1000, 1, 0\n9000, 1000, 1, 0\n", BANDWIDTH,
                 "9 samples, 3.072 MB in 9 s");
    assert_says("3000, 1000, 1, 0\n4000, 1000, 1, 0\n5000, 1000, 1, 0\n10000, 1000, 1, 0\n"
                "15000, 1000, 1, 0\n20000, 1000, 1, 0\n",
                BANDWIDTH, "18 samples, 6.144 MB in 18 s");
}

static void takes_repeated_times_and_times_since_1970(void **state)
{
    assert_gives(STEADY "3000, 5000, 1, 0\n4000, 1000, 1, 0\n", BANDWIDTH,
                 "4 samples, 4.096 MB in 4 s");
    assert_gives("1770000001000, 1000, 1, 0\n1770000002000, 1000, 1, 0\n", BANDWIDTH,
                 "2 samples, 2.048 MB in 2 s");
}

static void flags_a_part_of_a_run(void **state)
{
    assert_says(STEADY, SERIES(.file_name = "w_bw.1.log"), "[lone-log]");
    assert_says(STEADY, SERIES(.file_name = "w_bw.2.log"), "[missing-jobs]");
    assert_says(STEADY, SERIES(.file_name = "w_bw.1.log", .jobs = 4), "[missing-jobs]");
    assert_zip_says("[missing-jobs]", "w_bw.1.log", STEADY, "w_bw.3.log", STEADY);
}

static void adds_up_the_logs_of_a_run(void **state)
{
    assert_zip_says("3 samples, 6.144 MB in 3 s | w_iops.1.log was left out. | The logs of 2 jobs",
                    "run/w_bw.1.log", STEADY, "run/w_bw.2.log", STEADY, "run/w_iops.1.log", STEADY,
                    "__MACOSX/run/._w_bw.1.log", "junk");
    assert_says(STEADY STEADY, SERIES(.file_name = "w_bw.log"), "6.144 MB in 3 s [joined-jobs]");
    assert_zip_says("of two runs", "a_bw.1.log", STEADY, "b_bw.1.log", STEADY);
    assert_zip_says("w_bw.2.log: line 4: this is not a row", "w_bw.1.log", STEADY, "w_bw.2.log",
                    STEADY "oops\n");
}

static void names_what_else_an_archive_holds(void **state)
{
    assert_zip_says("2 samples, 2 MB in 2 s", "one.csv", "s,MB/s\n1,1\n2,1\n");
    assert_zip_says("unpack these 2 files", "a.csv", "1", "b.csv", "2");
    assert_zip_says("this is a workbook", "[Content_Types].xml", "1");
}

static void refuses_other_logs(void **state)
{
    assert_says(STEADY, SERIES(.file_name = "w_clat.1.log"), "latency log");
    assert_says("1000, 1000, 0, 0\n2000, 1000, 0, 0\n", BANDWIDTH, "no writes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_single_requests_by_their_size),
        cmocka_unit_test(keeps_stalls_however_many_they_are),
        cmocka_unit_test(takes_repeated_times_and_times_since_1970),
        cmocka_unit_test(flags_a_part_of_a_run),
        cmocka_unit_test(adds_up_the_logs_of_a_run),
        cmocka_unit_test(names_what_else_an_archive_holds),
        cmocka_unit_test(refuses_other_logs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
