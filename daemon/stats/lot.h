/* What is odd in a lot, from one value for each drive, in rising order. All of it is pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A value below `low` or above `high` is an outlier. */
struct fences {
    double low, high;
};

/* A lot that is too small has them at the infinities. The more figures a drive is judged by, the
 * further out they lie. */
struct fences lot_find_fences(const double *sorted, size_t count, size_t figures);
/* If the lot falls into two populations, how many are in the lower one; else 0. */
size_t lot_find_split(const double *sorted, size_t count);
/* The chance that `drawn` drives, picked blindly from `count`, are all among a certain `marked`. */
double lot_chance_of_sharing(size_t count, size_t marked, size_t drawn);
