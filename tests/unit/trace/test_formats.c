#include <string.h>
#include <sys/mman.h>
#include <zlib.h>

#include "daemon/trace/trace.h"
#include "proto/file.h"
#include "proto/text.h"
#include "proto/trace_file.h"
#include "tests/unit/unit.h"

#define FIO_2 "fio version 2 iolog\n"
#define PROCMON "\"Time of Day\",\"Operation\",\"Path\",\"Result\",\"Detail\"\r\n"

static int file_of(const void *data, size_t size)
{
    struct error error;
    int file = memfd_create("trace", 0);
    assert_ok(file_write_all(file, data, size, &error), error);
    return file;
}

/* The stored requests as "R0+4096@0 F@7", with times in microseconds; or else the error. */
static char *convert(int input)
{
    AUTO_CLOSE int source = input;
    AUTO_CLOSE int stored = memfd_create("stored", 0);
    struct error error;
    json_auto_t *statistics = trace_convert(source, stored, &error);
    if (statistics == NULL) {
        assert_int_equal(error.kind, ERROR_INVALID);
        return memory_copy_text(error.message);
    }
    assert_ok(trace_file_check(stored, json_get_text(statistics, "hash"), &error), error);
    AUTO_TRACE_READER struct trace_reader *reader = trace_reader_open(stored, &error);
    AUTO_BUFFER struct buffer text = {0};
    for (struct trace_request at; trace_reader_next(reader, &at, &error) == TRACE_GOT;) {
        buffer_format(&text, "%s%c", text.size > 0 ? " " : "", "RWDF"[at.operation]);
        if (at.operation != TRACE_FLUSH)
            buffer_format(&text, "%lu+%lu", at.offset_bytes, at.length_bytes);
        buffer_format(&text, "@%lu", at.time_ns / 1000);
    }
    return buffer_take(&text);
}

static void assert_file_gives(int input, const char *expected)
{
    AUTO_FREE char *got = convert(input);
    assert_string_equal(got, expected);
}

static void assert_gives(const char *text, const char *expected)
{
    assert_file_gives(file_of(text, strlen(text)), expected);
}

static void assert_refused(const char *text, const char *part)
{
    AUTO_FREE char *got = convert(file_of(text, strlen(text)));
    assert_contains(got, part);
}

static void reads_fio(void **state)
{
    assert_gives(FIO_2 "d add\nd open\nd read 8192 4096\nd wait 250 0\nd write 0 512\nd sync 0 0\n"
                       "d trim 4096 8192\nd close",
                 "R8192+4096@0 W0+512@250 F@250 D4096+8192@250");
    assert_gives("fio version 3 iolog\n5 d add\n100 d read 0 512\n90 d read 512 512\n"
                 "fio version 3 iolog\n7 d datasync 0 0\n",
                 "R0+512@0 R512+512@0 F@0");
}

static void lays_files_end_to_end(void **state)
{
    assert_gives(FIO_2 "a read 1000000 100\nb write 0 512\na read 1004096 100\n",
                 "R576+100@0 W8192+512@0 R4672+100@0");
}

static void takes_each_blkparse_request_once(void **state)
{
    static const char queued[] = "  8,0  1  1  0.000001000  70  Q   R 2048 + 8 [cat]\n"
                                 "  8,0  1  2  0.000002000  70  G   R 2048 + 8 [cat]\n";
    AUTO_FREE char *whole =
        text_format("Input file sda.blktrace.0 added\n%s%s", queued,
                    "  8,0  1  3  0.000010000  70  D  RA 2048 + 8 [Web Content]\n"
                    "  8,0  1  0  0.000011000   0  m   N cfq70 dispatch\n"
                    "  8,0  1  4  0.000090000   0  C  RA 2048 + 8 [0]\n"
                    "  8,0  0  5  1.000010000  71  D  FN [kworker]\n"
                    "  8,0  0  6  1.000020000  71  D WFS 16 + 2 [jbd2]\n"
                    "  8,0  0  7  1.000030000  71  D  DS 64 + 64 [fstrim]\n"
                    "  8,0  0  8  1.000040000  72  D   R 36 (12 00 ..) [sg]\n"
                    "CPU0 (sda):\n Reads Queued: 1, 4KiB\n\nSkips: 0 forward\n");
    assert_gives(whole, "R1048576+4096@0 F@1000000 W8192+1024@1000010 D32768+32768@1000020");
    assert_gives(queued, "R1048576+4096@0");
}

static void counts_a_requeued_request_once(void **state)
{
    assert_gives("8,0 0 1 0.000001 9 D WS 8 + 8 [a]\n"
                 "8,0 0 2 0.000002 9 D R 8 + 8 [a]\n"
                 "8,0 0 3 0.000003 9 R WS 8 + 8 [0]\n"
                 "8,0 0 4 0.000004 9 D WS 8 + 8 [a]\n"
                 "8,0 0 5 0.000005 9 R WS 8 + 8 [0]\n"
                 "8,0 0 6 0.000006 9 D WS 8 + 8 [a]\n"
                 "8,0 0 7 0.000007 9 C WS 8 + 8 [0]\n"
                 /* Given back before it was issued. */
                 "8,0 0 8 0.000008 9 R WS 8 + 8 [0]\n"
                 "8,0 0 9 0.000009 9 D WS 8 + 8 [a]\n"
                 "8,0 0 10 0.000010 9 D FN [a]\n"
                 "8,0 0 11 0.000011 9 R FN 0 [0]\n"
                 "8,0 0 12 0.000012 9 D FN [a]\n",
                 "W4096+4096@0 R4096+4096@1 W4096+4096@8 F@9");
}

static void splits_a_long_discard(void **state)
{
    assert_gives(FIO_2 "d trim 512 4294967808\nd write 0 512\n",
                 "D512+4294967296@0 D4294967808+512@0 W0+512@0");
}

static void keeps_names_apart_that_are_not_utf8(void **state)
{
    assert_gives(FIO_2 "\xc0 read 0 512\n\xc1 read 0 512\n", "R0+512@0 R4096+512@0");
}

static void reads_below_a_title(void **state)
{
    assert_gives("sep=;\nWeb server;;\n\n5;h;1;Read;0;512;9", "R0+512@0");
    assert_refused("4,h,1,Reed,0,512,9\n5,h,1,Read,0,512,9", "line 1: this is not the start of");
}

static void reads_msr(void **state)
{
    assert_gives("128166372003061629,web,0,Read,7014609920,24576,41286\n"
                 "128166372003071629,web,0,Write,512,4096,900\n",
                 "R7014609920+24576@0 W512+4096@1000");
    assert_gives("Timestamp;Hostname;DiskNumber;Type;Offset;Size;ResponseTime\n5;h;1;Read;0;512;9",
                 "R0+512@0");
}

static void reads_process_monitor_in_any_locale(void **state)
{
    static const char *const offsets[] = {"5,242,880",           "5.242.880",
                                          "5'242'880",           "52,42,880",
                                          "5\u00a0242\u00a0880", "5\u202f242\u202f880"};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        AUTO_FREE char *text = text_format(
            "\xef\xbb\xbf" PROCMON
            "\"11:59:59,9999990 PM\",\"ReadFile\",\"C:\\a\",\"SUCCESS\",\"Offset: %s, Length: "
            "1,024, Priority: Normal\"\r\n"
            "\"12:00:00.0 AM\",\"ReadFile\",\"C:\\b\",\"END OF FILE\",\"Offset: 9, Length: 1\"\r\n"
            "\"12:00:00.0 AM\",\"RegSetValue\",\"HKCU\",\"SUCCESS\",\"Data: two\r\nlines\"\r\n"
            "\"12:00:00.0000020 AM\",\"WriteFile\",\"c:\\A\",\"SUCCESS\",\"Offset: -1, Length: 7\"",
            offsets[i]);
        assert_gives(text, "R5242880+1024@0 W5243904+7@3");
    }
}

static void reads_process_monitor_after_a_spreadsheet(void **state)
{
    assert_gives("operation;\" path \";detail\n;;\nREADFILE;a;Offset: 0, Length: 8.192\n",
                 "R0+8192@0");
}

static void reads_any_encoding(void **state)
{
    static const char text[] = "\r\nfio version 2 iolog\r\nd read 0 512\rd write 512 512\r\n";
    for (size_t variant = 0; variant < 4; variant++) {
        size_t big_endian = variant % 2, start = variant / 2 * 2;
        char wide[2 * sizeof text] = {big_endian ? '\xfe' : '\xff', big_endian ? '\xff' : '\xfe'};
        for (size_t i = 0; i < strlen(text); i++)
            wide[2 + 2 * i + big_endian] = text[i];
        assert_file_gives(file_of(wide + start, sizeof wide - start), "R0+512@0 W512+512@0");
    }
}

static int gzipped_lines(size_t count, const char *last)
{
    int file = memfd_create("trace", 0);
    gzFile packed = gzdopen(dup(file), "wb");
    gzputs(packed, FIO_2);
    for (size_t i = 0; i < count; i++)
        gzprintf(packed, "d read %zu 512\r\n", i * 512);
    gzputs(packed, last);
    gzclose(packed);
    return file;
}

static void reads_gzip_across_its_buffers(void **state)
{
    AUTO_FREE char *whole = convert(gzipped_lines(50000, "d write 1 2"));
    assert_string_equal(strstr(whole, " R25599488+"), " R25599488+512@0 W1+2@0");
    assert_file_gives(gzipped_lines(50000, "d write 1\n"),
                      "line 50002: a write needs an offset and a length");
    int cut = gzipped_lines(50000, "");
    assert_int_equal(ftruncate(cut, lseek(cut, 0, SEEK_END) - 9), 0);
    assert_file_gives(cut, "the gzip file is damaged or cut short");
}

static void names_the_bad_line(void **state)
{
    assert_refused(" \n", "empty");
    assert_refused("\nhello\n", "line 2: this is not the start of");
    assert_refused("fio version 4 iolog\n", "line 1: only versions");
    assert_refused(FIO_2 "d add\nd sync 0 0\n", "no reads or writes");
    assert_refused(FIO_2 "d read 0 512\nd reed 0 512\n", "line 3: \"reed\"");
    assert_refused(FIO_2 "d read -1 512\n", "line 2: the offset \"-1\"");
    assert_refused(FIO_2 "d read 18446744073709551617 1\n", "line 2: the offset");
    assert_refused(FIO_2 "d read 0 5000000000\n", "line 2: the request is longer");
    assert_refused("8,0 1 1 0.1 7 D R 8 + x [a]\n", "line 1: the count \"x\"");
    assert_refused("8,0 1 1 0.1 7 D R 8 + 8 [a]\nnoise\n", "line 2: this is neither");
    assert_refused("1,h,0,Read,0,512,1\n2,h,0,Read,0,51", "line 2: expected Timestamp");
    assert_refused("Operation,Path\n", "line 1: the column \"Detail\"");
    assert_refused(PROCMON "1:02:03,ReadFile,a,SUCCESS,Length: 4\n", "line 2: the detail has no");
    assert_refused(PROCMON "1:02:03,ReadFile,a,SUCCESS,\"Offset: 0, Le", "line 2: a quote");
    assert_file_gives(file_of(FIO_2 "d read 0 512\0", sizeof FIO_2 + 12),
                      "line 2: this is not text");
}

static void holds_the_shipped_traces_to_their_hashes(void **state)
{
    json_auto_t *traces = shipped_traces_describe();
    assert_int_equal(json_object_size(traces), 7);
    const json_t *game = json_object_get(traces, "game-start");
    assert_int_equal(json_get_count(game, "reads"), 5287);
    assert_int_equal(json_get_count(game, "flushes"), 7);
    assert_contains(json_get_text(game, "description"), "SuperTuxKart");
    /* Stored results name it: it must not change with the code. */
    const char *hash = "7a589f7b32b8c9ba86a16167e28d0e969340aa7666952b1b6cc07ac2edddecbe";
    assert_string_equal(json_get_text(game, "hash"), hash);

    struct error error;
    AUTO_CLOSE int stored = shipped_traces_open(hash);
    assert_ok(trace_file_check(stored, hash, &error), error);
    assert_false(trace_file_check(stored, "another", &error));
    char start[2000];
    assert_int_equal(pread(stored, start, sizeof start, 0), sizeof start);
    AUTO_CLOSE int cut = file_of(start, sizeof start);
    assert_false(trace_file_check(cut, hash, &error));
    assert_contains(error.message, "cut short");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_fio),
        cmocka_unit_test(lays_files_end_to_end),
        cmocka_unit_test(takes_each_blkparse_request_once),
        cmocka_unit_test(counts_a_requeued_request_once),
        cmocka_unit_test(splits_a_long_discard),
        cmocka_unit_test(keeps_names_apart_that_are_not_utf8),
        cmocka_unit_test(reads_below_a_title),
        cmocka_unit_test(reads_msr),
        cmocka_unit_test(reads_process_monitor_in_any_locale),
        cmocka_unit_test(reads_process_monitor_after_a_spreadsheet),
        cmocka_unit_test(reads_any_encoding),
        cmocka_unit_test(reads_gzip_across_its_buffers),
        cmocka_unit_test(names_the_bad_line),
        cmocka_unit_test(holds_the_shipped_traces_to_their_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
