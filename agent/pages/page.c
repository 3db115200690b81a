#include "agent/pages/page.h"

#include <string.h>

/* A held drive keeps these pages through upgrades, so their content must never change. */

static const uint64_t golden_step = UINT64_C(0x9e3779b97f4a7c15);

/* A page starts with this, and the rest of it follows from this. */
struct header {
    uint64_t key;
    uint64_t masked_number;
};

/* SplitMix64's finaliser. */
static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static uint64_t number_of(struct page page)
{
    return page.offset_bytes / DAMAGE_PAGE_BYTES;
}

static struct header header_of(struct page page)
{
    uint64_t key = mix(mix(page.seed) + number_of(page) * golden_step);
    return (struct header){key, mix(key) ^ number_of(page)};
}

static void generate(struct page_maker *maker, struct header header, char *data, size_t size)
{
    struct fresh_data *generator = &maker->generator;
    uint64_t counter = header.key ^ mix(header.masked_number);
    for (size_t set = 0; set < COUNT_OF(generator->state); set++) {
        for (size_t word = 0; word < COUNT_OF(generator->state[0]); word++) {
            counter += golden_step;
            generator->state[set][word] = mix(counter);
        }
    }
    fresh_data_fill(generator, data, size);
    memcpy(data, &header, sizeof header);
}

void page_maker_open(struct page_maker *maker)
{
    fresh_data_open(&maker->generator);
}

void page_make(struct page_maker *maker, struct page page, char *data)
{
    generate(maker, header_of(page), data, page.size);
}

static bool share_a_word(const char *first, const char *second, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t))
        if (memcmp(first + at, second + at, sizeof(uint64_t)) == 0)
            return true;
    return false;
}

enum page_state page_check(struct page_maker *maker, struct page page, const char *data)
{
    page_make(maker, page, maker->expected);
    if (memcmp(data, maker->expected, page.size) == 0)
        return PAGE_SOUND;
    if (share_a_word(data, maker->expected, page.size))
        return PAGE_CORRUPT;

    struct header found;
    memcpy(&found, data, sizeof found);
    generate(maker, found, maker->expected, page.size);
    if (memcmp(data, maker->expected, page.size) != 0)
        return PAGE_DROPPED;
    uint64_t found_number = mix(found.key) ^ found.masked_number;
    return found_number == number_of(page) ? PAGE_STALE : PAGE_MISPLACED;
}
