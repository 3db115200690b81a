#include "daemon/stats/lot.h"

#include <math.h>

#include "daemon/stats/distributions.h"
#include "daemon/stats/summary.h"
#include "daemon/stats/thresholds.h"
#include "proto/memory.h"

/* Makes the median absolute deviation of normal values their standard deviation. */
#define MAD_TO_DEVIATION 1.4826

/* Each value is measured from the median of its side of the split, which may be 0. */
static double find_robust_deviation(const double *sorted, size_t count, size_t split)
{
    AUTO_FREE double *distances = memory_new(count, sizeof *distances);
    double lower = split > 0 ? sorted_median(sorted, split) : NAN;
    double upper = sorted_median(sorted + split, count - split);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(sorted[i] - (i < split ? lower : upper));
    values_sort(distances, count);
    return MAD_TO_DEVIATION * sorted_median(distances, count);
}

struct fences lot_find_fences(const double *sorted, size_t count, size_t figures)
{
    if (count < LEAST_LOT)
        return (struct fences){-INFINITY, INFINITY};
    /* Among 200 sound drives, one would pass 3.5 deviations in every eighth lot. */
    double by_chance = normal_critical(OUTLIER_LOT_CHANCE / (double)(count * figures));
    double deviations = fmax(OUTLIER_DEVIATIONS, by_chance);
    double median = sorted_median(sorted, count);
    double reach = fmax(deviations * find_robust_deviation(sorted, count, 0),
                        OUTLIER_DIFFERENCE * fabs(median));
    return (struct fences){median - reach, median + reach};
}

size_t lot_find_split(const double *sorted, size_t count)
{
    size_t least = (size_t)fmax(LEAST_POPULATION, ceil(LEAST_POPULATION_SHARE * (double)count));
    if (count < 2 * least)
        return 0;
    size_t split = least;
    for (size_t i = least; i <= count - least; i++)
        if (sorted[i] - sorted[i - 1] > sorted[split] - sorted[split - 1])
            split = i;
    double upper = sorted_median(sorted + split, count - split);
    double distance = upper - sorted_median(sorted, split);
    if (distance <= OUTLIER_DIFFERENCE * fabs(upper))
        return 0;
    double deviation = find_robust_deviation(sorted, count, split);
    if (distance <= POPULATION_DEVIATIONS * deviation)
        return 0;
    return sorted[split] - sorted[split - 1] > POPULATION_GAP * deviation ? split : 0;
}

double lot_chance_of_sharing(size_t count, size_t marked, size_t drawn)
{
    double chance = 1;
    for (size_t i = 0; i < drawn; i++)
        chance *= marked > i ? (double)(marked - i) / (double)(count - i) : 0;
    return chance;
}
