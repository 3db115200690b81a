#include "daemon/report/conclusions/phrases.h"

#include <math.h>
#include <stdio.h>

#include "proto/memory.h"

/* How far a share may be from the fraction that names it. */
#define FRACTION_ERROR 0.04

static const char *const ordinals[] = {NULL,    "first",   "second", "third", "fourth", "fifth",
                                       "sixth", "seventh", "eighth", "ninth", "tenth"};

static const char *name_fraction(double share)
{
    static const char *const fractions[] = {
        [2] = "half",   "a third of",   "a quarter of", "a fifth of", "a sixth of",
        "a seventh of", "an eighth of", "a ninth of",   "a tenth of",
    };
    for (size_t parts = 2; parts < COUNT_OF(fractions); parts++)
        if (fabs(share * (double)parts - 1) <= FRACTION_ERROR)
            return fractions[parts];
    return NULL;
}

struct figure phrase_share(double share)
{
    struct figure words;
    const char *fraction = name_fraction(share);
    if (fraction != NULL)
        snprintf(words.text, sizeof words.text, "%s", fraction);
    else if (share < 0.01)
        snprintf(words.text, sizeof words.text, "under 1%% of");
    else if (share < 1)
        snprintf(words.text, sizeof words.text, "%.0f%% of", 100 * share);
    else if (share < 1.95)
        snprintf(words.text, sizeof words.text, "%.0f%% above", 100 * (share - 1));
    else
        snprintf(words.text, sizeof words.text, "%.*f times", share < 9.95, share);
    return words;
}

struct figure phrase_ordinal(unsigned place)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    struct figure words;
    bool is_regular = place % 10 < COUNT_OF(endings) && place / 10 % 10 != 1;
    if (place > 0 && place < COUNT_OF(ordinals))
        snprintf(words.text, sizeof words.text, "%s", ordinals[place]);
    else
        snprintf(words.text, sizeof words.text, "%u%s", place,
                 endings[is_regular ? place % 10 : 0]);
    return words;
}

void phrase_add_list(struct buffer *out, const char *const items[], size_t count, size_t most)
{
    size_t shown = count > most ? most - 1 : count;
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            buffer_add_text(out, i + 1 == count ? " and " : ", ");
        buffer_add_text(out, items[i]);
    }
    if (shown < count)
        buffer_format(out, " and %zu more", count - shown);
}
