/* Every threshold that a statement about several values rests on. Shares are of 1. */
#pragma once

#define SIGNIFICANCE 0.05     /* intervals and tests are at 95% */
#define CLEAR_DIFFERENCE 0.01 /* a smaller one makes nothing better, however sure it is */
#define SAME_WITHIN 0.02      /* where the interval of a difference must lie to be "the same" */

/* Lots */
#define LEAST_LOT 8
#define OUTLIER_DEVIATIONS 3.5   /* robust ones; the least */
#define OUTLIER_LOT_CHANCE 0.01  /* a large lot needs more: as many as it passes by this chance */
#define OUTLIER_DIFFERENCE 0.05  /* of the median; also between two populations */
#define TYPICAL_SHARE 0.9        /* of a population, for a firmware or bench to be its own */
#define SAMPLED_DIFFERENCE 0.2   /* a size or a time is found to a sample; less says nothing... */
#define SAMPLED_DIFFERENCE_S 1.0 /* ...and nor does this much time */
#define LEAST_POPULATION 4
#define LEAST_POPULATION_SHARE 0.1
#define POPULATION_DEVIATIONS 8.0 /* between their medians, in those within them */
#define POPULATION_GAP 2.0        /* between their nearest members, likewise */
