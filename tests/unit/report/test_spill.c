/* A long text goes on in a file, and loses nothing. */
#include "tests/unit/unit.h"

#include <string.h>

#include "daemon/report/export/spill.h"
#include "proto/units.h"

static void add_mebibytes(struct spill *spill, struct buffer *text, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        memset(buffer_reserve(text, MIB), 'a' + (int)i, MIB);
        buffer_commit(text, MIB);
        spill_if_large(spill, text);
    }
}

static void a_long_text_ends_whole_in_the_file(void **state)
{
    enum { COUNT = 20 };
    struct error error;
    char *folder = unit_make_folder();
    AUTO_BUFFER struct buffer text = {0};
    AUTO_SPILL struct spill spill = {.folder = folder, .file = -1};
    add_mebibytes(&spill, &text, COUNT);
    assert_ok(spill_finish(&spill, &text, &error), error);
    assert_int_equal(text.size, 0);
    assert_int_equal(lseek(spill.file, 0, SEEK_END), COUNT * MIB);
    for (size_t i = 0; i < COUNT; i++) {
        char letter = 0;
        assert_int_equal(pread(spill.file, &letter, 1, (off_t)(i * MIB)), 1);
        assert_int_equal(letter, 'a' + i);
    }
    unit_remove_folder(folder);
}

static void only_a_long_text_needs_the_folder(void **state)
{
    struct error error;
    AUTO_BUFFER struct buffer text = {0};
    AUTO_SPILL struct spill spill = {.folder = "/nonexistent", .file = -1};
    add_mebibytes(&spill, &text, 2);
    assert_ok(spill_finish(&spill, &text, &error), error);
    assert_int_equal(text.size, 2 * MIB);
    add_mebibytes(&spill, &text, 8);
    assert_false(spill_finish(&spill, &text, &error));
    assert_contains(error.message, "too large for memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_text_ends_whole_in_the_file),
        cmocka_unit_test(only_a_long_text_needs_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
