#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/pages/page.h"
#include "agent/pages/pages.h"
#include "agent/pages/route.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

/* It ends in one sector of a page. */
enum { PAGE = DAMAGE_PAGE_BYTES, FILE_BYTES = (3 << 20) + 512 };

struct fixture {
    struct pages_target target;
    struct step step;
    struct control control;
    struct step_report report;
    struct damage *damage;
    struct error error;
    bool gone;
};

static bool is_gone(void *context, bool patient)
{
    return ((const struct fixture *)context)->gone;
}

static int set_up(void **state)
{
    struct fixture *fixture = *state = memory_new(1, sizeof *fixture);
    fixture->target = (struct pages_target){
        .descriptor = memfd_create("drive", MFD_ALLOW_SEALING), .is_gone = is_gone, fixture};
    fixture->step = (struct step){
        .length_bytes = FILE_BYTES, .seed = 7, .pages = {.block_bytes = 64 * KIB, .depth = 4}};
    control_open(&fixture->control, NULL, NULL);
    return ftruncate(fixture->target.descriptor, FILE_BYTES);
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    close(fixture->target.descriptor);
    step_report_free(&fixture->report);
    free(fixture->damage);
    free(fixture);
    return 0;
}

static bool run(struct fixture *fixture, enum step_kind kind)
{
    fixture->step.kind = kind;
    step_report_free(&fixture->report);
    fixture->report = step_report_new();
    return pages_run(&fixture->target, &fixture->step, &fixture->control, &fixture->report,
                     &fixture->error);
}

static void write_pages(struct fixture *fixture)
{
    assert_ok(run(fixture, STEP_WRITE_PAGES), fixture->error);
}

static const struct damage *check_pages(struct fixture *fixture)
{
    assert_ok(run(fixture, STEP_CHECK_PAGES), fixture->error);
    free(fixture->damage);
    fixture->damage =
        damage_from_json(json_object_get(fixture->report.facts, "damage"), &fixture->error);
    assert_ok(fixture->damage != NULL, fixture->error);
    return fixture->damage;
}

static void get_page(const struct fixture *fixture, off_t number, char *data)
{
    assert_int_equal(pread(fixture->target.descriptor, data, PAGE, number * PAGE), PAGE);
}

static void put_page(const struct fixture *fixture, off_t number, const char *data)
{
    assert_int_equal(pwrite(fixture->target.descriptor, data, PAGE, number * PAGE), PAGE);
}

static void assert_range(const struct damage *damage, size_t index, uint64_t offset_bytes,
                         uint64_t length_bytes, enum damage_kind kind)
{
    assert_true(index < damage->range_count);
    assert_int_equal(damage->ranges[index].offset_bytes, offset_bytes);
    assert_int_equal(damage->ranges[index].length_bytes, length_bytes);
    assert_int_equal(damage->ranges[index].kind, kind);
}

static void each_kind_of_damage_is_named_and_placed(void **state)
{
    struct fixture *fixture = *state;
    char old[PAGE], page[PAGE];
    write_pages(fixture);
    assert_int_equal(check_pages(fixture)->checked_bytes, FILE_BYTES);
    assert_int_equal(damage_total_bytes(fixture->damage), 0);
    get_page(fixture, 100, old);
    fixture->step.seed = 99;
    write_pages(fixture);

    get_page(fixture, 15, page);
    page[PAGE - 1] ^= 1;
    put_page(fixture, 15, page);
    put_page(fixture, 16, (char[PAGE]){0});
    put_page(fixture, 100, old);
    get_page(fixture, 7, page);
    put_page(fixture, 101, page);
    assert_int_equal(pwrite(fixture->target.descriptor, "wrong", 5, FILE_BYTES - 5), 5);

    const struct damage *damage = check_pages(fixture);
    assert_int_equal(damage->range_count, 4);
    assert_range(damage, 0, 60 * KIB, 8 * KIB, DAMAGE_CORRUPT);
    assert_range(damage, 1, 400 * KIB, PAGE, DAMAGE_STALE);
    assert_range(damage, 2, 404 * KIB, PAGE, DAMAGE_MISPLACED);
    assert_range(damage, 3, 3 * MIB, 512, DAMAGE_CORRUPT);
    assert_int_equal(damage->dropped_bytes, PAGE);
}

static void a_change_to_any_byte_of_a_page_is_seen(void **state)
{
    struct page_maker maker;
    struct page page = {40 * TIB, PAGE, 3};
    char data[PAGE];
    page_maker_open(&maker);
    page_make(&maker, page, data);
    for (size_t i = 0; i < PAGE; i++) {
        data[i] ^= 0x20;
        assert_int_equal(page_check(&maker, page, data), PAGE_CORRUPT);
        data[i] ^= 0x20;
    }
    assert_int_equal(page_check(&maker, page, data), PAGE_SOUND);
}

/* A drive may be held for weeks, and be checked by a later release. */
static void the_content_of_a_page_never_changes(void **state)
{
    struct page_maker maker;
    char data[PAGE];
    page_maker_open(&maker);
    page_make(&maker, (struct page){GIB, PAGE, 12345}, data);
    crypto_hash_sha256_state sum;
    crypto_hash_sha256_init(&sum);
    crypto_hash_sha256_update(&sum, (const unsigned char *)data, PAGE);
    assert_string_equal(hash_finish(&sum).text,
                        "ee5d836402dca9fb089cb47f51ade75c52251e4735b156263ffbe7ea7c826107");
}

static void failed_reads_are_narrowed_to_pages_unless_the_drive_is_gone(void **state)
{
    struct fixture *fixture = *state;
    write_pages(fixture);
    assert_int_equal(ftruncate(fixture->target.descriptor, 2 * MIB + 12 * KIB), 0);
    const struct damage *damage = check_pages(fixture);
    assert_int_equal(damage->checked_bytes, FILE_BYTES);
    assert_int_equal(damage->range_count, 1);
    assert_range(damage, 0, 2 * MIB + 12 * KIB, MIB - 12 * KIB + 512, DAMAGE_UNREADABLE);

    fixture->gone = true;
    assert_false(run(fixture, STEP_CHECK_PAGES));
    assert_int_equal(fixture->error.kind, ERROR_DRIVE_GONE);
    assert_null(json_object_get(fixture->report.facts, "damage"));
}

static void a_failed_write_ends_the_step_only_if_asked(void **state)
{
    struct fixture *fixture = *state;
    assert_int_equal(fcntl(fixture->target.descriptor, F_ADD_SEALS, F_SEAL_WRITE), 0);
    assert_false(run(fixture, STEP_WRITE_PAGES));
    assert_int_equal(fixture->error.kind, ERROR_DRIVE);
    fixture->step.pages.survives_errors = true;
    write_pages(fixture);
    assert_int_equal(json_get_count(fixture->report.facts, "failed_requests"), 49);
}

static void a_write_that_goes_round_and_a_sample_are_checked_as_written(void **state)
{
    struct fixture *fixture = *state;
    fixture->step.offset_bytes = 20 * KIB;
    fixture->step.length_bytes = MIB + 8 * KIB;
    fixture->step.pages.volume_bytes = 2 * MIB + 100 * KIB;
    write_pages(fixture);
    assert_int_equal(fixture->report.write_bytes, 2 * MIB + 100 * KIB);
    assert_int_equal(damage_total_bytes(check_pages(fixture)), 0);
    fixture->step.pages.volume_bytes = 0;
    assert_int_equal(damage_bytes(check_pages(fixture), DAMAGE_STALE), MIB + 8 * KIB);

    fixture->step.seed = 51;
    fixture->step.pages.spacing = 4;
    write_pages(fixture);
    assert_int_equal(check_pages(fixture)->checked_bytes, 256 * KIB);
    assert_int_equal(damage_total_bytes(fixture->damage), 0);
}

static void a_check_takes_each_block_once_and_out_of_order(void **state)
{
    enum { BLOCKS = 1000 };
    struct step step = {
        .kind = STEP_CHECK_PAGES, .length_bytes = BLOCKS * MIB, .pages.block_bytes = MIB};
    struct route route = {&step};
    int visits[BLOCKS] = {0}, steps_back = 0;
    uint64_t previous = 0;
    for (struct route_block block; route_next(&route, &block); previous = block.offset_bytes) {
        visits[block.offset_bytes / MIB]++;
        steps_back += block.offset_bytes < previous;
    }
    for (int i = 0; i < BLOCKS; i++)
        assert_int_equal(visits[i], 1);
    assert_true(steps_back > 100);
}

static void a_drive_that_is_all_damage_has_exact_counts_and_a_bounded_list(void **state)
{
    AUTO_FREE struct damage *damage = damage_new(0, 60 * TIB);
    for (uint64_t i = 60 * KIB; i-- > 0;)
        damage_add(damage, (struct damage_range){i * GIB, GIB, i % 2});
    assert_int_equal(damage_bytes(damage, DAMAGE_STALE), 30 * TIB);
    assert_int_equal(damage->range_count, DAMAGE_MOST_RANGES);
    assert_true(damage->has_more_ranges);
    assert_range(damage, 0, 0, GIB, DAMAGE_CORRUPT);

    AUTO_FREE struct damage *later = damage_new(0, 60 * TIB);
    damage_add(later, (struct damage_range){59 * TIB, GIB, DAMAGE_CORRUPT});
    damage_add_earlier(later, damage);
    assert_int_equal(damage_total_bytes(later), 60 * TIB);
}

static void a_page_that_is_wrong_in_two_passes_counts_once(void **state)
{
    AUTO_FREE struct damage *earlier = damage_new(0, GIB), *later = damage_new(0, GIB);
    damage_add(earlier, (struct damage_range){MIB, 4 * MIB, DAMAGE_CORRUPT});
    damage_add(later, (struct damage_range){2 * MIB, MIB, DAMAGE_STALE});
    damage_add(later, (struct damage_range){4 * MIB, 2 * MIB, DAMAGE_CORRUPT});
    damage_add_earlier(later, earlier);
    assert_int_equal(damage_total_bytes(later), 5 * MIB);
    assert_range(later, 0, MIB, MIB, DAMAGE_CORRUPT);
    assert_range(later, 1, 2 * MIB, MIB, DAMAGE_STALE);
    assert_range(later, 2, 3 * MIB, 3 * MIB, DAMAGE_CORRUPT);
}

#define FILE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(each_kind_of_damage_is_named_and_placed),
        FILE_TEST(failed_reads_are_narrowed_to_pages_unless_the_drive_is_gone),
        FILE_TEST(a_failed_write_ends_the_step_only_if_asked),
        FILE_TEST(a_write_that_goes_round_and_a_sample_are_checked_as_written),
        cmocka_unit_test(a_change_to_any_byte_of_a_page_is_seen),
        cmocka_unit_test(the_content_of_a_page_never_changes),
        cmocka_unit_test(a_check_takes_each_block_once_and_out_of_order),
        cmocka_unit_test(a_drive_that_is_all_damage_has_exact_counts_and_a_bounded_list),
        cmocka_unit_test(a_page_that_is_wrong_in_two_passes_counts_once),
    };
    return sodium_init() < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
