#include "daemon/stats/sorting.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

void values_sort(double *values, size_t count)
{
    if (count > 1)
        boost::sort::pdqsort_branchless(values, values + count);
}
