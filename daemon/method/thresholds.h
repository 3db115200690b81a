/* Every threshold that a verdict rests on. Shares are of 1. Changing one changes outcomes, so raise
 * the version of each kind that uses it. */
#pragma once

/* Noise, and the segments that stand out from it */
/* Noise differs between phases, so it is estimated in windows of about this many samples. */
#define NOISE_WINDOW 96
#define LEAST_FOR_SECOND_LAG 24
#define LEAST_NOISE 0.005
#define LEAST_WANDER_WINDOWS 8
/* Rounding makes neighbours differ in opposite ways, so differences show this much more of it. */
#define ROUNDING_AS_SEEN 1.5
/* Of the variance that is seen, at least this share is taken for noise and not for rounding. */
#define LEAST_OF_SEEN 0.25
/* Added to each speed, as a share of the highest, so that a stall has a logarithm. */
#define SPEED_OFFSET 0.01
/* The smallest 70% of a normal variable's squares average this share of its variance. */
#define KEPT_SHARE 0.7
#define KEPT_VARIANCE 0.3095
#define NOISE_OUTLIER_DEVIATIONS 3.5
/* Noise alone reaches about sqrt(2 ln n) deviations somewhere among n samples. */
#define MARGIN_DEVIATIONS 0.8

/* Falls in speed */
#define LASTING_DROP 0.08       /* the least that ends a cache */
#define DOUBTFUL_DROP 0.05      /* from here, noise may hide that it is as large as that */
#define LASTING_SAMPLES 3       /* the least for a return, or for a fall at the end */
#define LASTING_END_SHARE 0.01  /* of the whole time, for a fall at the end */
#define RETURN_OF_FALL 0.1      /* a return lasts this share of the fall... */
#define RETURN_OF_PLATEAU 0.5   /* ...or of the time at speed before it */
#define LIKE_DIP_LENGTH 1.5     /* a fall at the end is like a dip if at most this much longer... */
#define LIKE_DIP_DEPTH 1.5      /* ...and deeper */
#define STAGE_OF_PREVIOUS 0.05  /* anything shorter is a transition between stages */
#define DISTINCT_DEVIATIONS 4.0 /* how far a level stands out from the wander of another */

/* Caches */
#define LEAST_SAMPLES 5            /* with fewer nothing is decided */
#define START_BURST_RATIO 1.5      /* a single first sample below this is start-up, not a cache */
#define SECOND_STAGE_OF_DRIVE 0.85 /* a second drop later than this is not the cache's */
#define MOST_STAGE_DROPS 3         /* with more the speed slides, and no second stage stands out */
#define NOTABLE_DIP 0.8            /* of the sustained speed: a sentence names deeper ones */
#define SAWTOOTH_FALLS 3
#define SAWTOOTH_LOW 0.25 /* of the peak */
#define SAWTOOTH_HIGH 0.5
#define SAWTOOTH_JITTER 0.25 /* how far a regular gap is from the median gap */
#define SAWTOOTH_REGULAR 0.7 /* the share of the gaps that are regular */

/* Degradation */
#define STEADY_CLIFF_OF_DRIVE 0.75 /* a drop after this volume is the one into steady state */
#define STEADY_SURELY_OF_DRIVE 1.5 /* with this volume it is steady state even without a drop */
#define CONSISTENCY_WINDOW_S 30.0
#define RECOVERED_OF_CACHE 0.1 /* less is no recovery */
#define RESERVE_OF_CACHE 1.15  /* more, and half a sample more, is a reserve */
#define EDGE_LEVEL_SAMPLES 4   /* before the end of a recovery, that give its speed */
#define TRIM_RECOVERY_FULL 0.9

/* Reads from the cache */
#define READ_BOOST 0.03
#define READ_IDLE_SHARE 0.5 /* of the loss: with more of it after idling, the boost ends there */
#define READ_DISORDER 0.08  /* how much slower idled data may read than evicted data */

/* TRIM stalls, as shares of the baseline */
#define TRIM_STOP 0.05
#define TRIM_SLOWDOWN 0.8
#define TRIM_UNEVEN_BASELINE 0.4 /* with this share of slow samples it is no baseline */
#define TRIM_ABOVE_BASELINE 1.5  /* slow samples must be this much commoner than in it */
#define TRIM_NEARBY_S 2.0  /* a slow interval farther from the TRIM and from others is chance */
#define TRIM_DISCARDED 0.9 /* of the deleted files: with less they were only partly trimmed */

/* Files */
#define CPU_LIMITED_PERCENT 80.0 /* with its one thread this busy, the time is the processor's */

/* Throttling */
#define READING_REACH_S                                                                            \
    5.0 /* sensors lag, so the temperature at a fall is the highest this near                      \
         */
#define THROTTLE_DROP 0.1
#define THROTTLE_HOT_C 70.0 /* below this a fall needs the drive's counters or its limit */
#define THROTTLE_NEAR_C 3.0 /* this close to the limit or the peak is at it */
#define THROTTLE_HELD_C 6.0 /* a throttling drive stays this close to where it began to */
#define THROTTLE_ARRIVAL_S                                                                         \
    120.0                      /* a drive that was as hot this much earlier has another reason     \
                                */
#define THROTTLE_UNBROKEN 0.95 /* with fewer slow samples it throttles on and off */
#define CACHE_SURELY_OVER                                                                          \
    0.5 /* of the free space: throttling any earlier may hide a cache's end                        \
         */

/* Caches of drives that are partly full */
#define SIZING_LEAST_FILL 0.2 /* of the free space: with less taken, no shrinking need show */
#define SIZING_STATIC 0.9     /* a cache that keeps this share of its size is static */
#define SIZING_DYNAMIC 1.15   /* and one within this of its share of the free space is dynamic */

/* Steady state */
#define STEADY_WINDOW_ROUNDS 5
#define STEADY_RANGE 0.2
#define STEADY_SLOPE 0.1

/* How far an idle step's reported length may be from what was asked */
#define IDLE_SHORT_SHARE 0.01
#define IDLE_LONG_SHARE 0.05
#define IDLE_LONG_S 2.0 /* if that is more */

/* Integrity: shares of the region */
#define COUNTERFEIT_LEAST_SHARE 0.01    /* must be missing */
#define COUNTERFEIT_SCATTERED_SHARE 0.1 /* misplaced, wherever it lies */
#define COUNTERFEIT_SOLID_SHARE 0.9     /* of a cell, for the missing part to go on through it */

/* Endurance */
#define WEAR_LEAST_POINTS 2 /* before a life is projected */

/* A stream holds its rate if it is served this share of it. */
#define RATE_HELD_SHARE 0.99
/* A round of a workload's preconditioning writes a tenth of the drive. */
#define WORKLOAD_ROUNDS_A_CAPACITY 10
