#include <sodium.h>

#include "agent/engine/fresh_data.h"
#include "proto/memory.h"
#include "tests/unit/unit.h"

enum { SIZE_BYTES = 1 << 20, WORDS = SIZE_BYTES / sizeof(uint64_t) };

static int compare_words(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void every_method_that_the_processor_has_gives_the_same_bytes(void **state)
{
    struct fresh_data fastest;
    fresh_data_open(&fastest);
    struct fresh_data start = fastest;
    char wanted[4096], got[4096];
    fresh_data_fill(&fastest, wanted, sizeof wanted);
    for (unsigned method = FRESH_DATA_PORTABLE; method <= fastest.method; method++) {
        struct fresh_data data = start;
        data.method = (enum fresh_data_method)method;
        fresh_data_fill(&data, got, 512);
        fresh_data_fill(&data, got + 512, sizeof got - 512);
        assert_memory_equal(got, wanted, sizeof got);
    }
}

static void no_word_repeats_across_calls_or_generators(void **state)
{
    AUTO_FREE uint64_t *words = memory_new(3 * WORDS, sizeof *words);
    struct fresh_data first, second;
    fresh_data_open(&first);
    fresh_data_open(&second);
    fresh_data_fill(&first, words, SIZE_BYTES);
    fresh_data_fill(&first, words + WORDS, SIZE_BYTES);
    fresh_data_fill(&second, words + 2 * WORDS, SIZE_BYTES);
    qsort(words, 3 * WORDS, sizeof *words, compare_words);
    for (size_t i = 1; i < 3 * WORDS; i++)
        assert_true(words[i] != words[i - 1]);
}

static void every_byte_is_as_likely(void **state)
{
    AUTO_FREE unsigned char *bytes = memory_new(SIZE_BYTES, 1);
    struct fresh_data data;
    fresh_data_open(&data);
    fresh_data_fill(&data, bytes, SIZE_BYTES);
    unsigned counts[256] = {0};
    for (size_t i = 0; i < SIZE_BYTES; i++)
        counts[bytes[i]]++;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_near(counts[i], SIZE_BYTES / 256.0, 0.125); /* eight standard deviations */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_that_the_processor_has_gives_the_same_bytes),
        cmocka_unit_test(no_word_repeats_across_calls_or_generators),
        cmocka_unit_test(every_byte_is_as_likely),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
