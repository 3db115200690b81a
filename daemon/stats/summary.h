/* What several values of one figure say: their mean with its interval, and whether two sets of them
 * differ. All of it is pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "daemon/stats/sorting.h"

/* With one value, the deviation and the interval are NaN; with none, all is. */
struct summary {
    size_t count;
    double mean, deviation;
    double low, high; /* Student's 95% interval of the mean */
    double median, least, most;
};

/* Sorts the values, none of which may be NaN. */
struct summary summary_of(double *values, size_t count);
struct summary summary_of_one(double value);
double sorted_median(const double *sorted, size_t count);

/* A mean less that of its base. Unless both have several values, only the amount is known. */
struct difference {
    double amount;
    double low, high; /* its 95% interval */
    double chance;    /* of one this large, if there were none */
    double base;      /* the base's mean */
};

/* By Welch's test. */
struct difference difference_between(const struct summary *own, const struct summary *base);
/* By the paired test, of two or more values and their partners. */
struct difference difference_of_pairs(const double *own, const double *base, size_t count);
/* Whether it is large enough to matter and, where there is a test, passes it. */
bool difference_is_clear(const struct difference *difference);
/* The same for difference_between, but seldom at the cost of a distribution. */
bool summaries_clearly_differ(const struct summary *own, const struct summary *base);

/* Gives each 1 + the number of those that are clearly better, or 0 if it has no value. */
void places_find(const struct summary *summaries, size_t count, bool lower_is_better,
                 unsigned *places);

enum change { CHANGE_NONE, CHANGE_BETTER, CHANGE_WORSE, CHANGE_SAME, CHANGE_UNDECIDED };

/* "better"; NULL for CHANGE_NONE, which stands for no comparison at all. */
const char *change_word(enum change change);
enum change difference_judge(const struct difference *difference, bool lower_is_better);

/* Holm's method: the chance at or below which a test still counts when all of these were made, or
 * -1 if none does. Sorts them. */
double chances_find_cutoff(double *chances, size_t count);
