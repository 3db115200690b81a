/* Boost.Sort's, because a large lot is sorted thousands of times and qsort is several times slower.
 */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In rising order. None may be NaN. */
void values_sort(double *values, size_t count);

#ifdef __cplusplus
}
#endif
