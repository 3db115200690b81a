#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <string.h>

#include "agent/files/generate.h"
#include "agent/files/operations.h"
#include "proto/text.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

struct rig {
    char *folder;
    struct file_set set;
    struct control control;
    struct workspace workspace;
    struct error error;
};

static int set_up(void **state)
{
    struct rig *rig = *state = memory_new(1, sizeof *rig);
    rig->folder = unit_make_folder();
    file_set_generate(&rig->set, "work", 20 * MIB + 1);
    control_open(&rig->control, NULL, NULL);
    rig->workspace = (struct workspace){open(rig->folder, O_RDONLY), &rig->set, &rig->control,
                                        memory_new(SET_CHUNK_BYTES, 1)};
    assert_ok(files_write_set(&rig->workspace, &rig->error), rig->error);
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    close(rig->workspace.root);
    free(rig->workspace.chunk);
    file_set_free(&rig->set);
    unit_remove_folder(rig->folder);
    free(rig);
    return 0;
}

static void damage(const struct rig *rig, const char *path, off_t offset)
{
    AUTO_CLOSE int file = openat(rig->workspace.root, path, O_WRONLY);
    assert_int_equal(pwrite(file, "damaged!", 8, offset), 8);
}

static void sets_have_their_size_and_count(void **state)
{
    static const struct {
        const char *name;
        uint64_t bytes, files;
    } cases[] = {{"iso", 8 * GIB, 4},     {"program", 8 * GIB, 20000}, {"work", 8 * GIB, 4000},
                 {"work", 2 * GIB, 1000}, {"iso", 96 * MIB, 1},        {"program", 1, 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        AUTO_FILE_SET struct file_set set = {0};
        assert_true(file_set_generate(&set, cases[i].name, cases[i].bytes));
        assert_int_equal(set.count, cases[i].files);
        uint64_t bytes = 0;
        for (size_t file = 0; file < set.count; file++)
            bytes += set.files[file].bytes;
        assert_int_equal(bytes, cases[i].bytes);
    }
}

/* If this fails, raise FILE_SETS_VERSION. */
static void sets_never_change(void **state)
{
    static const char *const hashes[][2] = {
        {"work", "3f49b9fe660a79a7"}, {"iso", "5548d90428594db2"}, {"program", "aec426cdcbeb5ace"}};
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        AUTO_FILE_SET struct file_set set = {0};
        struct hash hash;
        struct error error;
        file_set_generate(&set, hashes[i][0], 8 * MIB);
        assert_ok(file_set_hash(&set, NULL, &hash, &error), error);
        hash.text[16] = '\0';
        assert_string_equal(hash.text, hashes[i][1]);
    }
}

static void a_folder_has_the_hash_of_its_files(void **state)
{
    struct rig *rig = *state;
    AUTO_FREE char *folder = text_format("%s/" SOURCE_FOLDER "/", rig->folder);
    AUTO_FILE_SET struct file_set listed = {0};
    struct hash generated, found;
    assert_int_equal(symlinkat("..", rig->workspace.root, SOURCE_FOLDER "/link"), 0);
    assert_ok(file_set_list(&listed, folder, &rig->error), rig->error);
    assert_ok(file_set_hash(&listed, NULL, &found, &rig->error), rig->error);
    assert_ok(file_set_hash(&rig->set, NULL, &generated, &rig->error), rig->error);
    assert_string_equal(found.text, generated.text);
}

static void verifying_finds_a_changed_copy(void **state)
{
    struct rig *rig = *state;
    assert_ok(files_copy(&rig->workspace, &rig->error), rig->error);
    assert_ok(files_verify(&rig->workspace, &rig->error), rig->error);
    assert_int_equal(faccessat(rig->workspace.root, OUTPUT_FOLDER, F_OK, 0), -1);

    damage(rig, SOURCE_FOLDER "/videos/0000/000000.mp4", 3 * MIB + 5);
    assert_ok(files_copy(&rig->workspace, &rig->error), rig->error);
    assert_false(files_verify(&rig->workspace, &rig->error));
    assert_contains(rig->error.message, "000000.mp4 came back from the drive changed");
    assert_contains(rig->error.message, "3145728");
}

static void only_documents_are_deflated(void **state)
{
    struct rig *rig = *state;
    assert_ok(files_archive(&rig->workspace, &rig->error), rig->error);
    assert_in_range(rig->workspace.archive_bytes * 100 / rig->set.bytes, 93, 96);
    AUTO_CLOSE int file = openat(rig->workspace.root, "set.zip", O_RDONLY);
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip(archive);
    archive_read_open_fd(archive, file, MIB);
    size_t count = 0;
    for (struct archive_entry *entry; archive_read_next_header(archive, &entry) == ARCHIVE_OK;) {
        const char *path = archive_entry_pathname(entry);
        assert_string_equal(path, rig->set.files[count++].path);
        assert_contains(archive_format_name(archive),
                        strstr(path, ".doc") != NULL ? "deflation" : "uncompressed");
    }
    archive_free(archive);
    assert_int_equal(count, rig->set.count);

    assert_ok(files_extract(&rig->workspace, &rig->error), rig->error);
    assert_ok(files_verify(&rig->workspace, &rig->error), rig->error);
    damage(rig, "set.zip", 15 * MIB);
    assert_false(files_extract(&rig->workspace, &rig->error));
    assert_contains(rig->error.message, "CRC");
}

static void stopping_is_no_failure(void **state)
{
    struct rig *rig = *state;
    control_stop(&rig->control);
    assert_ok(files_copy(&rig->workspace, &rig->error), rig->error);
    assert_ok(files_archive(&rig->workspace, &rig->error), rig->error);
    assert_int_equal(faccessat(rig->workspace.root, OUTPUT_FOLDER, F_OK, 0), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_have_their_size_and_count),
        cmocka_unit_test(sets_never_change),
        cmocka_unit_test_setup_teardown(a_folder_has_the_hash_of_its_files, set_up, tear_down),
        cmocka_unit_test_setup_teardown(verifying_finds_a_changed_copy, set_up, tear_down),
        cmocka_unit_test_setup_teardown(only_documents_are_deflated, set_up, tear_down),
        cmocka_unit_test_setup_teardown(stopping_is_no_failure, set_up, tear_down),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
