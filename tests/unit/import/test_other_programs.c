#include <string.h>

#include "proto/text.h"
#include "tests/unit/import/reading.h"

#define KDISKMARK_ROW "[Read]\nSequential   1 MiB (Q=  8, T= 1):   512.000 MB/s [    500.0 IOPS]\n"
#define READ_ROW "Sequential Read : 510.000 MB/s"
#define WRITE_ROW "Sequential Write : 480.000 MB/s"

static void corrects_the_megabytes_of_kdiskmark(void **state)
{
    static const char want[] =
        "KDiskMark, sequential read, 1 MiB, depth 8: 500 IOPS, 524.288 MB/s | ";
    assert_says("KDiskMark (3.1.4): https://example.org\n" KDISKMARK_ROW, RESULTS, want);
    assert_says(KDISKMARK_ROW, RESULTS, want);
    assert_gives(
        "KDiskMark (9.0.0)\n[Read]\nRandom 4 KiB (Q= 1, T= 1): 40.960 MB/s [ 10000.0 IOPS]\n",
        RESULTS, "KDiskMark, random read, 4 KiB, depth 1: 10000 IOPS, 40.96 MB/s");
    assert_says("CrystalDiskMark 8.0.1\n" KDISKMARK_ROW, RESULTS, "512 MB/s [inconsistent]");
    assert_says("AmorphousDiskMark 4.0 (C) 2016\n" READ_ROW, RESULTS,
                "AmorphousDiskMark, sequential");
}

static void finds_every_row_of_a_paste(void **state)
{
    static const char *const pastes[] = {
        "<blockquote>" READ_ROW "\n" WRITE_ROW "</blockquote>",
        "[code]" READ_ROW "\n[b]" WRITE_ROW "[/b][/code]",
        "> " READ_ROW "\n> " WRITE_ROW,
        "Mine: " READ_ROW "<br>" WRITE_ROW,
        "- **Sequential&nbsp;Read** : 510.000 MB/s\n" WRITE_ROW " (nice)",
    };
    for (size_t i = 0; i < COUNT_OF(pastes); i++)
        assert_gives(pastes[i], RESULTS,
                     "CrystalDiskMark, sequential read, 1 MiB, depth 1: 486.374 IOPS, 510 MB/s; "
                     "CrystalDiskMark, sequential write, 1 MiB, depth 1: 457.764 IOPS, 480 MB/s");
}

static void passes_no_result_over_in_silence(void **state)
{
    assert_says(READ_ROW "\n4K QD32 : 200.000 MB/s\n", RESULTS, "line 2: this is not a row");
    assert_says(READ_ROW "\nSequential Write : 1.2 GB/s\n", RESULTS, "line 2: this is not a row");
    assert_says(READ_ROW "\nIt writes 480 MB/s too\n", RESULTS, "| Line 2 has a speed");
}

#define SPECIFICATION(lines)                                                                       \
    "'Access specifications\n'Access specification name,default assignment\nMine,0\n"              \
    "'size,% of size,% reads,% random,delay,burst,align,reply\n" lines                             \
    "'End access specifications\n"
#define HEADER(speed)                                                                              \
    "'Results\n'Target Type,Target Name,Access Specification Name,# Managers,# Workers,# Disks,"   \
    "IOps," speed ",Average Response Time,Errors,Queue Depth\n"
#define SMALL_READS SPECIFICATION("4096,100,100,100,0,1,4096,0\n")

static void reads_each_test_of_iometer(void **state)
{
    assert_gives(
        SMALL_READS HEADER(
            "MBps (Decimal)") "ALL,All,4 KiB; 100% Read,1,2,2,1000.5,4.098048,0.25,0\n"
                              "WORKER,Worker 1,x,,,1,500,2,0.25,0,32\nDISK,D:,,,,,500,2,0.25,0\n"
                              "WORKER,Worker "
                              "2,x,,,1,500,2,0.25,0,32\nDISK,D:,,,,,500,2,0.25,0\n" SPECIFICATION(
                                  "1048576,100,0,0,0,1,0,0\n")
                                  HEADER("MBps") "ALL,All,x,1,1,1,100,100,10,0,4\n",
        RESULTS,
        "Random read, 4 KiB, depth 32, 2 threads: 1000.5 IOPS, 4.09805 MB/s, mean 250 us; "
        "Sequential write, 1 MiB, depth 4: 100 IOPS, 104.858 MB/s, mean 10000 us");
}

static void keeps_the_specification_while_iometer_cycles(void **state)
{
    assert_says(SMALL_READS HEADER("MBps") "ALL,All,x,1,1,1,256,1,1,0,1\n" HEADER(
                    "MBps") "ALL,All,x,1,1,1,512,2,1,0,2\n",
                RESULTS, "; Random read, 4 KiB, depth 2: 512 IOPS");
}

static void says_what_iometer_leaves_open(void **state)
{
    assert_gives(HEADER("MBps") "ALL,All,4 KiB random read,1,1,1,9000.5\n", RESULTS,
                 "4 KiB random read: 9000.5 IOPS [unknown-load]");
    assert_gives(SPECIFICATION("512,50,80,100\n8192,50,80,100\n")
                     HEADER("MBps") "ALL,All,File server,1,1,1,256,1,1,0,8\n",
                 RESULTS, "File server, depth 8: 256 IOPS, 1.04858 MB/s, mean 1000 us");
    assert_says(SMALL_READS HEADER("MBps") "ALL,All,x,1,1,1,256,9,1,0,1\n", RESULTS,
                "[inconsistent]");
    assert_says(SMALL_READS HEADER("MBps") "ALL,All,x,1,1,1,256,1,1,3,1\n", RESULTS,
                "counted 3 errors");
    assert_says(SMALL_READS HEADER("MBps") "ALL,All,x,1,1,2,256,1,1,0,1\nDISK,C:\nDISK,D:\n",
                RESULTS, "[several-drives]");
}

static void check_price_date(const char *written, const char *want)
{
    struct error error;
    AUTO_IMPORT struct import import = {0};
    AUTO_FREE char *text = text_format("model;price;date\nA;5 EUR;%s\n", written);
    assert_ok(import_read(text, strlen(text), &RESULTS, &import, &error), error);
    const json_t *spec = json_object_get(json_array_get(import.drives, 0), "spec");
    assert_string_equal(json_get_text(spec, "price_date"), want);
}

static void reads_the_dates_of_a_price_list(void **state)
{
    static const char *const spellings[] = {"2026-01-31 09:00", "2026/1/31",   "31.01.2026",
                                            "1/31/2026",        "31/01/2026",  "31-01-2026",
                                            "31 Jan 2026",      "31-jan-2026", "January 31, 2026"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        check_price_date(spellings[i], "2026-01-31");
    check_price_date("01.02.2026", "2026-02-01");
    check_price_date("02/02/2026", "2026-02-02");
    assert_says("model,date\nA,01/02/2026\n", RESULTS, "its day or its month first");
    assert_says("model,date\nA,31.01.26\n", RESULTS, "is not a date");
    assert_says("model,date\nA,46053\n", RESULTS, "line 2: date: \"46053\" is not a date");
}

static void names_the_columns_that_it_leaves_out(void **state)
{
    assert_gives("Model,Prcie,TBW,Shop\nA,5,300,x\n", RESULTS,
                 " | These columns were left out: \"Prcie\", \"Shop\".");
}

static void names_the_true_cause_of_a_refusal(void **state)
{
    assert_says("3;fio-3.33;a;0;0;0;0\n", RESULTS, "terse output");
    assert_says("[global]\nrw=read\n[a]\n", RESULTS, "job file");
    assert_says("fio version 2 iolog\n", RESULTS, "a trace");
    assert_says("{\"smartctl\": {\"version\": [7, 3]}}", RESULTS, "not fio's JSON: it has no");
    assert_says("Name,Shoe size,Age\nA,44,30\nB,41,50\n", RESULTS, "no table of results");
    assert_says(HEADER("MBps") "ALL,All,x,1,1,1,5\n", SERIES(), "finished results, not a series");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corrects_the_megabytes_of_kdiskmark),
        cmocka_unit_test(finds_every_row_of_a_paste),
        cmocka_unit_test(passes_no_result_over_in_silence),
        cmocka_unit_test(reads_each_test_of_iometer),
        cmocka_unit_test(keeps_the_specification_while_iometer_cycles),
        cmocka_unit_test(says_what_iometer_leaves_open),
        cmocka_unit_test(reads_the_dates_of_a_price_list),
        cmocka_unit_test(names_the_columns_that_it_leaves_out),
        cmocka_unit_test(names_the_true_cause_of_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
