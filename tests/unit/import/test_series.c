#include <string.h>

#include "proto/text.h"
#include "tests/unit/import/reading.h"

#define TWO_ROWS "2 samples, 1000 MB in 2 s"

static void reads_every_kind_of_time(void **state)
{
    static const char *const times[][2] = {
        {"1", "2"},
        {"1770000001", "1770000002"},
        {"1770000001000", "1770000002000"},
        {"23:59:59", "00:00:00"},
        {"11:59:59 AM", "12:00:00 PM"},
        {"59:59.5", "00:00.5"},
        {"2026-03-29T01:59:59+01:00", "2026-03-29T03:00:00+02:00"},
        {"2026-01-31T23:59:59.250Z", "2026-02-01T00:00:00.250Z"},
        {"31.01.2026 14:02:01", "31.01.2026 14:02:02"},
        {"1/2/2026 2:02:01 PM", "1/2/2026 2:02:02 PM"},
        {"1/31/26 23:59:59", "2/1/26 0:00:00"},
        {"31 Jan 2026 23:59:59", "01 Feb 2026 00:00:00"},
        {"2026/01/31 23:59:59", "2026/02/01 00:00:00"},
        {"Sat Jan 31 12:59:59 PM UTC 2026", "Sat Jan 31 01:00:00 PM UTC 2026"},
    };
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        AUTO_FREE char *text =
            text_format("Drive,Time,Speed (MB/s)\nA,%s,500\nA,%s,500\n", times[i][0], times[i][1]);
        assert_gives(text, SERIES(), TWO_ROWS);
    }
}

static void averages_rows_that_share_a_time(void **state)
{
    assert_gives("time,MB/s\n14:02:01,400\n14:02:01,600\n14:02:02,500\n", SERIES(),
                 TWO_ROWS " [repeated-times]");
    assert_says("s,MB/s\n1,500\n2,500\n1,500\n", SERIES(), "line 4: the time does not rise");
}

static void asks_for_a_time_unit_that_is_not_plain(void **state)
{
    assert_says("time,MB/s\n1000,500\n2000,500\n", SERIES(), "line 2: the time has no unit");
    assert_gives("time,MB/s\n1000,500\n2000,500\n", SERIES(.time_unit = "ms"), TWO_ROWS);
    assert_says("time,MB/s\n14:02,500\n14:03,500\n", SERIES(), "in seconds or in minutes");
    assert_gives("time,MB/s\n14:02,500\n14:03,500\n", SERIES(.time_unit = "s"), TWO_ROWS);
    assert_says("Time (ticks),MB/s\n1,500\n2,500\n", SERIES(), "no heading names a time");
    assert_says("tick,MB/s\n1,500\n2,500\n", SERIES(.time_column = "TICK"), "give the time unit");
}

static void takes_no_near_miss_for_the_write_speed(void **state)
{
    static const char *const misses[] = {
        "Read (MB/s)",  "rkB/s",       "Network (MB/s)",     "Max write (MB/s)", "Trim (MB/s)",
        "Total (MB/s)", "Temperature", "Write latency (ms)", "Чтение (МБ/с)"};
    for (size_t i = 0; i < COUNT_OF(misses); i++) {
        AUTO_FREE char *text = text_format("s,%s\n1,500\n2,500\n", misses[i]);
        AUTO_FREE char *list = text_format("out of 1 \"s\", 2 \"%s\"", misses[i]);
        assert_says(text, SERIES(), list);
    }
    assert_gives("s,Read (MB/s)\n1,500\n2,500\n", SERIES(.speed_column = "2"), TWO_ROWS);
    assert_says("s,MB/s\n1,500\n2,500\n", SERIES(.speed_column = "x"), "no column is \"x\"");
    assert_says("s,Speed (Mbps)\n1,500\n2,500\n", SERIES(), "names no unit");
}

static void knows_the_headings_of_system_monitors(void **state)
{
    assert_gives("time,r/s,w/s,rkB/s,wkB/s\n1,0,9,0,1000\n2,0,9,0,1000\n", SERIES(),
                 "2 samples, 2.048 MB in 2 s");
    assert_gives("\"(PDH-CSV 4.0)\",\"\\\\PC\\PhysicalDisk(0 C:)\\Disk Write Bytes/sec\"\n"
                 "\"01/31/2026 14:02:01.000\",\"5e8\"\n\"01/31/2026 14:02:02.000\",\"5e8\"\n",
                 SERIES(), TWO_ROWS);
    assert_says("Device,time,wkB/s\nsda,1,5\nsdb,1,7\n", SERIES(),
                "line 3: this row is of \"sdb\"");
}

static void reads_speed_against_volume(void **state)
{
    assert_gives("GB written,MB/s\n0.5,500\n1,500\n", SERIES(), TWO_ROWS);
    assert_gives("Position,MB/s\n0.1%,500\n0.2%,500\n", SERIES(), TWO_ROWS);
    assert_gives("Written (GB),MB/s\n1,1000\n2,250\n", SERIES(), "2 samples, 2000 MB in 5 s");
    assert_gives("Position (%),MB/s\n1,1000\n2,250\n", SERIES(), "2 samples, 10000 MB in 25 s");
}

static void leaves_out_idle_time_around_the_writes(void **state)
{
    assert_says("s,MB/s\n1,0\n2,500\n3,0\n4,500\n5,0\n6,5\n7,0.1\n", SERIES(),
                "3 samples, 1000 MB in 3 s [idle-tail] | The idle 1 s before");
    assert_gives("s,MB/s\n1,3000\n2,20\n3,20\n", SERIES(), "3 samples, 3040 MB in 3 s");
}

static void holds_the_volume_against_the_capacity(void **state)
{
    struct import_options options = SERIES();
    options.capacity_bytes = 50000000;
    assert_says("s,MB/s\n1,500\n2,500\n", options, "writes 1 GB, 20 times the capacity of 50 MB");
    options.capacity_bytes = 500000000;
    assert_gives("s,MB/s\n1,500\n2,500\n", options, TWO_ROWS " [beyond-capacity]");
}

static void drops_no_first_row(void **state)
{
    assert_says("s,MB/s\n,500\n2,500\n3,500\n", SERIES(),
                "line 2: the time or the speed is missing");
    assert_says("Drive,s,MB/s\nA,1,\nA,2,500\n", SERIES(),
                "line 2: the time or the speed is missing");
    assert_says("s,MB/s\n#DIV/0!,500\n2,500\n", SERIES(),
                "line 2: column 1: \"#DIV/0!\" is not a number");
    assert_gives("Time,Speed\n1 s,500 MB/s\n2 s,0.5 GB/s\n", SERIES(), TWO_ROWS);
    assert_gives("Block,4096,Depth,32\ns,MB/s\n1,500\n2,500\n", SERIES(), TWO_ROWS);
}

static void takes_text_that_is_not_utf8(void **state)
{
    assert_gives("s,MB/s,\xb0"
                 "C\n1,500,40\n2,500,41\n",
                 SERIES(), TWO_ROWS);
    static const char bare_utf16[] = "s\0,\0M\0B\0/\0s\0\n\0001\0,\0005\0\n\0002\0,\0005\0";
    check_import(bare_utf16, sizeof bare_utf16 - 1, SERIES(), "2 samples, 10 MB in 2 s", true,
                 __FILE__, __LINE__);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_kind_of_time),
        cmocka_unit_test(averages_rows_that_share_a_time),
        cmocka_unit_test(asks_for_a_time_unit_that_is_not_plain),
        cmocka_unit_test(takes_no_near_miss_for_the_write_speed),
        cmocka_unit_test(knows_the_headings_of_system_monitors),
        cmocka_unit_test(reads_speed_against_volume),
        cmocka_unit_test(leaves_out_idle_time_around_the_writes),
        cmocka_unit_test(holds_the_volume_against_the_capacity),
        cmocka_unit_test(drops_no_first_row),
        cmocka_unit_test(takes_text_that_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
