/* How one drive stands against the others in one headline figure, and the words for it. Flagged
 * figures take no part: they are neither praised nor blamed, and are no yardstick. */
#pragma once

#include "daemon/report/layout/headlines.h"

struct contest {
    struct report *report;
    const struct headline *figure;
    const char *phrase;        /* "after its cache" */
    const struct cell **field; /* best first */
    size_t count;
    bool has_flagged;
};

struct standing {
    const char *text; /* NULL if there is nothing to say */
    double margin;    /* over the field's median, as a logarithm; below 0 for a weakness */
};

/* The list is that of all headline figures, from which it must be told apart. */
struct contest contest_new(struct report *report, const struct headline *figure,
                           const struct headline *list, size_t count);
struct standing contest_judge(const struct contest *contest, size_t run);
