#include "daemon/report/layout/suspects.h"

#include "daemon/stats/lot.h"
#include "daemon/stats/thresholds.h"
#include "proto/text.h"

enum trait { TRAIT_FIRMWARE, TRAIT_CAPACITY, TRAIT_BENCH, TRAITS };

static const char *const trait_titles[] = {"firmware", "capacity", "bench"};

/* NULL if it is not known. */
static const char *read_trait(const struct pooled_values *lot, size_t place, enum trait trait)
{
    const struct member *member = lot->items[place].member;
    const char *const texts[] = {member->firmware, member->capacity, member->bench};
    return texts[trait];
}

static size_t count_having(struct lot_part part, enum trait trait, const char *value)
{
    size_t count = 0;
    for (size_t i = part.from; i < part.to; i++)
        count += text_equal(read_trait(part.lot, i, trait), value);
    return count;
}

/* The value that nearly all of them have, or NULL. Only the winner of this vote can be it. */
static const char *find_typical(struct lot_part part, enum trait trait)
{
    const char *leader = NULL;
    size_t lead = 0;
    for (size_t i = part.from; i < part.to; i++) {
        const char *value = read_trait(part.lot, i, trait);
        if (lead == 0)
            leader = value;
        lead = lead == 0 || text_equal(value, leader) ? lead + 1 : lead - 1;
    }
    double share = (double)count_having(part, trait, leader) / (double)(part.to - part.from);
    return share >= TYPICAL_SHARE ? leader : NULL;
}

static bool is_rare(struct lot_part part, enum trait trait, const char *value)
{
    double share = (double)count_having(part, trait, value) / (double)(part.to - part.from);
    return share <= 1 - TYPICAL_SHARE;
}

void suspects_add_differences(struct buffer *text, struct lot_part one, struct lot_part other)
{
    for (enum trait trait = 0; trait < TRAITS; trait++) {
        const char *own = find_typical(one, trait), *theirs = find_typical(other, trait);
        bool marks_one = own != NULL && is_rare(other, trait, own);
        bool marks_other = theirs != NULL && is_rare(one, trait, theirs);
        if (marks_one || marks_other)
            buffer_format(text, "%s%s (%s against %s)", text->size > 0 ? "; " : "",
                          trait_titles[trait], own != NULL ? own : "various",
                          theirs != NULL ? theirs : "various");
    }
}

/* How likely it is that so many of them share this value blindly. */
static double find_chance(struct lot_part part, enum trait trait, const char *value)
{
    struct lot_part whole = {part.lot, 0, part.lot->count};
    return lot_chance_of_sharing(part.lot->count, count_having(whole, trait, value),
                                 count_having(part, trait, value));
}

const char *suspects_blame_bench(struct arena *arena, struct lot_part slow)
{
    const char *bench = slow.to - slow.from > 1 ? find_typical(slow, TRAIT_BENCH) : NULL;
    struct lot_part whole = {slow.lot, 0, slow.lot->count};
    size_t on_bench = count_having(whole, TRAIT_BENCH, bench);
    size_t slow_on_bench = count_having(slow, TRAIT_BENCH, bench);
    if (bench == NULL || on_bench == slow.lot->count)
        return NULL;
    const char *lead = arena_format(arena, "%s of the slow drives were on the bench %s",
                                    slow_on_bench == slow.to - slow.from ? "All" : "Most", bench);
    if (find_chance(slow, TRAIT_BENCH, bench) >= SIGNIFICANCE)
        return arena_format(arena,
                            "%s. That makes it a suspect, though a weak one: %zu other drives did "
                            "well there.",
                            lead, on_bench - slow_on_bench);
    const char *firmware = find_typical(slow, TRAIT_FIRMWARE);
    if (firmware != NULL && find_chance(slow, TRAIT_FIRMWARE, firmware) < SIGNIFICANCE)
        return arena_format(arena,
                            "%s, so the bench is the suspect. They also share the firmware %s: "
                            "test one on another bench to tell the two apart.",
                            lead, firmware);
    return arena_format(arena, "%s, so the bench is the suspect: test one on another bench.", lead);
}
