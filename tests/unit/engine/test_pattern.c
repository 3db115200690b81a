#include "agent/engine/engine.h"
#include "agent/engine/pattern.h"
#include "proto/units.h"
#include "tests/unit/unit.h"

enum { SECTOR_BYTES = 512 };

static struct step one_pass(enum step_pattern order, uint64_t length_bytes, uint64_t threads)
{
    return (struct step){.load.pattern = order,
                         .offset_bytes = MIB,
                         .length_bytes = length_bytes,
                         .load.limit_bytes = length_bytes,
                         .load.block_bytes = 4 * KIB,
                         .load.threads = threads,
                         .seed = 7};
}

static void assert_each_sector_is_touched(const struct step *step, unsigned times)
{
    size_t sectors = step->length_bytes / SECTOR_BYTES;
    AUTO_FREE unsigned *touches = memory_new(sectors, sizeof *touches);
    for (uint64_t thread = 0; thread < step->load.threads; thread++) {
        struct pattern pattern = pattern_for_thread(step, thread);
        for (struct request request; pattern_next(&pattern, &request);) {
            assert_in_range(request.offset_bytes, step->offset_bytes,
                            step->offset_bytes + step->length_bytes - request.length_bytes);
            size_t first = (request.offset_bytes - step->offset_bytes) / SECTOR_BYTES;
            for (size_t i = 0; i < request.length_bytes / SECTOR_BYTES; i++)
                touches[first + i]++;
        }
    }
    for (size_t i = 0; i < sectors; i++)
        assert_int_equal(touches[i], times);
}

static void a_pass_touches_every_sector_once(void **state)
{
    const uint64_t lengths[] = {512, 4 * KIB, 12 * KIB, MIB, MIB + 1536, 1025 * (4 * KIB)};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (uint64_t threads = 1; threads <= 7; threads += 2) {
            struct step sequential = one_pass(PATTERN_SEQUENTIAL, lengths[i], threads);
            struct step shuffled = one_pass(PATTERN_SHUFFLED, lengths[i], threads);
            assert_each_sector_is_touched(&sequential, 1);
            assert_each_sector_is_touched(&shuffled, 1);
            sequential.load.limit_bytes *= 2;
            shuffled.load.limit_bytes *= 2;
            assert_each_sector_is_touched(&sequential, 2);
            assert_each_sector_is_touched(&shuffled, 2);
        }
    }
}

static void a_shuffled_pass_is_out_of_order(void **state)
{
    struct step step = one_pass(PATTERN_SHUFFLED, 3000 * (4 * KIB), 1);
    struct pattern pattern = pattern_for_thread(&step, 0);
    unsigned rises = 0, neighbours = 0;
    uint64_t before = 0;
    for (struct request request; pattern_next(&pattern, &request); before = request.offset_bytes) {
        rises += request.offset_bytes > before;
        neighbours += request.offset_bytes == before + step.load.block_bytes;
    }
    assert_near(rises, 1500, 0.05);
    assert_in_range(neighbours, 0, 10);
}

static void a_timed_thread_wraps_in_its_slice_with_whole_blocks(void **state)
{
    struct step step = one_pass(PATTERN_SEQUENTIAL, 16 * KIB + 512, 2);
    step.load.limit_bytes = 0;
    struct pattern pattern = pattern_for_thread(&step, 1);
    for (uint64_t i = 0; i < 10; i++) {
        struct request request;
        assert_true(pattern_next(&pattern, &request));
        assert_int_equal(request.offset_bytes, MIB + 8 * KIB + i % 2 * 4 * KIB);
        assert_int_equal(request.length_bytes, 4 * KIB);
    }
}

static void random_requests_are_aligned_uniform_and_mixed_as_asked(void **state)
{
    enum { PLACES = 16, DRAWS = 160000 };
    struct step step = one_pass(PATTERN_RANDOM, PLACES * (4 * KIB), 1);
    step.load.block_bytes = 512;
    step.load.limit_bytes = 0;
    step.load.read_percent = 65;
    struct pattern pattern = pattern_for_thread(&step, 0);
    unsigned hits[PLACES] = {0}, reads = 0;
    for (int i = 0; i < DRAWS; i++) {
        struct request request;
        assert_true(pattern_next(&pattern, &request));
        assert_int_equal(request.offset_bytes % (4 * KIB), 0);
        hits[(request.offset_bytes - MIB) / (4 * KIB)]++;
        reads += !request.is_write;
    }
    for (int i = 0; i < PLACES; i++)
        assert_near(hits[i], (double)DRAWS / PLACES, 0.04);
    assert_near(reads, 0.65 * DRAWS, 0.01);
}

static uint64_t first_offset(uint64_t seed, uint64_t thread)
{
    struct step step = one_pass(PATTERN_RANDOM, 8 * TIB, 2);
    step.seed = seed;
    struct pattern pattern = pattern_for_thread(&step, thread);
    struct request request;
    assert_true(pattern_next(&pattern, &request));
    return request.offset_bytes;
}

static void the_seed_and_the_thread_decide_the_offsets(void **state)
{
    assert_int_equal(first_offset(1, 0), first_offset(1, 0));
    assert_int_not_equal(first_offset(1, 0), first_offset(2, 0));
    assert_int_not_equal(first_offset(1, 0), first_offset(1, 1));
    assert_int_not_equal(first_offset(2, 0), first_offset(1, 1));
}

static void a_range_must_lie_on_the_drive_in_whole_sectors(void **state)
{
    struct error error;
    struct step step = one_pass(PATTERN_RANDOM, MIB, 1);
    assert_ok(engine_check_ranges(&step, 2 * MIB, 4 * KIB, &error), error);
    assert_false(engine_check_ranges(&step, 2 * MIB - 4 * KIB, 4 * KIB, &error));
    assert_contains(error.message, "beyond");
    step.load.disturbance.offset_bytes = 4 * KIB;
    step.load.disturbance.length_bytes = 0 - 4 * KIB;
    assert_false(engine_check_ranges(&step, 2 * MIB, 4 * KIB, &error));
    step.load.disturbance.length_bytes = 512;
    assert_false(engine_check_ranges(&step, 2 * MIB, 4 * KIB, &error));
    assert_contains(error.message, "not whole sectors");
    step.load.block_bytes = 2 * MIB;
    assert_false(pattern_check(&step, &error));
}

static void reads_and_writes_can_each_keep_their_position(void **state)
{
    struct step step = one_pass(PATTERN_SEQUENTIAL, MIB, 1);
    step.load.read_percent = 70;
    step.load.has_own_positions = true;
    struct pattern pattern = pattern_for_thread(&step, 0);
    uint64_t next_bytes[2] = {MIB, MIB};
    for (struct request request; pattern_next(&pattern, &request);) {
        assert_int_equal(request.offset_bytes, next_bytes[request.is_write]);
        next_bytes[request.is_write] += request.length_bytes;
    }
    assert_near(next_bytes[false] - MIB, 0.7 * MIB, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_touches_every_sector_once),
        cmocka_unit_test(a_shuffled_pass_is_out_of_order),
        cmocka_unit_test(a_timed_thread_wraps_in_its_slice_with_whole_blocks),
        cmocka_unit_test(random_requests_are_aligned_uniform_and_mixed_as_asked),
        cmocka_unit_test(reads_and_writes_can_each_keep_their_position),
        cmocka_unit_test(the_seed_and_the_thread_decide_the_offsets),
        cmocka_unit_test(a_range_must_lie_on_the_drive_in_whole_sectors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
