#include "daemon/cli/table.h"
#include "daemon/cli/terminal.h"
#include "tests/unit/unit.h"

static void test_text_is_made_safe_and_measured(void **state)
{
    static const struct {
        const char *text, *safe;
        size_t most_columns, columns;
    } cases[] = {
        {"固态 e\xcc\x81", "固态 e\xcc\x81", 99, 6},
        {"固态硬盘", "固态", 5, 4},
        {"\033[2J", "\\x1b[2J", 99, 7},
        {"\xc2\x9b", "\\xc2\\x9b", 99, 8},
        {"a\xff", "a\\xff", 99, 5},
        {"a\t", "a", 4, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_BUFFER struct buffer out = {0};
        assert_int_equal(terminal_add_safely(&out, cases[i].text, cases[i].most_columns),
                         cases[i].columns);
        assert_string_equal(buffer_text(&out), cases[i].safe);
    }
}

static void check_printed(size_t most_width, const char *expected)
{
    static const char *const rows[][3] = {{"Drive", "Read", "Write"}, {"固态", "9", ""}};
    AUTO_TABLE struct table table = {0};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        for (size_t column = 0; column < COUNT_OF(rows[0]); column++)
            table_add(&table, column > 0 ? ALIGN_RIGHT : ALIGN_LEFT, rows[row][column]);
        table_end_row(&table);
    }
    AUTO_FREE char *text = NULL;
    size_t size = 0;
    FILE *real = stdout;
    stdout = open_memstream(&text, &size);
    table_print_within(&table, most_width);
    fclose(stdout);
    stdout = real;
    assert_string_equal(text, expected);
}

static void test_a_wide_table_is_printed_in_parts(void **state)
{
    check_printed(80, "Drive  Read  Write\n固态      9\n");
    check_printed(15, "Drive  Read\n固态      9\n\nDrive  Write\n固态\n");
    check_printed(1, "Drive  Read\n固态      9\n\nDrive  Write\n固态\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_is_made_safe_and_measured),
        cmocka_unit_test(test_a_wide_table_is_printed_in_parts),
    };
    terminal_open();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
